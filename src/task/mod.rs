//! What a label means: its loss, its figures and its decision rule. Each task has a folder, and nothing else knows how
//! many classes there are.

pub mod binary;
mod binomial;
mod evaluation;
mod figures;
mod label;
mod loss;
mod truth;

use std::ops::Deref;

pub use binary::Binary;
pub use evaluation::Evaluation;
pub use figures::{Columns, Figure, Figures};
pub use label::*;
pub use loss::LossRows;
pub use truth::{CHUNK_ROWS, Scored, Truth};

use crate::{
    Result,
    math::vector::Lanes,
    notice::Notice,
    spec::{Objective, RankBy, Spec},
};

/// A task with what was fitted and decided for it. Formats match on it; all else goes through its [`Rules`].
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    Binary(Binary),
}

impl Deref for Task {
    type Target = dyn Rules;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Binary(task) => task,
        }
    }
}

impl Task {
    pub fn new(label: &Label, spec: &Spec) -> Self {
        Self::Binary(Binary::new(label.columns().len(), spec.objective))
    }

    /// The task for training a model further, which has decided nothing yet.
    pub fn restarted(&self, spec: &Spec) -> Self {
        Self::Binary(Binary::new(self.outputs(), spec.objective))
    }

    /// Whether the outputs are an imported network's own, and not what the loss takes.
    pub fn is_imported(&self) -> bool {
        matches!(self, Self::Binary(Binary { scale: binary::Scale::Raw, .. }))
    }
}

/// What the cells of a prediction hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    Scores,
    /// The networks' own outputs, before the link.
    Outputs,
}

pub trait Rules {
    /// The width of a network's last layer.
    fn outputs(&self) -> usize;

    /// How many of them, from the first, figures and decisions read.
    fn judged_outputs(&self) -> usize {
        self.outputs()
    }

    /// The class of a row, by its first target.
    fn class(&self, target: f32) -> usize;

    /// The slope of the rows' loss at each output. Both arrays are `[group of 16 rows][output]`.
    fn deltas(&self, rows: LossRows<'_>, outputs: &[Lanes], deltas: &mut [Lanes]);

    /// The constant outputs with the least loss on `rows`, which a network starts from.
    fn priors(&self, rows: LossRows<'_>) -> Vec<f32>;

    /// What the leading outputs lack after training on classes that were thinned by these factors.
    fn thinning_shift(&self, inflation: &[f64]) -> Vec<f32>;

    /// How wrong one row's outputs are.
    fn miss(&self, outputs: &[f32], target: f32) -> f64;

    fn columns(&self) -> Columns;

    fn rank_by(&self) -> RankBy;

    /// A decision rule is taken from `earlier` figures, or else from the task, or else chosen on these rows.
    /// `None` if an output is not finite.
    fn figures(&self, outputs: &[f32], truth: &Truth, earlier: Option<&Figures>) -> Option<Figures>;

    /// Says when `side` has too few rows for its figures to mean much.
    fn warnings(&self, truth: &Truth, side: &str, cure: &str) -> Vec<Notice>;

    /// What the decision rule was, or will be, chosen for.
    fn objective(&self) -> Option<Objective>;

    /// Refuses an objective that does not suit the task. The decision rule stays until [`Rules::calibrated`].
    fn with_objective(&self, objective: Objective) -> Result<Task>;

    /// Refuses too few calibration rows, by class, for the objective's promise.
    fn check_calibration(&self, rows: &[u64]) -> Result<()>;

    /// The same task, with its decision rule chosen on these rows.
    fn calibrated(&self, scored: &Scored) -> Result<Task>;

    /// What to know about a rule that was chosen on these rows.
    fn calibration_notices(&self, truth: &Truth) -> Vec<Notice>;

    fn evaluate(&self, scored: &Scored) -> Evaluation;

    /// The columns of `evaluate`.
    fn evaluation_columns(&self, evaluation: &Evaluation) -> Vec<(&'static str, Option<f64>)>;

    /// The columns of `predict`.
    fn prediction_columns(&self) -> Vec<String>;

    /// Adds one row's cells for them.
    fn predict(&self, outputs: &[f32], shown: Shown, cells: &mut Vec<String>);

    /// The columns of `--scores` that follow `row` and `split`.
    fn score_columns(&self) -> Vec<String>;

    /// One row's cells for them.
    fn score_cells(&self, outputs: &[f32], target: f32) -> Vec<String>;
}
