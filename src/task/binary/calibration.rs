//! Whether scores can be read as chances.

use super::is_positive;
use crate::{math::sigmoid, task::Scored};

const BANDS: usize = 10;

#[derive(Clone, Copy, Debug, Default)]
pub struct Band {
    /// Its share of all the rows.
    pub share: f64,
    pub score: f64,
    /// The share of it that is positive.
    pub outcome: f64,
}

/// Tenths of the rows by their score, from the lowest. Rows of one score stay together.
pub fn bands(Scored { outputs, truth }: &Scored) -> Vec<Band> {
    let weight = |row: usize| truth.weight(row) * truth.inflation(is_positive(truth.targets[row]).into());
    let mut order = Vec::from_iter(0..outputs.len());
    order.sort_by(|&a, &b| outputs[a].total_cmp(&outputs[b]));
    let (all, mut below, mut sums) = (order.iter().map(|&row| weight(row)).sum::<f64>(), 0.0, [Band::default(); BANDS]);
    for tie in order.chunk_by(|&a, &b| outputs[a] == outputs[b]) {
        let (band, score) =
            (&mut sums[((below / all * BANDS as f64 + 1e-9) as usize).min(BANDS - 1)], sigmoid(outputs[tie[0]].into()));
        for &row in tie {
            below += weight(row);
            band.share += weight(row);
            band.score += weight(row) * score;
            band.outcome += weight(row) * f64::from(truth.targets[row]);
        }
    }
    let mean =
        |Band { share, score, outcome }| Band { share: share / all, score: score / share, outcome: outcome / share };
    sums.into_iter().filter(|band| band.share > 0.0).map(mean).collect()
}

/// The mean gap between score and outcome.
pub fn error(scored: &Scored) -> f64 {
    bands(scored).iter().map(|band| band.share * (band.score - band.outcome).abs()).sum()
}
