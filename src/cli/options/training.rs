//! The flags that `scan` and `train` share, and that a ranking's `settings` spell out.

use super::{split::SplitArgs, target::TargetArgs, values};
use crate::{
    Error, Result,
    metrics::RankBy,
    spec::SplitSpec,
    train::{Mode, Pace, Recipe},
};

const REPLICAS: usize = 4;
const SYNC_EVERY: f64 = 0.25;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct RecipeArgs {
    #[command(flatten)]
    target: TargetArgs,

    /// The column that orders networks and picks their best epoch [default: auc at crossover 1, else error]
    #[arg(long, value_name = "COLUMN")]
    rank_by: Option<RankBy>,

    #[command(flatten)]
    pub split: SplitArgs,

    /// Passes over the training rows [default: 81, fewer on large tables]
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>, help_heading = "Training")]
    pub epochs: Option<u32>,

    /// Rows in each step [default: 32 to 256, by the size of the table]
    #[arg(long, value_name = "N", value_parser = values::positive::<usize>, help_heading = "Training")]
    batch: Option<usize>,

    /// Give both classes the same weight in the loss
    #[arg(long, help_heading = "Training")]
    balance: bool,

    /// Between full passes, train on this share of the rows, those with the largest errors [default: 1]
    #[arg(long, value_name = "SHARE", value_parser = values::rate, help_heading = "Training")]
    focus: Option<f64>,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Blocks and modes")]
pub struct PaceArgs {
    /// Epochs between measurements [default: 1]
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
    block: Option<u32>,

    /// Stop when the target's error is this low
    #[arg(long, value_name = "ERROR", value_parser = values::real)]
    stop_at: Option<f64>,

    /// Stop after this many blocks without gain
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
    patience: Option<u32>,

    /// How threads and ranks share the training [default: sync]
    #[arg(long)]
    mode: Option<ModeName>,

    /// Copies of each network, with --mode average [default: 4]
    #[arg(long, value_name = "N", value_parser = values::positive::<usize>)]
    replicas: Option<usize>,

    /// Epochs between averages, with --mode average [default: 0.25]
    #[arg(long, value_name = "EPOCHS", value_parser = values::real)]
    sync_every: Option<f64>,

    /// Drop a gradient that is more steps old than this, with --mode server [default: twice the threads]
    #[arg(long, value_name = "STEPS", value_parser = values::count)]
    staleness: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum ModeName {
    /// Share each batch; exact
    Sync,
    /// Average copies that train apart; reproducible
    Average,
    /// Push gradients to a parameter server; not reproducible
    Server,
}

impl RecipeArgs {
    /// Overrides what was given, and leaves the rest.
    pub fn apply(&self, base: Recipe, split: SplitSpec) -> Result<(Recipe, SplitSpec)> {
        let aim = self.target.apply(base.aim);
        let recipe = Recipe {
            aim,
            // A column that was only the old target's default gives way to the new one's.
            rank_by: self.rank_by.or(base.rank_by.filter(|&by| by != RankBy::default_for(base.aim.target))),
            epochs: self.epochs.or(base.epochs),
            batch: self.batch.or(base.batch),
            balance: self.balance || base.balance,
            focus: self.focus.or(base.focus),
        };
        let calibration_fraction = split.calibration_fraction.filter(|_| aim.confidence.is_some());
        Ok((recipe, recipe.adapt(self.split.apply(SplitSpec { calibration_fraction, ..split })?)?))
    }
}

impl PaceArgs {
    /// Overrides what was given, and leaves the rest of `base`.
    pub fn apply(&self, base: Pace, threads: usize) -> Result<Pace> {
        let (inherited, replicas, sync_every) = match base.mode {
            Mode::Sync => (ModeName::Sync, REPLICAS, SYNC_EVERY),
            Mode::Average { replicas, sync_every } => (ModeName::Average, replicas, sync_every),
            Mode::Server { .. } => (ModeName::Server, REPLICAS, SYNC_EVERY),
        };
        let name = self.mode.unwrap_or(inherited);
        if name != ModeName::Average && (self.replicas.is_some() || self.sync_every.is_some()) {
            return Err(Error::usage("--replicas and --sync-every need --mode average"));
        }
        if name != ModeName::Server && self.staleness.is_some() {
            return Err(Error::usage("--staleness needs --mode server"));
        }
        let mode = match name {
            ModeName::Sync => Mode::Sync,
            ModeName::Average => Mode::Average {
                replicas: self.replicas.unwrap_or(replicas),
                sync_every: self.sync_every.unwrap_or(sync_every),
            },
            ModeName::Server => Mode::Server { staleness: self.staleness.unwrap_or(2 * threads as u64) },
        };
        Ok(Pace { block: self.block.unwrap_or(base.block), stop_at: self.stop_at, patience: self.patience, mode })
    }
}
