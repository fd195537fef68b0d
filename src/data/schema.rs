//! How the cells of a table become samples. A model stores this, to read new files the same way.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub inputs: Vec<InputColumn>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputColumn {
    pub name: String,
    #[serde(flatten)]
    pub kind: ColumnKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ColumnKind {
    /// `offset` is subtracted in `f64`, where `f32` could not tell the column's values apart.
    Number { offset: f64 },
    /// A value's code is its position in `values`; any other text has the code `values.len()`.
    Category { values: Vec<String> },
}
