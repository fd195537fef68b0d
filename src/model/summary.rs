//! How each input was spread in training: what drift is measured from, and the typical row that reasons start from.

use ndarray::ArrayView1;

use crate::{
    encode::{Encoder, Encoding},
    ragged::{Inputs, Vocabulary},
    schema::{ColumnKind, Schema},
    split::Dataset,
    task::Rules,
};

const MOST_CATEGORIES: usize = 30;
const QUANTILES: usize = 20;
/// A number with this share of the rows is counted apart, or a change in all the others would hardly show.
const DOMINANT: f32 = 0.3;

#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub rows: u32,
    /// For each input.
    pub columns: Vec<Distribution>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    /// The share of all rows.
    pub missing: f32,
    /// The median, or the commonest category; `None` if every cell is missing.
    pub typical: Option<f32>,
    /// The commonest categories or a dominant number, each with its share of the cells that are not missing.
    pub common: Vec<(f32, f32)>,
    /// Of the other numbers, from the least to the greatest, each with the share of them that it reaches.
    pub quantiles: Vec<(f32, f32)>,
    /// For dates that have times of day: the share of them that tell none.
    pub timeless: Option<f32>,
}

impl Summary {
    pub const MOST_ROWS: usize = 20_000;

    /// Whether it could be of these inputs.
    pub fn suits(&self, schema: &Schema) -> bool {
        let is_sound = |it: &Distribution| {
            it.common
                .iter()
                .chain(&it.quantiles)
                .map(|it| &it.1)
                .chain([&it.missing])
                .all(|share| (0.0..=1.0).contains(share))
        };
        self.rows > 0 && self.columns.len() == schema.inputs.len() && self.columns.iter().all(is_sound)
    }
    pub fn of(inputs: &Inputs, schema: &Schema) -> Self {
        let columns = schema.inputs.iter().enumerate().map(|(input, it)| match it.kind.vocabulary() {
            Some(vocabulary) => Distribution::of_bags(inputs, input, vocabulary),
            None => Distribution::of(inputs.column(input), &it.kind),
        });
        Self { rows: inputs.nrows() as u32, columns: columns.collect() }
    }

    /// Of the rows that trained or chose a model.
    pub fn of_learned(dataset: &Dataset, task: &dyn Rules) -> Self {
        Self::of(
            &dataset.samples.inputs.select_rows(dataset.representative_rows(Self::MOST_ROWS, task)),
            &dataset.schema,
        )
    }

    /// With the medians that an encoder was fitted with, where it has them.
    pub fn with_medians(mut self, encoder: &Encoder) -> Self {
        for (column, encoding) in self.columns.iter_mut().zip(&encoder.columns) {
            if let Encoding::Number(scaling) = encoding {
                column.typical = Some(scaling.median);
            }
        }
        self
    }

    pub fn typical_row(&self) -> Vec<f32> {
        self.columns.iter().map(|column| column.typical.unwrap_or(f32::NAN)).collect()
    }
}

impl Distribution {
    pub fn of(cells: ArrayView1<'_, f32>, kind: &ColumnKind) -> Self {
        let mut present: Vec<f32> = cells.iter().copied().filter(|cell| !cell.is_nan()).collect();
        present.sort_unstable_by(f32::total_cmp);
        let missing = (cells.len() - present.len()) as f32 / cells.len().max(1) as f32;
        let share = |run: &[f32]| (run[0], run.len() as f32 / present.len() as f32);
        let mut common: Vec<_> = present.chunk_by(|a, b| a == b).map(share).collect();
        if let ColumnKind::Category { values } = kind {
            common.retain(|&(code, _)| (code as usize) < values.len());
            common.sort_by(|a, b| b.1.total_cmp(&a.1));
            common.truncate(MOST_CATEGORIES);
            let typical = common.first().map(|&(code, _)| code).or(present.first().copied());
            return Self { missing, typical, common, quantiles: Vec::new(), timeless: None };
        }
        let typical = present.get(present.len() / 2).copied();
        common.retain(|&(_, share)| share >= DOMINANT && !kind.is_date());
        present.retain(|cell| common.iter().all(|(value, _)| value != cell));
        Self { missing, typical, common, quantiles: quantiles(&present), timeless: kind.timeless_share(&present) }
    }

    /// Its commonest words or sparse columns, and the quantiles of how many known terms a cell has. None is typical.
    fn of_bags(inputs: &Inputs, input: usize, vocabulary: &Vocabulary) -> Self {
        let bags = inputs.bags(input);
        let mut present = Vec::from_iter(bags.clone().map(|bag| bag.indices.len() as f32));
        let share = |term: usize| {
            bags.clone().filter(|bag| bag.value(term as u32) != 0.0).count() as f32 / bags.clone().count().max(1) as f32
        };
        let words = (0..vocabulary.len()).filter(|&term| !vocabulary.is_fragment(term)).take(MOST_CATEGORIES);
        let missing = 1.0 - present.len() as f32 / inputs.nrows().max(1) as f32;
        present.sort_unstable_by(f32::total_cmp);
        let common = words.map(|term| (term as f32, share(term))).collect();
        Self { missing, typical: None, common, quantiles: quantiles(&present), timeless: None }
    }

    /// The least and the greatest number.
    pub fn range(&self) -> Option<(f32, f32)> {
        let values = || self.common.iter().chain(&self.quantiles).map(|&(value, _)| value);
        values().reduce(f32::min).zip(values().reduce(f32::max))
    }
}

fn quantiles(sorted: &[f32]) -> Vec<(f32, f32)> {
    let last = sorted.len().checked_sub(1);
    let values = (0..=QUANTILES).filter_map(|step| Some(sorted[step * last? / QUANTILES]));
    let reached = |value| (value, sorted.partition_point(|&cell| cell <= value) as f32 / sorted.len() as f32);
    let mut quantiles: Vec<_> = values.map(reached).collect();
    quantiles.dedup();
    quantiles
}
