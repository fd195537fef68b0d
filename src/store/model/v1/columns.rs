//! The `schema` and `encoding` of a model file.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};

use crate::{
    encode::{Encoding, Scaling},
    math::Bloom,
    schema::{ColumnKind, InputColumn, Matching, Schema},
    spec::ReadingRules,
    store::model::convert,
    task::Label,
    text::DecimalMark,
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
    #[serde(default, skip_serializing_if = "is_default")]
    decimal_mark: StoredMark,
    #[serde(default, skip_serializing_if = "is_default")]
    rules: StoredRules,
}
convert!(struct Schema <=> StoredSchema { label, weight, missing, columns, matching, decimal_mark, rules; inputs });

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredMark {
    #[default]
    Unknown,
    Point,
    Comma,
}

impl From<Option<DecimalMark>> for StoredMark {
    fn from(mark: Option<DecimalMark>) -> Self {
        match mark {
            Some(DecimalMark::Point) => Self::Point,
            Some(DecimalMark::Comma) => Self::Comma,
            Some(DecimalMark::Either) | None => Self::Unknown,
        }
    }
}

impl From<StoredMark> for Option<DecimalMark> {
    fn from(stored: StoredMark) -> Self {
        match stored {
            StoredMark::Point => Some(DecimalMark::Point),
            StoredMark::Comma => Some(DecimalMark::Comma),
            StoredMark::Unknown => None,
        }
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct StoredRules {
    formats: bool,
    amounts: bool,
    spellings: bool,
    missing_words: bool,
    bands: bool,
    short_codes: bool,
    rare_values: bool,
}
convert!(struct ReadingRules <=> StoredRules {
    formats, amounts, spellings, missing_words, bands, short_codes, rare_values
});

#[derive(Serialize, Deserialize)]
struct StoredInput {
    name: String,
    #[serde(flatten)]
    kind: StoredKind,
    #[serde(default, skip_serializing_if = "is_default")]
    unit: String,
    #[serde(default, skip_serializing_if = "is_default")]
    rare: StoredFilter,
}
convert!(struct InputColumn <=> StoredInput { name, kind, unit, rare });

/// In Base64. One that is damaged counts as none, as it decides only a warning.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct StoredFilter(String);

impl From<Option<Bloom>> for StoredFilter {
    fn from(filter: Option<Bloom>) -> Self {
        Self(filter.map(|filter| STANDARD.encode(filter.bytes())).unwrap_or_default())
    }
}

impl From<StoredFilter> for Option<Bloom> {
    fn from(stored: StoredFilter) -> Self {
        STANDARD.decode(stored.0).ok().and_then(Bloom::from_bytes)
    }
}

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
