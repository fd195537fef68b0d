//! What a caller may choose.

use std::ops::RangeInclusive;

use crate::{
    Result, Target,
    parallel::{Machine, usable_cores},
    scan::{Search, Seeds},
    spec::{InputSpec, SplitSpec, TestRule, ValidationRule},
    train::{Recipe, Shape, Space, Span},
};

/// The choices for a scan or for training. Each method is the command line's flag of the same name, with the same
/// default; values are checked when the settings are used.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Settings {
    pub(super) input: InputSpec,
    pub(super) recipe: Recipe,
    pub(super) space: Space,
    split: SplitSpec,
    seed: u64,
    candidates: Option<u64>,
    keep: Option<usize>,
    ensemble: Option<usize>,
    threads: Option<usize>,
}

impl Settings {
    /// The column of a sample file that holds the class, by name or number from 1.
    pub fn label(mut self, column: &str) -> Self {
        self.input.label = Some(column.to_owned());
        self
    }

    /// The labels of the positive class in a sample file.
    pub fn positive(mut self, values: &[&str]) -> Self {
        self.input.positive = values.iter().copied().map(String::from).collect();
        self
    }

    /// Columns of a sample file to leave out.
    pub fn ignore(mut self, columns: &[&str]) -> Self {
        self.input.ignore = columns.iter().copied().map(String::from).collect();
        self
    }

    /// The operating point.
    pub fn target(mut self, target: Target) -> Self {
        self.recipe.aim.target = target;
        self
    }

    /// The probability that the model's FPR or FNR holds on new data. A fifth of the rows is set aside for it.
    pub fn confidence(mut self, probability: f64) -> Self {
        self.recipe.aim.confidence = Some(probability);
        self
    }

    /// Judges networks on this share of the rows.
    pub fn validation_fraction(mut self, share: f64) -> Self {
        self.split.validation = ValidationRule::Fraction(share);
        self
    }

    /// Judges networks by cross-validation in this many folds.
    pub fn folds(mut self, folds: usize) -> Self {
        self.split.validation = ValidationRule::Folds(folds);
        self
    }

    /// Keeps this share of the rows out of every choice.
    pub fn test_fraction(mut self, share: f64) -> Self {
        self.split.test = if share == 0.0 { TestRule::None } else { TestRule::Fraction(share) };
        self
    }

    /// Decides the split.
    pub fn split_seed(mut self, seed: u64) -> Self {
        self.split.seed = seed;
        self
    }

    /// The most training rows to keep.
    pub fn max_samples(mut self, rows: u64) -> Self {
        self.split.max_samples = Some(rows);
        self
    }

    /// The hidden layers that a seed may draw, and the units in each.
    pub fn shape(mut self, layers: RangeInclusive<usize>, width: RangeInclusive<usize>) -> Self {
        let span = |range: RangeInclusive<usize>| Some(Span { low: *range.start(), high: *range.end() });
        self.space.shape = Shape::Drawn { layers: span(layers), width: span(width) };
        self
    }

    /// The most weights that a network may have.
    pub fn max_weights(mut self, weights: u64) -> Self {
        self.space.max_weights = Some(weights);
        self
    }

    /// Passes over the training rows.
    pub fn epochs(mut self, epochs: u32) -> Self {
        self.recipe.epochs = Some(epochs);
        self
    }

    /// The network to train, or the first candidate of a scan.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// How many networks a scan races.
    pub fn candidates(mut self, candidates: u64) -> Self {
        self.candidates = Some(candidates);
        self
    }

    /// How many networks a scan lists.
    pub fn keep(mut self, rows: usize) -> Self {
        self.keep = Some(rows);
        self
    }

    /// How many networks the model averages.
    pub fn ensemble(mut self, members: usize) -> Self {
        self.ensemble = Some(members);
        self
    }

    /// Worker threads. No result depends on them.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    pub(super) fn machine(&self) -> Result<Machine> {
        Machine::local(self.threads.unwrap_or_else(usable_cores))
    }

    pub(super) fn split(&self, max_samples: Option<u64>) -> Result<SplitSpec> {
        self.recipe.adapt(SplitSpec { max_samples: self.split.max_samples.or(max_samples), ..self.split.clone() })
    }

    pub(super) fn search(&self) -> Result<Search> {
        Ok(Search {
            space: self.space.clone(),
            seeds: Seeds::Drawn { first: self.seed, count: self.candidates.unwrap_or(Search::CANDIDATES) },
            rounds: None,
            keep: self.keep.unwrap_or(Search::KEEP),
            ensemble: self.members(Search::default_ensemble(&self.space))?,
            time: None,
            shard: None,
        })
    }

    pub(super) fn seeds_to_train(&self) -> Result<Seeds> {
        Ok(Seeds::Drawn { first: self.seed, count: self.members(1)? as u64 })
    }

    fn members(&self, default: usize) -> Result<usize> {
        crate::train::check_members(self.ensemble.unwrap_or(default))
    }
}
