//! From a seed to a trained network: candidates, the optimiser, epochs, blocks and the three modes.

mod backtest;
mod candidate;
mod design;
mod draw;
mod executor;
mod fit;
mod fold;
mod memory;
mod modes;
mod notices;
mod plan;
mod problem;
mod ranking;
mod refit;
mod replica;
mod run;
mod shard;
mod stretch;
mod trees;
mod trial;

pub use candidate::Candidate;
pub use design::Design;
pub use executor::Executor;
pub use memory::Footprint;
pub use modes::Traffic;
pub use plan::{FoldPlan, Plan};
pub use problem::{Parent, Problem, Rows};
pub use ranking::{Outcome, RankedRow, Ranking, Row, ShardMark, Trained};
pub use refit::Retraining;
pub use replica::{Batch, Learner, Replica, SLICE_ROWS, Scratch};
pub use run::Run;
pub use stretch::Stretch;
pub use trees::Growing;
pub use trial::{BestEpoch, Trial, TrialState};
