//! Latent semantic analysis: the principal components of an input's commonest terms. They place like texts near each
//! other, so that a network can learn how a text and another column act together.

use super::priors::TermVariances;
use crate::{
    encode::{BagFeature, BagSource},
    math::{
        Spread, halves,
        random::{Purpose, Stream},
        sparse::Matrix,
    },
    ragged::{Bag, Vocabulary},
};

const MOST_TERMS: usize = 1_500;
/// Character n-grams survive a typo.
const FRAGMENTS: f32 = 0.95;
const FIRST_DEVIATION: f64 = 0.7;
const MOST_ROWS: usize = 10_000;
/// Each takes this many rows.
const ROWS_PER_COMPONENT: usize = 40;

pub fn fit(vocabulary: &Vocabulary, bags: &[&Bag], seed: u64) -> Vec<BagFeature> {
    let bags = Vec::from_iter(bags.iter().copied().step_by(bags.len().div_ceil(MOST_ROWS).max(1)));
    let scales = Vec::from_iter(TermVariances::of(vocabulary, &bags).mixed(FRAGMENTS).take(MOST_TERMS).map(f32::sqrt));
    let matrix = Matrix {
        runs: bags.iter().map(|bag| bag.run(0, scales.len())).collect(),
        runs_per_row: 1,
        columns: scales.len(),
    };
    let axes = matrix.principal_axes(&scales, &mut Stream::new(seed, Purpose::Components));
    let wanted = bags.len() / ROWS_PER_COMPONENT;
    let spread = |weights: &[f32]| Spread::of_part(&Vec::from_iter(bags.iter().map(|bag| bag.dot(weights).into())));
    let deviations = Vec::from_iter(axes.iter().take(wanted).map(|axis| spread(axis).deviation()));
    let component = |(axis, &deviation): (&Vec<f32>, &f64)| {
        // Later components vary less, though not as much less as they do by nature.
        let gain = (FIRST_DEVIATION / (deviation * deviations[0]).sqrt()) as f32;
        let weights = halves::rounded(&Vec::from_iter(axis.iter().map(|weight| weight * gain)));
        BagFeature { source: BagSource::Component, centre: spread(&weights).mean() as f32, weights }
    };
    let varied = axes.iter().zip(&deviations).filter(|&(_, &deviation)| deviation > 1e-3 * deviations[0].max(1e-3));
    varied.map(component).filter(|it| it.centre.is_finite()).collect()
}
