//! Fitting target encodings, so that no row is encoded with its own label.

use ndarray::{Array2, ArrayViewMut1};

use super::{Derived, Rule, TargetEncoding, cycle::days, target_encoding::Labelled};
use crate::{
    encode::Encoder,
    math::random::{Purpose, Stream, mix},
    split::Dataset,
    task::Rules,
};

/// Training rows are encoded in this many parts, each by the means of the others.
const INNER_FOLDS: u64 = 5;
/// The share of the training rows in which a many-valued category is rare or hidden, at least.
const NEW_SHARE: f64 = 0.1;

/// The samples whose labels an encoder may read.
#[derive(Clone, Copy)]
pub struct LabelledRows<'a> {
    pub dataset: &'a Dataset,
    pub task: &'a dyn Rules,
    pub rows: &'a [u32],
}

impl LabelledRows<'_> {
    fn labelled(self, input: usize) -> Vec<Labelled> {
        let samples = &self.dataset.samples;
        let day = |cell: f32| (!cell.is_nan()).then(|| days(cell).floor() as i64);
        let pools_days = self.dataset.split_spec.pools_rare_values && self.dataset.schema.inputs[input].kind.is_date();
        let shared = pools_days.then(|| self.dataset.shared_keys(self.dataset.training_cells(input).map(day)));
        let is_shared =
            |&cell: &f32| shared.as_ref().zip(day(cell)).is_none_or(|(shared, day)| shared.binary_search(&day).is_ok());
        let labelled = |row: usize| Labelled {
            cell: Some(samples.inputs[[row, input]]).filter(is_shared).unwrap_or(f32::NAN),
            target: self.task.winsorised(samples.targets[[row, 0]]),
            weight: samples.weights.as_ref().map_or(1.0, |weights| weights[row].into()),
        };
        self.rows.iter().map(|&row| labelled(row as usize)).collect()
    }

    /// A group stays in one part; so does a day if the split is by time, and otherwise a row's copies do.
    fn inner_folds(self) -> Vec<u64> {
        let Dataset { samples, time_input, grouping, .. } = self.dataset;
        let groups = samples.groups.as_ref().filter(|_| grouping.column.is_some());
        let key = |row: usize| match (groups.and_then(|groups| groups.get(row)), time_input) {
            (Some(&group), _) => group,
            (None, Some(input)) if self.dataset.schema.inputs[*input].kind.is_date() => {
                (days(samples.inputs[[row, *input]]).floor() as i64).cast_unsigned()
            }
            _ => crate::split::hash_inputs(samples.inputs.row(row).iter().copied()),
        };
        self.rows.iter().map(|&row| mix(!key(row as usize)) % INNER_FOLDS).collect()
    }
}

impl Encoder {
    /// Each target encoding, with its column and the input that it comes from.
    pub fn target_encodings(&self) -> impl Iterator<Item = (usize, usize, &TargetEncoding)> {
        (self.inputs()..).zip(&self.derived).filter_map(|(column, Derived { inputs, rule })| match rule {
            Rule::TargetEncoding(encoding) => Some((column, inputs[0], encoding)),
            _ => None,
        })
    }

    /// With its target encodings learned afresh.
    pub fn with_target_encodings(mut self, training: LabelledRows<'_>) -> Self {
        for Derived { inputs, rule } in &mut self.derived {
            if let Rule::TargetEncoding(means) = rule {
                *means = means.fitted(training.labelled(inputs[0]).into_iter());
            }
        }
        self
    }

    /// Every sample's columns, for networks that train on `training` and are validated on `held_out`. No row's means have
    /// seen its own label or that of a validation row. Any other row has the encoder's own.
    pub fn derive_unseen(&self, training: LabelledRows<'_>, held_out: &[u32]) -> Array2<f32> {
        let (mut columns, parts) = (self.derive(&training.dataset.samples.inputs).into_owned(), training.inner_folds());
        for (column, input, means) in self.target_encodings() {
            let labelled = training.labelled(input);
            let mut encode = |without: u64, rows: &mut dyn Iterator<Item = &u32>| {
                let means =
                    means.fitted(labelled.iter().zip(&parts).filter(|&(_, &part)| part != without).map(|it| *it.0));
                rows.for_each(|&row| columns[[row as usize, column]] = means.of(columns[[row as usize, input]]));
            };
            encode(INNER_FOLDS, &mut held_out.iter());
            for own in 0..INNER_FOLDS {
                encode(own, &mut training.rows.iter().zip(&parts).filter(|&(_, &part)| part == own).map(|it| it.0));
            }
        }
        self.hide_categories(training, &mut columns);
        columns
    }

    /// Shows some training rows as if their value of a many-valued category were new, so that a network learns what to
    /// make of a new one.
    fn hide_categories(&self, LabelledRows { dataset, rows, .. }: LabelledRows<'_>, columns: &mut Array2<f32>) {
        if !dataset.split_spec.pools_rare_values {
            return;
        }
        let mut categories = Vec::from_iter(self.target_encodings().filter(|(.., means)| means.first_day.is_none()));
        categories.dedup_by_key(|&mut (_, input, _)| input);
        for (_, input, means) in categories {
            let share = NEW_SHARE - f64::from(dataset.schema.inputs[input].rare_share);
            let mut stream = Stream::at(dataset.split_spec.seed, Purpose::Resampling, [input as u64, rows[0].into()]);
            for &row in rows.iter().filter(|_| stream.unit() < share) {
                self.hide(input, means.table.len(), columns.row_mut(row as usize));
            }
        }
    }

    /// Gives a row of inputs and derived columns a new value in an input of so many `known` categories.
    pub fn hide(&self, input: usize, known: usize, mut row: ArrayViewMut1<'_, f32>) {
        if !row[input].is_nan() {
            row[input] = known as f32;
            self.target_encodings().filter(|&(_, from, _)| from == input).for_each(|(column, ..)| row[column] = 0.0);
        }
    }
}
