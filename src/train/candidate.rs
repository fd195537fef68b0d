//! All that a seed draws. With the samples and the settings, it is enough to rebuild a network.

use serde::{Deserialize, Serialize};

use super::Problem;
use crate::{
    Error, Result,
    encode::{Feature, FeatureSet, MOST_BINS},
    math::{
        Activation,
        random::{Purpose, Stream},
    },
    network::{Architecture, Kind},
    spec::{Choices, Dims, Span, Units},
    text::exact,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub seed: u64,
    pub architecture: Kind,
    /// The generated features that it takes.
    pub features: FeatureSet,
    pub dims: Dims,
    pub activation: Units,
    /// The share of each hidden unit's edges that exist.
    pub density: f64,
    pub learning_rate: f64,
    pub weight_decay: f64,
    /// Of the piecewise-linear encoding that each numeric column gets beside its scaled value.
    pub bins: usize,
    /// Pulls the first layer's weights to zero, which picks inputs.
    pub lasso: f64,
}

impl Candidate {
    /// What its first layer sees.
    pub fn inputs(&self, problem: &Problem) -> Vec<Feature> {
        problem.encoder.features(self.bins, self.features)
    }

    pub fn architecture(&self, problem: &Problem) -> Architecture {
        let (kind, mut stream) = (self.architecture, Stream::new(self.seed, Purpose::UnitActivations));
        let hidden = self.dims.hidden.iter().enumerate().map(|(depth, width)| {
            let sums = width * kind.of_layer(depth, self.dims.hidden.len() + 1).sums_per_unit();
            match self.activation {
                Units::All(activation) => vec![activation; sums],
                Units::Mixed => (0..sums).map(|_| Units::MIXTURE[stream.below(Units::MIXTURE.len())]).collect(),
            }
        });
        let layers = hidden.chain([vec![Activation::Linear; problem.task.outputs()]]).collect();
        Architecture::new(self.inputs(problem), kind, layers)
    }

    /// Biases and present edges.
    pub fn weights(&self, problem: &Problem) -> u64 {
        self.architecture(problem).weights(self.density)
    }

    /// What decides the time and the memory: absent edges are stored too.
    pub fn dense_weights(&self, problem: &Problem) -> u64 {
        self.architecture(problem).weights(1.0)
    }

    /// Brings the way that it learns into the ranges that were given.
    pub fn adjusted(self, choices: &Choices) -> Self {
        let within = |span: Option<Span<f64>>, value| span.map_or(value, |span| span.clamp(value));
        Self {
            learning_rate: within(choices.learning_rate, self.learning_rate),
            weight_decay: within(choices.weight_decay, self.weight_decay),
            lasso: within(choices.lasso, self.lasso),
            ..self
        }
    }

    /// Refuses values that no space could have drawn, as an edited ranking may hold.
    pub fn check(&self, problem: &Problem) -> Result<()> {
        self.dims.check_ends(problem.dims(self.dims.hidden.clone()))?;
        self.dims.check_size(self.inputs(problem).len())?;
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
