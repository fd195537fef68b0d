//! The columns that are derived from text and from sparse inputs: a linear model's scores, principal components, and
//! single terms.

mod components;
mod priors;
mod ridge;
mod scores;
mod single_terms;
mod typos;

use super::{BagFeature, BagSource, Derived, Encoder, Encoding, Rule, Scaling};
use crate::split::Dataset;

impl Encoder {
    /// Those that read no label.
    pub(super) fn add_ragged(&mut self, dataset: &Dataset) {
        for (input, vocabulary) in dataset.schema.ragged_inputs() {
            let rows = dataset.split.training.rows.iter();
            let bags = Vec::from_iter(rows.filter_map(|&row| dataset.samples.inputs.bag(row as usize, input)));
            let mut push = |feature, encoding| self.push(Derived::new(vec![input], Rule::Bag(feature)), encoding);
            if vocabulary.is_text() {
                let lengths = bags.iter().map(|bag| bag.length as f32).collect();
                push(BagFeature::new(BagSource::Length), Encoding::Number(Scaling::fit(lengths, false)));
            }
            components::fit(vocabulary, &bags, dataset.split_spec.seed)
                .into_iter()
                .for_each(|it| push(it, Encoding::Raw));
        }
    }
}
