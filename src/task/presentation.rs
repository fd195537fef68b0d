//! How a task's results are shown: the columns of its tables, and its words in a summary.

use std::borrow::Cow;

use super::{Evaluation, Figures};
use crate::{
    frame::{Cell, CellType},
    text::percent,
};

/// What the cells of a prediction hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    Scores,
    /// The networks' own outputs, before the link.
    Outputs,
}

/// By the names of their columns. `None` is undefined.
pub type Metrics = Vec<(Cow<'static, str>, Option<f64>)>;

pub(super) fn named(metrics: Vec<(&'static str, Option<f64>)>) -> Metrics {
    metrics.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

pub trait Presentation {
    /// The columns of `evaluate`.
    fn evaluation_columns(&self, evaluation: &Evaluation) -> Metrics;

    /// The columns of `predict`.
    fn prediction_columns(&self) -> Vec<String>;

    /// Those of these columns, and of [`Self::score_columns`], that hold no plain numbers.
    fn decision_columns(&self) -> (CellType, &'static [&'static str]) {
        (CellType::Number, &[])
    }

    /// Adds one row's cells for [`Self::prediction_columns`].
    fn predict(&self, outputs: &[f32], shown: Shown, cells: &mut Vec<Cell>);

    /// The columns of `--scores` that follow `row` and `split`.
    fn score_columns(&self) -> Vec<String>;

    /// One row's cells for them.
    fn score_cells(&self, outputs: &[f32], target: f32) -> Vec<Cell>;

    /// The figures that people look at first, named and rounded.
    fn headline(&self, figures: &Figures) -> Vec<(&'static str, String)>;

    fn error_in_words(&self, error: f64) -> String {
        format!("error {}", percent(error))
    }

    /// A heading and a line that say what a prediction is.
    fn meaning(&self) -> (&'static str, String);

    /// The same for the decision rule, if the task has one to tell of.
    fn rule(&self) -> Option<(&'static str, String)>;
}
