//! Fitting target encodings, so that no row is encoded with its own label.

use std::borrow::Cow;

use ndarray::{Array2, ArrayViewMut1};

use super::{Derived, Rule, TargetEncoding, cycle::days, target_encoding::Labelled};
use crate::{
    encode::Encoder,
    math::random::{Purpose, Stream, mix},
    split::Dataset,
    task::Task,
};

/// Training rows are encoded in this many parts, each by the means of the others.
pub const INNER_FOLDS: u64 = 5;
/// The share of the training rows in which a many-valued category is rare or hidden, at least.
const NEW_SHARE: f64 = 0.1;

/// The samples whose labels an encoder may read.
#[derive(Clone, Copy)]
pub struct LabelledRows<'a> {
    pub dataset: &'a Dataset,
    pub task: &'a Task,
    pub rows: &'a [u32],
}

impl LabelledRows<'_> {
    /// In a mean of [`Encoder::targets`]. A rate counts by its exposure.
    pub(in crate::encode) fn weight(self, row: u32) -> f64 {
        let (samples, row) = (&self.dataset.samples, row as usize);
        let exposure = self.dataset.exposure.map_or(1.0, |input| samples.inputs[[row, input]].into());
        samples.weights.as_ref().map_or(1.0, |weights| weights[row].into()) * exposure
    }

    /// With the keys of a column's means. `targets` has one for each of the rows.
    pub(super) fn labelled(self, derived: &Derived, targets: &[f32]) -> Vec<Labelled> {
        let Dataset { samples, split, split_spec, .. } = self.dataset;
        let cell = |&row: &u32| derived.key(samples.row(row));
        // A category's rare values were pooled as it was read. Rare days and rare pairs get no mean.
        let is_day = derived.means().is_some_and(|means| means.first_day.is_some());
        let key = |cell: f32| (!cell.is_nan()).then(|| if is_day { days(cell).floor() as i64 } else { cell as i64 });
        let has_rare_keys = (is_day && split_spec.pools_rare_values) || derived.inputs.len() > 1;
        let shared = has_rare_keys.then(|| self.dataset.shared_keys(split.training.rows.iter().map(cell).map(key)));
        let is_shared =
            |&cell: &f32| shared.as_ref().zip(key(cell)).is_none_or(|(shared, key)| shared.binary_search(&key).is_ok());
        let labelled = |(row, &target): (&u32, &f32)| Labelled {
            cell: Some(cell(row)).filter(is_shared).unwrap_or(f32::NAN),
            target,
            weight: self.weight(*row),
        };
        self.rows.iter().zip(targets).map(labelled).collect()
    }

    /// A group stays in one part; so does a day if the split is by time, and otherwise a row's copies do.
    pub(in crate::encode) fn inner_folds(self) -> Vec<u64> {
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
        (self.inputs()..).zip(&self.derived).filter_map(|(column, Derived { inputs, rule, .. })| match rule {
            Rule::TargetEncoding(encoding) => Some((column, inputs[0], encoding)),
            _ => None,
        })
    }

    /// Whether any of its columns were fitted to labels.
    pub fn reads_labels(&self) -> bool {
        self.derived
            .iter()
            .any(|it| it.means().is_some() || matches!(it.rule, Rule::Trend(_) | Rule::Holidays(_) | Rule::Bag(_)))
    }

    /// What target encodings are the means of: the rows' labels, less any trend, and at the usual exposure.
    pub(in crate::encode) fn targets(&self, LabelledRows { dataset, task, rows }: LabelledRows<'_>) -> Vec<f32> {
        let (samples, level) = (&dataset.samples, self.level());
        let target = |row: usize| match (task.winsorised(samples.targets[[row, 0]]), task, level) {
            (target, Task::Regression(task), Some(level)) => {
                let own = self.derived[level.column - self.inputs()].of(samples.row(row as u32));
                task.without_level(target, own, level.is_factor)
            }
            (target, ..) => target,
        };
        let at_usual = |row: u32| match (task, dataset.exposure) {
            (Task::Regression(task), Some(_)) => {
                ((f64::from(target(row as usize)) + task.offset) / self.relative_exposure(samples.row(row))
                    - task.offset) as f32
            }
            _ => target(row as usize),
        };
        rows.iter().map(|&row| at_usual(row)).collect()
    }

    /// With its target encodings learned afresh.
    pub fn with_target_encodings(mut self, training: LabelledRows<'_>) -> Self {
        let targets = self.targets(training);
        for derived in self.derived.iter_mut().filter(|derived| derived.means().is_some()) {
            let labelled = training.labelled(derived, &targets);
            derived.means_mut().into_iter().for_each(|means| *means = means.fitted(labelled.iter().copied()));
        }
        self
    }

    /// With its target encodings and the scores of its texts learned afresh.
    pub fn with_label_statistics(self, training: LabelledRows<'_>) -> Self {
        self.with_target_encodings(training).with_scores(training)
    }

    /// With all that reads labels learned afresh.
    pub fn refitted(mut self, training: LabelledRows<'_>) -> Self {
        self.refit_timeline(training);
        self.with_label_statistics(training)
    }

    /// Every sample's columns, for networks that train on `training` and are validated on `held_out`. No row's means have
    /// seen its own label, and no column has seen that of a validation row. Any other row has the encoder's own.
    /// Of generated columns, that holds for those of the `fold`, or else for all.
    pub fn derive_unseen(&self, training: LabelledRows<'_>, held_out: &[u32], fold: Option<u8>) -> Array2<f32> {
        let (mut columns, parts) = (self.derive(&training.dataset.samples.inputs).into_owned(), training.inner_folds());
        let is_whole = training.rows == training.dataset.split.training.rows;
        let mut own = Cow::Borrowed(self);
        if !is_whole {
            own.to_mut().refit_timeline(training);
            own = Cow::Owned(own.into_owned().with_target_encodings(training));
        }
        for (column, derived) in
            (self.inputs()..).zip(&own.derived).filter(|&(column, it)| self.derived_at(column) != Some(it))
        {
            for &row in training.rows.iter().chain(held_out) {
                let cells = columns.row_mut(row as usize).into_slice().expect("samples are row-major");
                cells[column] = derived.of(cells);
            }
        }
        let targets = own.targets(training);
        let is_seen = |it: &Derived| it.folds.is_empty() || fold.is_none_or(|fold| it.folds.contains(&fold));
        for (column, derived) in (self.inputs()..).zip(&own.derived).filter(|(_, it)| is_seen(it)) {
            let Some(means) = derived.means() else { continue };
            let labelled = training.labelled(derived, &targets);
            for part in 0..INNER_FOLDS {
                let means = means.fitted(labelled.iter().zip(&parts).filter(|it| *it.1 != part).map(|it| *it.0));
                for (&row, _) in training.rows.iter().zip(&parts).filter(|it| *it.1 == part) {
                    columns[[row as usize, column]] = means.of(derived.key(training.dataset.samples.row(row)));
                }
            }
        }
        own.hide_categories(training, &mut columns);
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
            let row = row.into_slice().expect("samples are row-major");
            for (column, derived) in (self.inputs()..).zip(&self.derived).filter(|(_, it)| it.inputs.contains(&input)) {
                row[column] = derived.of(row);
            }
        }
    }
}
