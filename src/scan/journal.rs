//! Who hears of a scan's results.

use super::schedule::Round;
use crate::{
    math::vector::Lanes,
    train::{Candidate, Row},
};

/// How a candidate ended a round.
#[derive(Clone, Copy)]
pub struct RoundResult<'a> {
    pub candidate: &'a Candidate,
    pub round: Round,
    /// `None` if it diverged.
    pub row: Option<&'a Row>,
    /// For each fold, unless it is recalled.
    pub parameters: Option<&'a [Vec<Lanes>]>,
    /// Whether it comes from a checkpoint or from another rank.
    pub is_recalled: bool,
}

/// Hears every result, and may know some from an earlier run. Promotion is replayed from those.
pub trait Journal {
    /// `Some(None)` for a candidate that is known to diverge.
    fn recall(&self, candidate: &Candidate, epochs: u32) -> Option<Option<Row>>;
    fn record(&self, result: RoundResult<'_>);
}
