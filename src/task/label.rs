//! What the label of a table is, and the words for its classes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Label {
    /// One column of class names. If `negative` is empty, every value that is not positive is negative.
    Classes { column: String, positive: Vec<String>, negative: Vec<String> },
    /// One column for each output, holding numbers from 0 to 1.
    Targets { columns: Vec<String> },
}

impl Label {
    pub fn columns(&self) -> &[String] {
        match self {
            Self::Classes { column, .. } => std::slice::from_ref(column),
            Self::Targets { columns } => columns,
        }
    }
}
