//! How labels lie round a prediction, in multiples of its expected error: the lean of an interval, and quantiles.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{OUTPUTS, Regression};
use crate::{
    task::{Scored, Truth},
    text::exact,
};

const COVERAGES: [f64; 5] = [0.5, 0.8, 0.9, 0.95, 0.99];
/// A lean is drawn towards none, as if by so many more rows in each tail.
const PRIOR_ROWS: f64 = 3.0;
/// Neither side has less than this share of an interval.
const LEAST_SHARE: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skew {
    pub coverage: f64,
    /// The share of such an interval that lies below the prediction.
    pub below: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quantile {
    pub level: f64,
    /// From the prediction, in expected errors.
    pub errors: f64,
}

impl Quantile {
    /// Its column in predictions.
    pub fn name(&self) -> String {
        format!("q{}", exact(self.level))
    }
}

/// Rising, each with the share of the rows' weight up to its middle.
struct Residuals(Vec<(f64, f64)>);

impl Residuals {
    fn of(task: &Regression, outputs: &[f32], truth: &Truth) -> Self {
        let residual = |(row, (outputs, &target)): (usize, (&[f32], &f32))| {
            ((f64::from(target) - task.value(outputs)) / task.error(outputs), truth.weight(row))
        };
        let mut all = Vec::from_iter(outputs.chunks_exact(OUTPUTS).zip(&truth.targets).enumerate().map(residual));
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (total, mut sum) = (all.iter().map(|it| it.1).sum::<f64>(), 0.0);
        for (_, weight) in &mut all {
            sum += *weight;
            *weight = (sum - *weight / 2.0) / total;
        }
        Self(all)
    }

    fn at(&self, level: f64) -> f64 {
        self.0.get(self.0.partition_point(|it| it.1 < level)).or(self.0.last()).map_or(0.0, |it| it.0)
    }
}

impl Regression {
    /// With intervals that miss about equally on each side of such rows. Any other rows can then set their width.
    pub fn leaning(&self, Scored { outputs, truth }: &Scored) -> Self {
        let residuals = Residuals::of(self, outputs, truth);
        let skew = |coverage: f64| {
            let tail = (1.0 - coverage) / 2.0;
            let (below, above, rows) =
                (-residuals.at(tail), residuals.at(1.0 - tail), tail * truth.targets.len() as f64);
            let share =
                if above + below > 0.0 { (below / (above + below)).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE) } else { 0.5 };
            Skew { coverage, below: 0.5 + (share - 0.5) * rows / (rows + PRIOR_ROWS) }
        };
        let own = self.objective.coverage.filter(|coverage| !COVERAGES.contains(coverage));
        Self { skews: COVERAGES.into_iter().chain(own).map(skew).collect(), ..self.clone() }
    }

    /// How many times its reach an interval goes below and above the value. They average 1.
    pub fn sides(&self) -> [f64; 2] {
        let gap = |it: &Skew| (it.coverage - self.objective.coverage.unwrap_or(COVERAGES[2])).abs();
        let below = self.skews.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).map_or(0.5, |it| it.below);
        [2.0 * below, 2.0 - 2.0 * below]
    }

    /// How far a target is from the value, in units of the interval's side that it lies on.
    pub fn sided_miss(&self, outputs: &[f32], target: f64) -> f64 {
        let miss = target - self.value(outputs);
        miss.abs() / self.sides()[usize::from(miss > 0.0)]
    }

    /// They are all at the value, until the task is calibrated.
    pub fn with_quantiles(self, levels: &[f64]) -> Self {
        Self { quantiles: levels.iter().map(|&level| Quantile { level, errors: 0.0 }).collect(), ..self }
    }

    /// As `--quantiles` would give them.
    pub fn levels(&self) -> Option<Vec<f64>> {
        (!self.quantiles.is_empty()).then(|| self.quantiles.iter().map(|it| it.level).collect())
    }

    pub fn fitted_quantiles(&self, outputs: &[f32], truth: &Truth) -> Arc<[Quantile]> {
        let residuals = Residuals::of(self, if self.quantiles.is_empty() { &[] } else { outputs }, truth);
        self.quantiles.iter().map(|it| Quantile { errors: residuals.at(it.level), ..*it }).collect()
    }

    /// As targets. They never cross.
    pub fn quantile_values(&self, outputs: &[f32]) -> impl Iterator<Item = f64> {
        self.quantiles
            .iter()
            .map(|it| (self.value(outputs) + it.errors * self.error(outputs)).max(self.floor().unwrap_or(f64::MIN)))
    }

    /// The mean pinball loss, and the share of the labels below each quantile. A label that equals it counts as far as the
    /// level lets it, since with many zeros no value has just that share below it.
    pub(super) fn measure_quantiles(&self, outputs: &[f32], truth: &Truth) -> (Option<f64>, Vec<f64>) {
        let (mut sums, mut loss, mut total) = (vec![[0.0; 2]; self.quantiles.len()], 0.0, 0.0);
        for (row, (outputs, &target)) in outputs.chunks_exact(OUTPUTS).zip(&truth.targets).enumerate() {
            let weight = truth.weight(row);
            for ((value, it), [below, up_to]) in self.quantile_values(outputs).zip(&*self.quantiles).zip(&mut sums) {
                let miss = f64::from(target) - value;
                loss += weight * (it.level * miss).max((it.level - 1.0) * miss);
                (*below, *up_to) = (*below + weight * f64::from(miss < 0.0), *up_to + weight * f64::from(miss <= 0.0));
            }
            total += weight;
        }
        let shares = sums
            .iter()
            .zip(&*self.quantiles)
            .map(|([below, up_to], it)| it.level.max(below / total).min(up_to / total));
        ((!sums.is_empty()).then(|| loss / total / sums.len() as f64), shares.collect())
    }

    pub fn is_spread_sound(&self) -> bool {
        self.skews.iter().all(|it| it.below > 0.0 && it.below < 1.0)
            && self.quantiles.iter().all(|it| it.level > 0.0 && it.level < 1.0)
            && self.quantiles.is_sorted_by(|a, b| a.level < b.level && a.errors <= b.errors)
    }
}
