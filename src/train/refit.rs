//! Training chosen networks again from their seeds, on other rows.

use std::sync::Arc;

use super::{Executor, Plan, Problem, Row, Trained, Trial, fit::fit};
use crate::{Error, Result, math::vector::Lanes, parallel::Machine};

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
    let mut trials = Vec::from_iter(rows.iter().map(|row| trial(whole, row)));
    fit(&mut trials, Executor::Machine(machine), |_| Ok(()))?;
    let trained = |(trial, &row): (&Trial, &&Row)| {
        parameters(trial).map(|it| trial.plan.trained(row.clone(), vec![it])).ok_or(row.candidate.seed)
    };
    match trials.iter().zip(rows).map(trained).collect() {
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

fn parameters(trial: &Trial) -> Option<Vec<Lanes>> {
    trial.networks().pop().filter(|_| !trial.state.has_diverged).map(|network| network.parameters)
}

/// The same for rows that each have a problem of their own. `None` for one that diverges.
pub(super) fn retrain(jobs: &[(&Arc<Problem>, &Row)], machine: &Machine) -> Result<Vec<Option<Trained>>> {
    let (trials, stop) = (Vec::from_iter(jobs.iter().map(|&(problem, row)| trial(problem, row))), machine.stop.clone());
    let plans = Vec::from_iter(trials.iter().map(|trial| Arc::clone(&trial.plan)));
    let trained = machine
        .map(trials, move |mut trial: Trial| trial.train_until(trial.epochs, &stop).map(|()| parameters(&trial)))?;
    Ok(plans
        .iter()
        .zip(jobs)
        .zip(trained)
        .map(|((plan, &(_, row)), it)| Some(plan.trained(row.clone(), vec![it?])))
        .collect())
}
