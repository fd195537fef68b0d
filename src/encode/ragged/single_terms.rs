//! The words, whole values and sparse columns that say most about the label, as columns of their own.

use std::collections::HashSet;

use crate::{
    encode::{BagFeature, BagSource, Derived, Encoder, LabelledRows, Rule, Statistic},
    math::Spread,
};

/// For a text, and for the sparse columns.
const MOST_TERMS: [usize; 2] = [24, 64];
const ROWS_PER_TERM: usize = 40;
const FEWEST_ROWS: f64 = 15.0;
/// A sparse column that this share of the rows have is taken whatever it says alone, as a dense one would be.
const DENSE_SHARE: f64 = 0.2;

impl Encoder {
    pub fn choose_terms(&self, training: LabelledRows<'_>) -> Vec<Derived> {
        let (LabelledRows { dataset, rows, .. }, mut chosen) = (training, Vec::new());
        for (input, vocabulary) in dataset.schema.ragged_inputs() {
            let targets = self.targets(training);
            let bags = || {
                rows.iter()
                    .zip(&targets)
                    .filter_map(|(&row, &target)| Some((dataset.samples.inputs.bag(row as usize, input)?, target)))
            };
            // Of each term: its rows, its squares, and the share of the label's variance that it explains, times the rows.
            let (mut counts, mut gains) = (vec![[0.0; 2]; vocabulary.len()], vec![0.0; vocabulary.len()]);
            for (term, value) in bags().flat_map(|(bag, _)| bag.entries()) {
                let [rows, squares] = &mut counts[term as usize];
                (*rows, *squares) = (*rows + 1.0, *squares + f64::from(value) * f64::from(value));
            }
            for statistic in Statistic::of_label(dataset) {
                let (spread, mut sums) = (Spread::of(&targets, |it| statistic.value(it)), vec![0.0; gains.len()]);
                for (bag, target) in bags().filter(|_| spread.deviation() > 0.0) {
                    let target = (statistic.value(target) - spread.mean()) / spread.deviation();
                    bag.entries().for_each(|(term, value)| sums[term as usize] += f64::from(value) * target);
                }
                (0..gains.len()).for_each(|term| gains[term] += sums[term] * sums[term] / counts[term][1].max(1e-300));
            }
            let is_dense = |term: usize| !vocabulary.is_text() && counts[term][0] >= DENSE_SHARE * rows.len() as f64;
            let mut terms = Vec::from_iter(
                (0..gains.len()).filter(|&it| counts[it][0] >= FEWEST_ROWS && !vocabulary.is_fragment(it)),
            );
            terms.sort_by(|&a, &b| is_dense(b).cmp(&is_dense(a)).then(gains[b].total_cmp(&gains[a])));
            // A word, its pair and the whole value are often in just the same rows.
            let mut seen = HashSet::new();
            terms.retain(|&term| seen.insert((counts[term][0].to_bits(), gains[term].to_bits())));
            terms.truncate(MOST_TERMS[usize::from(!vocabulary.is_text())].min(rows.len() / ROWS_PER_TERM));
            let feature = |term: usize| Rule::Bag(BagFeature::new(BagSource::Term(term as u32)));
            chosen.extend(terms.into_iter().map(|term| Derived::new(vec![input], feature(term))));
        }
        chosen
    }
}
