//! Exact training. Learners run side by side, or share out the slices of each batch; the bits are the same.

use std::{mem, sync::Arc};

use crossbeam_channel::unbounded;

use crate::{
    Result,
    math::vector::{self, Lanes},
    parallel::Machine,
    train::{Batch, Learner, Plan, SLICE_ROWS, Scratch, Trainee},
};

/// Takes every learner to its trainee's goal, or to `limit` epochs if that comes first.
pub fn advance(trainees: &mut [(&mut Trainee, u32)], limit: f64, machine: &Machine) -> Result<()> {
    let counts: Vec<usize> = trainees.iter().map(|(trainee, _)| trainee.state.learners.len()).collect();
    let mut jobs = Vec::new();
    for (trainee, goal) in trainees.iter_mut() {
        let (plan, goal) = (&trainee.plan, limit.min((*goal).into()));
        jobs.extend(trainee.state.learners.drain(..).map(|learner| (Arc::clone(plan), learner, goal)));
    }
    let slices = jobs.first().map_or(0, |(plan, ..)| plan.problem.batch.div_ceil(SLICE_ROWS));
    let learners = if jobs.len() < machine.cores().min(slices) {
        jobs.into_iter().map(|(plan, learner, goal)| share_batches(&plan, learner, goal, machine)).collect()
    } else {
        let stop = machine.stop.clone();
        machine.map(jobs, move |(plan, mut learner, goal)| {
            learner.advance(&plan, goal, &mut Scratch::new(&plan), &stop).map(|()| learner)
        })
    };
    let mut learners = Vec::into_iter(learners?);
    for ((trainee, _), count) in trainees.iter_mut().zip(counts) {
        trainee.state.learners.extend(learners.by_ref().take(count));
    }
    Ok(())
}

fn share_batches(plan: &Arc<Plan>, mut learner: Learner, goal: f64, machine: &Machine) -> Result<Learner> {
    // Memory goes round from step to step: fresh pages for each slice would cost a tenth of the time.
    let (mut batch, mut slices, idle) = (Batch::default(), Vec::new(), unbounded::<Scratch>());
    while learner.next_batch(plan, goal, &mut batch) {
        slices.resize_with(batch.slices(), || Lanes::zeros(plan.architecture.lanes()));
        let weights = Arc::new(mem::take(&mut learner.weights));
        let shared = (Arc::clone(plan), Arc::clone(&weights), batch.clone(), idle.clone(), machine.stop.clone());
        slices = machine.map(slices.into_iter().enumerate().collect(), move |(number, spare)| {
            let (plan, weights, batch, (give_back, idle), stop) = &shared;
            stop.check()?;
            let mut scratch = idle.try_recv().unwrap_or_else(|_| Scratch::new(plan));
            scratch.compute_slice(plan, weights, batch, number);
            let gradient = mem::replace(&mut scratch.gradient, spare);
            give_back.send(scratch).ok();
            Ok(gradient)
        })?;
        learner.weights = Arc::unwrap_or_clone(weights);
        if let [total, rest @ ..] = &mut slices[..] {
            rest.iter().for_each(|slice| vector::add(total, slice));
            learner.apply(plan, total);
        }
    }
    Ok(learner)
}
