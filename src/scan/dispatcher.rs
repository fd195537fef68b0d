//! Takes entrants through their rounds on this rank's workers: each as one job, or by folds if workers would idle.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::{Journal, RoundResult, bracket::Entrant};
use crate::{
    Result,
    parallel::{Machine, Pending},
    train::{Plan, Problem, Stretch, Trial},
};

/// A worker finds its next job queued, and the order of the rest can still change.
const JOBS_PER_THREAD: usize = 2;

pub struct Dispatcher<'a> {
    problem: &'a Arc<Problem>,
    machine: &'a Machine,
    journal: &'a dyn Journal,
    /// Earlier brackets and rounds hold the others up. Of equals the longest go first, so that workers finish together.
    waiting: BTreeMap<(u64, usize, Reverse<u64>, u64), Entrant>,
    recalled: Vec<Entrant>,
    /// By seed, with the stretches that are back.
    split: HashMap<u64, (Entrant, Vec<Stretch>)>,
    jobs: Pending<Done>,
}

enum Done {
    Round(Box<Entrant>),
    /// It is measured, and has further to go.
    Pause(Box<Entrant>),
    Stretch(u64, Box<Stretch>),
}

impl<'a> Dispatcher<'a> {
    pub fn new(problem: &'a Arc<Problem>, machine: &'a Machine, journal: &'a dyn Journal) -> Self {
        let (waiting, recalled, split) = Default::default();
        Self { problem, machine, journal, waiting, recalled, split, jobs: machine.workers.pending() }
    }

    pub fn add(&mut self, entrant: Entrant) {
        match self.journal.recall(&entrant.candidate, entrant.round.epochs) {
            Some(row) => self.recalled.push(Entrant { row, ..entrant }),
            None => self.wait(entrant),
        }
    }

    fn wait(&mut self, entrant @ Entrant { bracket, round, cost, .. }: Entrant) {
        self.waiting.insert((bracket, round.number, Reverse(cost), entrant.candidate.seed), entrant);
    }

    /// Whether there are too few entrants to give every worker one next.
    pub fn is_short(&self) -> bool {
        self.waiting.len() + self.recalled.len() < self.machine.workers.threads()
    }

    /// The next entrant to end its round, which the journal has heard of. `None` if there are no more.
    pub fn next_entrant(&mut self) -> Result<Option<Entrant>> {
        if let Some(entrant) = self.recalled.pop() {
            record(self.journal, &entrant, true);
            return Ok(Some(entrant));
        }
        loop {
            self.fill();
            let Some((_, done)) = self.jobs.next_result() else { return Ok(None) };
            // The other jobs are of no use after a failure.
            match done.inspect_err(|_| self.machine.stop.request())? {
                Done::Round(entrant) => {
                    record(self.journal, &entrant, false);
                    return Ok(Some(*entrant));
                }
                Done::Pause(entrant) => self.wait(*entrant),
                Done::Stretch(seed, stretch) => {
                    let (entrant, mut stretches) = self.split.remove(&seed).expect("its entrant was split");
                    stretches.push(*stretch);
                    if stretches.len() < self.problem.folds.len() {
                        self.split.insert(seed, (entrant, stretches));
                    } else {
                        self.advance(entrant, stretches, true);
                    }
                }
            }
        }
    }

    fn fill(&mut self) {
        let threads = self.machine.workers.threads();
        while self.jobs.outstanding() < JOBS_PER_THREAD * threads
            && let Some((_, mut entrant)) = self.waiting.pop_first()
        {
            let is_by_folds = threads > 1 && self.is_short();
            entrant.trial.iter_mut().for_each(|trial| trial.epochs = entrant.round.epochs);
            let Some(trial) = entrant.trial.as_mut().filter(|trial| is_by_folds && trial.can_split()) else {
                self.advance(entrant, Vec::new(), is_by_folds);
                continue;
            };
            for mut stretch in trial.split() {
                let (seed, stop) = (entrant.candidate.seed, self.machine.stop.clone());
                self.jobs.push(move || stretch.train(&stop).map(|()| Done::Stretch(seed, Box::new(stretch))));
            }
            self.split.insert(entrant.candidate.seed, (entrant, Vec::new()));
        }
    }

    /// Queues a job that starts a trial or joins its `stretches`. Unless it `may_pause` there, it ends the round.
    fn advance(&mut self, mut entrant: Entrant, stretches: Vec<Stretch>, may_pause: bool) {
        let (problem, stop) = (Arc::clone(self.problem), self.machine.stop.clone());
        self.jobs.push(move || {
            let trial =
                entrant.trial.get_or_insert_with(|| Trial::new(Plan::new(&problem, entrant.candidate.clone()), 0));
            if stretches.is_empty() {
                // A new trial is measured before it trains.
                trial.train_until(0, &stop)?;
            } else {
                trial.join(stretches);
            }
            trial.epochs = entrant.round.epochs;
            if may_pause && trial.can_split() {
                return Ok(Done::Pause(Box::new(entrant)));
            }
            trial.train_until(entrant.round.epochs, &stop)?;
            entrant.row = if trial.state.has_diverged { None } else { trial.row() };
            entrant.cost = if trial.has_stalled() { 0 } else { entrant.cost };
            Ok(Done::Round(Box::new(entrant)))
        });
    }
}

pub fn record(journal: &dyn Journal, Entrant { candidate, round, row, trial, .. }: &Entrant, is_recalled: bool) {
    let best = trial.as_ref().and_then(|it| it.state.best.as_ref()).filter(|_| !is_recalled);
    let parameters = best.map(|it| &it.parameters[..]);
    journal.record(RoundResult { candidate, round: *round, row: row.as_ref(), parameters, is_recalled });
}
