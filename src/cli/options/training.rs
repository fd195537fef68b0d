//! The flags that `scan` and `train` share, and that a ranking's `settings` spell out.

use super::{one_of, split::SplitArgs, target::TargetArgs, task::TaskArgs};
use crate::api::program::{Choices, Loss, ModeName, RankBy, values};

#[derive(Clone, Debug, Default, clap::Args)]
pub struct TrainingArgs {
    #[command(flatten)]
    task: TaskArgs,

    /// What a regression minimises [default: squared]
    #[arg(long, value_parser = one_of::<Loss>())]
    loss: Option<Loss>,

    #[command(flatten)]
    target: TargetArgs,

    /// The column that orders networks and picks their best epoch [default: auc at crossover 1, loss for many
    /// classes or with --loss, else error]
    #[arg(long, value_name = "COLUMN", value_parser = one_of::<RankBy>())]
    rank_by: Option<RankBy>,

    #[command(flatten)]
    pub split: SplitArgs,

    /// Passes over the training rows [default: 81, fewer on large tables]
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>, help_heading = "Training")]
    pub epochs: Option<u32>,

    /// Stop a network that has long been getting worse [default: unless --epochs or --patience is given]
    #[arg(long, help_heading = "Training")]
    early_stopping: bool,

    /// Train the model's networks again, with the validation rows too
    #[arg(long, requires = "model", help_heading = "Training")]
    refit: bool,

    /// Rows in each step [default: 32 to 256, by the size of the table]
    #[arg(long, value_name = "N", value_parser = values::positive::<usize>, help_heading = "Training")]
    batch: Option<usize>,

    /// Give every class the same weight in the loss
    #[arg(long, help_heading = "Training")]
    balance: bool,

    /// Switch off an inherited --balance
    #[arg(long, conflicts_with = "balance", help_heading = "Training")]
    no_balance: bool,

    /// Between full passes, train on this share of the rows, those with the largest errors [default: 1]
    #[arg(long, value_name = "SHARE", value_parser = values::rate, help_heading = "Training")]
    focus: Option<f64>,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Blocks and modes")]
pub struct BlockArgs {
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
    #[arg(long, value_parser = one_of::<ModeName>())]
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

impl TrainingArgs {
    pub fn fill(self, choices: Choices) -> Choices {
        let Self {
            task,
            loss,
            target,
            rank_by,
            split,
            epochs,
            early_stopping,
            refit,
            batch,
            balance,
            no_balance,
            focus,
        } = self;
        let choices = Choices { early_stopping: early_stopping.then_some(true), refit: Some(refit), ..choices };
        let balance = (balance || no_balance).then_some(balance);
        Choices { loss, rank_by, epochs, batch, balance, focus, ..split.fill(target.fill(task.fill(choices))) }
    }
}

impl BlockArgs {
    pub fn fill(self, choices: Choices) -> Choices {
        let Self { block, stop_at, patience, mode, replicas, sync_every, staleness } = self;
        Choices { block, stop_at, patience, mode, replicas, sync_every, staleness, ..choices }
    }
}
