//! The networks that seeds can name.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Choices, Embedding, LabelTransform, Named, Optimizer, Recipe, Shape, TextEncoding};
use crate::{Error, Result, math::Activation};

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
    pub embeddings: Vec<Embedding>,
    pub optimizers: Vec<Optimizer>,
    pub label_transforms: Vec<LabelTransform>,
    pub text_encodings: Vec<TextEncoding>,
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
        let (plain, is_plain) = (Recipe::PLAIN, choices.plain == Some(true));
        let usual = if is_plain { plain } else { recipe };
        let owned = |names: &[&str]| Vec::from_iter(names.iter().map(ToString::to_string));
        let space = Self {
            architectures: choices.architectures.clone().unwrap_or_else(|| owned(usual.architectures)),
            embeddings: choices.embeddings.clone().unwrap_or_else(|| usual.embeddings.to_vec()),
            features: choices.features.clone().unwrap_or_else(|| owned(usual.features)),
            optimizers: choices.optimizers.clone().unwrap_or_else(|| usual.optimizers.to_vec()),
            label_transforms: choices.label_transforms.clone().unwrap_or_else(|| usual.label_transforms.to_vec()),
            text_encodings: choices.text_encodings.clone().unwrap_or_else(|| usual.text_encodings.to_vec()),
            shape: Shape::new(choices, recipe)?,
            activations: choices.activations.clone().unwrap_or_else(|| recipe.activations.to_vec()),
            density: choices.density.unwrap_or(Span { low: 1.0, high: 1.0 }),
            learning_rate: choices.learning_rate.unwrap_or(recipe.learning_rate),
            weight_decay: choices.weight_decay.unwrap_or(recipe.weight_decay),
            bins: choices.bins.unwrap_or(recipe.bins),

            lasso: choices.lasso.unwrap_or(recipe.lasso),
            max_weights: choices.max_weights,
        };
        let fits =
            |name: &String| ["plain", "none", "bins", "adamw", "muon"].iter().any(|it| it.eq_ignore_ascii_case(name));
        match space.designs().into_iter().find(|(_, names, _)| is_plain && !names.iter().all(fits)) {
            Some((flag, names, _)) => {
                Err(Error::usage(format!("--plain cannot be used with --{flag} {}", names.join(",")))
                    .cure("Leave one of them out; --plain is for networks that a .bbnet can hold."))
            }
            None => Ok(space),
        }
    }

    /// The flag of each list of designs, its words, and the one word that earlier releases had.
    fn designs(&self) -> [(&'static str, Vec<String>, &'static str); 6] {
        fn words<T: Named>(values: &[T]) -> Vec<String> {
            values.iter().map(|value| value.name().to_owned()).collect()
        }
        [
            ("architectures", self.architectures.clone(), "plain"),
            ("embeddings", words(&self.embeddings), "bins"),
            ("features", self.features.clone(), "none"),
            ("optimizers", words(&self.optimizers), "adamw"),
            ("label-transforms", words(&self.label_transforms), "none"),
            ("text-encodings", words(&self.text_encodings), "none"),
        ]
    }

    /// As flags that give it under the `recipe`.
    pub fn flags(&self, recipe: &Recipe) -> String {
        let unspoken = self.designs().into_iter().filter(|(_, names, old)| recipe.ranks_designs && *names == [*old]);
        unspoken.fold(self.to_string(), |flags, (flag, _, old)| format!("{flags} --{flag} {old}"))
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
        // A checkpoint holds this text, and those of earlier releases have none of these flags.
        for (flag, names, _) in self.designs().into_iter().filter(|(_, names, old)| *names != [*old]) {
            write!(out, " --{flag} {}", names.join(","))?;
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
