//! Where a scan's candidates come from.

use std::panic::RefUnwindSafe;

use crate::train::{Candidate, Problem};

pub trait Strategy: Send + Sync + RefUnwindSafe {
    /// The field of one bracket. It must be the same at any thread or rank count, and each time it is asked for.
    fn candidates(&self, problem: &Problem, bracket: u64) -> Vec<Candidate>;
}

/// Each of the search's seeds draws a candidate, whatever became of the others.
pub struct RandomSearch;

impl Strategy for RandomSearch {
    fn candidates(&self, problem: &Problem, bracket: u64) -> Vec<Candidate> {
        let search = &problem.spec.search;
        search.positions(bracket).map(|position| problem.candidate(search.seeds.at(position))).collect()
    }
}
