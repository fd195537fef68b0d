//! All that a seed draws. With the samples and the settings, it is enough to rebuild a network.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::Problem;
use crate::{
    Error, Result,
    encode::{Encoder, MOST_BINS},
    math::vector::LANES,
    network::{Activation, MOST_LAYERS, MOST_WEIGHTS},
    schema::Schema,
    text::{count, exact},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub seed: u64,
    pub dims: Dims,
    pub activation: Units,
    /// The share of each hidden unit's edges that exist.
    pub density: f64,
    pub learning_rate: f64,
    pub weight_decay: f64,
    /// How many ramps each numeric column gets beside its scaled value.
    pub bins: usize,
    /// Pulls the first layer's weights to zero, which picks inputs.
    pub lasso: f64,
}

/// Input columns, hidden widths, and outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dims {
    pub inputs: usize,
    pub hidden: Vec<usize>,
    pub outputs: usize,
}

/// The activations of the hidden units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Units {
    All(Activation),
    Mixed,
}

impl Candidate {
    /// Biases and present edges.
    pub fn weights(&self, encoder: &Encoder) -> u64 {
        self.dims.weights(encoder.features(self.bins).len(), self.density)
    }

    /// What decides the time and the memory: absent edges are stored too.
    pub fn dense_weights(&self, encoder: &Encoder) -> u64 {
        self.dims.weights(encoder.features(self.bins).len(), 1.0)
    }

    /// Each fold holds weights, their average, two moments and the best so far.
    pub fn training_bytes(&self, problem: &Problem) -> u64 {
        let whole = |width: &usize| width.next_multiple_of(LANES);
        let stored = Dims {
            hidden: self.dims.hidden.iter().map(whole).collect(),
            outputs: whole(&self.dims.outputs),
            ..self.dims
        };
        let weights = stored.weights(problem.encoder.features(self.bins).len(), 1.0);
        weights.saturating_mul((5 * size_of::<f32>() * problem.folds.len()) as u64)
    }

    /// Refuses values that no space could have drawn, as an edited ranking may hold.
    pub fn check(&self, schema: &Schema, encoder: &Encoder) -> Result<()> {
        self.dims.check_ends(schema)?;
        self.dims.check_size(encoder.features(self.bins).len())?;
        let rules = [
            ("density", self.density, self.density > 0.0 && self.density <= 1.0, "above 0, and at most 1"),
            ("learning-rate", self.learning_rate, self.learning_rate > 0.0, "above 0"),
            ("weight-decay", self.weight_decay, self.weight_decay >= 0.0, "of 0 or more"),
            ("bins", self.bins as f64, self.bins <= MOST_BINS, "from 0 to 64"),
            ("lasso", self.lasso, self.lasso >= 0.0, "of 0 or more"),
        ];
        match rules.into_iter().find(|&(_, value, holds, _)| !holds || !value.is_finite()) {
            None => Ok(()),
            Some((flag, value, _, range)) => Err(Error::usage(format!("--{flag} {} is out of range", exact(value)))
                .cure(format!("Give a value {range}."))),
        }
    }
}

/// How many of its possible edges a hidden unit has.
pub fn edges(inputs: usize, density: f64) -> usize {
    ((inputs as f64 * density).round() as usize).max(1)
}

impl Dims {
    /// The output layer is always dense.
    pub fn weights(&self, features: usize, density: f64) -> u64 {
        let layers = self.hidden.iter().map(|&units| (units, density)).chain([(self.outputs, 1.0)]);
        let add = |(total, inputs): (u64, usize), (units, density): (usize, f64)| {
            let layer = (edges(inputs, density) as u64).saturating_add(1).saturating_mul(units as u64);
            (total.saturating_add(layer), units)
        };
        layers.fold((0, features), add).0
    }

    pub fn check_size(&self, features: usize) -> Result<()> {
        if self.hidden.len() > MOST_LAYERS {
            return Err(Error::usage(format!("a network may have at most {MOST_LAYERS} hidden layers")));
        }
        match self.weights(features, 1.0) {
            ..=MOST_WEIGHTS => Ok(()),
            weights => Err(Error::usage(format!(
                "a network of {self} has {} weights, beyond the limit of {}",
                count(weights),
                count(MOST_WEIGHTS)
            ))
            .cure("Use fewer or narrower layers.")),
        }
    }

    pub fn check_ends(&self, schema: &Schema) -> Result<()> {
        let fitting = Self { inputs: schema.inputs.len(), outputs: schema.outputs(), ..self.clone() };
        if *self == fitting {
            return Ok(());
        }
        Err(Error::failure(format!(
            "dims {self} have {} inputs and {} outputs, but the samples have {} and {}",
            self.inputs, self.outputs, fitting.inputs, fitting.outputs
        ))
        .cure(format!("Check the columns with `seedscan inspect`, or use dims {fitting}.")))
    }
}

impl fmt::Display for Dims {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.inputs)?;
        self.hidden.iter().chain([&self.outputs]).try_for_each(|width| write!(out, "x{width}"))
    }
}

impl FromStr for Dims {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let widths = text.split(['x', 'X', '×', ',']).map(|width| width.trim().parse().ok().filter(|&width| width > 0));
        match widths.collect::<Option<Vec<usize>>>().as_deref() {
            Some(&[inputs, ref hidden @ .., outputs]) => Ok(Self { inputs, hidden: hidden.to_vec(), outputs }),
            _ => Err("give inputs, hidden widths and outputs, each above 0, such as 57x64x32x1".to_owned()),
        }
    }
}

impl Units {
    /// What `mixed` draws each unit's activation from.
    pub const MIXTURE: [Activation; 4] = [Activation::Relu, Activation::Swish, Activation::Tanh, Activation::Rslog];
}

impl fmt::Display for Units {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if let Self::All(activation) = self { activation.name() } else { "mixed" })
    }
}

impl FromStr for Units {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim() {
            text if text.eq_ignore_ascii_case("mixed") => Ok(Self::Mixed),
            text => text.parse().map(Self::All).map_err(|known| format!("{known}, mixed")),
        }
    }
}
