//! Exact training. Replicas run side by side, or share out the slices of each batch; the bits are the same.

use std::{mem, sync::Arc};

use crossbeam_channel::unbounded;

use crate::{
    Result,
    math::{
        muon,
        vector::{self, Lanes},
    },
    parallel::Machine,
    train::{Batch, Executor, Plan, Replica, SLICE_ROWS, Scratch, Trial, shard::OwnedShard},
};

/// A smaller range is stepped sooner than it could be handed to a thread.
const FEWEST_SHARD_LANES: usize = 512;

/// Takes every replica as many epochs from the start as `goal` gives for its trial.
pub fn advance(trials: &mut [&mut Trial], goal: impl Fn(&Trial) -> f64, executor: Executor<'_>) -> Result<()> {
    let (each, mut jobs) = (trials[0].state.replicas.len(), Vec::new());
    for trial in trials.iter_mut() {
        let (goal, plan) = (goal(trial), &trial.plan);
        jobs.extend(trial.state.replicas.drain(..).map(|replica| (Arc::clone(plan), replica, goal)));
    }
    let slices = jobs.first().map_or(0, |(plan, ..)| plan.problem.batch.div_ceil(SLICE_ROWS));
    let replicas = if let Executor::Machine(machine) = executor
        && jobs.len() < machine.cores().min(slices)
    {
        jobs.into_iter().map(|(plan, replica, goal)| share_batches(&plan, replica, goal, machine)).collect()
    } else {
        let stop = executor.stop();
        executor.map(jobs, move |(plan, mut replica, goal)| {
            let mut scratch = plan.scratch(replica.fold);
            replica.advance(&plan, goal, &mut scratch, &stop).map(|()| replica)
        })
    };
    let mut replicas = Vec::into_iter(replicas?);
    trials.iter_mut().for_each(|trial| trial.state.replicas.extend(replicas.by_ref().take(each)));
    Ok(())
}

/// Threads share out the slices of a batch, and then the parameters: each adds up and steps one range of them.
fn share_batches(plan: &Arc<Plan>, mut replica: Replica, goal: f64, machine: &Machine) -> Result<Replica> {
    // Memory goes round from step to step: fresh pages for each slice would cost a tenth of the time.
    let (mut batch, mut slices, idle) = (Batch::default(), Vec::new(), unbounded::<Scratch>());
    let count = machine.workers.threads().min(replica.weights.len().div_ceil(FEWEST_SHARD_LANES));
    let mut shards =
        Vec::from_iter(replica.shards(&**plan, count).into_iter().map(|it| (it, Vec::new(), Default::default())));
    while replica.next_batch(plan, goal, &mut batch) {
        slices.resize_with(batch.slices(), || Lanes::zeros(replica.weights.len()));
        let weights = Arc::new(mem::take(&mut replica.weights));
        let shared = (Arc::clone(plan), Arc::clone(&weights), batch.clone(), idle.clone(), machine.stop.clone());
        let gradients = Arc::new(machine.map(slices.into_iter().enumerate().collect(), move |(number, spare)| {
            let (plan, weights, batch, (give_back, idle), stop) = &shared;
            stop.check()?;
            let mut scratch = idle.try_recv().unwrap_or_else(|_| plan.scratch(batch.fold));
            scratch.compute_slice(&**plan, weights, batch, number);
            let gradient = mem::replace(&mut scratch.gradient, spare);
            give_back.send(scratch).ok();
            Ok(gradient)
        })?);
        (replica.weights, replica.steps) = (Arc::unwrap_or_clone(weights), replica.steps + 1);
        let (plan, parts, step) = (Arc::clone(plan), Arc::clone(&gradients), (replica.fold, replica.steps));
        let update = move |(mut shard, mut total, mut room): (OwnedShard, Vec<Lanes>, muon::Room)| {
            parts[0][shard.range.clone()].clone_into(&mut total);
            parts[1..].iter().for_each(|part| vector::add(&mut total, &part[shard.range.clone()]));
            shard.step(&*plan, step, &mut total, &mut room);
            Ok((shard, total, room))
        };
        shards = if count > 1 {
            machine.workers.map_in_order(shards, update)
        } else {
            shards.into_iter().map(update).collect()
        }?;
        shards.iter().for_each(|(shard, ..)| replica.weights[shard.range.clone()].copy_from_slice(&shard.weights));
        slices = Arc::unwrap_or_clone(gradients);
    }
    replica.take_back(shards.into_iter().map(|(shard, ..)| shard).collect());
    Ok(replica)
}
