//! Judging outputs: mergeable accumulators, ROC curves, cutoffs and intervals.

mod accumulators;
mod binomial;
mod evaluation;
mod figures;
mod guarantee;
mod roc;
mod target;
#[cfg(test)]
mod tests;
mod truth;

pub use accumulators::{CHUNK_ROWS, Confusion, Tally};
pub use evaluation::Evaluation;
pub use figures::{Figures, RankBy};
pub use guarantee::Guarantee;
pub use roc::Roc;
pub use target::{Cutoff, Rates, Scale, Target};
pub use truth::{ByClass, Truth};
