//! An account of the whole field whose size does not grow with it. Parts merge to the same account in any order.

use serde::{Deserialize, Serialize};

use super::schedule::Schedule;
use crate::{
    math::random::mix,
    spec::RankBy,
    task::Figures,
    train::{Design, Row},
};

const SAMPLED_CANDIDATES: usize = 400;

#[derive(Clone, Serialize, Deserialize)]
pub struct Census {
    pub rounds: Vec<RoundCount>,
    /// Every candidate that was ranked, or a uniform sample of them.
    pub sample: Vec<LearningCurve>,
    /// The candidates that no network as small has matched, whatever round they reached; the smallest first.
    pub frontier: Vec<Row>,
    by: RankBy,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct RoundCount {
    pub epochs: u32,
    pub entered: u64,
    pub diverged: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LearningCurve {
    pub seed: u64,
    pub weights: u64,
    pub design: Design,
    /// After each round that it trained in.
    pub figures: Vec<Figures>,
}

impl Census {
    pub fn new(schedule: &Schedule, by: RankBy) -> Self {
        let rounds = schedule.rounds().iter().map(|round| RoundCount { epochs: round.epochs, entered: 0, diverged: 0 });
        Self { rounds: rounds.collect(), sample: Vec::new(), frontier: Vec::new(), by }
    }

    pub fn candidates(&self) -> u64 {
        self.rounds[0].entered
    }

    pub fn diverged(&self) -> u64 {
        self.rounds.iter().map(|round| round.diverged).sum()
    }

    /// A candidate that has left its bracket. [`Census::trim`] must follow.
    pub(super) fn add(&mut self, row: &Row, figures: Vec<Figures>) {
        self.sample.push(LearningCurve {
            seed: row.candidate.seed,
            weights: row.weights,
            design: row.candidate.design,
            figures,
        });
        self.frontier.push(row.clone());
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (ours, theirs) in self.rounds.iter_mut().zip(other.rounds) {
            ours.entered += theirs.entered;
            ours.diverged += theirs.diverged;
        }
        self.sample.extend(other.sample);
        self.frontier.extend(other.frontier);
        self.trim();
    }

    pub(super) fn trim(&mut self) {
        self.sample.sort_by_key(|curve| mix(!curve.seed));
        self.sample.truncate(SAMPLED_CANDIDATES);
        let by = self.by;
        self.frontier.sort_by(|a, b| {
            a.weights
                .cmp(&b.weights)
                .then(a.figures.compare(&b.figures, by))
                .then(a.candidate.seed.cmp(&b.candidate.seed))
        });
        self.frontier.dedup_by(|larger, smaller| larger.figures.compare(&smaller.figures, by).is_ge());
    }
}
