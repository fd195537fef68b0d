//! What is known of a table before its rows are read.

use std::ops::Range;

use serde::Serialize;

use super::{Names, missing::Missing};
use crate::{
    Error,
    frame::{CellType, Zone},
    ragged::SparseLayout,
    spec::{Delimiter, LineNumbers},
    text::{count, shortened},
};

pub const MAX_COLUMNS: usize = 100_000;
/// The name of the column that holds all the sparse ones.
pub const SPARSE_COLUMN: &str = "features";

/// Whether a table of so many columns is to stay sparse, given the `entries` that are not zero in some `rows`.
pub fn stays_sparse(columns: usize, rows: usize, entries: usize) -> bool {
    columns > 500 && entries.saturating_mul(10) <= columns.saturating_mul(rows)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    Number,
    Category,
    /// Stored as seconds since 1970. A recipe that reads no dates takes their text.
    Date,
    /// Only the cells can tell.
    Unknown,
}

impl From<CellType> for ColumnType {
    fn from(cell_type: CellType) -> Self {
        match cell_type {
            CellType::Number | CellType::Integer | CellType::Unsigned => Self::Number,
            CellType::Day | CellType::Time | CellType::UtcTime => Self::Date,
            CellType::Boolean | CellType::Text => Self::Category,
        }
    }
}

/// What a format says of a column, besides the type of its cells. Rules before version 3 take none of it.
#[derive(Clone, Debug, PartialEq)]
pub enum Declared {
    Nothing,
    /// Whatever its values look like.
    Categories,
    /// It may spell decimals, for which its writer had no type.
    Text,
    Zone(Zone),
    Weight,
    /// A key in the names of folders, which may have been the last column before the table was partitioned.
    DisplacedKey,
    /// All the sparse columns of the table, with cells such as `3:0.5 7:-1`.
    Sparse(SparseLayout),
}

#[derive(Clone)]
pub struct Header {
    /// The table's name in messages.
    pub name: String,
    pub columns: Names,
    /// Whether the names of the columns are the table's own, and not made from their numbers.
    pub is_named: bool,
    /// Whether the first column holds the unnamed row index that pandas and R write.
    pub has_index: bool,
    /// The number of cells in a row, with any empty columns at the end.
    pub padded_width: usize,
    pub vectors: Option<Vectors>,
    /// `None` for a table in memory.
    pub file: Option<FileProfile>,
    /// A warning about a guess that may be wrong.
    pub doubt: Option<String>,
    /// About columns that the format has and the table lacks.
    pub note: Option<String>,
    /// Empty for a format of text.
    pub(super) cell_types: Vec<CellType>,
    /// Rows of nothing but delimiters at the end, where others like them are samples.
    pub padding_rows: u64,
    /// What was given to `--skip-lines`.
    pub(super) skipped: LineNumbers,
    /// The line of the first row.
    pub(super) first_line: Option<u64>,
    /// As the format declares them.
    pub(super) types: Vec<ColumnType>,
    /// By column, or empty.
    pub(super) declarations: Vec<Declared>,
    pub(super) missing: Missing,
}

/// A table that declares its columns to be inputs, then perhaps a weight, then outputs, all of them numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vectors {
    pub inputs: usize,
    pub weight: Option<usize>,
    pub outputs: usize,
}

/// How a file is written, for people and for scripts.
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
    Arff,
    Libsvm,
    Parquet,
}

impl FileProfile {
    pub(super) fn new(name: &str, format: Format, delimiter: Delimiter, header: bool) -> Self {
        let (name, delimiter) = (name.to_owned(), delimiter.to_string());
        Self { name, format, delimiter, decimal_comma: false, header, title_lines: 0 }
    }

    pub(super) fn undelimited(name: &str, format: Format) -> Self {
        Self { delimiter: String::new(), ..Self::new(name, format, Delimiter::COMMA, true) }
    }
}

impl Header {
    pub(super) fn new(name: &str, names: Option<&[String]>, types: Vec<ColumnType>, missing: Missing) -> Self {
        Self {
            name: name.to_owned(),
            columns: names.map_or_else(|| Names::numbered(types.len()), Names::new),
            is_named: names.is_some(),
            has_index: names.and_then(<[_]>::first).is_some_and(String::is_empty),
            padded_width: types.len(),
            vectors: None,
            file: None,
            doubt: None,
            note: None,
            cell_types: Vec::new(),
            padding_rows: 0,
            skipped: LineNumbers::default(),
            first_line: None,
            types,
            declarations: Vec::new(),
            missing,
        }
    }

    pub fn width(&self) -> usize {
        self.types.len()
    }

    pub fn declares_dates(&self, column: usize) -> bool {
        self.types[column] == ColumnType::Date
    }

    #[inline]
    pub fn declared(&self, column: usize) -> &Declared {
        self.declarations.get(column).unwrap_or(&Declared::Nothing)
    }

    /// The column that the format itself gives as the rows' weights.
    pub fn weight(&self) -> Option<usize> {
        let declared = || self.declarations.iter().position(|declared| *declared == Declared::Weight);
        self.vectors.and_then(|vectors| vectors.weight).or_else(declared)
    }

    /// The type that a copy of a column keeps.
    pub fn cell_type(&self, column: usize) -> CellType {
        self.cell_types.get(column).copied().unwrap_or(CellType::Text)
    }

    pub fn noun(&self) -> &'static str {
        if self.file.is_some() { "file" } else { "table" }
    }

    /// Takes empty columns at the end of an unnamed table for columns after all.
    pub fn widen(&mut self, width: usize) {
        self.columns = Names::numbered(width);
        self.types.resize(width, ColumnType::Unknown);
    }

    /// The cells that count as missing, besides empty ones.
    pub fn missing_words(&self) -> &[String] {
        self.missing.words()
    }

    /// BBTools reads tab-separated numbers with no header lines at all.
    pub fn may_be_bare_vectors(&self) -> bool {
        let has_tabs = self.file.as_ref().is_some_and(|file| file.delimiter == Delimiter::TAB.to_string());
        has_tabs && !self.is_named && self.vectors.is_none()
    }

    /// A line of a file or a row in memory, and perhaps a column, as messages name them.
    pub(super) fn place(&self, line: u64, column: Option<usize>) -> String {
        let name = |place: usize| self.columns.all().get(place).filter(|_| self.is_named);
        let column = column.map_or_else(String::new, |place| match name(place) {
            Some(name) => format!(", column {} ({})", place + 1, shortened(name)),
            None => format!(", column {}", place + 1),
        });
        let has_lines = self.file.as_ref().is_some_and(|file| file.format != Format::Parquet);
        format!("{}, {} {line}{column}", self.name, if has_lines { "line" } else { "row" })
    }
}

impl Vectors {
    pub fn output_places(self) -> Range<usize> {
        let first = self.inputs + usize::from(self.weight.is_some());
        first..first + self.outputs
    }
}

pub fn too_many_columns() -> Error {
    Error::failure(format!("there are more than {} columns, the limit", count(MAX_COLUMNS)))
        .cure("Put each sample on a line of its own, with fewer columns.")
}
