//! What kind of network a candidate is. One table gives the columns that rankings and checkpoints hold it in.

use std::{convert::identity, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    encode::FeatureSet,
    network::Kind,
    spec::{Embedding, LabelTransform, Loss, Named, Optimizer, TextEncoding, tweedie_power},
    text::exact,
};

/// The default is that of every network before there was a choice, if it has no bins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub architecture: Kind,
    /// `None` just if the candidate has no bins.
    pub embedding: Embedding,
    pub features: FeatureSet,
    pub optimizer: Optimizer,
    pub label_transform: LabelTransform,
    pub text_encoding: TextEncoding,
    pub tweedie_power: Power,
}

/// Of the variance, for `--loss tweedie` alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Power(pub Option<f64>);

impl fmt::Display for Power {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&power| out.write_str(&exact(power)))
    }
}

impl FromStr for Power {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        tweedie_power(text).map(|power| Self(Some(power)))
    }
}

pub struct DesignColumn {
    pub name: &'static str,
    pub get: fn(&Design) -> String,
    pub set: fn(&mut Design, &str) -> Result<(), String>,
}

macro_rules! columns {
    ($($field:ident: $get:expr, $parse:expr;)+) => {
        &[$(DesignColumn {
            name: stringify!($field),
            get: |design| $get(design.$field).to_string(),
            set: |design, text| $parse(text).map(|value| design.$field = value),
        }),+]
    };
}

impl DesignColumn {
    /// Whether a ranking with this `loss` has it.
    pub fn is_for(&self, loss: Option<&str>) -> bool {
        self.name != "tweedie_power" || loss == Some(Loss::Tweedie.name())
    }
}

impl Design {
    pub const COLUMNS: &[DesignColumn] = columns! {
        architecture: identity, str::parse;
        embedding: Named::name, Named::named;
        features: identity, str::parse;
        optimizer: Named::name, Named::named;
        label_transform: Named::name, Named::named;
        text_encoding: Named::name, Named::named;
        tweedie_power: identity, str::parse;
    };

    /// With the embedding that goes with so many bins.
    pub fn with_bins(self, bins: usize) -> Self {
        let embedding = match self.embedding {
            _ if bins == 0 => Embedding::None,
            Embedding::None => Embedding::Bins,
            embedding => embedding,
        };
        Self { embedding, ..self }
    }

    /// The name and the word of each column in which it is no plain network with bins or without.
    pub fn unusual(&self) -> impl Iterator<Item = (&'static str, String)> {
        let plain = Self::default().with_bins((self.embedding != Embedding::None).into());
        Self::COLUMNS
            .iter()
            .map(move |it| (it.name, (it.get)(self), (it.get)(&plain)))
            .filter(|it| it.1 != it.2)
            .map(|it| (it.0, it.1))
    }
}
