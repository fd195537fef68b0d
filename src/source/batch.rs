//! An open table, and the rows of it that are at hand.

use std::ops::Range;

use super::{Cell, ColumnType, Header, Vote, decimal};
use crate::{Result, text::DecimalMark};

/// The first rows, from which column types are inferred. The limits count cells and not bytes, which vary by dialect.
const HEAD_CELLS: usize = 200_000;
const HEAD_ROWS: Range<usize> = 20..1_000;
/// Few enough to stay in the processor's cache while each column is read.
const BATCH_CELLS: usize = 8_192;
const BATCH_ROWS: Range<usize> = 16..512;
const MAX_TEXT_BYTES: usize = 16 << 20;

/// What a format implements. Both methods add rows until the batch is full or the table ends.
pub trait Rows: Send {
    /// Does not use the rows up, and leaves faults for [`Self::read`] to report in their turn.
    fn peek(&mut self, batch: &mut Batch);
    fn read(&mut self, batch: &mut Batch) -> Result<()>;
}

pub struct Table<'a> {
    pub batch: Batch,
    rows: Box<dyn Rows + 'a>,
}

impl<'a> Table<'a> {
    pub(super) fn new(batch: Batch, rows: impl Rows + 'a) -> Self {
        Self { batch, rows: Box::new(rows) }
    }

    /// Puts the first rows in the batch, without using them up.
    pub fn peek(&mut self) {
        self.batch.start_head();
        self.rows.peek(&mut self.batch);
    }

    /// Puts up to `most` further rows in the batch, and none at the end. After a fault it holds the rows before it.
    pub fn advance(&mut self, most: usize) -> Result<()> {
        self.batch.start(most.min(self.batch.usual_rows()));
        self.rows.read(&mut self.batch)
    }
}

pub struct Batch {
    pub header: Header,
    /// Each row's line in its file, or its number from 1.
    pub(super) lines: Vec<u64>,
    /// (rows, columns), row-major. Holds the cells of columns that are declared to be numbers, with NaN for missing.
    pub(super) stored: Vec<f64>,
    /// (rows, columns), row-major. Holds all other cells, as spans of `text`.
    pub(super) spans: Vec<Range<u32>>,
    pub(super) text: String,
    pub(super) decimal_mark: DecimalMark,
    most_rows: usize,
}

impl Batch {
    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    pub fn usual_rows(&self) -> usize {
        (BATCH_CELLS / self.header.width()).clamp(BATCH_ROWS.start, BATCH_ROWS.end)
    }

    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> Cell<'_> {
        Cell { batch: self, row, column }
    }

    /// The cells of a column that are not missing.
    pub fn present(&self, column: usize) -> impl Iterator<Item = Cell<'_>> {
        (0..self.rows()).map(move |row| self.cell(row, column)).filter(|cell| !cell.is_missing())
    }

    /// A column as numbers, with NaN for a cell that is missing or is no number.
    pub fn numbers(&self, column: usize, values: &mut Vec<f64>) {
        let width = self.header.width();
        values.clear();
        if self.header.types[column] == ColumnType::Number {
            values.extend(self.stored.iter().skip(column).step_by(width));
        } else {
            values.resize(self.rows(), 0.0);
            decimal::parse_column(&self.text, |row| &self.spans[row * width + column], self.decimal_mark, values);
        }
        self.header.missing.blank_out(values);
    }

    /// What these rows say that a column holds.
    pub fn column_type(&self, column: usize) -> ColumnType {
        /// A few words at the top of a sparse column may be slips, so the decision waits for the rest.
        const FEWEST_VOTES: usize = 10;
        let present: Vec<Cell<'_>> = self.present(column).collect();
        let (cells, numbers) = (present.len(), present.iter().filter_map(|cell| cell.number()).count());
        let is_voted = || {
            let names: Vec<_> = present.iter().map(|cell| cell.category()).collect();
            Vote::over(names.iter().map(AsRef::as_ref)).is_for_numbers()
        };
        match self.header.types[column] {
            ColumnType::Category => ColumnType::Category,
            _ if self.header.vectors.is_some() || (cells > 0 && (numbers == cells || is_voted())) => ColumnType::Number,
            _ if cells < FEWEST_VOTES && numbers == 0 => ColumnType::Unknown,
            _ => ColumnType::Category,
        }
    }
}

/// For formats to fill.
impl Batch {
    pub(super) fn new(header: Header) -> Self {
        let (lines, stored, spans, text) = Default::default();
        Self { header, lines, stored, spans, text, decimal_mark: DecimalMark::Point, most_rows: 0 }
    }

    pub(super) fn start_head(&mut self) {
        self.start((HEAD_CELLS / self.header.width()).clamp(HEAD_ROWS.start, HEAD_ROWS.end));
    }

    fn start(&mut self, most_rows: usize) {
        self.most_rows = most_rows;
        self.lines.clear();
        self.text.clear();
        self.stored.clear();
        self.spans.clear();
    }

    pub(super) fn is_full(&self) -> bool {
        self.rows() >= self.most_rows || self.text.len() >= MAX_TEXT_BYTES
    }

    /// Adds a row from the number and the text of each column, of which its declared type decides the one that counts.
    pub(super) fn push<'a>(&mut self, line: u64, number: impl Fn(usize) -> f64, text: impl Fn(usize) -> &'a str) {
        self.stored.extend((0..self.header.width()).map(number));
        self.spans.extend((0..self.header.width()).map(|column| {
            let start = self.text.len() as u32;
            self.text.push_str(text(column));
            start..self.text.len() as u32
        }));
        self.lines.push(line);
    }

    /// The same in one copy, for a table that declares no numbers. `spans` rise through `text`, and are enough.
    pub(super) fn push_spans(&mut self, line: u64, text: &str, spans: &[Range<u32>]) {
        let (start, spans) = (self.text.len() as u32, &spans[..self.header.width()]);
        self.text.push_str(&text[..spans[spans.len() - 1].end as usize]);
        self.spans.extend(spans.iter().map(|span| start + span.start..start + span.end));
        self.lines.push(line);
    }
}
