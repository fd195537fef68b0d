//! The three ways to spread the training of a block over threads and ranks.

mod average;
mod server;
mod sync;

pub use server::Traffic;

use super::{Executor, Trial};
use crate::{Result, spec::Mode};

/// Takes each trial from its own epoch to its goal.
pub(super) fn train_block(trials: &mut [&mut Trial], executor: Executor<'_>) -> Result<Traffic> {
    let mut traffic = Traffic::default();
    match trials[0].training().mode {
        Mode::Sync => sync::advance(trials, |trial| trial.goal().into(), executor)?,
        Mode::Average { sync_every, .. } => average::advance(trials, sync_every, executor)?,
        Mode::Server { staleness } => {
            traffic = server::advance(trials, staleness.unwrap_or(2 * executor.cores() as u64), executor)?;
        }
    }
    trials.iter_mut().for_each(|trial| trial.state.epoch = trial.goal());
    Ok(traffic)
}
