//! What a label means: its loss, its figures and its decision rule. Each task has a folder, and nothing else knows how
//! many classes there are.

pub mod binary;
pub mod binomial;
mod coverage;
mod evaluation;
mod figures;
mod graph;
mod label;
mod link;
mod loss;
pub mod multiclass;
mod prediction;
mod presentation;
pub mod regression;
mod residual;
mod rules;
mod truth;

use std::ops::Deref;

pub use binary::Binary;
pub use evaluation::Evaluation;
pub use figures::{Columns, Figure, Figures};
pub use label::*;
pub use link::{Level, Link};
pub use loss::LossRows;
pub use multiclass::Multiclass;
pub use prediction::Prediction;
pub use presentation::{Presentation, Shown};
pub use regression::Regression;
pub use rules::Rules;
pub use truth::{CHUNK_ROWS, Scored, Truth, uneven_weights};

use crate::{
    Error, Result,
    spec::{Loss, Spec, TaskKind},
};

/// Standard errors on each side of a normal 95% interval.
pub const NORMAL_REACH: f64 = 1.959_963_984_540_054;

/// A task with what was fitted and decided for it. Formats match on it; all else goes through its [`Rules`].
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    Binary(Binary),
    Multiclass(Multiclass),
    Regression(Regression),
}

impl Deref for Task {
    type Target = dyn Rules;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Binary(task) => task,
            Self::Multiclass(task) => task,
            Self::Regression(task) => task,
        }
    }
}

impl Task {
    /// A task that has decided nothing yet. `targets` are those of the rows that train and choose networks, and
    /// `earlier` is the task of the model that training goes on from.
    pub fn new(label: &Label, spec: &Spec, targets: impl Iterator<Item = f32>, earlier: Option<&Self>) -> Result<Self> {
        let objective = spec.objective;
        Ok(match *label {
            Label::Classes { .. } | Label::Targets { .. } => {
                Self::Binary(Binary::new(label.columns().len(), objective))
            }
            Label::Multiclass { ref classes, .. } => {
                Self::Multiclass(Multiclass { classes: classes[..].into(), objective, least_tail: None })
            }
            Label::Number { offset, .. } => {
                let loss = spec.loss.unwrap_or(Loss::Squared);
                let earlier = if let Some(Self::Regression(earlier)) = earlier { Some(earlier) } else { None };
                if earlier.is_some_and(|earlier| earlier.loss.is_logarithmic() != loss.is_logarithmic()) {
                    return Err(Error::usage(
                        "a model cannot change to or from --loss poisson, tweedie or gamma, whose output is a logarithm",
                    )
                    .cure("Keep its --loss, or start from a --seed."));
                }
                let scale = regression::LabelScale::fit(
                    targets.collect(),
                    offset,
                    loss,
                    spec.recipe.estimates_errors,
                    earlier.map(|it| it.scale),
                )?;
                let task = Regression::new(loss, offset, scale).with_quantiles(&spec.knowledge.quantiles);
                let (power, skews) = (
                    spec.knowledge.tweedie_power.unwrap_or(task.power),
                    earlier.map(|it| it.skews.clone()).unwrap_or_default(),
                );
                Self::Regression(Regression { objective, power, skews, ..task })
            }
        })
    }

    pub fn kind(&self) -> TaskKind {
        match self {
            Self::Binary(_) => TaskKind::Binary,
            Self::Multiclass(_) => TaskKind::Multiclass,
            Self::Regression(_) => TaskKind::Regression,
        }
    }

    pub fn columns_of(kind: TaskKind) -> Columns {
        match kind {
            TaskKind::Binary => Binary::COLUMNS,
            TaskKind::Multiclass => Multiclass::COLUMNS,
            TaskKind::Regression => Regression::COLUMNS,
        }
    }

    /// Whether the outputs are an imported network's own, and not what the loss takes.
    pub fn is_imported(&self) -> bool {
        matches!(self, Self::Binary(Binary { scale: binary::Scale::Raw, .. }))
    }
}
