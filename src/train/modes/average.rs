//! Replicas that train apart, each with its own optimiser and row order, and meet at fixed points.

use super::sync;
use crate::{
    Result,
    math::vector,
    train::{Executor, Trial},
};

/// Meetings fall on multiples of `sync_every`, wherever blocks end. Each trial counts its own, since one that is
/// resumed may lag behind the others.
pub fn advance(trials: &mut [&mut Trial], sync_every: f64, executor: Executor<'_>) -> Result<()> {
    let meetings_by = |epoch: u32| (f64::from(epoch) / sync_every * (1.0 + 1e-12)) as u64;
    for turn in 1.. {
        let meeting =
            |trial: &Trial| Some(meetings_by(trial.state.epoch) + turn).filter(|&it| it <= meetings_by(trial.goal()));
        let pause = |trial: &Trial| meeting(trial).map_or(f64::INFINITY, |meeting| meeting as f64 * sync_every);
        sync::advance(trials, |trial| pause(trial).min(trial.goal().into()), executor)?;
        if trials.iter().all(|trial| meeting(trial).is_none()) {
            break;
        }
        trials.iter_mut().filter(|trial| meeting(trial).is_some()).for_each(|trial| meet(trial));
    }
    Ok(())
}

fn meet(trial: &mut Trial) {
    let count = trial.training().mode.replicas();
    for replicas in trial.state.replicas.chunks_mut(count) {
        let mean = vector::mean(replicas.iter().map(|replica| &replica.weights[..]));
        replicas.iter_mut().for_each(|replica| replica.weights.copy_from_slice(&mean));
    }
}
