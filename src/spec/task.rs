//! What is said about the label, and which flags go with which task.

use super::{Choices, Named, RankBy, named};
use crate::{Error, Result};

named! {
    /// What a label is.
    pub enum TaskKind {
        /// Two classes
        Binary = "binary",
        /// One of up to 1,000 classes
        Multiclass = "multiclass",
        /// A number
        Regression = "regression",
    }
}

named! {
    /// What a regression minimises.
    pub enum Loss {
        /// Predicts the mean
        Squared = "squared",
        /// Predicts the median
        Absolute = "absolute",
        /// Squared for small errors, and absolute for large ones
        Huber = "huber",
        /// Predicts the mean of a count
        Poisson = "poisson",
        /// Predicts the mean of an amount that is often zero
        Tweedie = "tweedie",
        /// Predicts the mean of a positive, skewed amount
        Gamma = "gamma",
    }
}

impl TaskKind {
    /// Refuses a `flag` that is for other `tasks`. `cause` says where this task is from, up to its name.
    pub fn require(self, tasks: &[Self], flag: &str, cause: &str) -> Result<()> {
        if tasks.contains(&self) {
            return Ok(());
        }
        let tasks: Vec<&str> = tasks.iter().map(|task| task.name()).collect();
        Err(Error::usage(format!("{flag} is for --task {}, and {cause} {}", tasks.join(" or "), self.name())))
    }
}

impl Loss {
    /// Whether a network's output is the logarithm of the prediction.
    pub fn is_logarithmic(self) -> bool {
        matches!(self, Self::Poisson | Self::Tweedie | Self::Gamma)
    }

    /// RMSE would undo the choice of any other loss.
    pub fn rank_by(self) -> RankBy {
        if self == Self::Squared { RankBy::Error } else { RankBy::Loss }
    }
}

/// The flags that were given and that only some tasks have, each with those tasks.
#[derive(Clone, Debug, Default)]
pub struct TaskFlags(Vec<(String, &'static [TaskKind])>);

impl TaskFlags {
    pub fn of(choices: &Choices) -> Self {
        use TaskKind::{Binary, Multiclass, Regression};
        let given = |is_given: bool, flag: &str| is_given.then(|| flag.to_owned());
        let flags: [(_, &[TaskKind]); 12] = [
            (choices.target.map(|target| format!("--{}", target.spelled().0)), &[Binary]),
            (given(!choices.input.positive.is_empty(), "--positive"), &[Binary]),
            (given(choices.rates.is_some(), "--rates"), &[Binary]),
            (given(choices.loss.is_some(), "--loss"), &[Regression]),
            (given(choices.exposure.is_some(), "--exposure"), &[Regression]),
            (given(choices.tweedie_power.is_some(), "--tweedie-power"), &[Regression]),
            (given(choices.quantiles.is_some(), "--quantiles"), &[Regression]),
            (given(choices.increasing.is_some(), "--increasing"), &[Binary, Regression]),
            (given(choices.decreasing.is_some(), "--decreasing"), &[Binary, Regression]),
            (given(choices.coverage.is_some(), "--coverage"), &[Multiclass, Regression]),
            (given(choices.balance == Some(true), "--balance"), &[Binary, Multiclass]),
            (given(choices.rank_by == Some(RankBy::Auc), "--rank-by auc"), &[Binary, Multiclass]),
        ];
        Self(flags.into_iter().filter_map(|(flag, tasks)| Some((flag?, tasks))).collect())
    }

    /// The task that is `named`, or that some flag leaves as the only one.
    pub fn implied(&self, named: Option<TaskKind>) -> Result<Option<TaskKind>> {
        let only = self.0.iter().find(|(_, tasks)| tasks.len() == 1);
        let (task, cause) = match (named, only) {
            (Some(task), _) => (task, "the task is".to_owned()),
            (None, Some((flag, tasks))) => (tasks[0], format!("{flag} is for")),
            (None, None) => return Ok(None),
        };
        self.check(task, &cause).map(|()| Some(task)).map_err(|error| error.cure("Leave it out, or change the task."))
    }

    /// Refuses a flag of another task.
    pub fn check(&self, task: TaskKind, cause: &str) -> Result<()> {
        self.0.iter().try_for_each(|(flag, tasks)| task.require(tasks, flag, cause))
    }
}
