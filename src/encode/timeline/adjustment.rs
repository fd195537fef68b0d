//! A label with the effects of its other columns taken off, by backfitting, so that what is left is its course in time.

use super::kalman::Observation;
use crate::{
    encode::{Encoder, Encoding, LabelledRows, Later, Rule, Statistic},
    math::random::mix,
    schema::ColumnKind,
    task::Task,
};

const MOST_ROWS: usize = 100_000;
const MOST_CELLS: usize = 4_000_000;
const MOST_PERIODS: usize = 256;
/// The columns' effects are told from the level within periods of at least this many rows.
const ROWS_PER_PERIOD: usize = 16;
const NUMBER_BINS: usize = 24;
const PASSES: usize = 5;

/// The effect of each bin of one column.
struct Term {
    /// The input, if it is a category.
    category: Option<usize>,
    bins: Vec<usize>,
    effects: Vec<f64>,
}

/// Effects add up to the scaled label, or multiply to the label over its mean.
pub struct Adjustment {
    pub is_factor: bool,
    pub times: Later,
    /// For each row that has a time.
    pub cells: Vec<f32>,
    values: Vec<f64>,
    weights: Vec<f64>,
    /// What the columns predict, without the time.
    fitted: Vec<f64>,
    terms: Vec<Term>,
    /// The mean square of what the columns and the time leave, as a share of the label's variance.
    pub error: f64,
    /// The square of the label's mean over its deviation, which takes a factor's squared errors to that scale.
    pub scale: f64,
}

impl Adjustment {
    /// `None` unless the rows differ in their `time`.
    pub fn new(
        encoder: &Encoder,
        LabelledRows { dataset, task, rows }: LabelledRows<'_>,
        time: usize,
        is_factor: bool,
    ) -> Option<Self> {
        let (inputs, samples) = (&dataset.samples.inputs, &dataset.samples);
        let mut rows =
            Vec::from_iter(rows.iter().map(|&row| row as usize).filter(|&row| !inputs[[row, time]].is_nan()));
        let times = Later::of(rows.iter().map(|&row| inputs[[row, time]]))?;
        let kept = MOST_ROWS.min(MOST_CELLS / encoder.inputs()) as f64 / rows.len() as f64;
        rows.retain(|&row| mix(row as u64) as f64 / u64::MAX as f64 <= kept);
        let statistic = Statistic::of_label(dataset)[0];
        let value = |&row: &usize| match (task, f64::from(task.winsorised(samples.targets[[row, 0]]))) {
            (Task::Regression(task), target) if is_factor => (target + task.offset) / task.mean_label(),
            (Task::Regression(task), target) => task.scale.scaled(target),
            (_, target) => statistic.value(target as f32),
        };
        let cells = Vec::from_iter(rows.iter().map(|&row| inputs[[row, time]]));
        let (none, weight) =
            (f64::from(is_factor), |&row: &usize| samples.weights.as_ref().map_or(1.0, |it| it[row].into()));

        let mut terms = Vec::new();
        let count = distinct(&cells).min(MOST_PERIODS).min(rows.len() / ROWS_PER_PERIOD).max(2);
        terms.push((None, cells.iter().map(|&cell| period(times, cell, count)).collect(), count));
        for (column, encoding) in encoder.columns.iter().enumerate() {
            let own = || rows.iter().map(|&row| inputs[[row, column]]);
            match (dataset.schema.inputs.get(column).map(|it| &it.kind), encoder.derived_at(column)) {
                (Some(ColumnKind::Category { values }), _) => {
                    let bin =
                        |cell: f32| if cell.is_nan() { values.len() + 1 } else { values.len().min(cell as usize) };
                    terms.push((Some(column), own().map(bin).collect(), values.len() + 2));
                }
                (Some(_), _) if column != time && matches!(encoding, Encoding::Number(_)) => {
                    terms.push((None, binned(own().collect()), NUMBER_BINS + 1))
                }
                // The timeline's own season and trend are left in.
                (_, Some(derived))
                    if let Rule::Cycle(cycle) = derived.rule
                        && (derived.inputs != [time] || cycle.is_short()) =>
                {
                    let places = rows.iter().map(|&row| cycle.of(inputs[[row, derived.inputs[0]]]));
                    terms.push((None, binned(places.collect()), NUMBER_BINS + 1));
                }
                _ => {}
            }
        }
        let terms = terms
            .into_iter()
            .map(|(category, bins, count)| Term { category, bins, effects: vec![none; count] })
            .collect();
        let mut weights = Vec::from_iter(rows.iter().map(weight));
        let usual = weights.iter().sum::<f64>() / rows.len() as f64;
        weights.iter_mut().for_each(|weight| *weight /= usual);
        let (values, fitted) = (
            rows.iter().map(value).collect(),
            rows.iter().map(|&row| none * encoder.relative_exposure(samples.row(row as u32))).collect(),
        );
        let mut adjustment = Self { is_factor, times, cells, values, weights, fitted, terms, error: 0.0, scale: 1.0 };
        adjustment.backfit();
        Some(adjustment)
    }

    fn with(&self, fitted: f64, effect: f64) -> f64 {
        if self.is_factor { fitted * effect } else { fitted + effect }
    }

    fn without(&self, fitted: f64, effect: f64) -> f64 {
        if self.is_factor { fitted / effect } else { fitted - effect }
    }

    /// For each bin: its weight, and the weighted sums of its values and of what is fitted.
    fn sums(&self, bins: impl Iterator<Item = usize>, count: usize) -> Vec<[f64; 3]> {
        let mut sums = vec![[0.0; 3]; count];
        for (((bin, weight), value), fitted) in bins.zip(&self.weights).zip(&self.values).zip(&self.fitted) {
            let [all, values, fits] = sums[bin];
            sums[bin] = [all + weight, values + weight * value, fits + weight * fitted];
        }
        sums
    }

    fn mean_square(&self, miss: impl Fn(usize) -> f64) -> f64 {
        self.weights.iter().enumerate().map(|(row, weight)| weight * miss(row) * miss(row)).sum::<f64>()
            / self.weights.len() as f64
    }

    fn backfit(&mut self) {
        let mut terms = std::mem::take(&mut self.terms);
        for (place, _) in (0..terms.len()).cycle().zip(0..PASSES * terms.len() + 1) {
            let Term { bins, effects, .. } = &mut terms[place];
            (0..bins.len()).for_each(|row| self.fitted[row] = self.without(self.fitted[row], effects[bins[row]]));
            let sums = self.sums(bins.iter().copied(), effects.len());
            // Each effect is shrunk as in a one-way analysis of variance. Those of the periods stay whole.
            let present = || sums.iter().filter(|it| it[0] > 0.0);
            let between = present().map(|[all, values, fits]| (values - fits) * (values - fits) / all).sum::<f64>()
                / bins.len() as f64;
            let within = (self.mean_square(|row| self.values[row] - self.fitted[row]) - between).max(0.0);
            let signal = between - within * present().count() as f64 / (bins.len() - present().count()).max(1) as f64;
            let doubt = if place == 0 { 0.0 } else { within / signal.max(1e-12) };
            for (effect, &[all, values, fits]) in effects.iter_mut().zip(&sums).filter(|(_, it)| it[0] > 0.0) {
                let shift = (values - fits) / (all + doubt);
                *effect = if self.is_factor { (1.0 + shift * all / fits).max(1e-3) } else { shift };
            }
            (0..bins.len()).for_each(|row| self.fitted[row] = self.with(self.fitted[row], effects[bins[row]]));
        }
        let mean = self.values.iter().zip(&self.weights).map(|(value, weight)| value * weight).sum::<f64>()
            / self.values.len() as f64;
        self.scale = 1.0 / self.mean_square(|row| self.values[row] - mean).max(1e-12);
        self.error = self.unfitted();
        let Term { bins, effects, .. } = terms.remove(0);
        (0..bins.len()).for_each(|row| self.fitted[row] = self.without(self.fitted[row], effects[bins[row]]));
        self.terms = terms;
    }

    /// The mean square of what is not fitted so far, as a share of the label's variance.
    pub fn unfitted(&self) -> f64 {
        self.scale * self.mean_square(|row| self.values[row] - self.fitted[row])
    }

    /// What is left in each bin: a difference, or the logarithm of a ratio.
    pub fn observations(&self, bins: impl Iterator<Item = usize>, count: usize) -> Vec<Observation> {
        let sums = self.sums(bins, count);
        let usual = sums.iter().map(|it| it[0]).sum::<f64>() / sums.iter().filter(|it| it[0] > 0.0).count() as f64;
        // A count of zero has no logarithm, and stands just below the least other.
        let least = sums.iter().map(|[_, values, fits]| values / fits).filter(|&it| it > 0.0).fold(1.0, f64::min) / 2.0;
        let observation = |&[all, values, fits]: &[f64; 3]| match all > 0.0 {
            true if self.is_factor => Observation { value: libm::log((values / fits).max(least)), weight: all / usual },
            true => Observation { value: (values - fits) / all, weight: all / usual },
            false => Observation::default(),
        };
        sums.iter().map(observation).collect()
    }

    /// How many evenly spaced periods the rows can fill.
    pub fn periods(&self) -> usize {
        distinct(&self.cells).clamp(2, MOST_PERIODS)
    }

    /// Each row's, of so many.
    pub fn period_of_rows(&self, count: usize) -> impl Iterator<Item = usize> {
        self.cells.iter().map(move |&cell| period(self.times, cell, count))
    }

    /// Adds what is left in each row's bin to what is fitted.
    pub fn absorb(&mut self, left: impl Iterator<Item = f64>) {
        for (row, left) in left.enumerate() {
            self.fitted[row] = self.with(self.fitted[row], if self.is_factor { libm::exp(left) } else { left });
        }
    }

    /// Each input of categories, with the bin of each row, which is its code, and each bin's effect as an observation has it.
    pub fn categories(&self) -> impl Iterator<Item = (usize, &[usize], Vec<f64>)> {
        let effects =
            |term: &Term| term.effects.iter().map(|&it| if self.is_factor { libm::log(it) } else { it }).collect();
        self.terms.iter().filter_map(move |term| Some((term.category?, &term.bins[..], effects(term))))
    }
}

fn period(times: Later, cell: f32, count: usize) -> usize {
    (times.position(cell) * (count - 1) as f64).round() as usize
}

fn distinct(cells: &[f32]) -> usize {
    let mut sorted = cells.to_vec();
    sorted.sort_unstable_by(f32::total_cmp);
    sorted.chunk_by(|a, b| a == b).count()
}

/// By quantiles, with the last bin for missing cells.
fn binned(cells: Vec<f32>) -> Vec<usize> {
    let mut sorted = Vec::from_iter(cells.iter().copied().filter(|cell| !cell.is_nan()));
    sorted.sort_unstable_by(f32::total_cmp);
    let mut edges = sorted.clone();
    edges.dedup();
    if edges.len() > NUMBER_BINS {
        edges = (1..NUMBER_BINS).map(|edge| sorted[edge * sorted.len() / NUMBER_BINS]).collect();
    }
    cells
        .iter()
        .map(|cell| if cell.is_nan() { NUMBER_BINS } else { edges.partition_point(|edge| edge < cell) })
        .collect()
}
