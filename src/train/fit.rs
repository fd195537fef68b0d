//! The training loop: measure the untrained networks, then train a block and measure, in turn.

use std::sync::Arc;

use super::{Executor, Traffic, Trial, modes};
use crate::Result;

/// Short enough that even a small table's held-out rows go round the threads.
const PART_ROWS: usize = 512;

/// Trains until every trial has finished, and calls `measured` after each measurement. After an error the trials are of
/// no further use.
pub fn fit(
    trials: &mut [Trial],
    executor: Executor<'_>,
    mut measured: impl FnMut(&[Trial]) -> Result<()>,
) -> Result<Traffic> {
    if trials.iter().any(|trial| trial.state.latest.is_none()) {
        measure(&mut trials.iter_mut().collect::<Vec<_>>(), executor)?;
        measured(trials)?;
    }
    let mut traffic = Traffic::default();
    loop {
        let mut running: Vec<&mut Trial> = trials.iter_mut().filter(|trial| !trial.has_finished()).collect();
        if running.is_empty() {
            return Ok(traffic);
        }
        traffic += modes::train_block(&mut running, executor)?;
        measure(&mut running, executor)?;
        measured(trials)?;
    }
}

fn measure(trials: &mut [&mut Trial], executor: Executor<'_>) -> Result<()> {
    let problem = Arc::clone(&trials[0].plan.problem);
    let networks = Arc::new(trials.iter().map(|trial| trial.networks()).collect::<Vec<_>>());
    let mut parts = Vec::new();
    for trial in 0..trials.len() {
        for (fold, rows) in problem.folds.iter().map(|fold| fold.held_out.len()).enumerate() {
            parts.extend((0..rows).step_by(PART_ROWS).map(|from| (trial, fold, from..rows.min(from + PART_ROWS))));
        }
    }
    let shared = (problem, Arc::clone(&networks), executor.stop());
    let outputs = executor.map(parts, move |(trial, fold, rows)| {
        let (problem, networks, stop) = &shared;
        stop.check()?;
        Ok(problem.outputs(fold, networks[trial][fold].view(), &problem.folds[fold].held_out[rows]))
    })?;
    let outputs = outputs.concat();
    let validation = Arc::unwrap_or_clone(networks).into_iter().zip(outputs.chunks(outputs.len() / trials.len()));
    trials.iter_mut().zip(validation).for_each(|(trial, (networks, outputs))| trial.record(networks, outputs));
    Ok(())
}
