//! Two classes: each output is log-odds, and a cutoff on the first decides.

pub mod calibration;
mod confusion;
mod cutoff;
mod evaluation;
mod guarantee;
mod placement;
pub(super) mod positive;
mod presentation;
mod roc;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;

pub use confusion::{ByClass, Confusion, Tally};
pub use cutoff::{Cutoff, Scale, least_f32_from};
use guarantee::Guarantee;
pub use placement::{mean_placement, placements};
pub use roc::Roc;

use super::{Columns, Evaluation, Figure, Figures, LossRows, Prediction, Rules, Scored, Task, Truth};
use crate::{
    Error, Result,
    math::{
        self, elementary,
        vector::{Lanes, vectorised},
    },
    notice::Notice,
    spec::{Objective, RankBy, Target},
};

const FEWEST_CLASS_ROWS: u64 = 30;

#[derive(Clone, Debug, PartialEq)]
pub struct Binary {
    /// A vector file may have several targets. All are trained, and the first is scored.
    pub outputs: usize,
    pub scale: Scale,
    /// An imported network may have neither.
    pub objective: Option<Objective>,
    pub cutoff: Option<Cutoff>,
}

impl Binary {
    pub const COLUMNS: Columns = Columns {
        validation: &[Figure::Cutoff, Figure::Fpr, Figure::Fnr, Figure::Error, Figure::Auc, Figure::Loss],
        test: &[Figure::Fpr, Figure::Fnr, Figure::Auc],
    };

    pub fn new(outputs: usize, objective: Objective) -> Self {
        Self { outputs, scale: Scale::LogOdds, objective: Some(objective), cutoff: None }
    }

    /// Whether an output is positive, if there is a cutoff and the output is a number.
    pub fn decide(&self, output: f32) -> Option<bool> {
        self.cutoff.filter(|_| output.is_finite()).map(|cutoff| f64::from(output) >= cutoff.output)
    }
}

pub fn is_positive(target: f32) -> bool {
    positive::class_of(target) == positive::POSITIVE
}

#[inline(always)]
fn cross_entropy<S: Simd>(simd: S, width: usize, rows: LossRows<'_>, outputs: &[Lanes], deltas: &mut [Lanes]) {
    for (group, (outputs, deltas)) in outputs.chunks_exact(width).zip(deltas.chunks_exact_mut(width)).enumerate() {
        for (column, (output, delta)) in outputs.iter().zip(deltas).enumerate() {
            let (targets, weights) = rows.group(simd, group, column);
            delta.store(rows.delta(elementary::sigmoid(output.load(simd)) - targets, weights));
        }
    }
}

impl Rules for Binary {
    fn outputs(&self) -> usize {
        self.outputs
    }

    fn scored_outputs(&self) -> usize {
        1
    }

    fn class(&self, target: f32) -> usize {
        positive::class_of(target)
    }

    fn deltas(&self, rows: LossRows<'_>, outputs: &[Lanes], deltas: &mut [Lanes]) {
        vectorised!(simd => cross_entropy(simd, self.outputs, rows, outputs, deltas));
    }

    fn soften(&self, outputs: &mut [f32]) {
        outputs.iter_mut().for_each(|output| *output = math::sigmoid((*output).into()) as f32);
    }

    fn soft_loss(&self, outputs: &[f32], targets: &[f32]) -> f64 {
        let loss =
            |(&output, &target): (&f32, &f32)| math::softplus(output.into()) - f64::from(target) * f64::from(output);
        outputs.iter().zip(targets).map(loss).sum()
    }

    fn priors(&self, rows: LossRows<'_>) -> Vec<f32> {
        let prior = |column| {
            let sum: f64 = rows.column(column).map(|(target, weight)| f64::from(target * weight)).sum();
            math::logit((sum / rows.rows.len() as f64).clamp(1e-6, 1.0 - 1e-6)) as f32
        };
        (0..self.outputs).map(prior).collect()
    }

    fn thinning_shift(&self, inflation: &[f64]) -> Vec<f32> {
        vec![libm::log(inflation[1] / inflation[0]) as f32]
    }

    fn miss(&self, outputs: &[f32], target: f32) -> f64 {
        (math::sigmoid(outputs[0].into()) - f64::from(target)).abs()
    }

    fn loss(&self, outputs: &[f32], target: f32) -> f64 {
        self.soft_loss(&outputs[..1], &[target])
    }

    fn explained(&self, outputs: &[f32]) -> Vec<f64> {
        vec![outputs[0].into()]
    }

    fn columns(&self) -> Columns {
        Self::COLUMNS
    }

    fn rank_by(&self) -> RankBy {
        self.objective.unwrap_or_default().target.rank_by()
    }

    fn figures(&self, outputs: &[f32], truth: &Truth, earlier: Option<&Figures>) -> Option<Figures> {
        if !outputs.iter().all(|output| output.is_finite()) {
            return None;
        }
        let (Objective { target, rates, .. }, roc) = (self.objective.unwrap_or_default(), Roc::new(outputs, truth));
        let earlier = earlier.map(|it| Cutoff { output: it.value(Figure::RawCutoff), score: it.value(Figure::Cutoff) });
        let cutoff = earlier.or(self.cutoff).unwrap_or_else(|| target.cutoff(&roc, rates, self.scale));
        let tally = Tally::of(outputs, truth, cutoff.output);
        let (fpr, fnr) = tally.confusion.rates(rates, roc.inflation);
        let figures = [
            (Figure::RawCutoff, cutoff.output),
            (Figure::Cutoff, cutoff.score),
            (Figure::Fpr, fpr),
            (Figure::Fnr, fnr),
            (Figure::Error, target.error(tally.confusion, rates, roc.inflation)),
            (Figure::Auc, roc.auc()),
        ];
        let loss = (self.scale == Scale::LogOdds).then(|| (Figure::Loss, tally.loss(roc.inflation)));
        Some(figures.into_iter().chain(loss).collect())
    }

    fn warnings(&self, truth: &Truth, side: &str, cure: &str) -> Vec<Notice> {
        let rows = ByClass::rows(truth);
        let classes = [("negative", rows.negative), ("positive", rows.positive)];
        let few = classes.into_iter().filter(|&(_, rows)| rows < FEWEST_CLASS_ROWS).map(|(class, rows)| {
            Notice::Warning(format!(
                "only {rows} {side} rows are {class}, and a ranking needs {FEWEST_CLASS_ROWS} of each class to be more \
                 than noise; {cure}"
            ))
        });
        few.chain(cutoff::unresolved(self.objective.unwrap_or_default(), rows, side, cure)).collect()
    }

    fn objective(&self) -> Option<Objective> {
        self.objective
    }

    fn with_objective(&self, objective: Objective) -> Result<Task> {
        objective.target.check(self.scale == Scale::LogOdds)?;
        let given = if let Target::Cutoff(score) = objective.target { Some(score) } else { None };
        let cutoff = given.map(|score| self.scale.cutoff_at_score(score)).or(self.cutoff);
        Ok(Task::Binary(Self { objective: Some(objective), cutoff, ..*self }))
    }

    fn check_calibration(&self, rows: &[u64]) -> Result<()> {
        let rows = ByClass { negative: rows[0], positive: rows[1] };
        self.objective.and_then(Guarantee::of).map_or(Ok(()), |guarantee| guarantee.allowed_errors(rows).map(drop))
    }

    fn calibrated(&self, Scored { outputs, truth }: &Scored) -> Result<Task> {
        let (objective, rows) = (self.objective.unwrap_or_default(), ByClass::rows(truth));
        // One class is enough to hold its own error rate.
        let lacking = match objective.target {
            target if rows.positive == 0 && !matches!(target, Target::Fpr(_)) => Some("positive"),
            target if rows.negative == 0 && !matches!(target, Target::Fnr(_)) => Some("negative"),
            _ => None,
        };
        if let Some(class) = lacking {
            let target = objective.target;
            return Err(Error::failure(format!("there are no {class} rows to choose a cutoff for {target} on"))
                .cure("Give samples of both classes."));
        }
        let roc = Roc::new(outputs, truth);
        let cutoff = match Guarantee::of(objective) {
            Some(guarantee) => guarantee.cutoff(&roc, self.scale)?,
            None => objective.target.cutoff(&roc, objective.rates, self.scale),
        };
        Ok(Task::Binary(Self { objective: Some(objective), cutoff: Some(cutoff), ..*self }))
    }

    fn calibration_notices(&self, Scored { outputs, truth }: &Scored) -> Vec<Notice> {
        let objective = self.objective.unwrap_or_default();
        let note = "a cutoff that just meets a rate misses it on new data about half the time; --confidence 0.95 makes it hold";
        let is_unguarded = !objective.is_guarantee() && objective.target.held_rate().is_some();
        let unresolved = cutoff::unresolved(objective, ByClass::rows(truth), "calibration", "add samples");
        let price =
            Guarantee::of(objective).and_then(|guarantee| guarantee.price(&Roc::new(outputs, truth), self.scale));
        unresolved.into_iter().chain(price).chain(is_unguarded.then(|| Notice::Note(note.to_owned()))).collect()
    }

    fn evaluate(&self, scored: &Scored) -> Evaluation {
        evaluation::evaluate(self, scored)
    }

    fn prediction(&self, outputs: &[f32]) -> Prediction {
        let score = self.scale.score(outputs[0].into());
        Prediction { positive: self.decide(outputs[0]), ..Prediction::scored(score, outputs[0]) }
    }
}
