//! Exact training. Learners run side by side, or share out the slices of each batch; the bits are the same.

use std::{mem, sync::Arc};

use crate::{
    Result,
    math::vector,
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
    let mut batch = Batch::default();
    while learner.next_batch(plan, goal, &mut batch) {
        let weights = Arc::new(mem::take(&mut learner.weights));
        let shared = (Arc::clone(plan), Arc::clone(&weights), batch.clone(), machine.stop.clone());
        let mut slices = machine.map((0..batch.slices()).collect(), move |number| {
            let (plan, weights, batch, stop) = &shared;
            stop.check()?;
            let mut scratch = Scratch::new(plan);
            scratch.compute_slice(plan, weights, batch, number);
            Ok(scratch.gradient)
        })?;
        learner.weights = Arc::unwrap_or_clone(weights);
        if let [total, rest @ ..] = &mut slices[..] {
            rest.iter().for_each(|slice| vector::add(total, slice));
            learner.apply(plan, total);
        }
    }
    Ok(learner)
}
