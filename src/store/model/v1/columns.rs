//! The `schema` and `encoding` of a model file.

use serde::{Deserialize, Serialize};

use crate::{
    encode::{Encoding, Scaling},
    schema::{ColumnKind, InputColumn, Matching, Schema},
    store::model::convert,
    task::Label,
};

#[derive(Serialize, Deserialize)]
pub struct StoredSchema {
    inputs: Vec<StoredInput>,
    label: StoredLabel,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weight: Option<String>,
    missing: Vec<String>,
    columns: Vec<String>,
    matching: StoredMatching,
}
convert!(struct Schema <=> StoredSchema { label, weight, missing, columns, matching; inputs });

#[derive(Serialize, Deserialize)]
struct StoredInput {
    name: String,
    #[serde(flatten)]
    kind: StoredKind,
}
convert!(struct InputColumn <=> StoredInput { name, kind });

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum StoredKind {
    Number { offset: f64 },
    Category { values: Vec<String> },
}
convert!(enum ColumnKind <=> StoredKind { Number { offset }, Category { values } });

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StoredLabel {
    Classes {
        column: String,
        positive: Vec<String>,
        negative: Vec<String>,
    },
    Targets {
        columns: Vec<String>,
    },
    /// These two came with format 2.
    Multiclass {
        column: String,
        classes: Vec<String>,
    },
    Number {
        column: String,
        offset: f64,
    },
}
convert!(enum Label <=> StoredLabel { Classes { column, positive, negative }, Targets { columns }, Multiclass { column, classes }, Number { column, offset } });

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredMatching {
    Name,
    Position,
    Leading,
}
convert!(enum Matching <=> StoredMatching { Name, Position, Leading });

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StoredEncoding {
    Raw,
    Number(StoredScaling),
    Category { codes: Vec<u32>, marks_missing: bool },
}

#[derive(Serialize, Deserialize)]
pub struct StoredScaling {
    median: f32,
    scale: f32,
    mean: f32,
    gain: f32,
    marks_missing: bool,
    knots: Vec<f32>,
}
convert!(struct Scaling <=> StoredScaling { median, scale, mean, gain, marks_missing, knots });

impl From<Encoding> for StoredEncoding {
    fn from(encoding: Encoding) -> Self {
        match encoding {
            Encoding::Raw => Self::Raw,
            Encoding::Number(scaling) => Self::Number(scaling.into()),
            Encoding::Category { codes, marks_missing } => Self::Category { codes, marks_missing },
        }
    }
}

impl From<StoredEncoding> for Encoding {
    fn from(stored: StoredEncoding) -> Self {
        match stored {
            StoredEncoding::Raw => Self::Raw,
            StoredEncoding::Number(scaling) => Self::Number(scaling.into()),
            StoredEncoding::Category { codes, marks_missing } => Self::Category { codes, marks_missing },
        }
    }
}
