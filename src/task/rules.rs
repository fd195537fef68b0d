//! What a task computes: its loss, its figures and its decision rule.

use super::{Columns, Evaluation, Figures, LossRows, Prediction, Presentation, Scored, Task, Truth};
use crate::{
    Result,
    math::vector::Lanes,
    notice::Notice,
    spec::{Objective, RankBy},
};

pub trait Rules: Presentation {
    /// The width of a network's last layer.
    fn outputs(&self) -> usize;

    /// How many of them, from the first, figures and decisions read.
    fn scored_outputs(&self) -> usize {
        self.outputs()
    }

    /// How many of them stand for the label, which is what `dims` count.
    fn label_outputs(&self) -> usize {
        self.outputs()
    }

    /// A target as networks learn it and are ranked by it.
    fn winsorised(&self, target: f32) -> f32 {
        target
    }

    /// The class of a row, by its first target.
    fn class(&self, target: f32) -> usize;

    /// The slope of the rows' loss at each output. Both arrays are `[group of 16 rows][output]`.
    fn deltas(&self, rows: LossRows<'_>, outputs: &[Lanes], deltas: &mut [Lanes]);

    /// Turns a teacher's outputs for one row into targets, one for each output, which [`Rules::deltas`] takes too.
    fn soften(&self, outputs: &mut [f32]);

    /// The loss of one row's outputs against such targets.
    fn soft_loss(&self, outputs: &[f32], targets: &[f32]) -> f64;

    /// The constant outputs with the least loss on `rows`, which a network starts from.
    fn priors(&self, rows: LossRows<'_>) -> Vec<f32>;

    /// What the leading outputs lack after training on classes that were thinned by these factors.
    fn thinning_shift(&self, inflation: &[f64]) -> Vec<f32>;

    /// How wrong one row's outputs are.
    fn miss(&self, outputs: &[f32], target: f32) -> f64;

    /// One row's part in the `loss` figure.
    fn loss(&self, outputs: &[f32], target: f32) -> f64;

    /// What effects are measured in: log-odds, of each class against the rest if there are many, or the label's units.
    fn explained(&self, outputs: &[f32]) -> Vec<f64>;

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

    /// Refuses too few calibration rows, by class, for the objective's guarantee.
    fn check_calibration(&self, rows: &[u64]) -> Result<()>;

    /// The same task, with its decision rule chosen on these rows.
    fn calibrated(&self, scored: &Scored) -> Result<Task>;

    /// What to know about a rule that was chosen on these rows.
    fn calibration_notices(&self, _scored: &Scored) -> Vec<Notice> {
        Vec::new()
    }

    fn evaluate(&self, scored: &Scored) -> Evaluation;

    fn prediction(&self, outputs: &[f32]) -> Prediction;
}
