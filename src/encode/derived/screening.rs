//! Choosing generated columns by how much they gain in a short run of boosted trees, beside the table's own.

use ndarray::Array2;

use super::{Derived, LabelledRows, generated::Sources};
use crate::{
    encode::{Encoder, Encoding, FeatureSpec},
    forest::{Binned, Booster, Growth},
    math::random::{Purpose, Stream, mix},
    schema::{ColumnKind, Constraint, FEW_VALUES, NumberScale},
    task::LossRows,
};

const MOST_ROWS: usize = 4_000;
/// Proposals grow with the square of the inputs, so only those that say most about the label take part.
const MOST_NUMBERS: usize = 12;
const MOST_CATEGORIES: usize = 8;
/// Of the table's own columns, this many compete with them.
const MOST_RIVALS: usize = 48;
const MOST_CHOSEN: usize = 8;
/// Each chosen column needs this many rows.
const ROWS_PER_CHOSEN: usize = 60;
/// To rank the table's own columns, and to rank proposals.
const TREES: [usize; 2] = [30, 60];
const SHADOWS: usize = 8;
/// A proposal's means of the label are cross-fitted in this many parts.
const PARTS: u32 = 3;

pub struct Screen<'a> {
    encoder: &'a Encoder,
    training: LabelledRows<'a>,
    /// Some of the training rows.
    rows: Vec<u32>,
    /// The table's own columns, the most useful first.
    columns: Vec<Binned>,
    /// How many of them gain more than chance does.
    useful: usize,
    /// For any exposure: one column, with every sample's offset.
    offsets: Option<Array2<f32>>,
}

impl<'a> Screen<'a> {
    /// `None` if no column varies.
    pub fn new(encoder: &'a Encoder, training: LabelledRows<'a>) -> Option<Self> {
        let (LabelledRows { dataset, task, .. }, mut rows) = (training, training.rows.to_vec());
        // A rare class keeps more than its share.
        let size = |row: u32| {
            (dataset.split.training.kept[task.class(dataset.samples.targets[[row as usize, 0]])] as f64).sqrt()
        };
        rows.sort_by_cached_key(|&row| ((mix(row.into()) >> 32) as f64 * size(row)) as u64);
        rows.truncate(MOST_ROWS);
        rows.sort_unstable();
        let inputs = dataset.samples.inputs_of(&rows);
        let cells = encoder.clone().with_target_encodings(training).derive(&inputs).into_owned();
        let columns = encoder.binned(FeatureSpec::default(), &cells, &Vec::from_iter(0..rows.len() as u32));
        let offset = |(row, _)| libm::log(encoder.relative_exposure(dataset.samples.row(row as u32))) as f32;
        let offsets = dataset.exposure.map(|_| Array2::from_shape_fn((dataset.samples.inputs.nrows(), 1), offset));
        let mut screen = Self { encoder, training, rows, columns: Vec::new(), useful: 0, offsets };
        let (gains, by_chance) = (!columns.is_empty()).then(|| screen.gains(&columns, TREES[0]))?;
        let mut gains = Vec::from_iter(gains.into_iter().zip(columns));
        gains.sort_by(|a, b| b.0.total_cmp(&a.0));
        gains.truncate(MOST_RIVALS);
        screen.useful = gains.partition_point(|(gain, _)| *gain > by_chance);
        screen.columns = gains.into_iter().map(|(_, column)| column).collect();
        Some(screen)
    }

    /// Of each of the `columns` beside the table's own, and the most of any shuffled one (after Kursa and Rudnicki, 2010).
    fn gains(&self, columns: &[Binned], trees: usize) -> (Vec<f64>, f64) {
        let mut stream = Stream::new(self.training.dataset.split_spec.seed, Purpose::Features);
        let shadows = Vec::from_iter((0..SHADOWS).map(|_| columns[stream.below(columns.len())].shuffled(&mut stream)));
        let (count, columns) = (columns.len(), [columns, &shadows, &self.columns].concat());
        let LabelledRows { dataset, task, .. } = self.training;
        let weights = vec![1.0; dataset.samples.targets.nrows()];
        let rows = LossRows { targets: &dataset.samples.targets, weights: &weights, rows: &self.rows, scale: 1.0 };
        let growth =
            Growth { depth: 4, learning_rate: 0.2, columns: columns.len().div_ceil(3).clamp(4, 40), rows: 0.5 };
        let mut booster = Booster::new(&columns, task, rows, growth, stream);
        if let Some(offsets) = &self.offsets {
            booster = booster.with_link(task.link(false, None, Some(0)), offsets);
        }
        (0..trees).for_each(|_| booster.grow());
        (
            booster.gains[..count].to_vec(),
            booster.gains[count..][..SHADOWS].iter().fold(0.0, |most, gain| gain.max(most)),
        )
    }

    pub fn sources(&self) -> Sources<'a> {
        let (dataset, mut best) = (self.training.dataset, Vec::new());
        for input in self.columns.iter().flat_map(|binned| self.encoder.inputs_of(binned.column)) {
            best.extend((!best.contains(&input) && dataset.timeline != Some(input)).then_some(input));
        }
        // The cells of a column with an offset or a scale are not its values, and no generated feature keeps a constraint.
        let is_number = |&input: &usize| {
            let is_useful = self.columns[..self.useful].iter().any(|it| it.column == input);
            let column = &dataset.schema.inputs[input];
            (column.kind == ColumnKind::Number { offset: 0.0 } && column.scale == NumberScale::Plain)
                && column.constraint == Constraint::None
                && is_useful
                && matches!(&self.encoder.columns[input], Encoding::Number(it) if !it.knots.is_empty())
        };
        // An old recipe gives a many-valued category other codes when its model is saved.
        let category = |&input: &usize| match &dataset.schema.inputs[input].kind {
            ColumnKind::Category { values } if values.len() <= FEW_VALUES || dataset.split_spec.pools_rare_values => {
                Some((input, values.len() + 1))
            }
            _ => None,
        };
        Sources {
            numbers: best.iter().copied().filter(is_number).take(MOST_NUMBERS).collect(),
            categories: best.iter().filter_map(category).take(MOST_CATEGORIES).collect(),
            training: self.training,
        }
    }

    /// No row's value has seen its own label.
    fn values(&self, derived: &Derived, targets: &[f32]) -> Vec<f32> {
        let samples = &self.training.dataset.samples;
        let Some(means) = derived.means() else {
            return self.rows.iter().map(|&row| derived.of(samples.row(row))).collect();
        };
        let labelled = LabelledRows { rows: &self.rows, ..self.training }.labelled(derived, targets);
        let without = |part: u32| {
            means.fitted(labelled.iter().zip(&self.rows).filter(move |it| it.1 % PARTS != part).map(|it| *it.0))
        };
        let parts = Vec::from_iter((0..PARTS).map(without));
        self.rows.iter().map(|&row| parts[(row % PARTS) as usize].of(derived.key(samples.row(row)))).collect()
    }

    /// The best first, and no two of the same inputs.
    pub fn choose(&self, proposals: Vec<Derived>) -> Vec<Derived> {
        let most = MOST_CHOSEN.min(self.rows.len() / ROWS_PER_CHOSEN);
        if proposals.is_empty() || most == 0 {
            return Vec::new();
        }
        let targets = self.encoder.targets(LabelledRows { rows: &self.rows, ..self.training });
        let binned =
            proposals.iter().enumerate().map(|(place, it)| Binned::of_numbers(place, &self.values(it, &targets)));
        let (gains, by_chance) = self.gains(&Vec::from_iter(binned), TREES[1]);
        let mut gains = Vec::from_iter(gains.into_iter().zip(proposals).filter(|(gain, _)| *gain > by_chance));
        gains.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut chosen: Vec<Derived> = Vec::new();
        for (_, derived) in gains {
            let is_new = chosen.iter().all(|other| !other.inputs.iter().all(|input| derived.inputs.contains(input)));
            chosen.extend(is_new.then_some(derived));
        }
        chosen.truncate(most);
        chosen
    }
}
