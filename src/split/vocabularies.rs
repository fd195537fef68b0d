//! Choosing the terms of each ragged input. No label takes part, and no term that few people share is kept.

use super::Dataset;
use crate::{
    math::random::mix,
    schema::{ColumnKind, FEWEST_SHARERS},
};

/// For all the text of a table, and for its sparse columns. With the limit on weights, they bound a model's size.
const MOST_TERMS: [usize; 2] = [30_000, 100_000];
const MOST_WEIGHTS: usize = 200_000;
const FEWEST_TERMS: usize = 3_000;
/// Of one input, the characters or entries that are counted.
const MOST_ENTRIES: usize = 12_000_000;

impl Dataset {
    /// Turns the cells as they were read into bags of terms.
    pub(super) fn fit_vocabularies(&mut self) {
        let inputs = Vec::from_iter(self.schema.ragged_inputs().map(|(input, it)| (input, it.clone())));
        let outputs = self.split.training.kept.len().saturating_sub(1).max(1);
        for (input, raw) in &inputs {
            let samples = &self.samples;
            let rows = self.split.learned().filter_map(|row| Some((row, samples.inputs.bag(row as usize, *input)?)));
            let step = rows.clone().map(|(_, bag)| bag.indices.len()).sum::<usize>().div_ceil(MOST_ENTRIES).max(1);
            let rows = rows.filter(|&(row, _)| mix(row.into()).is_multiple_of(step as u64));
            let mut rows = Vec::from_iter(rows.map(|(row, bag)| (samples.group(row), bag)));
            rows.sort_by_key(|&(group, _)| group);
            let most = MOST_TERMS[usize::from(!raw.is_text())].min(MOST_WEIGHTS / outputs) / inputs.len();
            let vocabulary = raw.fitted(&rows, FEWEST_SHARERS, most.max(FEWEST_TERMS));
            self.samples.inputs.map_bags(*input, |raw| vocabulary.bag(raw));
            self.schema.inputs[*input].kind = ColumnKind::Ragged(vocabulary.into());
        }
    }
}
