//! Tables in memory: the typed columns that a caller gives, and the results that are written as CSV or Parquet.

mod column;
#[cfg(feature = "parquet")]
mod parquet;
mod single;
mod texts;
mod writer;
mod zone;

use std::{borrow::Cow, path::Path, sync::Arc};

pub use column::{Column, Columns, Values};
pub use single::as_written;
pub use writer::{FrameWriter, check_name, is_parquet_name};
pub use zone::Zone;

use self::texts::Texts;
use crate::{Result, text::inert};

/// What the cells of a [`Frame`]'s column hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CellType {
    /// Fits an `f64` exactly.
    Number,
    /// Fits an `i64`.
    Integer,
    /// Fits a `u64`.
    Unsigned,
    /// `true` or `false`, in any letter case.
    Boolean,
    /// Such as `2024-03-01`.
    Day,
    /// Such as `2024-03-01 17:45:30.25`, in no zone.
    Time,
    /// The same in UTC.
    UtcTime,
    /// Anything.
    Text,
}

/// A table that a command prints. Cells are held as they are printed, and an empty one is missing.
#[derive(Clone, Debug)]
pub struct Frame {
    /// At least one.
    columns: Arc<[(String, CellType)]>,
    /// Row-major.
    cells: Texts,
}

impl Frame {
    pub(crate) fn new(columns: impl Into<Arc<[(String, CellType)]>>) -> Self {
        Self { columns: columns.into(), cells: Texts::default() }
    }

    /// From rows whose cells each come with their column's name. Columns that are not `typed` hold numbers.
    pub(crate) fn of_named(rows: &[Vec<(impl AsRef<str>, String)>], typed: &[(CellType, &[&str])]) -> Self {
        let names = rows.iter().take(1).flatten().map(|(name, _)| name.as_ref());
        let mut frame = Self::new(typed_columns(names, typed));
        rows.iter().for_each(|row| frame.push(row.iter().map(|(_, cell)| cell)));
        frame
    }

    pub(crate) fn push(&mut self, row: impl IntoIterator<Item: AsRef<str>>) {
        self.cells.extend(row);
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.cells.append(&other.cells);
    }

    /// The name and type of each column.
    pub fn columns(&self) -> &[(String, CellType)] {
        &self.columns
    }

    /// Not counting the header.
    pub fn rows(&self) -> usize {
        self.cells.len().checked_div(self.columns.len()).unwrap_or(0)
    }

    /// The cells of one of [`Frame::columns`], from the top.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        (column..self.cells.len()).step_by(self.columns.len().max(1)).map(|place| self.cells.get(place))
    }

    /// With a header. Text that a spreadsheet would take for a formula gets an apostrophe.
    pub fn to_csv(&self) -> String {
        self.csv(true)
    }

    pub(crate) fn csv(&self, has_header: bool) -> String {
        const INFALLIBLE: &str = "rows of one length can be written to memory, and are UTF-8";
        let (mut csv, width) = (csv::Writer::from_writer(Vec::new()), self.columns.len());
        let mut write = |cells: &mut dyn Iterator<Item = Cow<'_, str>>| {
            cells.for_each(|cell| csv.write_field(cell.as_bytes()).expect(INFALLIBLE));
            csv.write_record(None::<&[u8]>).expect(INFALLIBLE);
        };
        if has_header {
            write(&mut self.columns.iter().map(|(name, _)| inert(name)));
        }
        for row in 0..self.rows() {
            write(&mut (row * width..(row + 1) * width).map(|place| inert(self.cells.get(place))));
        }
        String::from_utf8(csv.into_inner().expect(INFALLIBLE)).expect(INFALLIBLE)
    }

    /// Writes Parquet if the name ends in `.parquet`, and otherwise CSV; whole or not at all. `-` is stdout.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut writer = FrameWriter::create(path.as_ref())?;
        writer.write(self)?;
        writer.finish()
    }
}

/// Columns that are not `typed` hold numbers.
pub fn typed_columns(
    names: impl IntoIterator<Item: Into<String>>,
    typed: &[(CellType, &[&str])],
) -> Vec<(String, CellType)> {
    let with_type = |name: String| {
        let listed = typed.iter().find(|(_, names)| names.contains(&name.as_str()));
        (name, listed.map_or(CellType::Number, |&(cell_type, _)| cell_type))
    };
    names.into_iter().map(Into::into).map(with_type).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_csv_guards_text_against_spreadsheets() {
        let mut frame = Frame::new(typed_columns(["@set", "effect"], &[(CellType::Text, &["@set"])]));
        frame.push(["=a|b", "-1.5e-3", "x, y", ""]);
        assert_eq!(frame.to_csv(), "'@set,effect\n'=a|b,-1.5e-3\n\"x, y\",\n");
        assert_eq!(Vec::from_iter(frame.cells(0)), ["=a|b", "x, y"]);
    }
}
