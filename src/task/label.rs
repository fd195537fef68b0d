//! What the label of a table is, and the words for its classes.

mod census;
mod counts;
mod profile;
mod reader;
pub(super) mod tally;

use std::collections::HashSet;

pub use census::{Census, Guess, Prior};
pub use profile::{LabelProfile, Skipped};
pub use reader::{LabelCell, LabelReader};

use super::{
    binary::positive::{CLASS_NAMES, POSITIVE},
    multiclass::MOST_CLASSES,
};
use crate::{
    Error, Result,
    spec::TaskKind,
    text::{DecimalMark, exact},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    /// One column of class names. If `negative` is empty, every value that is not positive is negative.
    Classes { column: String, positive: Vec<String>, negative: Vec<String> },
    /// One column for each output, holding numbers from 0 to 1.
    Targets { columns: Vec<String> },
    /// One column of these class names.
    Multiclass { column: String, classes: Vec<String> },
    /// One column of numbers. `offset` is subtracted in `f64`, where `f32` could not tell them apart.
    Number { column: String, offset: f64 },
}

impl Label {
    pub fn task(&self) -> TaskKind {
        match self {
            Self::Classes { .. } | Self::Targets { .. } => TaskKind::Binary,
            Self::Multiclass { .. } => TaskKind::Multiclass,
            Self::Number { .. } => TaskKind::Regression,
        }
    }

    /// Whether figures need rows of every class, as rates do.
    pub fn needs_every_class(&self) -> bool {
        self.task() != TaskKind::Multiclass
    }

    pub fn columns(&self) -> &[String] {
        match self {
            Self::Classes { column, .. } | Self::Multiclass { column, .. } | Self::Number { column, .. } => {
                std::slice::from_ref(column)
            }
            Self::Targets { columns } => columns,
        }
    }

    /// The word for a class in messages.
    pub fn class_name(&self, class: usize) -> &str {
        match self {
            Self::Classes { .. } | Self::Targets { .. } => CLASS_NAMES[class],
            Self::Multiclass { classes, .. } => classes.get(class).map_or("unknown", String::as_str),
            Self::Number { .. } => "labelled",
        }
    }

    /// The target of every row of a class, if the class alone decides it.
    pub fn class_target(&self, class: usize) -> Option<f32> {
        match self {
            Self::Classes { .. } => Some(f32::from(class == POSITIVE)),
            Self::Multiclass { .. } => Some(class as f32),
            Self::Targets { .. } | Self::Number { .. } => None,
        }
    }

    /// The values that the label is known to have.
    pub fn values(&self) -> Vec<&String> {
        match self {
            Self::Classes { positive, negative, .. } => positive.iter().chain(negative).collect(),
            Self::Multiclass { classes, .. } => classes.iter().collect(),
            Self::Targets { .. } | Self::Number { .. } => Vec::new(),
        }
    }

    /// Refuses a label that no table could have given.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Classes { positive, .. } if positive.is_empty() => {
                Err(Error::failure("the label has no positive value"))
            }
            Self::Multiclass { classes, .. }
                if !(2..=MOST_CLASSES).contains(&classes.len())
                    || classes.iter().collect::<HashSet<_>>().len() < classes.len() =>
            {
                Err(Error::failure("the label repeats a class, or has too few or too many"))
            }
            _ => Ok(()),
        }
    }
}

/// What the spellings of one label share: `Yes` and `YES`, or `1`, `1.0` and `'1'`.
pub fn label_key(value: &str) -> String {
    let bare = value.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(value);
    DecimalMark::Either.parse(bare).map_or_else(|| bare.to_lowercase(), |number| exact(number + 0.0))
}
