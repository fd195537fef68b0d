//! Racing candidates in brackets, and joining the rankings that come of it.

mod bracket;
mod census;
mod finished;
mod merge;
mod scanner;
mod schedule;
mod strategy;
mod top;
mod winners;

pub use bracket::{Journal, RoundResult};
pub use census::{Census, LearningCurve};
pub use finished::Finished;
pub use merge::merge;
pub use scanner::Scan;
