//! What a scan or a training run gives: candidates with their figures, and the best ones' networks.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::{Candidate, Problem};
use crate::{
    encode::FeatureSpec,
    network::Network,
    notice::Notice,
    spec::{RankBy, Shard, StoredSettings},
    task::{Columns, Figures},
};

pub struct Outcome {
    pub ranking: Ranking,
    /// The members of the model.
    pub winners: Vec<Trained>,
    pub warnings: Vec<Notice>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// By rank. There is at least one.
    pub rows: Vec<RankedRow>,
    pub columns: Columns,
    pub settings: StoredSettings,
    /// The hash of the samples.
    pub data: String,
    /// How many the rows were chosen from, which tells how much their figures flatter them. Old recipes do not say.
    pub candidates: Option<u64>,
    /// The most boosted trees that its model has in each fold.
    pub trees: u32,
    pub shard: Option<ShardMark>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RankedRow {
    pub rank: u64,
    pub row: Row,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub candidate: Candidate,
    /// Of one network; with folds there are several.
    pub weights: u64,
    pub epochs: u32,
    pub best_epoch: u32,
    /// On the validation or out-of-fold rows, at the best epoch.
    pub figures: Figures,
    /// By the decision rule that was chosen without the test rows.
    pub test: Option<Figures>,
}

/// Says which part of which scan a ranking is.
#[derive(Clone, Debug, PartialEq)]
pub struct ShardMark {
    pub shard: Shard,
    pub keep: usize,
    pub scan: String,
}

/// A row with its networks at their best epoch, one for each fold.
pub struct Trained {
    pub row: Row,
    pub networks: Vec<(FeatureSpec, Network)>,
}

impl Ranking {
    /// The rows are in order, the best first.
    pub fn of(problem: &Problem, rows: Vec<Row>) -> Self {
        let (settings, data) = (problem.settings.clone(), problem.dataset.fingerprints.main.clone());
        let candidates = problem.spec.recipe.estimates_errors.then_some(rows.len() as u64);
        Self {
            rows: ranked(rows),
            columns: problem.task.columns(),
            settings,
            data,
            candidates,
            trees: problem.spec.search.trees,
            shard: None,
        }
    }

    /// Records that the rows were chosen from this many.
    pub fn chosen_from(&mut self, candidates: u64) {
        self.candidates = self.candidates.map(|own| own.max(candidates));
    }

    /// Other rows of the same samples and settings, in order.
    pub fn with_rows(self, rows: Vec<Row>) -> Self {
        Self { rows: ranked(rows), shard: None, ..self }
    }

    pub fn best(&self) -> &Row {
        &self.rows[0].row
    }
}

fn ranked(rows: Vec<Row>) -> Vec<RankedRow> {
    (1..).zip(rows).map(|(rank, row)| RankedRow { rank, row }).collect()
}

impl Row {
    /// `Less` if this row ranks higher. Test figures take no part.
    pub fn compare(&self, other: &Self, by: RankBy) -> Ordering {
        (other.epochs.cmp(&self.epochs))
            .then_with(|| self.figures.compare(&other.figures, by))
            .then(self.candidate.seed.cmp(&other.candidate.seed))
    }
}
