//! The `schema` of a model file.

use serde::{Deserialize, Serialize};

use crate::{
    ragged::{SparseColumns, Terms, Vocabulary},
    schema::{ColumnKind, Constraint, InputColumn, Matching, NumberScale, Schema},
    source::DateStyle,
    spec::{DateOrder, ReadingRules},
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    missing: Vec<String>,
    columns: Vec<String>,
    matching: StoredMatching,
    #[serde(default, skip_serializing_if = "is_default")]
    decimal_mark: StoredMark,
    #[serde(default)]
    rules: StoredRules,
}
convert!(struct Schema <=> StoredSchema { label, weight, group, missing, columns, matching, decimal_mark, rules; inputs });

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

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredRules {
    Version(StoredVersion),
    /// Formats 1 and 2 had a switch for each rule. This one was on in the second recipe alone.
    Switches {
        #[serde(default)]
        spellings: bool,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredVersion {
    V1,
    V2,
    V3,
}
convert!(enum ReadingRules <=> StoredVersion { V1, V2, V3 });

impl Default for StoredRules {
    fn default() -> Self {
        Self::Version(StoredVersion::V1)
    }
}

impl From<ReadingRules> for StoredRules {
    fn from(rules: ReadingRules) -> Self {
        Self::Version(rules.into())
    }
}

impl From<StoredRules> for ReadingRules {
    fn from(stored: StoredRules) -> Self {
        match stored {
            StoredRules::Version(version) => version.into(),
            StoredRules::Switches { spellings: true } => Self::V2,
            StoredRules::Switches { spellings: false } => Self::V1,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredInput {
    name: String,
    #[serde(flatten)]
    kind: StoredKind,
    #[serde(default, skip_serializing_if = "is_default")]
    unit: String,
    #[serde(default, skip_serializing_if = "is_default")]
    rare_share: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    new_share: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    scale: StoredScale,
    #[serde(default, skip_serializing_if = "is_default")]
    constraint: Constraint,
}
convert!(struct InputColumn <=> StoredInput { name, kind, unit, rare_share, new_share, scale, constraint });

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredScale {
    #[default]
    Plain,
    Divided(f64),
    Logarithmic,
}
convert!(enum NumberScale <=> StoredScale { Plain, Logarithmic; Divided });

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum StoredKind {
    Number {
        offset: f64,
    },
    Category {
        values: Vec<String>,
    },
    Text {
        alphabet: String,
        terms: Vec<String>,
    },
    Sparse {
        first: u32,
        indices: Vec<u32>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        names: Vec<String>,
    },
    Date {
        origin: i64,
        order: Option<StoredOrder>,
        #[serde(default, skip_serializing_if = "is_default")]
        is_strict: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        last_year: Option<i16>,
        #[serde(default, skip_serializing_if = "is_default")]
        prefers_clocks: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        usual_time: Option<i64>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredOrder {
    Dmy,
    Mdy,
    Ymd,
}
convert!(enum DateOrder <=> StoredOrder { Dmy, Mdy, Ymd });

impl From<ColumnKind> for StoredKind {
    fn from(kind: ColumnKind) -> Self {
        match kind {
            ColumnKind::Number { offset } => Self::Number { offset },
            ColumnKind::Category { values } => Self::Category { values },
            ColumnKind::Ragged(vocabulary) => match std::sync::Arc::unwrap_or_clone(vocabulary) {
                Vocabulary::Text(Terms { alphabet, terms, .. }) => {
                    Self::Text { alphabet: alphabet.into_iter().collect(), terms }
                }
                Vocabulary::Sparse(SparseColumns { first, indices, names, .. }) => {
                    Self::Sparse { first, indices, names }
                }
                Vocabulary::RawText | Vocabulary::RawSparse(_) => unreachable!("a dataset's vocabularies are fitted"),
            },
            ColumnKind::Date {
                origin,
                style: DateStyle { order, is_strict, last_year, prefers_clocks, usual_time },
            } => {
                let last_year = Some(last_year).filter(|&year| year != DateStyle::default().last_year);
                Self::Date { origin, order: order.map(Into::into), is_strict, last_year, prefers_clocks, usual_time }
            }
        }
    }
}

impl From<StoredKind> for ColumnKind {
    fn from(stored: StoredKind) -> Self {
        match stored {
            StoredKind::Number { offset } => Self::Number { offset },
            StoredKind::Category { values } => Self::Category { values },
            StoredKind::Text { alphabet, terms } => {
                Self::Ragged(Vocabulary::Text(Terms::new(alphabet.chars().collect(), terms)).into())
            }
            StoredKind::Sparse { first, indices, names } => {
                Self::Ragged(Vocabulary::Sparse(SparseColumns::new(first, indices, names)).into())
            }
            StoredKind::Date { origin, order, is_strict, last_year, prefers_clocks, usual_time } => {
                let (order, last_year) = (order.map(Into::into), last_year.unwrap_or(DateStyle::default().last_year));
                Self::Date { origin, style: DateStyle { order, is_strict, last_year, prefers_clocks, usual_time } }
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StoredLabel {
    Classes { column: String, positive: Vec<String>, negative: Vec<String> },
    Targets { columns: Vec<String> },
    Multiclass { column: String, classes: Vec<String> },
    Number { column: String, offset: f64 },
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
