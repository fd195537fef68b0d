//! All that a seed draws. With the samples and the settings, it is enough to rebuild a network.

use serde::{Deserialize, Serialize};

use super::{Design, Problem};
use crate::{
    Error, Result,
    encode::{Feature, FeatureSpec, MOST_BINS},
    math::{
        Activation,
        random::{Purpose, Stream},
    },
    network::{Architecture, monotone_units},
    spec::{Choices, Dims, Embedding, LabelTransform, Span, Units},
    text::exact,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub seed: u64,
    pub design: Design,
    pub dims: Dims,
    pub activation: Units,
    /// The share of each hidden unit's edges that exist.
    pub density: f64,
    pub learning_rate: f64,
    pub weight_decay: f64,
    /// The size of the embedding that each numeric column gets beside its scaled value.
    pub bins: usize,
    /// Pulls the first layer's weights to zero, which picks inputs.
    pub lasso: f64,
}

impl Candidate {
    pub fn feature_spec(&self, fold: usize) -> FeatureSpec {
        let (is_periodic, generated) = (self.design.embedding == Embedding::Periodic, self.design.features);
        let text = self.design.text_encoding;
        let fold = if generated == Default::default() && !text.has_terms() { 0 } else { fold as u8 };
        FeatureSpec { bins: self.bins, is_periodic, generated, text, fold }
    }

    /// What its first layer sees. Each fold has generated features of its own, and the first stands for all in sizes.
    pub fn inputs(&self, problem: &Problem) -> Vec<Feature> {
        problem.encoder.features(self.feature_spec(0))
    }

    pub fn architecture(&self, problem: &Problem, fold: usize) -> Architecture {
        let (kind, mut stream) = (self.design.architecture, Stream::new(self.seed, Purpose::UnitActivations));
        let hidden = self.dims.hidden.iter().enumerate().map(|(depth, width)| {
            let sums = width * kind.of_layer(depth, self.dims.hidden.len() + 1).sums_per_unit();
            match self.activation {
                Units::All(activation) => vec![activation; sums],
                Units::Mixed => (0..sums).map(|_| Units::MIXTURE[stream.below(Units::MIXTURE.len())]).collect(),
            }
        });
        let hidden = hidden.map(|units| monotone_units(&problem.dataset.schema, units));
        let layers = hidden.chain([vec![Activation::Linear; problem.task.outputs()]]).collect();
        let link = problem.encoder.link(&problem.task, self.design.label_transform == LabelTransform::Log);
        // Interpolation could round a monotone network out of order.
        let has_lookups = problem.spec.recipe.has_lookups && !problem.dataset.schema.is_monotone();
        let mut architecture = Architecture::new(problem.encoder.features(self.feature_spec(fold)), kind, layers);
        (architecture.link, architecture.has_lookups) = (link, has_lookups);
        architecture
    }

    /// Biases and present edges.
    pub fn weights(&self, problem: &Problem) -> u64 {
        self.architecture(problem, 0).weights(self.density)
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
        if self.design.label_transform == LabelTransform::Log && !problem.task.takes_log_link() {
            return Err(Error::usage(
                "--label-transforms log is for a skewed label that is never negative, with --loss squared",
            )
            .cure("Leave it out, or add none to the list."));
        }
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
