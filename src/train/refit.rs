//! Training chosen networks on other rows: the validation rows too, or those of a backtest.

use std::sync::Arc;

use super::{Executor, Plan, Problem, Row, Trained, Trial, modes::train_block};
use crate::{Result, math::vector::Lanes, parallel::Machine, task::Figure};

/// A rise of the training loss by this share of the validation loss is a spike.
const SPIKE: f64 = 0.2;
const WATCHED_ROWS: usize = 1_024;
/// The share of its span by which a timeline may grow in a warm refit.
const TIME_MARGIN: f64 = 0.02;

/// Networks that are to train on a problem of one fold, each with the row that it stands for.
pub struct Retraining<'a> {
    pub problem: Arc<Problem>,
    pub(super) trials: Vec<(Trial, &'a Row)>,
}

impl<'a> Retraining<'a> {
    /// With the validation rows too. Networks that start afresh get a timeline whose columns are chosen anew.
    pub fn refit(problem: &Problem, members: &[&'a Trained], machine: &Machine) -> Result<Self> {
        let rows = problem.learnable_rows();
        let is_large = problem.spec.recipe.warm_refit_rows.is_some_and(|fewest| rows.len() >= fewest);
        let is_warm = is_large && !is_by_time(problem) && !validates_on_other_days(problem);
        let whole = match problem.dataset.timeline {
            Some(_) if !is_warm => {
                problem.resplit(members.iter().map(|it| &it.row), [&rows, &problem.folds[0].held_out], machine)
            }
            _ => problem.with_validation_rows(),
        }?;
        let trial = |it: &Trained| if is_warm { warm(problem, &whole, it) } else { cold(&whole, &it.row) };
        Ok(Self { trials: members.iter().map(|it| (trial(it), &it.row)).collect(), problem: whole })
    }

    /// The networks of each, with `None` for one that diverges.
    pub fn train_all(all: Vec<Self>, machine: &Machine) -> Result<Vec<Vec<Option<Trained>>>> {
        let ends = |it: &Self| Vec::from_iter(it.trials.iter().map(|&(ref trial, row)| (Arc::clone(&trial.plan), row)));
        let (ends, trials) = (Vec::from_iter(all.iter().map(ends)), all.into_iter().flat_map(|it| it.trials));
        let mut jobs =
            Vec::from_iter(trials.map(|(trial, row)| (trial, row.figures.get(Figure::Loss).unwrap_or(f64::INFINITY))));
        let mut trained = if jobs.len() == 1 {
            vec![guarded(jobs.remove(0), Executor::Machine(machine))?]
        } else {
            let stop = machine.stop.clone();
            machine.map_longest_first(
                jobs,
                |(trial, _)| trial.work(),
                move |job| guarded(job, Executor::Thread(&stop)),
            )?
        }
        .into_iter();
        let mut next = |(plan, row): (Arc<Plan>, &Row)| Some(plan.trained(row.clone(), vec![trained.next()??]));
        Ok(ends.into_iter().map(|ends| ends.into_iter().map(&mut next).collect()).collect())
    }
}

fn is_by_time(problem: &Problem) -> bool {
    problem.dataset.timeline.is_some() && problem.spec.split.time_column.is_some()
}

/// Whether the validation rows lie beyond the timeline that the networks know.
fn validates_on_other_days(Problem { encoder, dataset, folds, .. }: &Problem) -> bool {
    encoder.timeline().is_some_and(|(input, times)| {
        folds[0]
            .held_out
            .iter()
            .any(|&row| (times.position(dataset.samples.row(row)[input]) - 0.5).abs() > 0.5 + TIME_MARGIN)
    })
}

/// From its seed, for the epochs at which the row was best, since no rows are left to tell when to stop. On later rows
/// that epoch comes too soon, by the luck of the level, so a ranking by time trains for at least a third of its epochs.
pub(super) fn cold(problem: &Arc<Problem>, row: &Row) -> Trial {
    let least = if is_by_time(problem) { row.epochs / 3 } else { 0 };
    Trial::new(Plan::new(problem, row.candidate.clone()), row.best_epoch.max(least))
}

/// From its best weights, for half the epochs that led to them. That is as accurate as starting again.
fn warm(problem: &Problem, whole: &Arc<Problem>, Trained { row, networks }: &Trained) -> Trial {
    let (plan, weights) = (Plan::new(whole, row.candidate.clone()), problem.unshifted(&networks[0].1).parameters);
    let mut trial = Trial::starting_from(plan, vec![weights], row.best_epoch.div_ceil(2));
    // The running average then spans as many steps as it would in one long run.
    let steps = u64::from(row.best_epoch) * problem.folds[0].training.len().div_ceil(problem.batch) as u64;
    trial.state.replicas.iter_mut().for_each(|replica| replica.steps = steps);
    trial
}

/// Training may spike, and no held-out rows would show it. So this gives the last epoch whose loss on some training
/// rows is near the least so far. `None` if it ends without a finite loss.
fn guarded((mut trial, validation_loss): (Trial, f64), executor: Executor<'_>) -> Result<Option<Vec<Lanes>>> {
    let (problem, mut least, mut kept) = (Arc::clone(&trial.plan.problem), f64::INFINITY, None);
    let (task, all) = (&problem.task, &problem.folds[0].training);
    let rows = Vec::from_iter(all.iter().copied().step_by(all.len().div_ceil(WATCHED_ROWS)));
    let of_row = |(outputs, &row): (&[f32], &u32)| {
        let target = task.winsorised(problem.dataset.samples.targets[[row as usize, 0]]);
        task.loss(outputs, target) * f64::from(problem.loss_weights[row as usize]) / rows.len() as f64
    };
    let first = if problem.spec.recipe.guards_refits { 0 } else { trial.epochs };
    for epoch in first..=trial.epochs {
        trial.epochs = epoch;
        train_block(&mut [&mut trial], executor)?;
        let network = trial.networks().swap_remove(0);
        let outputs = problem.outputs(0, problem.unshifted(&network).view(), &rows);
        let loss: f64 = outputs.chunks(task.scored_outputs()).zip(&rows).map(of_row).sum();
        if !(loss.is_finite() && network.is_finite()) {
            return Ok(None);
        }
        if loss <= least + SPIKE * validation_loss {
            (least, kept) = (least.min(loss), Some(network.parameters));
        }
    }
    Ok(kept)
}
