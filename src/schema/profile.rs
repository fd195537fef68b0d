//! How a table was read, for people and for scripts.

use serde::Serialize;

use super::{
    cells::DecimalMark,
    column::{Column, Values},
    label::{Class, Side},
    parser::{Labels, Parser, Tally},
};
use crate::{notice::Notice, source::Table, text::flag_list};

#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    pub files: Vec<FileProfile>,
    /// Samples: the rows that have a label and a weight above 0.
    pub rows: u64,
    pub positives: u64,
    pub negatives: u64,
    pub rows_without_label: u64,
    pub rows_without_weight: u64,
    /// The name of the label column, or of the first output.
    pub label: String,
    /// The positive values, separated by commas as `--positive` takes them.
    pub positive: String,
    pub label_values: Vec<LabelValue>,
    pub outputs: usize,
    pub columns: Vec<ColumnProfile>,
    pub fingerprint: String,
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Serialize)]
pub struct FileProfile {
    pub name: String,
    pub format: Format,
    pub delimiter: String,
    pub decimal_comma: bool,
    pub header: bool,
    pub title_lines: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Table,
    BbtoolsVectors,
}

#[derive(Clone, Debug, Serialize)]
pub struct LabelValue {
    pub value: String,
    pub rows: u64,
    pub positive: bool,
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
    /// The number of different text values, which stops growing at 50,000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distinct: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commonest: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Number,
    Category,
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
    Index,
}

impl LeftOut {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Unwanted => "not asked for",
            Self::Empty => "empty",
            Self::Constant => "constant",
            Self::Date => "dates or times",
            Self::Distinct => "text that is nearly all distinct",
            Self::Counter => "a row counter",
            Self::Identifier => "named as an identifier",
            Self::Index => "an unnamed row index",
        }
    }
}

impl Profile {
    /// The counts, and a label of fractional targets.
    pub fn of_targets(
        label: &[String],
        tally: &Tally,
        positive: Side,
        columns: Vec<ColumnProfile>,
        fingerprint: String,
    ) -> Self {
        let rows = positive.as_positive(tally.by_side);
        let value = |value: &str, rows, positive| LabelValue { value: value.to_owned(), rows, positive };
        Self {
            files: Vec::new(),
            rows: tally.rows(),
            positives: rows.positive,
            negatives: rows.negative,
            rows_without_label: tally.unlabelled,
            rows_without_weight: tally.weightless,
            label: label[0].clone(),
            positive: ">=0.5".to_owned(),
            label_values: vec![value(">=0.5", rows.positive, true), value("<0.5", rows.negative, false)],
            outputs: label.len(),
            columns,
            fingerprint,
            notices: Vec::new(),
        }
    }

    /// Takes the values of the label from the parser, if it read classes.
    pub fn with_classes(mut self, parser: &Parser) -> Self {
        if let Labels::Classes(classes) = &parser.labels {
            let values = classes.values.iter();
            self.label_values = values
                .map(|value| LabelValue {
                    value: value.text.clone(),
                    rows: value.rows,
                    positive: value.class == Class::Positive,
                })
                .collect();
            self.positive = flag_list(classes.of_class(Class::Positive).map(|value| &*value.text));
        }
        self
    }
}

impl FileProfile {
    pub fn of(table: &Table) -> Self {
        Self {
            name: table.file().to_owned(),
            format: if table.shape.dims.is_some() { Format::BbtoolsVectors } else { Format::Table },
            delimiter: table.delimiter().to_string(),
            decimal_comma: table.decimal_mark == DecimalMark::Comma,
            header: table.shape.header.is_some(),
            title_lines: table.title_lines,
        }
    }
}

impl ColumnProfile {
    pub fn new(name: &str, role: Role, missing: u64) -> Self {
        Self { name: name.to_owned(), role, missing, reason: None, range: None, distinct: None, commonest: Vec::new() }
    }

    pub fn of_input(column: &Column) -> Self {
        const SHOWN: usize = 5;
        let plain = |role| Self::new(&column.name, role, column.missing_cells());
        match &column.values {
            Values::Unknown(_) => plain(Role::Number),
            Values::Numbers(numbers) => Self { range: numbers.range(), ..plain(Role::Number) },
            Values::Text(text) => {
                let mut entries: Vec<_> = text.dictionary.entries.iter().collect();
                entries.sort_by_key(|entry| std::cmp::Reverse(entry.count()));
                let commonest = entries.iter().take(SHOWN).map(|entry| entry.text.clone()).collect();
                Self { distinct: Some(entries.len()), commonest, ..plain(Role::Category) }
            }
        }
    }

    pub fn left_out(self, reason: LeftOut) -> Self {
        Self { role: Role::Ignored, reason: Some(reason), ..self }
    }
}
