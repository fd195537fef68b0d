//! What a caller may choose.

use crate::{
    Column, Error, Result, Target,
    spec::{Choices, HeldOut, TestRule, ValidationRule, values},
    text::quoted,
};

/// The choices for a scan, for training, or for reading samples. [`Settings::set`] takes every
/// [`Setting`](crate::Setting), and the commonest have methods too. The defaults are the command line's.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Settings {
    pub(super) choices: Choices,
    pub(super) threads: Option<usize>,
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
        let set = self.try_set(flag, &value);
        set.map(|()| self).map_err(|why| Error::usage(format!("cannot set {flag} to {}: {why}", quoted(&value))))
    }

    /// The error says only what is wrong with the value.
    pub(crate) fn try_set(&mut self, flag: &str, value: &str) -> Result<(), String> {
        match flag {
            "threads" => values::positive(value).map(|threads| self.threads = Some(threads)),
            _ => self.choices.set(flag, value),
        }
    }

    /// Only those that say how samples are read.
    pub(crate) fn for_reading(&self) -> Self {
        Self { choices: Choices { input: self.choices.input.clone(), ..Choices::default() }, threads: self.threads }
    }

    /// The column that is to be predicted, by name or number from 1.
    pub fn label(mut self, column: &str) -> Self {
        self.choices.input.label = Some(column.to_owned());
        self
    }

    /// What the cutoff of two classes is chosen for.
    pub fn target(mut self, target: Target) -> Self {
        self.choices.target = Some(target);
        self
    }

    /// How many networks a scan tries.
    pub fn candidates(mut self, candidates: u64) -> Self {
        self.choices.candidates = Some(candidates);
        self
    }

    /// Passes over the training rows.
    pub fn epochs(mut self, epochs: u32) -> Self {
        self.choices.epochs = Some(epochs);
        self
    }

    /// Validates networks on these samples, as `--validation` does on those of a file.
    pub fn validation_columns(mut self, columns: impl IntoIterator<Item = (impl Into<String>, Column)>) -> Self {
        self.choices.validation = Some(ValidationRule::Given(held_out(columns)));
        self
    }

    /// Reports figures on these samples, as `--test` does on those of a file.
    pub fn test_columns(mut self, columns: impl IntoIterator<Item = (impl Into<String>, Column)>) -> Self {
        self.choices.test = Some(TestRule::Given(held_out(columns)));
        self
    }
}

fn held_out(columns: impl IntoIterator<Item = (impl Into<String>, Column)>) -> HeldOut {
    HeldOut::Columns(columns.into_iter().map(|(name, column)| (name.into(), column)).collect())
}
