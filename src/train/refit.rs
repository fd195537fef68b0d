//! Training chosen networks again from their seeds, on other rows.

use std::sync::Arc;

use super::{Executor, Plan, Problem, Row, Trained, Trial, fit::fit, modes::train_block};
use crate::{
    Error, Result,
    math::vector::Lanes,
    parallel::{Machine, Stop},
    task::Figure,
};

/// A rise of the training loss by this share of the validation loss is a spike.
const SPIKE: f64 = 0.2;
const WATCHED_ROWS: usize = 1_024;

/// The problem that these `rows` of a ranking are refitted on: with the validation rows too. A timeline then reaches
/// further, so its columns are fitted anew.
pub fn whole(problem: &Problem, rows: &[&Row], machine: &Machine) -> Result<Arc<Problem>> {
    match problem.dataset.timeline {
        Some(_) => {
            problem.resplit(rows.iter().copied(), [&problem.learnable_rows(), &problem.folds[0].held_out], machine)
        }
        None => problem.with_validation_rows(),
    }
}

/// `None` if one diverges, and the networks can as well stay as they are.
pub fn refit(whole: &Arc<Problem>, rows: &[&Row], machine: &Machine) -> Result<Option<Vec<Trained>>> {
    let trained = if whole.spec.recipe.guards_refits {
        retrain(&Vec::from_iter(rows.iter().map(|&row| (whole, row))), machine)?
    } else {
        let mut trials = Vec::from_iter(rows.iter().map(|row| trial(whole, row)));
        fit(&mut trials, Executor::Machine(machine), |_| Ok(()))?;
        let trained = |(trial, &row): (&Trial, &&Row)| {
            let network = trial.networks().pop().filter(|_| !trial.state.has_diverged)?;
            Some(trial.plan.trained(row.clone(), vec![network.parameters]))
        };
        trials.iter().zip(rows).map(trained).collect()
    };
    match trained.into_iter().zip(rows).map(|(it, row)| it.ok_or(row.candidate.seed)).collect() {
        Ok(trained) => Ok(Some(trained)),
        Err(_) if whole.spec.refits_without_folds => Ok(None),
        Err(seed) => {
            Err(Error::failure(format!("seed {seed} diverged when it was trained again")).cure("Give --no-refit."))
        }
    }
}

/// It trains for the epochs at which the row was best, since no rows are left to tell when to stop. On later rows
/// that epoch comes too soon, by the luck of the level, so a ranking by time trains for at least a third of its epochs.
fn trial(problem: &Arc<Problem>, row: &Row) -> Trial {
    let is_by_time = problem.dataset.timeline.is_some() && problem.spec.split.time_column.is_some();
    let least = if is_by_time { row.epochs / 3 } else { 0 };
    Trial::new(Plan::new(problem, row.candidate.clone()), row.best_epoch.max(least))
}

/// Training may spike, and no held-out rows would show it. So this gives the last epoch whose loss on some training
/// rows is within `slack` of the least so far. `None` if it ends without a finite loss.
fn guarded(mut trial: Trial, slack: f64, stop: &Stop) -> Result<Option<Vec<Lanes>>> {
    let (problem, mut least, mut kept) = (Arc::clone(&trial.plan.problem), f64::INFINITY, None);
    let (task, all) = (&problem.task, &problem.folds[0].training);
    let rows = Vec::from_iter(all.iter().copied().step_by(all.len().div_ceil(WATCHED_ROWS)));
    for epoch in 0..=trial.epochs {
        trial.epochs = epoch;
        train_block(&mut [&mut trial], Executor::Thread(stop))?;
        let network = trial.networks().swap_remove(0);
        let mut unshifted = network.clone();
        unshifted.shift_outputs(problem.thinning_shift.iter().map(|shift| -shift));
        let of_row = |(outputs, &row): (&[f32], &u32)| {
            let target = task.winsorised(problem.dataset.samples.targets[[row as usize, 0]]);
            task.loss(outputs, target) * f64::from(problem.loss_weights[row as usize]) / rows.len() as f64
        };
        let loss: f64 =
            problem.outputs(0, unshifted.view(), &rows).chunks(task.scored_outputs()).zip(&rows).map(of_row).sum();
        if !(loss.is_finite() && network.is_finite()) {
            return Ok(None);
        }
        if loss <= least + slack {
            (least, kept) = (least.min(loss), Some(network.parameters));
        }
    }
    Ok(kept)
}

/// The same for rows that each have a problem of their own. `None` for one that diverges.
pub(super) fn retrain(jobs: &[(&Arc<Problem>, &Row)], machine: &Machine) -> Result<Vec<Option<Trained>>> {
    let slack = |row: &Row| row.figures.get(Figure::Loss).map_or(f64::INFINITY, |loss| SPIKE * loss);
    let trials = Vec::from_iter(jobs.iter().map(|&(problem, row)| (trial(problem, row), slack(row))));
    let (plans, stop) = (Vec::from_iter(trials.iter().map(|(trial, _)| Arc::clone(&trial.plan))), machine.stop.clone());
    let trained = machine.map(trials, move |(trial, slack)| guarded(trial, slack, &stop))?;
    Ok(plans
        .iter()
        .zip(jobs)
        .zip(trained)
        .map(|((plan, &(_, row)), it)| Some(plan.trained(row.clone(), vec![it?])))
        .collect())
}
