//! Target encoding: the label's mean for each category or day, which costs a network one input however many there are.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{
    Cells, Derivation, Rule,
    cycle::{days, days_graph},
};
use crate::{
    encode::Encoding,
    graph::Value,
    schema::ColumnKind,
    spec::TaskKind,
    split::{Dataset, Samples},
};

/// Standard errors that are taken off the variance between keys, so that a column of noise gives zeros.
const DOUBT: f64 = 2.0;
/// Means that vary by less than this share of the label's deviation are not scaled up to vary by 1.
const LEAST_SPREAD: f64 = 0.25;
const LARGEST: f64 = 8.0;
/// Of many classes, the commonest have a table.
const MOST_CLASSES: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TargetEncoding {
    /// The day of the table's first key, if the keys are days and not codes.
    pub first_day: Option<i32>,
    pub statistic: Statistic,
    /// Centred and scaled, so a key that is not here is 0.
    pub table: Vec<f32>,
}

/// What a table holds for each key.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Statistic {
    /// The mean of the target.
    Mean,
    /// The share of one class.
    Share(usize),
    /// 1 if it has rows. A mean of 0 is that of an average key and of a new one, and this tells the two apart.
    IsKnown,
}

/// One row that means are learned from.
#[derive(Clone, Copy)]
pub struct Labelled {
    pub cell: f32,
    pub target: f32,
    pub weight: f64,
}

impl Statistic {
    /// What it is the mean of, for a row with this target.
    pub fn value(self, target: f32) -> f64 {
        if let Self::Share(class) = self { f64::from(target == class as f32) } else { target.into() }
    }

    /// Those that sum the label up.
    pub fn of_label(dataset: &Dataset) -> Vec<Self> {
        Self::of_classes(dataset, MOST_CLASSES)
    }

    /// The same, for up to `most` of many classes.
    pub fn of_classes(dataset: &Dataset, most: usize) -> Vec<Self> {
        let rows = &dataset.split.training.kept;
        let mut classes: Vec<usize> = (0..rows.len()).filter(|&class| rows[class] > 0).collect();
        classes.sort_by_key(|&class| Reverse(rows[class]));
        match dataset.schema.label.task() {
            TaskKind::Multiclass => classes.into_iter().take(most).map(Self::Share).collect(),
            _ => vec![Self::Mean],
        }
    }
}

impl Derivation for TargetEncoding {
    fn apply(&self, cells: Cells<'_>) -> f32 {
        self.of(cells.get(0))
    }

    fn graph<'g>(&self, cells: &[Value<'g>]) -> Value<'g> {
        self.first_day.map_or(cells[0], |first| days_graph(cells[0]).floor() - f64::from(first)).entries_in(&self.table)
    }

    fn numbers(&self) -> usize {
        self.table.len()
    }

    fn suits(&self, inputs: &[&ColumnKind]) -> bool {
        matches!((inputs, self.first_day), ([ColumnKind::Date { .. }], Some(_)) | ([ColumnKind::Category { .. }], None))
            && !self.table.is_empty()
            && self.table.iter().all(|it| it.is_finite())
    }

    fn tells_apart(&self, _: usize) -> bool {
        self.table.iter().any(|&mean| mean != 0.0)
    }

    fn forget(&mut self, _: usize, is_kept: &dyn Fn(u32) -> bool) {
        self.table.iter_mut().zip(0..).filter(|&(_, code)| !is_kept(code)).for_each(|(mean, _)| *mean = 0.0);
    }
}

impl TargetEncoding {
    /// A column whose table is all zero, until it is [`TargetEncoding::fitted`].
    pub fn empty(first_day: Option<i32>, statistic: Statistic, keys: usize) -> (Rule, Encoding) {
        (Rule::TargetEncoding(Self { first_day, statistic, table: vec![0.0; keys] }), Encoding::Raw)
    }

    fn key(&self, cell: f32) -> Option<usize> {
        let key = self.first_day.map_or(cell.into(), |first| days(cell).floor() - f64::from(first));
        (key >= 0.0 && key < self.table.len() as f64).then_some(key as usize)
    }

    pub fn of(&self, cell: f32) -> f32 {
        self.key(cell).map_or(0.0, |key| self.table[key])
    }

    /// Whether the label differs between the `known` categories of an input, with all others as one more.
    pub fn has_signal(dataset: &Dataset, input: usize, known: usize) -> bool {
        let Samples { inputs, targets, weights, .. } = &dataset.samples;
        let rows = dataset.split.training.rows.iter().map(|&row| row as usize).map(|row| Labelled {
            cell: inputs[[row, input]],
            target: targets[[row, 0]],
            weight: weights.as_ref().map_or(1.0, |weights| weights[row].into()),
        });
        let means = |statistic| Self { first_day: None, statistic, table: vec![0.0; known + 1] }.fitted(rows.clone());
        Statistic::of_label(dataset).into_iter().flat_map(|it| means(it).table).any(|mean| mean != 0.0)
    }

    /// The same keys, with the means of `rows`. Each is drawn towards the mean of all by the ratio of the variance
    /// within keys to that between them, from a one-way analysis of variance.
    pub fn fitted(&self, rows: impl Iterator<Item = Labelled> + Clone) -> Self {
        if self.statistic == Statistic::IsKnown {
            let mut table = vec![0.0; self.table.len()];
            rows.filter_map(|row| self.key(row.cell)).for_each(|key| table[key] = 1.0);
            return Self { table, ..*self };
        }
        let keyed = rows.filter_map(|row| Some((self.key(row.cell)?, row.weight, self.statistic.value(row.target))));
        let sum =
            |term: &dyn Fn(f64, f64) -> f64| keyed.clone().map(|(_, weight, value)| term(weight, value)).sum::<f64>();
        let (count, weight) = (sum(&|_, _| 1.0), sum(&|weight, _| weight));
        let mean = sum(&|weight, value| weight * value) / weight;
        // Weights are scaled to average 1, so that their sums count rows.
        let (mut keys, mut total) = (vec![(0.0, 0.0); self.table.len()], 0.0);
        for (key, share, value) in keyed.clone().map(|(key, own, value)| (key, own * count / weight, value - mean)) {
            keys[key] = (keys[key].0 + share, keys[key].1 + share * value);
            total += share * value * value;
        }
        let present = || keys.iter().filter(|(rows, _)| *rows > 0.0);
        let (between, groups) = (present().map(|(rows, sum)| sum * sum / rows).sum::<f64>(), present().count() as f64);
        let usual_rows = (count - present().map(|(rows, _)| rows * rows).sum::<f64>() / count) / (groups - 1.0);
        let within = (total - between).max(0.0) / (count - groups);
        let by_chance = within * (1.0 + DOUBT * (2.0 / (groups - 1.0) + 2.0 / (count - groups)).sqrt());
        let variance = (between / (groups - 1.0) - by_chance) / usual_rows;
        let unit = variance.sqrt().max(LEAST_SPREAD * (total / count).sqrt());
        let shrunk = |&(rows, sum): &(f64, f64)| match variance > 0.0 && variance.is_finite() && rows > 0.0 {
            true => (sum / (rows + within / variance) / unit).clamp(-LARGEST, LARGEST) as f32,
            false => 0.0,
        };
        Self { table: keys.iter().map(shrunk).collect(), ..*self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::{Purpose, Stream};

    fn means(target: impl Fn(usize, f64) -> f64) -> Vec<f32> {
        let mut stream = Stream::new(1, Purpose::Resampling);
        let row = |row: usize| Labelled {
            cell: (row % 500) as f32,
            target: target(row % 500, stream.unit()) as f32,
            weight: 3.0,
        };
        let rows: Vec<Labelled> = (0..5_000).map(row).collect();
        TargetEncoding { first_day: None, statistic: Statistic::Mean, table: vec![0.0; 501] }
            .fitted(rows.into_iter())
            .table
    }

    #[test]
    fn noise_and_constants_give_zeros() {
        assert!(means(|_, noise| noise).into_iter().chain(means(|_, _| 7.0)).all(|mean| mean == 0.0));
    }

    #[test]
    fn a_signal_is_scaled_to_vary_by_one_and_a_key_without_rows_is_zero() {
        let means = means(|key, noise| (key % 2) as f64 + noise);
        assert!(means[..500].iter().enumerate().all(|(key, mean)| (mean - (key % 2 * 2) as f32 + 1.0).abs() < 0.7));
        assert_eq!(means[500], 0.0);
    }
}
