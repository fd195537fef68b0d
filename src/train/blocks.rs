//! Training in blocks: measure the untrained networks, then train and measure in turn.

use std::{collections::BTreeMap, sync::Arc};

use super::{Candidate, Ensemble, Mode, Plan, Problem, SLICE_ROWS, Space, Traffic, Trained, Trainee};
use crate::{
    Error, Result,
    metrics::CHUNK_ROWS,
    notice::Notice,
    parallel::{Machine, Workers, times_in_memory},
};

/// When to measure and when to stop.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// Epochs between measurements.
    pub block: u32,
    /// The error at which a network is good enough.
    pub stop_at: Option<f64>,
    /// The blocks without gain after which a network is given up.
    pub patience: Option<u32>,
    pub mode: Mode,
}

impl Default for Pace {
    fn default() -> Self {
        Self { block: 1, stop_at: None, patience: None, mode: Mode::Sync }
    }
}

/// The members of an ensemble, training side by side. Between blocks it is always whole.
pub struct Run {
    pub problem: Arc<Problem>,
    pub trainees: Vec<Trainee>,
    /// The most epochs of each trainee.
    pub epochs: Vec<u32>,
    pub pace: Pace,
    pub settings: String,
    /// Those of the model that it goes on from.
    pub tags: BTreeMap<String, String>,
    pub traffic: Traffic,
}

impl Run {
    pub fn of_seeds(
        problem: &Arc<Problem>,
        space: &Space,
        seeds: impl Iterator<Item = u64>,
        pace: Pace,
    ) -> Result<Self> {
        space.check_on(problem)?;
        Self::of_candidates(problem, seeds.map(|seed| (space.candidate(seed, problem), problem.epochs)).collect(), pace)
    }

    /// There is at least one candidate, and each comes with its most epochs.
    pub fn of_candidates(problem: &Arc<Problem>, candidates: Vec<(Candidate, u32)>, pace: Pace) -> Result<Self> {
        Self::check(problem, candidates.iter().map(|(candidate, _)| candidate), pace)?;
        let trainee = |(candidate, epochs)| (Trainee::new(Plan::new(problem, candidate), pace.mode.replicas()), epochs);
        Ok(Self::new(candidates.into_iter().map(trainee).collect(), pace))
    }

    /// Refuses candidates that do not suit the samples or do not fit in memory, before any is built.
    pub(super) fn check<'a>(
        problem: &Problem,
        candidates: impl Iterator<Item = &'a Candidate>,
        pace: Pace,
    ) -> Result<()> {
        let mut bytes: u64 = 0;
        for candidate in candidates {
            candidate.check(&problem.dataset.schema, &problem.encoder)?;
            // A block trains a copy, so that an interruption leaves the last one whole.
            bytes =
                bytes.saturating_add(candidate.training_bytes(problem).saturating_mul(2 * pace.mode.replicas() as u64));
        }
        let cure = "Use smaller networks, or fewer --ensemble members, --folds or --replicas.";
        times_in_memory("training these networks", bytes).map(drop).map_err(|error| error.cure(cure))
    }

    pub(super) fn new(trainees: Vec<(Trainee, u32)>, pace: Pace) -> Self {
        let (trainees, epochs): (Vec<Trainee>, _) = trainees.into_iter().unzip();
        let problem = Arc::clone(&trainees[0].plan.problem);
        let block = if pace.block > 1 { format!(" block={}", pace.block) } else { String::new() };
        let settings = format!("{}{block}{}", problem.settings(), pace.mode);
        Self { problem, trainees, epochs, pace, settings, tags: BTreeMap::new(), traffic: Traffic::default() }
    }

    /// `measured` is called after every measurement.
    pub fn complete(&mut self, machine: &Machine, mut measured: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        if self.trainees.iter().any(|trainee| trainee.state.latest.is_none()) {
            measure(self.trainees.iter_mut().collect(), machine)?;
            if self.trainees.iter().any(|trainee| trainee.state.has_diverged) {
                return Err(Error::failure("a network gives no score for some samples, even before training").cure(
                    "An imported network cannot take missing or huge values: fill them in, or drop those rows.",
                ));
            }
            measured(self)?;
        }
        while (0..self.trainees.len()).any(|place| self.next_goal(place).is_some()) {
            let mut trainees = self.trainees.clone();
            let goals = trainees.iter_mut().enumerate();
            let mut running: Vec<_> = goals.filter_map(|(place, it)| Some((it, self.next_goal(place)?))).collect();
            self.traffic += self.pace.mode.train(&mut running, machine)?;
            measure(running.into_iter().map(|(trainee, _)| trainee).collect(), machine)?;
            self.trainees = trainees;
            measured(self)?;
        }
        Ok(())
    }

    /// The epoch at which a trainee's next block ends, unless it has finished.
    fn next_goal(&self, place: usize) -> Option<u32> {
        let (state, Pace { block, stop_at, patience, .. }) = (&self.trainees[place].state, self.pace);
        let best = state.best.as_ref()?;
        let has_finished = state.has_diverged
            || state.epoch >= self.epochs[place]
            || stop_at.is_some_and(|enough| best.figures.error <= enough)
            || patience.is_some_and(|blocks| (state.epoch - best.epoch) / block >= blocks);
        (!has_finished).then(|| state.epoch.saturating_add(block).min(self.epochs[place]))
    }

    pub fn epoch(&self) -> u32 {
        self.trainees.iter().map(|trainee| trainee.state.epoch).max().unwrap_or(0)
    }

    pub fn block(&self) -> u32 {
        self.epoch().div_ceil(self.pace.block)
    }

    /// The last epoch at which any trainee improved.
    pub fn improved_at(&self) -> u32 {
        self.trainees.iter().filter_map(|trainee| Some(trainee.state.best.as_ref()?.epoch)).max().unwrap_or(0)
    }

    /// Over all members, folds and replicas.
    pub fn rows_seen(&self) -> u64 {
        self.trainees.iter().flat_map(|trainee| &trainee.state.learners).map(|learner| learner.rows_seen).sum()
    }

    /// Each member at its best epoch so far.
    pub fn members(&self, workers: &Workers) -> Result<Vec<Trained>> {
        workers.map_in_order(self.trainees.clone(), |trainee| {
            let is_untrained = trainee.state.best.as_ref().is_none_or(|best| best.epoch == 0);
            trainee.trained().filter(|_| !(trainee.state.has_diverged && is_untrained)).ok_or_else(|| {
                Error::failure(format!("seed {} diverged before it learned anything", trainee.plan.candidate.seed))
                    .cure("Use a lower --learning-rate.")
            })
        })
    }

    pub fn ensemble(&self, members: &[Trained], workers: &Workers) -> Result<Ensemble> {
        let mut ensemble = Ensemble::new(&self.problem, members, self.settings.clone(), workers)?;
        ensemble.model.tags.clone_from(&self.tags);
        Ok(ensemble)
    }

    /// Says when threads or ranks would stand idle.
    pub fn advice(&self, machine: &Machine) -> Option<Notice> {
        let learners: usize = self.trainees.iter().map(|trainee| trainee.state.learners.len()).sum();
        let (busy, cores) = (learners.max(self.problem.batch.div_ceil(SLICE_ROWS)), machine.cores());
        let cure = match self.pace.mode {
            Mode::Sync => format!("--batch {} or --mode average", SLICE_ROWS * cores),
            Mode::Average { .. } => format!("--replicas {cores}"),
            Mode::Server { .. } => return None,
        };
        (busy < cores)
            .then(|| Notice::Note(format!("this keeps {busy} of {cores} threads busy; {cure} would use them all")))
    }

    pub fn warnings(&self) -> Vec<Notice> {
        let warning = |Trainee { plan, state }: &Trainee| {
            let seed = plan.candidate.seed;
            if state.has_diverged {
                Some(format!(
                    "seed {seed} diverged by epoch {}, and keeps its best earlier one; lower --learning-rate",
                    state.epoch
                ))
            } else {
                (state.epoch > 0 && state.best.as_ref()?.epoch == 0).then(|| {
                    format!("seed {seed} never beat the weights that it started from, and keeps them; try another --learning-rate")
                })
            }
        };
        self.trainees.iter().filter_map(warning).map(Notice::Warning).collect()
    }
}

/// The held-out rows are divided among threads and ranks.
fn measure(trainees: Vec<&mut Trainee>, machine: &Machine) -> Result<()> {
    let problem = Arc::clone(&trainees[0].plan.problem);
    let networks = Arc::new(trainees.iter().map(|trainee| trainee.networks()).collect::<Vec<_>>());
    let mut parts = Vec::new();
    for member in 0..trainees.len() {
        for (fold, rows) in problem.folds.iter().map(|fold| fold.held_out.len()).enumerate() {
            // Short parts, so that even a small table's rows go round.
            parts.extend(
                (0..rows).step_by(CHUNK_ROWS / 4).map(|from| (member, fold, from..rows.min(from + CHUNK_ROWS / 4))),
            );
        }
    }
    let shared = (Arc::clone(&problem), Arc::clone(&networks), machine.stop.clone());
    let outputs = machine.map(parts, move |(member, fold, rows)| {
        let (problem, networks, stop) = &shared;
        stop.check()?;
        let rows = &problem.folds[fold].held_out[rows];
        Ok(networks[member][fold].view().first_outputs(&problem.dataset.samples.inputs, rows))
    })?;
    let outputs = outputs.concat();
    let judged = Arc::unwrap_or_clone(networks).into_iter().zip(outputs.chunks(problem.truth.targets.len()));
    trainees.into_iter().zip(judged).for_each(|(trainee, (networks, outputs))| trainee.record(networks, outputs));
    Ok(())
}
