//! The networks that seeds can name.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Choices, Recipe, Shape};
use crate::{Error, Result, math::Activation};

const PLAIN: &str = "plain";
const NO_FEATURES: &str = "none";

/// A range with both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span<T> {
    pub low: T,
    pub high: T,
}

/// The activations of the hidden units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Units {
    All(Activation),
    Mixed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Space {
    pub shape: Shape,
    /// By name, since only the layers and the encoder know which there are.
    pub architectures: Vec<String>,
    pub features: Vec<String>,
    pub activations: Vec<Units>,
    pub density: Span<f64>,
    pub learning_rate: Span<f64>,
    pub weight_decay: Span<f64>,
    pub bins: Span<usize>,

    pub lasso: Span<f64>,
    pub max_weights: Option<u64>,
}

impl Space {
    pub fn new(choices: &Choices, recipe: &Recipe) -> Result<Self> {
        let list = |given: &Option<Vec<String>>, flag: &str, plain: &str| match given.clone() {
            Some(names) if choices.plain == Some(true) && names.iter().any(|name| name != plain) => {
                Err(Error::usage(format!("--plain cannot be used with --{flag} {}", names.join(",")))
                    .cure("Leave one of them out; a .bbnet holds only plain networks without generated features."))
            }
            names => Ok(names.unwrap_or_else(|| vec![plain.to_owned()])),
        };
        Ok(Self {
            architectures: list(&choices.architectures, "architectures", PLAIN)?,
            features: list(&choices.features, "features", NO_FEATURES)?,
            shape: Shape::new(choices, recipe)?,
            activations: choices.activations.clone().unwrap_or_else(|| recipe.activations.to_vec()),
            density: choices.density.unwrap_or(Span { low: 1.0, high: 1.0 }),
            learning_rate: choices.learning_rate.unwrap_or(recipe.learning_rate),
            weight_decay: choices.weight_decay.unwrap_or(recipe.weight_decay),
            bins: choices.bins.unwrap_or(recipe.bins),

            lasso: choices.lasso.unwrap_or(recipe.lasso),
            max_weights: choices.max_weights,
        })
    }
}

/// As flags.
impl fmt::Display for Space {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { shape, density, learning_rate, weight_decay, bins, lasso, .. } = self;
        let activations: Vec<String> = self.activations.iter().map(Units::to_string).collect();
        write!(out, "{shape} --activations {} --density {density}", activations.join(","))?;
        write!(out, " --learning-rate {learning_rate} --weight-decay {weight_decay}")?;
        write!(out, " --bins {bins} --lasso {lasso}")?;
        // A checkpoint holds this text, and those of earlier releases have neither flag.
        for (flag, names, plain) in
            [("architectures", &self.architectures, PLAIN), ("features", &self.features, NO_FEATURES)]
        {
            if *names != [plain] {
                write!(out, " --{flag} {}", names.join(","))?;
            }
        }
        self.max_weights.iter().try_for_each(|most| write!(out, " --max-weights {most}"))
    }
}

impl<T: Copy + PartialOrd> Span<T> {
    pub fn clamp(self, value: T) -> T {
        match value {
            value if value < self.low => self.low,
            value if value > self.high => self.high,
            value => value,
        }
    }
}

impl<T: fmt::Display + PartialEq> fmt::Display for Span<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.low == self.high { self.low.fmt(out) } else { write!(out, "{}..{}", self.low, self.high) }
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
