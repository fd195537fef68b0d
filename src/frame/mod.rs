//! Tables in memory: the typed columns that a caller gives, and the results that are written as CSV or Parquet.

mod cells;
mod column;
#[cfg(feature = "parquet")]
mod parquet;
mod single;
mod texts;
mod writer;
mod zone;

use std::{borrow::Cow, path::Path, sync::Arc};

pub use cells::Cell;
pub use column::{Column, Columns, Values};
pub use single::as_written;
pub use writer::{FrameWriter, check_name, is_parquet_name};
pub use zone::Zone;

use self::cells::Cells;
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

/// A table that a command prints. An empty cell is missing.
#[derive(Clone, Debug)]
pub struct Frame {
    /// At least one.
    columns: Arc<[(String, CellType)]>,
    /// For each column.
    cells: Vec<Cells>,
    /// The column that the next cell goes to.
    next: usize,
}

impl Frame {
    pub(crate) fn new(columns: impl Into<Arc<[(String, CellType)]>>) -> Self {
        let columns = columns.into();
        Self { cells: vec![Cells::default(); columns.len()], columns, next: 0 }
    }

    /// From rows whose cells each come with their column's name. Columns that are not `typed` hold numbers.
    pub(crate) fn of_named(rows: &[Vec<(impl AsRef<str>, Cell)>], typed: &[(CellType, &[&str])]) -> Self {
        let names = rows.iter().take(1).flatten().map(|(name, _)| name.as_ref());
        let mut frame = Self::new(typed_columns(names, typed));
        rows.iter().for_each(|row| frame.push(row.iter().map(|(_, cell)| cell.borrowed())));
        frame
    }

    /// Row after row, in parts of any length. Only a column of [`CellType::Number`] keeps numbers as they are.
    pub(crate) fn push<'a>(&mut self, cells: impl IntoIterator<Item = Cell<&'a str>>) {
        for cell in cells {
            match (cell, self.columns[self.next].1) {
                (Cell::Text(_), _) | (_, CellType::Number) => self.cells[self.next].push(cell),
                _ => self.cells[self.next].push(Cell::Text(&cell.to_string())),
            }
            self.next = if self.next + 1 == self.columns.len() { 0 } else { self.next + 1 };
        }
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.cells.iter_mut().zip(&other.cells).for_each(|(own, other)| other.iter().for_each(|cell| own.push(cell)));
    }

    /// Turns its numbers into text now, so that the thread that writes it need not.
    pub(crate) fn print_ahead(&self) {
        self.cells.iter().for_each(|cells| drop(cells.printed()));
    }

    /// The name and type of each column.
    pub fn columns(&self) -> &[(String, CellType)] {
        &self.columns
    }

    /// Not counting the header.
    pub fn rows(&self) -> usize {
        self.cells.last().map_or(0, Cells::len)
    }

    /// The cells of one of [`Frame::columns`], from the top, as they are printed.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.cells.get(column).into_iter().flat_map(Cells::printed)
    }

    /// The same as numbers, with NaN for a cell that holds none.
    pub fn numbers(&self, column: usize) -> impl Iterator<Item = f64> {
        self.cells.get(column).into_iter().flat_map(Cells::iter).map(|cell| cell.number().unwrap_or(f64::NAN))
    }

    /// With a header. Text that a spreadsheet would take for a formula gets an apostrophe.
    pub fn to_csv(&self) -> String {
        self.csv(true)
    }

    pub(crate) fn csv(&self, has_header: bool) -> String {
        const INFALLIBLE: &str = "rows of one length can be written to memory, and are UTF-8";
        let (mut csv, mut columns) =
            (csv::Writer::from_writer(Vec::new()), Vec::from_iter(self.cells.iter().map(Cells::printed)));
        let mut write = |cells: &mut dyn Iterator<Item = Cow<'_, str>>| {
            cells.for_each(|cell| csv.write_field(cell.as_bytes()).expect(INFALLIBLE));
            csv.write_record(None::<&[u8]>).expect(INFALLIBLE);
        };
        if has_header {
            write(&mut self.columns.iter().map(|(name, _)| inert(name)));
        }
        for _ in 0..self.rows() {
            write(&mut columns.iter_mut().filter_map(Iterator::next).map(inert));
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
        frame.push([Cell::Text("=a|b"), Cell::Number(-1.5e-7), Cell::Text("x, y"), Cell::Text("")]);
        assert_eq!(frame.to_csv(), "'@set,effect\n'=a|b,-1.5e-7\n\"x, y\",\n");
        assert_eq!(Vec::from_iter(frame.cells(0)), ["=a|b", "x, y"]);
        assert!(matches!(Vec::from_iter(frame.numbers(1))[..], [-1.5e-7, missing] if missing.is_nan()));
    }
}
