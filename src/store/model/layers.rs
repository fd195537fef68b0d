//! The `layers` of a stored network.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};

use super::{
    convert,
    numbers::{FEWEST_PACKED, Numbers},
    require,
};
use crate::{
    Error, Result,
    math::{Activation, Octets},
    network::Unit,
};

#[derive(Serialize, Deserialize)]
pub struct StoredLayer {
    activations: StoredActivations,
    /// One for each unit.
    biases: Numbers,
    weights: StoredWeights,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredActivations {
    ByUnit(Vec<StoredActivation>),
    All(StoredActivation),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredWeights {
    ByUnit(Vec<Vec<f32>>),
    /// Unit after unit.
    Joined(Numbers),
    /// In Base64: a signed byte for each weight, unit after unit, and each unit's power of two.
    Octets {
        integers: String,
        exponents: String,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredActivation {
    Relu,
    Swish,
    Tanh,
    Sigmoid,
    Rslog,
    Esig,
    Msig,
    Emsig,
    Bell,
    Linear,
}
convert!(enum Activation <=> StoredActivation { Relu, Swish, Tanh, Sigmoid, Rslog, Esig, Msig, Emsig, Bell, Linear });

impl StoredLayer {
    pub fn of(units: Vec<Unit>) -> Self {
        let (first, joined) =
            (units[0].activation, Numbers(units.iter().flat_map(|unit| &unit.weights).copied().collect()));
        Self {
            activations: match joined.packed().is_some() && units.iter().all(|unit| unit.activation == first) {
                true => StoredActivations::All(first.into()),
                false => StoredActivations::ByUnit(units.iter().map(|unit| unit.activation.into()).collect()),
            },
            biases: Numbers(units.iter().map(|unit| unit.bias).collect()),
            weights: match (
                units.iter().map(|unit| Octets::exactly(&unit.weights)).collect::<Option<Vec<_>>>(),
                joined.packed(),
            ) {
                (Some(all), _) if joined.0.len() >= FEWEST_PACKED => StoredWeights::Octets {
                    integers: BASE64_STANDARD
                        .encode(Vec::from_iter(all.iter().flat_map(|it| &it.integers).map(|it| it.cast_unsigned()))),
                    exponents: BASE64_STANDARD.encode(Vec::from_iter(all.iter().map(|it| it.exponent.cast_unsigned()))),
                },
                (_, Some(_)) => StoredWeights::Joined(joined),
                _ => StoredWeights::ByUnit(units.into_iter().map(|unit| unit.weights).collect()),
            },
        }
    }

    pub fn inputs(&self) -> usize {
        self.weights.by_unit(self.biases.0.len()).ok().and_then(|rows| Some(rows.first()?.len())).unwrap_or(0)
    }

    pub fn into_units(self, inputs: usize) -> Result<Vec<Unit>> {
        let activations: Vec<Activation> = match self.activations {
            StoredActivations::ByUnit(each) => each.into_iter().map(Into::into).collect(),
            StoredActivations::All(one) => vec![one.into(); self.biases.0.len()],
        };
        let weights = self
            .weights
            .by_unit(self.biases.0.len())
            .map_err(|why| Error::failure(format!("its weights are damaged: {why}")))?;
        let (units, biases, rows) = (activations.len(), self.biases.0.len(), weights.len());
        require(units > 0 && units == biases && units == rows, || {
            format!("it has {units} activations, {biases} biases and {rows} rows of weights")
        })?;
        let unit = |((activation, bias), weights): (_, Vec<f32>)| {
            require(weights.len() == inputs, || format!("a unit has {} weights for {inputs} inputs", weights.len()))?;
            Ok(Unit { activation, bias, weights })
        };
        activations.into_iter().zip(self.biases.0).zip(weights).map(unit).collect()
    }
}

impl StoredWeights {
    fn by_unit(&self, units: usize) -> Result<Vec<Vec<f32>>, base64::DecodeError> {
        let each = |all: usize| (all / units.max(1)).max(1);
        Ok(match self {
            Self::ByUnit(rows) => rows.clone(),
            Self::Joined(Numbers(all)) => all.chunks(each(all.len())).map(<[f32]>::to_vec).collect(),
            Self::Octets { integers, exponents } => {
                let signed = |text| {
                    BASE64_STANDARD.decode(text).map(|bytes| Vec::from_iter(bytes.into_iter().map(u8::cast_signed)))
                };
                let integers = signed(integers)?;
                let unit =
                    |(integers, exponent): (&[i8], i8)| Octets { exponent, integers: integers.to_vec() }.values();
                integers.chunks(each(integers.len())).zip(signed(exponents)?).map(unit).collect()
            }
        })
    }
}
