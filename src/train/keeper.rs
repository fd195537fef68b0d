//! Keeps a run's work on disk as it goes: the best model so far, and the state to go on from.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::{Run, trainee::State};
use crate::{
    Error, Result,
    files::{Checkpoint, Setup},
    parallel::Machine,
};

/// Checkpoints are this far apart at least, and take at most a hundredth of the time.
const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
const WORK_PER_WRITE: u32 = 100;

/// Only the leader's does anything.
pub struct Keeper<'a> {
    machine: &'a Machine,
    model: PathBuf,
    /// In blocks.
    save_every: u32,
    /// The epoch of the last improvement that is in the model file.
    saved: u32,
    checkpoint: Option<Checkpoint>,
    next_checkpoint: Instant,
}

impl<'a> Keeper<'a> {
    pub fn new(machine: &'a Machine, model: PathBuf, save_every: u32) -> Self {
        Self { machine, model, save_every, saved: 0, checkpoint: None, next_checkpoint: Instant::now() }
    }

    /// Takes up the work in `folder`, if there is any, and keeps the run there from now on.
    pub fn resume(&mut self, folder: &Path, run: &mut Run) -> Result<()> {
        let mut stored: Option<Vec<State>> = None;
        if self.machine.cluster.is_leader() {
            let checkpoint = self.checkpoint.insert(Checkpoint::lock(folder, run.setup())?);
            stored = checkpoint.read_snapshot()?;
        }
        let Some(states) = self.machine.cluster.all_gather(stored)?.swap_remove(0) else { return Ok(()) };
        for ((trainee, state), &epochs) in run.trainees.iter_mut().zip(states).zip(&run.epochs) {
            // A longer run extends a shorter one, unless that ended in a short block.
            if state.epoch > epochs || state.epoch < epochs && state.epoch % run.pace.block != 0 {
                let (folder, reached) = (folder.display(), state.epoch);
                return Err(Error::failure(format!(
                    "the checkpoint in {folder} is at epoch {reached}, which a run of {epochs} would not measure"
                ))
                .cure(format!("Use --epochs {reached}, or give --checkpoint a new folder.")));
            }
            trainee.state = state;
        }
        Ok(())
    }

    pub fn measured(&mut self, run: &Run) -> Result<()> {
        if Instant::now() >= self.next_checkpoint {
            self.write_checkpoint(run)?;
        }
        if run.block().is_multiple_of(self.save_every) {
            self.save_improvement(run)?;
        }
        Ok(())
    }

    pub fn write_checkpoint(&mut self, run: &Run) -> Result<()> {
        let started = Instant::now();
        if let Some(checkpoint) = &mut self.checkpoint {
            checkpoint.write_snapshot(&run.trainees.iter().map(|trainee| &trainee.state).collect::<Vec<_>>())?;
        }
        self.next_checkpoint = Instant::now() + SHORTEST_PAUSE.max(started.elapsed() * WORK_PER_WRITE);
        Ok(())
    }

    /// Saves the model if it is better than at the last save.
    pub fn save_improvement(&mut self, run: &Run) -> Result<()> {
        if self.machine.cluster.is_leader() && run.improved_at() > self.saved {
            let workers = &self.machine.workers;
            run.ensemble(&run.members(workers)?, workers)?.model.save(&self.model)?;
            self.saved = run.improved_at();
        }
        Ok(())
    }

    pub fn has_saved(&self) -> bool {
        self.saved > 0
    }
}

impl Run {
    /// All that decides the state after a block. The most epochs do not.
    pub fn setup(&self) -> Setup {
        let networks = self.trainees.iter().map(|trainee| &trainee.plan.candidate).collect::<Vec<_>>();
        let networks = crate::math::random::hash_name('n', &serde_json::to_vec(&networks).unwrap_or_default());
        let stop_at = self.pace.stop_at.map(|error| format!(" stop-at={error}")).unwrap_or_default();
        let patience = self.pace.patience.map(|blocks| format!(" patience={blocks}")).unwrap_or_default();
        Setup::new([
            ("command", "train".to_owned()),
            ("samples", self.problem.dataset.fingerprints.main.clone()),
            ("groups", self.problem.dataset.fingerprints.groups.as_deref().unwrap_or("none").to_owned()),
            ("settings", format!("{}{stop_at}{patience}", self.settings)),
            ("networks", networks),
        ])
    }
}
