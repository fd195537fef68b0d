//! What follows from the choices that were made, and what a run inherits from an earlier one.

use super::{Choices, InputSpec, Named, Objective, Recipe, Setting, SplitOrder, TaskFlags, TaskKind, TestRule};
use crate::Result;

pub(super) const NO_SUCH_SETTING: &str = "there is no such setting";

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
    /// Sets the setting of this name, from a value as it would be typed. A switch takes `true`, `false` or nothing.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        (Setting::named(name).ok_or(NO_SUCH_SETTING)?.set)(self, value)
    }

    pub fn recipe(&self) -> &'static Recipe {
        self.recipe.unwrap_or(Recipe::NEWEST)
    }

    /// Whether a `--time-column` is given, and is to be the timeline.
    pub(super) fn follows_time_column(&self) -> bool {
        self.recipe().follows_time && self.time_column.is_some() && self.no_timeline != Some(true)
    }

    /// How to read a table that no model describes.
    pub fn new_input(&self) -> Result<InputSpec> {
        Ok(InputSpec {
            task: TaskFlags::of(self).implied(self.task)?,
            rules: self.recipe().reading,
            is_plain: self.plain == Some(true),
            time_column: self.time_column.clone(),
            exposure: self.exposure.clone(),
            names_numbers: self.exposure.is_some() || self.increasing.is_some() || self.decreasing.is_some(),
            ..self.input.clone()
        })
    }

    /// What these choices make of an objective. An inherited `--confidence` is dropped when its target is overridden.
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

    /// Fills the gaps from the choices of an earlier run, less those that the given ones replace.
    pub fn inheriting(self, mut earlier: Self) -> Self {
        let objective = self.objective(earlier.objective(Objective::default()));
        if self.mode.is_some_and(|mode| Some(mode) != earlier.mode) {
            (earlier.replicas, earlier.sync_every) = (None, None);
        }
        earlier.tweedie_power.take_if(|_| self.loss.is_some_and(|loss| Some(loss) != earlier.loss));
        earlier.group_copies.take_if(|_| self.group.is_some());
        earlier.group.take_if(|_| self.group_copies == Some(true));
        earlier.split.take_if(|_| self.time_column.is_some());
        earlier.time_column.take_if(|_| self.split.is_some());
        earlier.calibration_fraction.take_if(|_| !objective.is_guarantee());
        earlier.early_stopping = Some(earlier.early_stopping.is_some() && self.epochs.or(self.patience).is_none());
        earlier.refit = earlier.refit.or(self.time_column.is_none().then_some(false));
        let (target, rates) = (self.target, self.rates);
        Self { target, rates, ..self.or(earlier) }.with_objective(objective)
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
            ("--embeddings", self.embeddings.is_some()),
            ("--optimizers", self.optimizers.is_some()),
            ("--label-transforms", self.label_transforms.is_some()),
            ("--text-encodings", self.text_encodings.is_some()),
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
