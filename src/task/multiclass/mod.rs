//! Many classes: one output for each, whose softmax gives the scores.

mod figures;
pub(super) mod names;
mod presentation;
mod sets;
mod softmax;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use fearless_simd::prelude::*;
pub use figures::confusion;
pub use softmax::{best, scores};

use super::{Columns, Evaluation, Figure, Figures, LossRows, Prediction, Rules, Scored, Task, Truth, coverage};
use crate::{
    Result,
    math::vector::{Lanes, vectorised},
    notice::Notice,
    spec::{Objective, RankBy},
    text::has_leading_zero,
};

pub const MOST_CLASSES: usize = 1_000;

/// A target is a place in `classes`, or past its end for a class that the model does not know.
#[derive(Clone, Debug, PartialEq)]
pub struct Multiclass {
    pub classes: Arc<[String]>,
    pub objective: Objective,
    /// A set holds the best class, and each other whose [`sets::tails`] is at least this.
    pub least_tail: Option<f64>,
}

impl Multiclass {
    const FIGURES: &[Figure] = &[Figure::Error, Figure::Loss, Figure::Auc];
    pub const COLUMNS: Columns = Columns { validation: Self::FIGURES, test: Self::FIGURES };

    /// The classes of a row's set, the likeliest first.
    pub fn set(&self, scores: &[f64]) -> Option<Vec<usize>> {
        self.least_tail.map(|least| sets::set(scores, least))
    }

    /// The classes as numbers, if all are whole ones and none is a code such as `007`.
    pub fn whole_numbers(&self) -> Option<Vec<f64>> {
        let whole = |name: &String| name.parse().ok().filter(|it: &f64| it.fract() == 0.0 && !has_leading_zero(name));
        self.classes.iter().map(whole).collect()
    }

    fn rows<'a>(&self, outputs: &'a [f32]) -> impl Iterator<Item = &'a [f32]> + use<'a> {
        outputs.chunks_exact(self.classes.len())
    }

    /// The share of rows whose set holds their class, and the mean size of a set.
    fn covered(&self, outputs: &[f32], truth: &Truth) -> Option<(f64, f64)> {
        let (least, mut all, mut covered, mut size) = (self.least_tail?, 0.0, 0.0, 0.0);
        for (row, outputs) in self.rows(outputs).enumerate() {
            let (set, weight) = (sets::set(&scores(outputs), least), figures::weight(truth, row));
            all += weight;
            covered += weight * f64::from(set.contains(&self.class(truth.targets[row])));
            size += weight * set.len() as f64;
        }
        Some((covered / all, size / all))
    }
}

impl Rules for Multiclass {
    fn outputs(&self) -> usize {
        self.classes.len()
    }

    fn class(&self, target: f32) -> usize {
        target as usize
    }

    fn deltas(&self, rows: LossRows<'_>, outputs: &[Lanes], deltas: &mut [Lanes]) {
        vectorised!(simd => softmax::cross_entropy(simd, self.classes.len(), rows, outputs, deltas));
    }

    fn soften(&self, outputs: &mut [f32]) {
        let scores = scores(outputs);
        outputs.iter_mut().zip(scores).for_each(|(output, score)| *output = score as f32);
    }

    fn soft_loss(&self, outputs: &[f32], targets: &[f32]) -> f64 {
        -softmax::log_scores(outputs, outputs.len())
            .iter()
            .zip(targets)
            .map(|(log, target)| f64::from(log * target))
            .sum::<f64>()
    }

    fn priors(&self, rows: LossRows<'_>) -> Vec<f32> {
        // Half a row each keeps a class that has none finite.
        let mut weights = vec![0.5; self.classes.len()];
        rows.column(0).for_each(|(target, weight)| weights[self.class(target)] += f64::from(weight));
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        weights.into_iter().map(|weight| libm::log(weight / mean) as f32).collect()
    }

    fn thinning_shift(&self, inflation: &[f64]) -> Vec<f32> {
        inflation[..self.classes.len()].iter().map(|&factor| libm::log(factor) as f32).collect()
    }

    fn miss(&self, outputs: &[f32], target: f32) -> f64 {
        1.0 - scores(outputs)[self.class(target)]
    }

    fn loss(&self, outputs: &[f32], target: f32) -> f64 {
        softmax::log_scores(outputs, outputs.len()).get(self.class(target)).map_or(0.0, |&log| -f64::from(log))
    }

    fn explained(&self, outputs: &[f32]) -> Vec<f64> {
        softmax::log_odds(outputs)
    }

    fn columns(&self) -> Columns {
        Self::COLUMNS
    }

    fn rank_by(&self) -> RankBy {
        RankBy::Loss
    }

    fn figures(&self, outputs: &[f32], truth: &Truth, _: Option<&Figures>) -> Option<Figures> {
        let measured = figures::measure(outputs, truth, self.classes.len())?;
        // A ranking has no empty cells: rows that cannot tell networks apart give them all the figures of chance.
        let figures = [
            (Figure::Error, measured.error),
            (Figure::Loss, measured.loss.unwrap_or(libm::log(self.classes.len() as f64))),
            (Figure::Auc, measured.auc.unwrap_or(0.5)),
        ];
        let sets =
            self.covered(outputs, truth).map(|(share, size)| [(Figure::Coverage, share), (Figure::SetSize, size)]);
        Some(figures.into_iter().chain(sets.into_iter().flatten()).collect())
    }

    fn warnings(&self, truth: &Truth, side: &str, cure: &str) -> Vec<Notice> {
        truth.too_few(side, cure).into_iter().collect()
    }

    fn objective(&self) -> Option<Objective> {
        Some(self.objective)
    }

    fn with_objective(&self, objective: Objective) -> Result<Task> {
        Ok(Task::Multiclass(Self { objective, ..self.clone() }))
    }

    fn check_calibration(&self, rows: &[u64]) -> Result<()> {
        coverage::rank(self.objective, rows.iter().sum()).map(drop)
    }

    fn calibrated(&self, Scored { outputs, truth }: &Scored) -> Result<Task> {
        let score = |(outputs, &target): (&[f32], &f32)| {
            let tails = sets::tails(&scores(outputs));
            tails.into_iter().find(|&(class, _)| class == self.class(target)).map_or(f64::INFINITY, |(_, tail)| -tail)
        };
        let rows = self.rows(outputs).zip(&truth.targets).take_while(|_| self.objective.is_guarantee());
        let threshold =
            coverage::threshold(self.objective, rows.map(score).collect(), "of classes that the model lacks")?;
        Ok(Task::Multiclass(Self { least_tail: threshold.map(|score| -score), ..self.clone() }))
    }

    fn evaluate(&self, Scored { outputs, truth }: &Scored) -> Evaluation {
        let (coverage, set_size) = self.covered(outputs, truth).unzip();
        Evaluation { coverage, set_size, ..figures::evaluate(outputs, truth, self.classes.len()) }
    }

    fn prediction(&self, outputs: &[f32]) -> Prediction {
        let class = best(outputs);
        Prediction { class: Some(class), ..Prediction::scored(scores(outputs)[class], outputs[class]) }
    }
}
