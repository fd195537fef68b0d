//! Exact training. Replicas run side by side, or share out the slices of each batch; the bits are the same.

use std::{mem, sync::Arc};

use crossbeam_channel::unbounded;

use crate::{
    Result,
    math::vector::{self, Lanes},
    train::{Batch, Executor, Plan, Replica, SLICE_ROWS, Scratch, Trial},
};

/// Takes every replica as many epochs from the start as `goal` gives for its trial.
pub fn advance(trials: &mut [&mut Trial], goal: impl Fn(&Trial) -> f64, executor: Executor<'_>) -> Result<()> {
    let (each, mut jobs) = (trials[0].state.replicas.len(), Vec::new());
    for trial in trials.iter_mut() {
        let (goal, plan) = (goal(trial), &trial.plan);
        jobs.extend(trial.state.replicas.drain(..).map(|replica| (Arc::clone(plan), replica, goal)));
    }
    let slices = jobs.first().map_or(0, |(plan, ..)| plan.problem.batch.div_ceil(SLICE_ROWS));
    let replicas = if jobs.len() < executor.cores().min(slices) {
        jobs.into_iter().map(|(plan, replica, goal)| share_batches(&plan, replica, goal, executor)).collect()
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

fn share_batches(plan: &Arc<Plan>, mut replica: Replica, goal: f64, executor: Executor<'_>) -> Result<Replica> {
    // Memory goes round from step to step: fresh pages for each slice would cost a tenth of the time.
    let (mut batch, mut slices, idle) = (Batch::default(), Vec::new(), unbounded::<Scratch>());
    while replica.next_batch(plan, goal, &mut batch) {
        slices.resize_with(batch.slices(), || Lanes::zeros(replica.weights.len()));
        let weights = Arc::new(mem::take(&mut replica.weights));
        let shared = (Arc::clone(plan), Arc::clone(&weights), batch.clone(), idle.clone(), executor.stop());
        slices = executor.map(slices.into_iter().enumerate().collect(), move |(number, spare)| {
            let (plan, weights, batch, (give_back, idle), stop) = &shared;
            stop.check()?;
            let mut scratch = idle.try_recv().unwrap_or_else(|_| plan.scratch(batch.fold));
            scratch.compute_slice(&**plan, weights, batch, number);
            let gradient = mem::replace(&mut scratch.gradient, spare);
            give_back.send(scratch).ok();
            Ok(gradient)
        })?;
        replica.weights = Arc::unwrap_or_clone(weights);
        if let [total, rest @ ..] = &mut slices[..] {
            rest.iter().for_each(|slice| vector::add(total, slice));
            replica.apply(&**plan, total);
        }
    }
    Ok(replica)
}
