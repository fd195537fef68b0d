//! The members of an ensemble, training side by side.

use std::sync::Arc;

use super::{Candidate, Executor, Footprint, Outcome, Plan, Problem, Ranking, SLICE_ROWS, Traffic, Trial, fit::fit};
use crate::{
    Error, Result,
    notice::Notice,
    parallel::{Machine, Workers},
    spec::Mode,
    task::Figures,
};

/// It is always at the end of a block, even after an interruption.
pub struct Run {
    pub problem: Arc<Problem>,
    pub trials: Vec<Trial>,
}

impl Run {
    /// There is at least one candidate, and each comes with its most epochs.
    pub fn new(problem: &Arc<Problem>, candidates: Vec<(Candidate, u32)>, machine: &Machine) -> Result<Self> {
        Self::check(problem, candidates.iter().map(|(candidate, _)| candidate), machine)?;
        let trial = |(candidate, epochs)| Trial::new(Plan::new(problem, candidate), epochs);
        Ok(Self { problem: Arc::clone(problem), trials: candidates.into_iter().map(trial).collect() })
    }

    /// Refuses candidates that do not suit the samples or do not fit in memory, before any is built.
    pub fn check<'a>(
        problem: &Problem,
        candidates: impl Iterator<Item = &'a Candidate> + Clone,
        machine: &Machine,
    ) -> Result<()> {
        candidates.clone().try_for_each(|candidate| candidate.check(problem))?;
        Footprint::of(problem, candidates).check_run(machine)
    }

    /// `measured` is called after every measurement.
    pub fn complete(&mut self, machine: &Machine, mut measured: impl FnMut(&Self) -> Result<()>) -> Result<Traffic> {
        fit(&mut self.trials.clone(), Executor::Machine(machine), |trials| {
            if trials.iter().any(|trial| trial.state.best.is_none()) {
                return Err(Error::failure("a network gives no score for some samples, even before training").cure(
                    "An imported network cannot take missing or huge values: fill them in, or drop those rows.",
                ));
            }
            self.trials.iter_mut().zip(trials).for_each(|(whole, trial)| whole.clone_from(trial));
            measured(self)
        })
    }

    pub fn epoch(&self) -> u32 {
        self.trials.iter().map(|trial| trial.state.epoch).max().unwrap_or(0)
    }

    pub fn block(&self) -> u32 {
        self.epoch().div_ceil(self.problem.spec.training.block)
    }

    /// The last epoch at which any trial improved.
    pub fn improved_at(&self) -> u32 {
        self.trials.iter().filter_map(|trial| Some(trial.state.best.as_ref()?.epoch)).max().unwrap_or(0)
    }

    /// Over all members, folds and replicas.
    pub fn rows_seen(&self) -> u64 {
        self.trials.iter().flat_map(|trial| &trial.state.replicas).map(|replica| replica.rows_seen).sum()
    }

    /// The mean over the members of their latest figures, and of their best.
    pub fn figures(&self) -> [Figures; 2] {
        let states = || self.trials.iter().map(|trial| &trial.state);
        let best = states().filter_map(|state| Some(state.best.as_ref()?.figures));
        [
            Figures::mean(&states().filter_map(|state| state.latest).collect::<Vec<_>>()),
            Figures::mean(&best.collect::<Vec<_>>()),
        ]
    }

    /// Each member at its best epoch so far.
    pub fn outcome(&self, workers: &Workers) -> Result<Outcome> {
        let best_only =
            |trial: &Trial| Trial { state: trial.state.without_replicas(), plan: Arc::clone(&trial.plan), ..*trial };
        let winners = workers.map_in_order(self.trials.iter().map(best_only).collect(), |trial: Trial| {
            let is_untrained = trial.state.best.as_ref().is_none_or(|best| best.epoch == 0);
            trial.trained().filter(|_| !(trial.state.has_diverged && is_untrained)).ok_or_else(|| {
                Error::failure(format!("seed {} diverged before it learned anything", trial.plan.candidate.seed))
                    .cure("Use a lower --learning-rate.")
            })
        })?;
        let ranking = Ranking::of(&self.problem, winners.iter().map(|winner| winner.row.clone()).collect());
        Ok(Outcome {
            ranking,
            winners,
            warnings: self.trials.iter().filter_map(warning).map(Notice::Warning).collect(),
        })
    }

    /// Says when threads or ranks would stand idle.
    pub fn advice(&self, machine: &Machine) -> Option<Notice> {
        let replicas: usize = self.trials.iter().map(|trial| trial.state.replicas.len()).sum();
        let (busy, cores) = (replicas.max(self.problem.batch.div_ceil(SLICE_ROWS)), machine.cores());
        let cure = match self.problem.spec.training.mode {
            Mode::Sync => format!("--batch {} or --mode average", SLICE_ROWS * cores),
            Mode::Average { .. } => format!("--replicas {cores}"),
            Mode::Server { .. } => return None,
        };
        (busy < cores)
            .then(|| Notice::Note(format!("this keeps {busy} of {cores} threads busy; {cure} would use them all")))
    }
}

fn warning(Trial { plan, state, .. }: &Trial) -> Option<String> {
    let (seed, epoch) = (plan.candidate.seed, state.epoch);
    if state.has_diverged {
        return Some(format!(
            "seed {seed} diverged by epoch {epoch}, and keeps its best earlier one; lower --learning-rate"
        ));
    }
    (epoch > 0 && state.best.as_ref()?.epoch == 0).then(|| {
        format!("seed {seed} never beat the weights that it started from, and keeps them; try another --learning-rate")
    })
}
