//! Racing candidates in brackets, and joining the rankings that come of it.

mod bracket;
mod census;
mod dispatcher;
mod finished;
mod journal;
mod merge;
mod scanner;
mod schedule;
mod sharing;
mod strategy;
mod top;
mod winners;

pub use census::{Census, LearningCurve};
pub use finished::Finished;
pub use journal::{Journal, RoundResult};
pub use merge::merge;
pub use scanner::Scan;
