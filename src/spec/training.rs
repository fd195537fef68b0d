//! How each network is trained, measured and stopped.

use super::{Choices, RankBy, Recipe, named};
use crate::{Error, Result};

const MOST_REPLICAS: usize = 65_536;

/// What is left out follows from the task and the size of the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Training {
    pub rank_by: Option<RankBy>,
    pub epochs: Option<u32>,
    pub batch: Option<usize>,
    /// Whether the classes weigh the same in the loss.
    pub balance: bool,
    /// The share of rows, those with the largest errors, that epochs between full passes train on.
    pub focus: Option<f64>,
    /// Epochs between measurements.
    pub block: u32,
    pub early_stopping: EarlyStopping,
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EarlyStopping {
    /// The error at which a network is good enough.
    pub error: Option<f64>,
    /// The blocks without gain after which a network is given up.
    pub patience: Option<u32>,
    /// Whether a network stops when it has long been getting worse. Its row still has the epochs that it was given.
    pub when_stalled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Every batch has one gradient, whoever computes it.
    Sync,
    /// Copies train apart, and are averaged every so many epochs.
    Average { replicas: usize, sync_every: f64 },
    /// Workers push gradients without waiting for each other. One that is more steps old than this, by default twice
    /// the threads, is dropped.
    Server { staleness: Option<u64> },
}

named! {
    pub enum ModeName {
        /// Share each batch; exact
        Sync = "sync",
        /// Average copies that train apart; reproducible
        Average = "average",
        /// Push gradients to a parameter server; not reproducible
        Server = "server",
    }
}

impl Training {
    pub(super) fn new(choices: &Choices, recipe: &Recipe) -> Result<Self> {
        let &Choices { rank_by, epochs, batch, focus, .. } = choices;
        if epochs == Some(0) || batch == Some(0) {
            return Err(Error::usage("--epochs and --batch must be at least 1"));
        }
        if focus.is_some_and(|share| !(share > 0.0 && share <= 1.0)) {
            return Err(Error::usage("--focus must be above 0, and at most 1"));
        }
        let when_stalled =
            choices.early_stopping.unwrap_or(recipe.stops_early && epochs.or(choices.patience).is_none());
        Ok(Self {
            rank_by,
            epochs,
            batch,
            balance: choices.balance.unwrap_or(false),
            focus: focus.filter(|&share| share < 1.0),
            block: choices.block.unwrap_or(1),
            early_stopping: EarlyStopping { error: choices.stop_at, patience: choices.patience, when_stalled },
            mode: Mode::new(choices, recipe)?,
        })
    }
}

impl Mode {
    fn new(&Choices { mode, replicas, sync_every, staleness, .. }: &Choices, recipe: &Recipe) -> Result<Self> {
        if mode != Some(ModeName::Average) && (replicas.is_some() || sync_every.is_some()) {
            return Err(Error::usage("--replicas and --sync-every need --mode average"));
        }
        if mode != Some(ModeName::Server) && staleness.is_some() {
            return Err(Error::usage("--staleness needs --mode server"));
        }
        let (replicas, sync_every) = (replicas.unwrap_or(recipe.replicas), sync_every.unwrap_or(recipe.sync_every));
        if !(1..=MOST_REPLICAS).contains(&replicas) {
            return Err(Error::usage(format!("--replicas must be from 1 to {MOST_REPLICAS}")));
        }
        if !(1e-4..=1e9).contains(&sync_every) {
            return Err(Error::usage("--sync-every must be a number of epochs from 0.0001 up"));
        }
        Ok(match mode {
            None | Some(ModeName::Sync) => Self::Sync,
            Some(ModeName::Average) => Self::Average { replicas, sync_every },
            Some(ModeName::Server) => Self::Server { staleness },
        })
    }

    pub fn name(self) -> ModeName {
        match self {
            Self::Sync => ModeName::Sync,
            Self::Average { .. } => ModeName::Average,
            Self::Server { .. } => ModeName::Server,
        }
    }

    pub fn replicas(self) -> usize {
        if let Self::Average { replicas, .. } = self { replicas } else { 1 }
    }
}
