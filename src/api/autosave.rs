//! Keeps a run's work on disk as it goes: the best model so far, and the state to go on from.

use std::{
    path::Path,
    sync::Once,
    time::{Duration, Instant},
};

use super::{Event, Session};
use crate::{
    Error, Result,
    model::{Ensemble, Model},
    report,
    store::{
        self,
        checkpoint::{Setup, Snapshots},
    },
    train::Run,
};

/// Checkpoints are this far apart at least, and take at most a hundredth of the time.
const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
const WORK_PER_WRITE: u32 = 100;

/// Only the leader's does anything.
pub struct Autosave<'a> {
    session: &'a Session,
    parent: Option<&'a Model>,
    /// The epoch of the last improvement that is in the model file.
    saved: u32,
    snapshots: Option<Snapshots>,
    next_snapshot: Instant,
    failure: Once,
}

impl<'a> Autosave<'a> {
    /// Takes up the work in the session's checkpoint, if there is any.
    pub fn resume(session: &'a Session, run: &mut Run, parent: Option<&'a Model>) -> Result<Self> {
        let mut autosave =
            Self { session, parent, saved: 0, snapshots: None, next_snapshot: Instant::now(), failure: Once::new() };
        let Some(folder) = &session.checkpoint else { return Ok(autosave) };
        let mut stored = None;
        if session.is_leader() {
            let (snapshots, states) = Snapshots::open(session.open_checkpoint(folder, Setup::of_run(run))?, run)?;
            (autosave.snapshots, stored) = (Some(snapshots), states);
        }
        let states = session.machine.cluster.all_gather(stored)?.swap_remove(0);
        for (trial, state) in run.trials.iter_mut().zip(states.into_iter().flatten()) {
            // A longer run extends a shorter one, unless that ended in a short block.
            let (folder, reached, epochs) = (folder.display(), state.epoch, trial.epochs);
            if reached > epochs || reached < epochs && reached % trial.training().block != 0 {
                return Err(Error::failure(format!(
                    "the checkpoint in {folder} is at epoch {reached}, which a run of {epochs} would not measure"
                ))
                .cure(format!("Use --epochs {reached}, or give --checkpoint a new folder.")));
            }
            trial.state = state;
        }
        Ok(autosave)
    }

    pub fn measured(&mut self, run: &Run) {
        if Instant::now() >= self.next_snapshot {
            self.write_checkpoint(run);
        }
        // On stdout, a second model would follow the first and not replace it.
        if let Some((path, blocks)) = self.session.autosave.as_ref().filter(|(path, _)| path != Path::new("-"))
            && run.block().is_multiple_of(*blocks)
        {
            self.save_improvement(run, path);
        }
    }

    pub fn write_checkpoint(&mut self, run: &Run) {
        let started = Instant::now();
        let written = self.snapshots.as_mut().map_or(Ok(()), |snapshots| snapshots.write(&run.trials));
        self.survive(written);
        self.next_snapshot = Instant::now() + SHORTEST_PAUSE.max(started.elapsed() * WORK_PER_WRITE);
    }

    /// Saves all that there is, and says where.
    pub fn interrupted(&mut self, run: &Run, error: Error) -> Error {
        self.write_checkpoint(run);
        let Some((path, _)) = &self.session.autosave else { return error };
        self.save_improvement(run, path);
        if self.saved == 0 || self.saved < run.improved_at() {
            return error;
        }
        let resume = if self.snapshots.is_some() { " Run the same command to go on." } else { "" };
        let best = report::scan::quality(&run.figures()[1], &run.problem);
        error.cure(format!("The best so far ({best}) is saved in {}.{resume}", path.display()))
    }

    fn save_improvement(&mut self, run: &Run, path: &Path) {
        if self.session.is_leader() && run.improved_at() > self.saved {
            let workers = &self.session.machine.workers;
            let ensemble =
                run.outcome(workers).and_then(|it| Ensemble::interim(&run.problem, &it, self.parent, workers));
            let saved = ensemble.and_then(|ensemble| store::model::save(&ensemble.model, path));
            self.saved = if saved.is_ok() { run.improved_at() } else { self.saved };
            self.survive(saved);
        }
    }

    fn survive(&self, saving: Result<()>) {
        if let Err(error) = saving {
            self.failure.call_once(|| self.session.warn_of_failed_save(&error));
        }
    }
}

impl Session {
    /// The work in memory is worth more than the copy that could not be made of it.
    pub(super) fn warn_of_failed_save(&self, error: &Error) {
        self.emit(Event::Warning(&format!("{}; the work goes on, but an interruption may lose it", error.message())));
    }
}
