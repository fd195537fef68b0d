//! How a table was read, for people and for scripts.

use serde::Serialize;

use super::{
    Chain, fingerprint,
    input::{Input, Values},
};
use crate::{notice::Notice, source::FileProfile, task::LabelProfile};

#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    pub files: Vec<FileProfile>,
    /// Samples: the rows that have a label and a weight above 0.
    pub rows: u64,
    #[serde(flatten)]
    pub label: LabelProfile,
    pub columns: Vec<ColumnProfile>,
    pub fingerprint: String,
    #[serde(skip)]
    pub notices: Vec<Notice>,
    /// The hashes of each input, and of the labels.
    #[serde(skip)]
    pub(super) chains: (Vec<Chain>, [Chain; 3]),
}

impl Profile {
    /// The fingerprint that a model with only some of the inputs would find.
    pub fn fingerprint_of(&self, inputs: impl Iterator<Item = usize>) -> String {
        fingerprint(inputs.map(|input| self.chains.0[input]).chain(self.chains.1))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ColumnProfile {
    pub name: String,
    pub role: Role,
    pub missing: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<LeftOut>,
    /// The lowest and the highest number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<(f64, f64)>,
    /// The currency, `%` or other unit that the numbers are written with.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub unit: String,
    /// The number of different text values, which stops growing at 50,000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distinct: Option<usize>,
    /// The first day and the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<[String; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commonest: Vec<String>,
    /// Of the values that a model does not know, one that most of them may be, and its share of all cells.
    #[serde(skip)]
    pub commonest_unknown: Option<(String, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Number,
    Category,
    Date,
    Text,
    Sparse,
    Label,
    Weight,
    Group,
    Ignored,
}

/// Why a column is not an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LeftOut {
    Unwanted,
    Empty,
    Constant,
    Date,
    Distinct,
    Counter,
    Identifier,
    Personal,
    Index,
}

impl Role {
    pub fn is_input(self) -> bool {
        matches!(self, Self::Number | Self::Category | Self::Date | Self::Text | Self::Sparse)
    }
}

impl LeftOut {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Unwanted => "not asked for",
            Self::Empty => "empty",
            Self::Constant => "constant",
            Self::Date => "dates or times",
            Self::Distinct => "codes or names that are nearly all distinct",
            Self::Counter => "a row counter",
            Self::Identifier => "named as an identifier",
            Self::Personal => "an identifier by its format, such as an address",
            Self::Index => "an unnamed row index",
        }
    }
}

impl ColumnProfile {
    pub(super) fn new(name: &str, role: Role, missing: u64) -> Self {
        let (reason, range, unit, distinct, commonest, commonest_unknown, days) = Default::default();
        Self { name: name.to_owned(), role, missing, reason, range, unit, distinct, commonest, commonest_unknown, days }
    }

    pub(super) fn of_input(input: &Input) -> Self {
        const SHOWN: usize = 5;
        let plain = |role| Self::new(&input.name, role, input.missing.cells);
        match &input.values {
            Values::Unknown(..) => plain(Role::Number),
            Values::Ragged(vocabulary) => plain(if vocabulary.is_text() { Role::Text } else { Role::Sparse }),
            // No value is shown, since each may be one person's.
            Values::Categories(categories) if input.vocabulary().is_some() => {
                Self { distinct: Some(categories.entries().len()), ..plain(Role::Text) }
            }
            Values::Numbers(numbers) => {
                Self { range: numbers.range(), unit: input.unit.clone().unwrap_or_default(), ..plain(Role::Number) }
            }
            Values::Dates(dates) => Self { days: dates.days(), ..plain(Role::Date) },
            Values::Categories(categories) => {
                let entries = categories.entries();
                let commonest = categories.commonest(SHOWN).iter().map(|&code| entries[code].text.clone()).collect();
                Self {
                    distinct: Some(entries.len()),
                    commonest,
                    commonest_unknown: categories.commonest_unknown(),
                    ..plain(Role::Category)
                }
            }
        }
    }

    pub(super) fn left_out(self, reason: LeftOut) -> Self {
        Self { role: Role::Ignored, reason: Some(reason), ..self }
    }
}
