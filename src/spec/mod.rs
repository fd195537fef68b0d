//! All that can change a result, as plain data: [`Choices`] and a [`Recipe`]'s defaults make a checked [`Spec`].

mod choices;
mod design;
mod dims;
mod input;
mod input_flags;
mod knowledge;
mod named;
mod objective;
mod portfolio;
mod reading;
mod recipe;
mod search;
mod seeds;
mod setting;
mod settings;
mod shape;
mod space;
mod split;
mod table;
mod task;
mod training;
pub mod values;

pub use choices::MaxSamples;
pub use design::{Bits, Embedding, LabelTransform, Optimizer, TextEncoding};
pub use dims::{Dims, MOST_LAYERS, MOST_WEIGHTS, edges};
pub use input::{DateOrder, Delimiter, InputSpec, LineNumbers};
pub use input_flags::flag_with;
pub use knowledge::{Knowledge, tweedie_power};
pub use named::Named;
pub(crate) use named::named;
pub use objective::{Objective, RankBy, Rates, Target};
pub use portfolio::Preset;
pub use reading::ReadingRules;
pub use recipe::Recipe;
pub use search::{BRACKET, Search, Shard};
pub use seeds::Seeds;
pub use setting::{Setting, ValueKind};
pub use settings::{Hashes, StoredSettings};
pub use shape::Shape;
pub use space::{Space, Span, Units};
pub use split::*;
pub use table::Choices;
pub use task::{Loss, TaskFlags, TaskKind};
pub use training::{EarlyStopping, Mode, ModeName, Training};

use crate::{Error, Result};

#[derive(Clone, Debug)]
pub struct Spec {
    pub recipe: &'static Recipe,
    pub input: InputSpec,
    pub split: SplitSpec,
    pub objective: Objective,
    pub loss: Option<Loss>,
    pub knowledge: Knowledge,
    /// Whether the model's networks are trained again with the validation rows.
    pub refits: bool,
    /// Whether that is so for a table that turns out too large for folds.
    pub refits_without_folds: bool,
    task_flags: TaskFlags,
    pub training: Training,
    pub space: Space,
    pub search: Search,
}

/// Some defaults differ between the two.
#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    Scan,
    Train,
}

impl Spec {
    /// Checks all that can be checked before any samples are read.
    pub fn new(choices: &Choices, job: Job) -> Result<Self> {
        if let (Job::Scan, Some(flag)) = (job, choices.training_flag()) {
            return Err(Error::usage(format!("{flag} is for training, and a scan cannot follow it")));
        }
        let (recipe, objective) = (choices.recipe(), choices.objective(Objective::default()));
        let input = choices.new_input()?;
        let space = Space::new(choices, recipe)?;
        let search = Search::new(choices, recipe, job, &space)?;
        objective.target.check(true)?;
        objective.check_guarantee()?;
        let refits = choices.refit.unwrap_or(choices.follows_time_column());
        let split = split(choices, recipe, job, objective, refits)?;
        let is_automatic = (&split.validation, split.order) == (&ValidationRule::Automatic, SplitOrder::Stratified);
        let refits_without_folds =
            recipe.refits_large_tables && job == Job::Scan && choices.refit.is_none() && is_automatic;
        let training = Training::new(choices, recipe)?;
        let ((knowledge, loss), task_flags) = (Knowledge::new(choices)?, TaskFlags::of(choices));
        Ok(Self {
            recipe,
            input,
            split,
            objective,
            loss,
            knowledge,
            refits,
            refits_without_folds,
            task_flags,
            training,
            space,
            search,
        })
    }

    /// With the task that the label turned out to have.
    pub fn for_task(mut self, task: TaskKind) -> Result<Self> {
        let cure = "Leave it out, or give the --task that you mean.";
        self.task_flags.check(task, "the label makes the task").map_err(|error| error.cure(cure))?;
        self.input.task = Some(task);
        Ok(self)
    }
}

/// Gives the split the rows that the objective needs.
fn split(choices: &Choices, recipe: &Recipe, job: Job, objective: Objective, refits: bool) -> Result<SplitSpec> {
    let groups_copies = choices.group_copies.unwrap_or(false);
    if groups_copies && choices.group.is_some() {
        return Err(Error::usage("--group-copies cannot be used with --group").cure("Drop one of the two."));
    }
    if choices.calibration_fraction.is_some() && !objective.is_guarantee() {
        return Err(Error::usage(
            "--calibration-fraction sets rows aside for --confidence or --coverage, and neither is given",
        )
        .cure("Add --confidence 0.95 or --coverage 0.9, or leave it out."));
    }
    let learns_latest = refits && choices.follows_time_column();
    // The backtests stand in for calibration rows, which would keep the latest days from the model.
    let usual_calibration = (!learns_latest).then_some(recipe.calibration_fraction);
    let split = SplitSpec {
        validation: choices.validation.clone().unwrap_or_default(),
        test: choices.test.clone().unwrap_or_default(),
        calibration_fraction: choices.calibration_fraction.or(usual_calibration).filter(|_| objective.is_guarantee()),
        order: choices.split.or(choices.time_column.as_ref().map(|_| SplitOrder::Ordered)).unwrap_or_default(),
        time_column: choices.time_column.clone(),
        group: choices.group.clone(),
        groups_copies,
        finds_timeline: recipe.follows_time && choices.no_timeline != Some(true),
        learns_latest,
        groups_automatically: recipe.groups_automatically && choices.no_auto_group != Some(true),
        pools_rare_values: recipe.pools_rare_values,
        covers: objective.coverage.is_some(),
        seed: choices.split_seed.unwrap_or(0),
        max_samples: match choices.max_samples {
            Some(MaxSamples::Rows(rows)) => Some(rows),
            Some(MaxSamples::All) => None,
            None => (job == Job::Scan).then_some(recipe.scan_rows),
        },
        target_rate: objective.target.held_rate().filter(|&rate| rate > 0.0),
    };
    split.check().map(|()| split)
}
