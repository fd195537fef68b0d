//! The flags that say what to make of a new table.

use super::one_of;
use crate::api::program::{Choices, Recipe, TaskKind};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Task")]
pub struct TaskArgs {
    /// What the label is [default: by its values]
    #[arg(long, value_parser = one_of::<TaskKind>())]
    task: Option<TaskKind>,

    /// Use the defaults of an earlier release, to repeat one of its scans [default: 3, or that of the work that it goes on from]
    #[arg(long, value_name = "N", value_parser = Recipe::numbered)]
    recipe: Option<&'static Recipe>,
}

impl TaskArgs {
    pub fn fill(self, choices: Choices) -> Choices {
        Choices { task: self.task, recipe: self.recipe, ..choices }
    }
}
