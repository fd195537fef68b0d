//! A candidate and how it did: one row of a ranking.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::Candidate;
use crate::{
    metrics::{Figures, RankBy},
    network::Network,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub candidate: Candidate,
    /// Of one network; with folds there are several.
    pub weights: u64,
    pub epochs: u32,
    pub best_epoch: u32,
    /// On the validation or out-of-fold rows, at the best epoch.
    pub figures: Figures,
    pub test: Option<TestFigures>,
}

/// At the cutoff that was chosen without the test rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestFigures {
    pub fpr: f64,
    pub fnr: f64,
    pub auc: f64,
}

/// A row with its networks at their best epoch, one for each fold.
#[derive(Clone)]
pub struct Trained {
    pub row: Row,
    pub networks: Vec<Network>,
}

impl Row {
    /// `Less` if this row ranks higher. Test figures take no part.
    pub fn compare(&self, other: &Self, by: RankBy) -> Ordering {
        (other.epochs.cmp(&self.epochs))
            .then_with(|| by.compare(&self.figures, &other.figures))
            .then(self.candidate.seed.cmp(&other.candidate.seed))
    }
}
