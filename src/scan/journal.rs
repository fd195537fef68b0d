//! A scan's checkpoint: the result of each seed in each round. Promotion is replayed from it.

use std::{collections::HashMap, path::Path};

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    files::{Checkpoint, Log, Setup},
    metrics::Figures,
    parallel::Cluster,
    train::{Candidate, Row, TestFigures},
};

pub struct Journal {
    known: HashMap<(u64, u32), Option<Score>>,
    log: Log,
    _lock: Checkpoint,
}

/// A line of the log, so its fields are part of the checkpoint's format.
#[derive(Serialize, Deserialize)]
struct Record {
    seed: u64,
    epochs: u32,
    /// `None` if it diverged.
    score: Option<Score>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Score {
    weights: u64,
    best_epoch: u32,
    figures: Figures,
    test: Option<TestFigures>,
}

impl Journal {
    /// Every rank reads every log, so the work can go on at another rank count.
    pub fn open(folder: &Path, setup: Setup, cluster: &Cluster) -> Result<Self> {
        let checkpoint = match cluster.is_leader() {
            true => Checkpoint::lock(folder, setup)?,
            false => Checkpoint::share(folder, setup),
        };
        // Nobody reads until the leader has the lock, and nobody writes until all have read.
        cluster.all_gather(())?;
        let records = checkpoint.read_logs()?.into_iter();
        let known = records.map(|Record { seed, epochs, score }| ((seed, epochs), score)).collect();
        cluster.all_gather(())?;
        Ok(Self { known, log: checkpoint.open_log(cluster.rank())?, _lock: checkpoint })
    }

    /// The results that were there when it was opened.
    pub fn results(&self) -> usize {
        self.known.len()
    }

    /// `Some(None)` for a candidate that is known to diverge.
    pub(super) fn recall(&self, candidate: &Candidate, epochs: u32) -> Option<Option<Row>> {
        let row = |Score { weights, best_epoch, figures, test }| Row {
            candidate: candidate.clone(),
            weights,
            epochs,
            best_epoch,
            figures,
            test,
        };
        self.known.get(&(candidate.seed, epochs)).map(|score| score.map(row))
    }

    pub(super) fn record(&self, seed: u64, epochs: u32, row: Option<&Row>) -> Result<()> {
        let score =
            row.map(|&Row { weights, best_epoch, figures, test, .. }| Score { weights, best_epoch, figures, test });
        self.log.append(&Record { seed, epochs, score })
    }
}
