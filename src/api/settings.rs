//! What a caller may choose.

use std::ops::RangeInclusive;

use crate::{
    Column, Error, Result, Target,
    spec::{Choices, HeldOut, MaxSamples, Span, TestRule, ValidationRule, values},
    text::quoted,
};

/// The choices for a scan, for training, or for reading samples. Each method is the command line's flag of the same
/// name, with the same default, and [`Settings::set`] takes every flag. Values are checked when they are used.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Settings {
    pub(crate) choices: Choices,
    pub(crate) threads: Option<usize>,
    /// The layout of predictions.
    pub(crate) copy: Vec<String>,
    pub(crate) raw: bool,
    pub(crate) reasons: Option<usize>,
    /// The column that divides an evaluation.
    pub(crate) by: Option<String>,
}

impl From<Choices> for Settings {
    fn from(choices: Choices) -> Self {
        Self { choices, ..Self::default() }
    }
}

impl Settings {
    /// Any flag that does not name an output, without its dashes, and its value as it would be typed. A switch takes
    /// `true` or `false`.
    ///
    /// ```
    /// let settings = seedscan::Settings::default().set("learning-rate", "0.001..0.01")?.set("balance", true)?;
    /// # Ok::<(), seedscan::Error>(())
    /// ```
    pub fn set(mut self, flag: &str, value: impl ToString) -> Result<Self> {
        let value = value.to_string();
        let set = match flag {
            "threads" => values::positive(&value).map(|threads| self.threads = Some(threads)),
            "raw" => values::switch(&value).map(|raw| self.raw = raw),
            "reasons" => values::positive(&value).map(|reasons| self.reasons = Some(reasons)),
            "by" => Ok(value.clone()).map(|column| self.by = Some(column)),
            "copy" => Ok(values::list(&value)).map(|columns| self.copy = columns),
            _ => self.choices.set(flag, &value),
        };
        set.map(|()| self).map_err(|why| Error::usage(format!("cannot set {flag} to {}: {why}", quoted(&value))))
    }

    /// The column of a sample file that is to be predicted, by name or number from 1.
    pub fn label(mut self, column: &str) -> Self {
        self.choices.input.label = Some(column.to_owned());
        self
    }

    /// The labels of the positive class in a sample file.
    pub fn positive(mut self, values: &[&str]) -> Self {
        self.choices.input.positive = values.iter().copied().map(String::from).collect();
        self
    }

    /// Columns of a sample file to leave out.
    pub fn ignore(mut self, columns: &[&str]) -> Self {
        self.choices.input.ignore = columns.iter().copied().map(String::from).collect();
        self
    }

    /// The operating point.
    pub fn target(mut self, target: Target) -> Self {
        self.choices.target = Some(target);
        self
    }

    /// The probability that the model's FPR or FNR holds on new data. A fifth of the rows is set aside for it.
    pub fn confidence(mut self, probability: f64) -> Self {
        self.choices.confidence = Some(probability);
        self
    }

    /// The share of new rows whose set or interval holds their label. A fifth of the rows is set aside for it.
    pub fn coverage(mut self, share: f64) -> Self {
        self.choices.coverage = Some(share);
        self
    }

    /// Judges networks on this share of the rows.
    pub fn validation_fraction(mut self, share: f64) -> Self {
        self.choices.validation = Some(ValidationRule::Fraction(share));
        self
    }

    /// Judges networks on these samples, as `--validation` does on those of a file.
    pub fn validation_columns(mut self, columns: impl IntoIterator<Item = (impl Into<String>, Column)>) -> Self {
        self.choices.validation = Some(ValidationRule::Given(held_out(columns)));
        self
    }

    /// Reports figures on these samples, as `--test` does on those of a file.
    pub fn test_columns(mut self, columns: impl IntoIterator<Item = (impl Into<String>, Column)>) -> Self {
        self.choices.test = Some(TestRule::Given(held_out(columns)));
        self
    }

    /// Judges networks by cross-validation in this many folds.
    pub fn folds(mut self, folds: usize) -> Self {
        self.choices.validation = Some(ValidationRule::Folds(folds));
        self
    }

    /// Keeps this share of the rows out of every choice.
    pub fn test_fraction(mut self, share: f64) -> Self {
        self.choices.test = Some(TestRule::share(share));
        self
    }

    /// Decides the split.
    pub fn split_seed(mut self, seed: u64) -> Self {
        self.choices.split_seed = Some(seed);
        self
    }

    /// The most training rows to keep.
    pub fn max_samples(mut self, rows: u64) -> Self {
        self.choices.max_samples = Some(MaxSamples::Rows(rows));
        self
    }

    /// The hidden layers that a seed may draw, and the units in each.
    pub fn shape(mut self, layers: RangeInclusive<usize>, width: RangeInclusive<usize>) -> Self {
        let span = |range: RangeInclusive<usize>| Some(Span { low: *range.start(), high: *range.end() });
        (self.choices.layers, self.choices.width) = (span(layers), span(width));
        self
    }

    /// The most weights that a network may have.
    pub fn max_weights(mut self, weights: u64) -> Self {
        self.choices.max_weights = Some(weights);
        self
    }

    /// Passes over the training rows.
    pub fn epochs(mut self, epochs: u32) -> Self {
        self.choices.epochs = Some(epochs);
        self
    }

    /// The network to train, or the first candidate of a scan.
    pub fn seed(mut self, seed: u64) -> Self {
        self.choices.seed = Some(seed);
        self
    }

    /// How many networks a scan races.
    pub fn candidates(mut self, candidates: u64) -> Self {
        self.choices.candidates = Some(candidates);
        self
    }

    /// How many networks a scan lists.
    pub fn keep(mut self, rows: usize) -> Self {
        self.choices.keep = Some(rows);
        self
    }

    /// How many networks the model averages.
    pub fn ensemble(mut self, members: usize) -> Self {
        self.choices.ensemble = Some(members);
        self
    }

    /// Worker threads, where no [`Session`](crate::Session) gives them. No result depends on them.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }
}

fn held_out(columns: impl IntoIterator<Item = (impl Into<String>, Column)>) -> HeldOut {
    HeldOut::Columns(columns.into_iter().map(|(name, column)| (name.into(), column)).collect())
}
