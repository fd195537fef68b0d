//! Choosing generated columns by forward selection: each must explain some of what a quick additive model of the
//! numbers, and of the columns chosen before it, leaves of the label.

use super::{Derived, LabelledRows, Statistic};
use crate::math::random::mix;

const MOST_ROWS: usize = 5_000;
/// Proposals grow with the square of the inputs, so only those that say most about the label take part.
const MOST_INPUTS: usize = 24;
const MOST_CHOSEN: usize = 8;
const BINS: usize = 12;
const BACKFITTING_PASSES: usize = 4;
/// The most chance that noise gives a column. With folds the validation rows take part in the choice, and this keeps it from
/// flattering their figures.
const SIGNIFICANCE: f64 = 0.05;
/// A column and its inverse have the same bins. This much credit for following the label in a line decides between them.
const LINEAR_CREDIT: f64 = 0.25;

/// Each row's quantile bin, or [`BINS`] if its value is missing.
type Bins = Vec<u8>;

pub struct Screen {
    /// The numeric inputs that take part.
    pub inputs: Vec<usize>,
    rows: Vec<Vec<f32>>,
    /// The label, or an indicator of each of its commonest classes.
    targets: Vec<Vec<f64>>,
    /// The columns of the additive model.
    terms: Vec<Bins>,
}

impl Screen {
    pub fn new(LabelledRows { dataset, task, rows }: LabelledRows<'_>, numbers: Vec<usize>) -> Self {
        let (samples, mut rows) = (&dataset.samples, Vec::from_iter(rows.iter().map(|&row| row as usize)));
        rows.sort_by_key(|&row| mix(row as u64));
        rows.truncate(MOST_ROWS);
        let target = |statistic: Statistic| {
            Vec::from_iter(rows.iter().map(|&row| statistic.value(task.winsorised(samples.targets[[row, 0]]))))
        };
        let targets: Vec<Vec<f64>> = Statistic::of_label(dataset).into_iter().map(target).collect();
        let rows: Vec<Vec<f32>> = rows.iter().map(|&row| samples.inputs.row(row).to_vec()).collect();
        let centred = residuals(&targets, &[vec![0; rows.len()]]);
        let scored = numbers.into_iter().map(|input| {
            let bins = binned(&Vec::from_iter(rows.iter().map(|row| row[input])));
            (gain(&bins, &centred), input, bins)
        });
        let mut scored: Vec<(f64, usize, Bins)> = scored.collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (inputs, terms) = scored.into_iter().take(MOST_INPUTS).map(|(_, input, bins)| (input, bins)).unzip();
        Self { inputs, rows, targets, terms }
    }

    /// The best first.
    pub fn choose(mut self, proposals: Vec<Derived>) -> Vec<Derived> {
        // Laurent and Massart's bound on the tail of a chi-squared, with Bonferroni's correction.
        let (tail, degrees) = (libm::log((proposals.len() * self.targets.len()) as f64 / SIGNIFICANCE), BINS as f64);
        let least_gain = degrees + 2.0 * (degrees * tail).sqrt() + 2.0 * tail;
        let proposals = proposals.into_iter().map(|derived| {
            let values = Vec::from_iter(self.rows.iter().map(|row| derived.of(row)));
            let linearity = self.targets.iter().map(|target| squared_correlation(&values, target)).fold(0.0, f64::max);
            (derived, binned(&values), 1.0 + LINEAR_CREDIT * linearity)
        });
        let (mut proposals, mut chosen): (Vec<_>, Vec<Derived>) = (proposals.collect(), Vec::new());
        while chosen.len() < MOST_CHOSEN && !proposals.is_empty() {
            let residuals = residuals(&self.targets, &self.terms);
            let gains = proposals.iter().map(|(_, bins, credit)| (gain(bins, &residuals), credit)).enumerate();
            let scores = gains.filter(|(_, (gain, _))| *gain > least_gain).map(|(place, it)| (place, it.0 * it.1));
            let Some((best, _)) = scores.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let (derived, bins, _) = proposals.remove(best);
            proposals.retain(|(other, ..)| !other.inputs.iter().all(|input| derived.inputs.contains(input)));
            self.terms.push(bins);
            chosen.push(derived);
        }
        chosen
    }
}

fn binned(values: &[f32]) -> Bins {
    let mut sorted: Vec<f32> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    sorted.sort_unstable_by(f32::total_cmp);
    let edges: Vec<f32> = (1..BINS).filter_map(|edge| sorted.get(edge * sorted.len() / BINS).copied()).collect();
    let bin = |value: &f32| if value.is_nan() { BINS } else { edges.partition_point(|edge| edge < value) };
    values.iter().map(|value| bin(value) as u8).collect()
}

/// For each bin: its rows, their sum, and the sum of their squares.
fn moments(bins: &Bins, values: &[f64]) -> [[f64; 3]; BINS + 1] {
    let mut moments = [[0.0; 3]; BINS + 1];
    for (&bin, &value) in bins.iter().zip(values) {
        let [rows, sum, squares] = moments[usize::from(bin)];
        moments[usize::from(bin)] = [rows + 1.0, sum + value, squares + value * value];
    }
    moments
}

/// What is left of each target once each term has a mean for each of its bins.
fn residuals(targets: &[Vec<f64>], terms: &[Bins]) -> Vec<Vec<f64>> {
    let mut residuals = targets.to_vec();
    for values in &mut residuals {
        for bins in terms.iter().cycle().take(BACKFITTING_PASSES * terms.len()) {
            let means = moments(bins, values).map(|[rows, sum, _]| sum / rows);
            values.iter_mut().zip(bins).for_each(|(value, &bin)| *value -= means[usize::from(bin)]);
        }
    }
    residuals
}

/// The largest chi-squared of the bins' means of a residual. A bin's variance counts as no less than that of all rows.
fn gain(bins: &Bins, residuals: &[Vec<f64>]) -> f64 {
    let chi_squared = |values: &Vec<f64>| {
        let moments = moments(bins, values);
        let variance = moments.iter().map(|[.., squares]| squares).sum::<f64>() / values.len() as f64;
        let terms = moments.into_iter().map(|[rows, sum, squares]| sum * sum / squares.max(rows * variance));
        terms.filter(|term| term.is_finite()).sum()
    };
    residuals.iter().map(chi_squared).fold(0.0, f64::max)
}

/// Over the rows that have a value. NaN if either never varies.
fn squared_correlation(values: &[f32], target: &[f64]) -> f64 {
    let pairs = values.iter().zip(target).filter(|(value, _)| !value.is_nan());
    let pairs: Vec<(f64, f64)> = pairs.map(|(&value, &target)| (value.into(), target)).collect();
    let mean =
        |term: &dyn Fn(f64, f64) -> f64| pairs.iter().map(|&(x, y)| term(x, y)).sum::<f64>() / pairs.len() as f64;
    let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let covariance = mean(&|x, y| (x - mean_x) * (y - mean_y));
    covariance * covariance / mean(&|x, _| (x - mean_x) * (x - mean_x)) / mean(&|_, y| (y - mean_y) * (y - mean_y))
}
