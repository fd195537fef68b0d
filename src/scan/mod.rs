//! Racing candidates in brackets, and the ranking that comes of it.

mod best;
mod bracket;
mod census;
mod journal;
mod ranking;
mod scanner;
mod schedule;
mod search;
mod seeds;
mod winners;

pub use bracket::Scored;
pub use census::Census;
pub use journal::Journal;
pub use ranking::{Merging, Placed, Ranking, merge};
pub use scanner::{Outcome, Scan};
pub use search::{Search, Shard};
pub use seeds::Seeds;

/// The candidates that race each other.
pub const BRACKET: u64 = 100;
