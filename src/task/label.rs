//! What the label of a table is, and the words for its classes.

mod reader;

pub use reader::{LabelCell, LabelReader};

pub use super::binary::positive::LabelProfile;
use super::binary::positive::{CLASS_NAMES, POSITIVE};
use crate::{
    Error, Result,
    text::{DecimalMark, exact},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    /// One column of class names. If `negative` is empty, every value that is not positive is negative.
    Classes { column: String, positive: Vec<String>, negative: Vec<String> },
    /// One column for each output, holding numbers from 0 to 1.
    Targets { columns: Vec<String> },
}

impl Label {
    pub fn task(&self) -> crate::spec::TaskKind {
        crate::spec::TaskKind::Binary
    }

    pub fn columns(&self) -> &[String] {
        match self {
            Self::Classes { column, .. } => std::slice::from_ref(column),
            Self::Targets { columns } => columns,
        }
    }

    /// The word for a class in messages.
    pub fn class_name(&self, class: usize) -> &str {
        CLASS_NAMES[class]
    }

    /// The target of every row of a class, if the class alone decides it.
    pub fn class_target(&self, class: usize) -> Option<f32> {
        matches!(self, Self::Classes { .. }).then_some(f32::from(class == POSITIVE))
    }

    /// The values that the label is known to have.
    pub fn values(&self) -> Vec<&String> {
        match self {
            Self::Classes { positive, negative, .. } => positive.iter().chain(negative).collect(),
            Self::Targets { .. } => Vec::new(),
        }
    }

    /// Refuses a label that no table could have given.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Classes { positive, .. } if positive.is_empty() => {
                Err(Error::failure("the label has no positive value"))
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
