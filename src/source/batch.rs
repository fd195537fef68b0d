//! An open table, and the rows of it that are at hand.

use std::ops::Range;

use super::{
    Cell, ColumnType, Declared, Header, Vote, decimal, like_band,
    notation::{Marks, Notation},
};
use crate::{
    Result,
    text::{DecimalMark, has_leading_zero},
};

/// The first rows, from which column types are inferred. The limits count cells and not bytes, which vary by dialect.
const HEAD_CELLS: usize = 200_000;
const HEAD_ROWS: Range<usize> = 20..1_000;
/// Few enough to stay in the processor's cache while each column is read.
const BATCH_CELLS: usize = 8_192;
const BATCH_ROWS: Range<usize> = 16..512;
pub(super) const MAX_TEXT_BYTES: usize = 16 << 20;

/// What a format implements. Both methods add rows until the batch is full or the table ends.
pub trait Rows: Send {
    /// Does not use the rows up, and leaves faults for [`Self::read`] to report in their turn.
    fn peek(&mut self, batch: &mut Batch);
    fn read(&mut self, batch: &mut Batch) -> Result<()>;

    /// Before the first `read`: the other columns may be left missing.
    fn select(&mut self, _wanted: Vec<bool>) {}
}

pub struct Table<'a> {
    pub batch: Batch,
    rows: Box<dyn Rows + 'a>,
}

impl<'a> Table<'a> {
    pub(super) fn new(batch: Batch, rows: impl Rows + 'a) -> Self {
        Self { batch, rows: Box::new(rows) }
    }

    /// Says which columns will be looked at, which saves reading the others in some formats.
    pub fn select(&mut self, columns: impl IntoIterator<Item = usize>) {
        let mut wanted = vec![false; self.batch.header.width()];
        columns.into_iter().for_each(|column| wanted[column] = true);
        self.rows.select(wanted);
    }

    /// Puts the first rows in the batch, without using them up.
    pub fn peek(&mut self) {
        self.batch.start_head();
        self.rows.peek(&mut self.batch);
    }

    /// Puts up to `most` further rows in the batch, and none at the end. After a fault it holds the rows before it.
    pub fn advance(&mut self, most: usize) -> Result<()> {
        self.batch.start(most.min(self.batch.usual_rows()));
        let outcome = self.rows.read(&mut self.batch);
        self.batch.settle_notations();
        outcome
    }
}

pub struct Batch {
    pub header: Header,
    /// Each row's line in its file, or its number from 1.
    pub(super) lines: Vec<u64>,
    /// (rows, columns), row-major. Holds the cells of columns that are declared to be numbers or dates, with NaN for missing.
    pub(super) stored: Vec<f64>,
    /// (rows, columns), row-major. Holds all other cells, and the digits of long integers, as spans of `text`.
    pub(super) spans: Vec<Range<u32>>,
    pub(super) text: String,
    pub(super) marks: Marks,
    /// By column; `None` until it has a cell. Empty for a format that has only plain numbers.
    pub(super) notations: Vec<Option<Notation>>,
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
            values.extend(self.stored.chunks_exact(width).map(|row| row[column]));
            if values.iter().fold(false, |any, value| any | value.is_infinite()) {
                (0..self.rows())
                    .filter(|&row| self.cell(row, column).is_missing())
                    .for_each(|row| values[row] = f64::NAN);
            }
        } else {
            self.plain_numbers(column, values);
            if values.iter().fold(false, |any, value| any | value.is_nan()) {
                for (row, value) in values.iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
                    let cell = self.cell(row, column);
                    if cell.text().bytes().any(|byte| byte.is_ascii_digit() || byte == b'-') && !cell.is_missing() {
                        *value = cell.number().unwrap_or(f64::NAN);
                    }
                }
            }
        }
        self.header.missing.blank_out(values);
    }

    /// The fast way for a column of text, which gives NaN for an amount too.
    fn plain_numbers(&self, column: usize, values: &mut Vec<f64>) {
        values.resize(self.rows(), f64::NAN);
        if self.notation(column).is_plain() {
            let span = |row: usize| &self.spans[row * self.header.width() + column];
            decimal::parse_column(&self.text, span, self.marks.plain, values);
        }
    }

    /// Most columns are like this, and need no closer look.
    fn is_all_plain(&self, column: usize) -> bool {
        let mut values = Vec::new();
        if self.header.types[column] == ColumnType::Unknown && !self.header.missing.has_numbers() {
            self.plain_numbers(column, &mut values);
        }
        !values.is_empty() && values.iter().all(|value| !value.is_nan())
    }

    pub(super) fn notation(&self, column: usize) -> &Notation {
        self.notations.get(column).and_then(Option::as_ref).unwrap_or(&Notation::BARE)
    }

    /// The currency, `%` or other unit of a column's numbers, or nothing; `None` until the column has a cell.
    pub fn unit(&self, column: usize) -> Option<&str> {
        self.notations.get(column).map_or(Some(""), |notation| Some(notation.as_ref()?.unit()))
    }

    /// A column's decimal mark, if the other one separates its thousands.
    pub fn mark_beside_separators(&self, column: usize) -> Option<DecimalMark> {
        self.notation(column).mark_beside_separators(self.marks.plain)
    }

    /// Whether a column has bands such as `3+`, and few enough numbers for those to be categories too.
    /// Any other text counts as one beside a few measures such as `2 doors`.
    pub fn has_bands(&self, column: usize) -> bool {
        if let Notation::Measures { are_varied, .. } = self.notation(column) {
            return !are_varied && self.present(column).any(|cell| cell.number().is_none());
        }
        let is_open = self.header.types[column] == ColumnType::Unknown && self.header.vectors.is_none();
        is_open
            && !self.is_all_plain(column)
            && self.present(column).any(|cell| cell.number().is_none() && like_band(cell.text()))
            && Vote::over(self.present(column).map(Cell::text)).has_few_numbers()
    }

    /// What these rows say that a column holds.
    pub fn column_type(&self, column: usize) -> ColumnType {
        /// A few words at the top of a sparse column may be slips, so the decision waits for the rest.
        const FEWEST_VOTES: usize = 10;
        if self.is_all_plain(column) {
            return ColumnType::Number;
        }
        let present: Vec<Cell<'_>> = self.present(column).collect();
        let (cells, numbers) = (present.len(), present.iter().filter_map(|cell| cell.number()).count());
        let is_voted = || {
            let names: Vec<_> = present.iter().map(|cell| cell.category()).collect();
            Vote::over(names.iter().map(AsRef::as_ref)).is_for_numbers()
        };
        let are_decimals = || {
            let is_code = |cell: &Cell<'_>| cell.text().split('.').next().is_some_and(has_leading_zero);
            let is_fraction = |cell: &Cell<'_>| cell.number().is_some_and(|number| number.fract() != 0.0);
            present.iter().any(is_fraction) && !present.iter().any(is_code) && is_voted()
        };
        match self.header.types[column] {
            _ if *self.header.declared(column) == Declared::Categories => ColumnType::Category,
            _ if *self.header.declared(column) == Declared::Text && are_decimals() => ColumnType::Number,
            ColumnType::Category | ColumnType::Date => ColumnType::Category,
            _ if matches!(self.notation(column), Notation::Measures { .. }) => ColumnType::Number,
            _ if self.header.vectors.is_some() || (cells > 0 && (numbers == cells || is_voted())) => ColumnType::Number,
            _ if cells < FEWEST_VOTES && numbers == 0 => ColumnType::Unknown,
            _ => ColumnType::Category,
        }
    }
}

/// For formats to fill.
impl Batch {
    pub(super) fn new(header: Header) -> Self {
        let (lines, stored, spans, text, notations) = Default::default();
        Self { header, lines, stored, spans, text, marks: Marks::POINT, notations, most_rows: 0 }
    }

    /// For the columns that have their first cells in these rows.
    pub(super) fn settle_notations(&mut self) {
        for column in 0..self.notations.len() {
            if self.notations[column].is_none() {
                let cells: Vec<&str> = if self.is_all_plain(column) {
                    // One fraction, if there is any, speaks for them all.
                    let text = |row: usize| self.cell(row, column).text();
                    vec![(0..self.rows()).map(text).find(|cell| cell.contains(['.', ','])).unwrap_or(text(0))]
                } else {
                    self.present(column).map(Cell::text).collect()
                };
                self.notations[column] = (!cells.is_empty()).then(|| Notation::of(&cells, self.marks));
            }
        }
    }

    pub(super) fn start_head(&mut self) {
        self.start((HEAD_CELLS / self.header.width()).clamp(HEAD_ROWS.start, HEAD_ROWS.end));
    }

    pub(super) fn start(&mut self, most_rows: usize) {
        self.most_rows = most_rows;
        self.lines.clear();
        self.text.clear();
        self.stored.clear();
        self.spans.clear();
    }

    /// After a fault that left its rows half filled.
    pub(super) fn discard(&mut self) {
        self.start(0);
    }

    pub(super) fn room(&self) -> usize {
        self.most_rows - self.rows()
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
