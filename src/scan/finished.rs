//! The best of what a scan has finished, in case it is interrupted.

use std::sync::Arc;

use super::{RoundResult, Scan};
use crate::{
    math::vector::Lanes,
    spec::RankBy,
    train::{Outcome, Plan, Problem, Ranking, Row},
};

const MOST_ROWS: usize = 1_000;

/// Each list is in the ranking's order, with a seed's latest round alone.
#[derive(Default)]
pub struct Finished {
    rows: Vec<(Row, ())>,
    /// A result from a checkpoint has no networks.
    networks: Vec<(Row, Vec<Vec<Lanes>>)>,
}

fn offer<T>(list: &mut Vec<(Row, T)>, most: usize, by: RankBy, row: &Row, attached: impl FnOnce() -> T) {
    list.retain(|(earlier, _)| earlier.candidate.seed != row.candidate.seed);
    let place = list.partition_point(|(other, _)| other.compare(row, by).is_lt());
    if place < most {
        list.insert(place, (row.clone(), attached()));
        list.truncate(most);
    }
}

impl Finished {
    pub fn add(&mut self, scan: &Scan, result: RoundResult<'_>) {
        let (Some(row), search, by) = (result.row, scan.search(), scan.problem.rank_by) else { return };
        offer(&mut self.rows, search.keep.min(MOST_ROWS), by, row, || ());
        if let Some(parameters) = result.parameters {
            offer(&mut self.networks, search.ensemble, by, row, || parameters.to_vec());
        }
    }

    pub fn outcome(self, problem: &Arc<Problem>) -> Option<Outcome> {
        let trained = |(row, folds): (Row, _)| Plan::new(problem, row.candidate.clone()).trained(row, folds);
        let (rows, winners) = (self.rows.into_iter().map(|(row, ())| row), self.networks.into_iter().map(trained));
        (rows.len() > 0).then(|| Outcome {
            ranking: Ranking::of(problem, rows.collect()),
            winners: winners.collect(),
            warnings: Vec::new(),
        })
    }
}
