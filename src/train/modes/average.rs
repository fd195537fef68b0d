//! Replicas that train apart, each with its own optimiser and row order, and meet at fixed points.

use super::sync;
use crate::{Result, math::vector, parallel::Machine, train::Trainee};

/// Meetings fall on multiples of `sync_every`, wherever blocks end.
pub fn advance(trainees: &mut [(&mut Trainee, u32)], sync_every: f64, machine: &Machine) -> Result<()> {
    // Trainees that are still running have all come equally far.
    let from = trainees.first().map_or(0, |(trainee, _)| trainee.state.epoch);
    let to = trainees.iter().map(|&(_, goal)| goal).max().unwrap_or(from);
    let meetings_by = |epoch: u32| (f64::from(epoch) / sync_every * (1.0 + 1e-12)) as u64;
    for meeting in meetings_by(from) + 1..=meetings_by(to) {
        sync::advance(trainees, meeting as f64 * sync_every, machine)?;
        trainees.iter_mut().filter(|(_, goal)| meetings_by(*goal) >= meeting).for_each(|(trainee, _)| meet(trainee));
    }
    sync::advance(trainees, f64::INFINITY, machine)
}

fn meet(trainee: &mut Trainee) {
    let count = trainee.replicas();
    for replicas in trainee.state.learners.chunks_mut(count) {
        let mean = vector::mean(replicas.iter().map(|learner| &learner.weights[..]));
        replicas.iter_mut().for_each(|learner| learner.weights.copy_from_slice(&mean));
    }
}
