//! What was asked for, before any default or check. Flags, the library and stored `settings` all fill this in.

use std::time::Duration;

use super::{
    Dims, InputSpec, Loss, ModeName, Named, Objective, RankBy, Rates, Recipe, Shard, Span, SplitOrder, Target,
    TaskFlags, TaskKind, TestRule, Units, ValidationRule,
};
use crate::Result;

/// Each field is the flag of its name.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub recipe: Option<&'static Recipe>,
    pub input: InputSpec,

    pub task: Option<TaskKind>,
    pub loss: Option<Loss>,
    pub target: Option<Target>,
    pub rates: Option<Rates>,
    pub coverage: Option<f64>,
    pub confidence: Option<f64>,

    pub validation: Option<ValidationRule>,
    pub test: Option<TestRule>,
    pub calibration_fraction: Option<f64>,
    pub split: Option<SplitOrder>,
    pub group: Option<String>,
    pub group_copies: Option<bool>,
    pub no_auto_group: Option<bool>,
    pub time_column: Option<String>,
    pub early_stopping: Option<bool>,
    pub refit: Option<bool>,
    pub split_seed: Option<u64>,
    pub max_samples: Option<MaxSamples>,

    pub rank_by: Option<RankBy>,
    pub epochs: Option<u32>,
    pub batch: Option<usize>,
    pub balance: Option<bool>,
    pub focus: Option<f64>,
    pub block: Option<u32>,
    pub stop_at: Option<f64>,
    pub patience: Option<u32>,
    pub mode: Option<ModeName>,
    pub replicas: Option<usize>,
    pub sync_every: Option<f64>,
    pub staleness: Option<u64>,

    pub layers: Option<Span<usize>>,
    pub width: Option<Span<usize>>,
    pub dims: Option<Dims>,
    pub min_dims: Option<Dims>,
    pub max_dims: Option<Dims>,
    pub architectures: Option<Vec<String>>,
    pub features: Option<Vec<String>>,
    pub plain: Option<bool>,
    pub activations: Option<Vec<Units>>,
    pub density: Option<Span<f64>>,
    pub max_weights: Option<u64>,
    pub bins: Option<Span<usize>>,
    pub learning_rate: Option<Span<f64>>,
    pub weight_decay: Option<Span<f64>>,
    pub lasso: Option<Span<f64>>,

    pub seed: Option<u64>,
    pub seeds: Option<Vec<Span<u64>>>,
    pub candidates: Option<u64>,
    pub rounds: Option<u32>,
    pub keep: Option<usize>,
    pub ensemble: Option<usize>,
    pub rank: Option<u64>,
    pub time: Option<Duration>,
    pub shard: Option<Shard>,
}

#[derive(Clone, Copy, Debug)]
pub enum MaxSamples {
    All,
    Rows(u64),
}

impl Named for SplitOrder {
    const ALL: &[(Self, &str, &str)] = &[
        (Self::Stratified, "stratified", "At random, with each class in the same shares"),
        (Self::Ordered, "ordered", "Training, validation, calibration and test rows in file order"),
    ];
}

impl TestRule {
    pub fn share(share: f64) -> Self {
        if share == 0.0 { Self::None } else { Self::Fraction(share) }
    }
}

impl Choices {
    pub fn recipe(&self) -> &'static Recipe {
        self.recipe.unwrap_or(Recipe::NEWEST)
    }

    /// How to read a table that no model describes.
    pub fn new_input(&self) -> Result<InputSpec> {
        Ok(InputSpec {
            task: TaskFlags::of(self).implied(self.task)?,
            rules: self.recipe().reading,
            time_column: self.time_column.clone(),
            ..self.input.clone()
        })
    }

    /// What these choices make of an objective. A confidence goes when what it held does.
    pub fn objective(&self, base: Objective) -> Objective {
        let (target, coverage) = (self.target.unwrap_or(base.target), self.coverage.or(base.coverage));
        let confidence = self.confidence.or(base.confidence.filter(|_| target.held_rate().or(coverage).is_some()));
        Objective { target, rates: self.rates.unwrap_or(base.rates), coverage, confidence }
    }

    /// Only two classes have a target.
    pub fn with_objective(self, Objective { target, rates, coverage, confidence }: Objective) -> Self {
        match self.task {
            None | Some(TaskKind::Binary) => {
                Self { target: Some(target), rates: Some(rates), coverage, confidence, ..self }
            }
            Some(_) => Self { coverage, confidence, ..self },
        }
    }

    /// Fills the gaps from the choices of an earlier run.
    pub fn inheriting(self, earlier: Self) -> Self {
        let objective = self.objective(earlier.objective(Objective::default()));
        let mode = self.mode.or(earlier.mode);
        let keeps_mode = mode == earlier.mode;
        Self {
            recipe: self.recipe.or(earlier.recipe),
            task: self.task.or(earlier.task),
            loss: self.loss.or(earlier.loss),
            group_copies: self.group_copies.or(earlier.group_copies.filter(|_| self.group.is_none())),
            no_auto_group: self.no_auto_group.or(earlier.no_auto_group),
            validation: self.validation.or(earlier.validation),
            test: self.test.or(earlier.test),
            calibration_fraction: (self.calibration_fraction)
                .or(earlier.calibration_fraction.filter(|_| objective.is_promise())),
            split: self.split.or(earlier.split.filter(|_| self.time_column.is_none())),
            time_column: self.time_column.or(earlier.time_column.filter(|_| self.split.is_none())),
            early_stopping: self
                .early_stopping
                .or(Some(earlier.early_stopping.is_some() && self.epochs.is_none() && self.patience.is_none())),
            group: self.group.or(earlier.group.filter(|_| self.group_copies != Some(true))),
            split_seed: self.split_seed.or(earlier.split_seed),
            max_samples: self.max_samples.or(earlier.max_samples),
            rank_by: self.rank_by.or(earlier.rank_by),
            epochs: self.epochs.or(earlier.epochs),
            batch: self.batch.or(earlier.batch),
            balance: self.balance.or(earlier.balance),
            focus: self.focus.or(earlier.focus),
            block: self.block.or(earlier.block),
            mode,
            replicas: self.replicas.or(earlier.replicas.filter(|_| keeps_mode)),
            sync_every: self.sync_every.or(earlier.sync_every.filter(|_| keeps_mode)),
            ..self
        }
        .with_objective(objective)
    }

    /// The first flag that is given and that shapes a network.
    pub fn shaping_flag(&self) -> Option<&'static str> {
        first_given([
            ("--layers", self.layers.is_some()),
            ("--width", self.width.is_some()),
            ("--dims", self.dims.is_some()),
            ("--min-dims", self.min_dims.is_some()),
            ("--architectures", self.architectures.is_some()),
            ("--features", self.features.is_some()),
            ("--plain", self.plain == Some(true)),
            ("--activations", self.activations.is_some()),
            ("--density", self.density.is_some()),
            ("--max-weights", self.max_weights.is_some()),
            ("--bins", self.bins.is_some()),
        ])
    }

    /// The first flag that is given and that only training can follow.
    pub(super) fn training_flag(&self) -> Option<&'static str> {
        first_given([
            ("--block", self.block.is_some()),
            ("--stop-at", self.stop_at.is_some()),
            ("--patience", self.patience.is_some()),
            ("--mode", self.mode.is_some()),
        ])
    }
}

fn first_given<const N: usize>(flags: [(&'static str, bool); N]) -> Option<&'static str> {
    flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
}
