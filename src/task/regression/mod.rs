//! A number: one output for its value, and one for how far off that tends to be, which shapes the intervals.

mod loss;
pub(super) mod numbers;
mod presentation;
mod scale;
mod spread;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;
#[cfg(test)]
pub use loss::ERROR_SHARE;
pub use scale::LabelScale;
pub use spread::{Quantile, Skew};

use std::sync::Arc;

use super::{Columns, Evaluation, Figure, Figures, LossRows, Prediction, Rules, Scored, Task, Truth, coverage};
use crate::{
    Result,
    math::vector::{Lanes, vectorised},
    notice::Notice,
    spec::{Loss, Objective, RankBy},
};

/// The value, and the logarithm of its mean absolute error.
const OUTPUTS: usize = 2;
/// Keeps a label that set the threshold inside its own interval, after both were rounded.
const MARGIN: f64 = 1.0 + 1e-6;

/// A target is the label less `offset`.
#[derive(Clone, Debug, PartialEq)]
pub struct Regression {
    pub loss: Loss,
    pub offset: f64,
    pub scale: LabelScale,
    pub objective: Objective,
    /// An interval reaches this many [`Regression::error`]s from the value.
    pub reach: Option<f64>,
    /// Of the variance, for a logarithmic loss: 1 for Poisson's, and 2 for the gamma loss.
    pub power: f64,
    /// How intervals of several coverages lean. Empty if they do not.
    pub skews: Arc<[Skew]>,
    /// Rising.
    pub quantiles: Arc<[Quantile]>,
}

impl Regression {
    const FIGURES: &[Figure] = &[Figure::Error, Figure::Mae, Figure::R2, Figure::Loss];
    pub const COLUMNS: Columns = Columns { validation: Self::FIGURES, test: Self::FIGURES };
    /// An output that is a logarithm counts only within this far of 0.
    pub const LARGEST_LOG: f32 = 30.0;

    /// What candidates are compared by, if each draws its own.
    pub const TWEEDIE_POWER: f64 = 1.5;

    /// With no intervals or quantiles yet.
    pub fn new(loss: Loss, offset: f64, scale: LabelScale) -> Self {
        let power = match loss {
            Loss::Tweedie => Self::TWEEDIE_POWER,
            Loss::Gamma => 2.0,
            _ => 1.0,
        };
        let (objective, reach, skews, quantiles) = Default::default();
        Self { loss, offset, scale, objective, reach, power, skews, quantiles }
    }

    fn exponential(output: f32) -> f64 {
        libm::exp(output.clamp(-Self::LARGEST_LOG, Self::LARGEST_LOG).into())
    }

    /// As a target. Only a trend takes it beyond the range of the labels that were learned from.
    pub fn value(&self, outputs: &[f32]) -> f64 {
        let scaled = if self.loss.is_logarithmic() { Self::exponential(outputs[0]) } else { outputs[0].into() };
        let [low, high] = self.scale.limits();
        (self.scale.centre + self.scale.unit * scaled).clamp(low, high)
    }

    /// How far the value tends to be from the truth, on rows like this one.
    pub fn error(&self, outputs: &[f32]) -> f64 {
        self.scale.unit * Self::exponential(outputs[1])
    }

    /// The lowest target that an interval may hold: labels that were never negative are taken to stay so.
    pub fn floor(&self) -> Option<f64> {
        (self.scale.low + self.offset >= 0.0).then_some(-self.offset)
    }

    /// As targets.
    pub fn interval(&self, outputs: &[f32]) -> Option<(f64, f64)> {
        let (reach, value) = (self.reach? * self.error(outputs), self.value(outputs));
        let [below, above] = self.sides();
        Some(((value - below * reach).max(self.floor().unwrap_or(f64::MIN)), value + above * reach))
    }

    fn measure(&self, outputs: &[f32], truth: &Truth) -> Evaluation {
        let rows = || outputs.chunks_exact(OUTPUTS).zip(&truth.targets).enumerate();
        let mut sums = [0.0; 8];
        for (row, (outputs, &target)) in rows() {
            let (value, target) = (self.value(outputs), f64::from(target));
            let (miss, (low, high)) = (value - target, self.interval(outputs).unwrap_or_default());
            let loss = loss::of((self.loss, self.power), self.scale.scaled(value), self.scale.scaled(target));
            let covered = f64::from((low..=high).contains(&target));
            let terms = [1.0, target, miss, miss.abs(), miss * miss, loss, covered, high - low];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += truth.weight(row) * term);
        }
        let [_, mean, bias, mae, mse, loss, coverage, width] = sums.map(|sum| sum / sums[0]);
        let deviations = rows().map(|(row, (_, &target))| (truth.weight(row), f64::from(target) - mean));
        let variance = deviations.map(|(weight, deviation)| weight * deviation * deviation).sum::<f64>() / sums[0];
        let varies = truth.targets.iter().any(|&target| target != truth.targets[0]);
        Evaluation {
            rows: truth.targets.len() as u64,
            rmse: Some(mse.sqrt()),
            mae: Some(mae),
            r2: Some(1.0 - mse / variance).filter(|r2| varies && r2.is_finite()),
            bias: Some(bias),
            loss: Some(loss),
            deviance: self.loss.is_logarithmic().then(|| 2.0 * loss * libm::pow(self.scale.unit, 2.0 - self.power)),
            coverage: self.reach.and(Some(coverage)),
            width: self.reach.and(Some(width)),
            ..Evaluation::default()
        }
    }
}

impl Rules for Regression {
    fn outputs(&self) -> usize {
        OUTPUTS
    }

    fn label_outputs(&self) -> usize {
        1
    }

    fn class(&self, _: f32) -> usize {
        0
    }

    fn winsorised(&self, target: f32) -> f32 {
        target.clamp(self.scale.low as f32, self.scale.high as f32)
    }

    fn deltas(&self, rows: LossRows<'_>, outputs: &[Lanes], deltas: &mut [Lanes]) {
        vectorised!(simd => loss::deltas(simd, self, rows, outputs, deltas));
    }

    fn soften(&self, outputs: &mut [f32]) {
        outputs[0] = self.scale.scaled(self.value(outputs)) as f32;
        outputs[1] = outputs[1].clamp(-Self::LARGEST_LOG, Self::LARGEST_LOG);
    }

    fn soft_loss(&self, outputs: &[f32], targets: &[f32]) -> f64 {
        let loss = if self.loss.is_logarithmic() { Loss::Poisson } else { Loss::Squared };
        loss::of((loss, 1.0), self.scale.scaled(self.value(outputs)), targets[0].into())
    }

    fn priors(&self, rows: LossRows<'_>) -> Vec<f32> {
        let mean_of = |measure: &dyn Fn(f64) -> f64| {
            let term = |(target, weight): (f32, f32)| {
                f64::from(weight) * measure(self.scale.scaled(self.winsorised(target).into()))
            };
            rows.column(0).map(term).sum::<f64>() / rows.rows.len() as f64
        };
        let (mean, log) = (mean_of(&|target| target), |value: f64| libm::log(value.max(1e-6)));
        let value = if self.loss.is_logarithmic() { log(mean) } else { mean };
        vec![value as f32, log(mean_of(&|target| (target - mean).abs())) as f32]
    }

    fn thinning_shift(&self, _: &[f64]) -> Vec<f32> {
        Vec::new()
    }

    fn miss(&self, outputs: &[f32], target: f32) -> f64 {
        (self.value(outputs) - f64::from(self.winsorised(target))).abs()
    }

    fn loss(&self, outputs: &[f32], target: f32) -> f64 {
        loss::of((self.loss, self.power), self.scale.scaled(self.value(outputs)), self.scale.scaled(target.into()))
    }

    fn explained(&self, outputs: &[f32]) -> Vec<f64> {
        vec![self.value(outputs)]
    }

    fn columns(&self) -> Columns {
        Self::COLUMNS
    }

    fn rank_by(&self) -> RankBy {
        self.loss.rank_by()
    }

    fn figures(&self, outputs: &[f32], truth: &Truth, _: Option<&Figures>) -> Option<Figures> {
        let it = outputs.iter().all(|output| output.is_finite()).then(|| self.measure(outputs, truth))?;
        let figures = [
            (Figure::Error, it.rmse),
            (Figure::Mae, it.mae),
            // A ranking has no empty cells.
            (Figure::R2, it.r2.or(Some(0.0))),
            (Figure::Loss, it.loss),
            (Figure::Coverage, it.coverage),
            (Figure::Width, it.width),
        ];
        Some(figures.into_iter().filter_map(|(figure, value)| Some((figure, value?))).collect())
    }

    fn warnings(&self, truth: &Truth, side: &str, cure: &str) -> Vec<Notice> {
        truth.too_few(side, cure).into_iter().collect()
    }

    fn objective(&self) -> Option<Objective> {
        Some(self.objective)
    }

    fn with_objective(&self, objective: Objective) -> Result<Task> {
        Ok(Task::Regression(Self { objective, ..self.clone() }))
    }

    fn check_calibration(&self, rows: &[u64]) -> Result<()> {
        coverage::rank(self.objective, rows.iter().sum()).map(drop)
    }

    fn calibrated(&self, Scored { outputs, truth }: &Scored) -> Result<Task> {
        let score = |(outputs, &target): (&[f32], &f32)| match f64::from(target) {
            target if self.floor().is_some_and(|floor| target < floor) => f64::INFINITY,
            target => self.sided_miss(outputs, target) / self.error(outputs) * MARGIN,
        };
        let scores = outputs.chunks_exact(OUTPUTS).zip(&truth.targets).map(score).collect();
        let reach = coverage::threshold(self.objective, scores, "with negative labels, which the model never saw")?;
        Ok(Task::Regression(Self { reach, quantiles: self.fitted_quantiles(outputs, truth), ..self.clone() }))
    }

    fn evaluate(&self, Scored { outputs, truth }: &Scored) -> Evaluation {
        let (pinball, below) = self.measure_quantiles(outputs, truth);
        Evaluation { pinball, below_quantiles: below, ..self.measure(outputs, truth) }
    }

    fn prediction(&self, outputs: &[f32]) -> Prediction {
        Prediction {
            value: Some(self.value(outputs) + self.offset),
            interval: self.interval(outputs).map(|(low, high)| (low + self.offset, high + self.offset)),
            ..Prediction::scored(f64::NAN, outputs[0])
        }
    }
}
