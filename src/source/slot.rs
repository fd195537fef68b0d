//! Filling a batch column by column, for formats whose cells have types.

use std::{borrow::Cow, fmt::Write, ops::Range};

use super::Batch;
use crate::{Error, Result};

/// Spans are `u32`.
const MOST_TEXT_BYTES: usize = 1 << 30;
/// From here on, the shortest text of an `f64` may lack digits of the integer that it stands for.
const LONG_INTEGER: u128 = 1_000_000_000_000_000;

/// What is not UTF-8 is escaped, so that different values stay apart.
#[inline(always)]
pub fn escaped(value: &[u8]) -> Cow<'_, str> {
    str::from_utf8(value).map_or_else(|_| value.escape_ascii().to_string().into(), Cow::from)
}

/// A cell that is missing until it is set.
pub struct Slot<'a> {
    number: &'a mut f64,
    span: &'a mut Range<u32>,
    text: &'a mut String,
}

impl Slot<'_> {
    /// For a date, seconds since 1970.
    #[inline(always)]
    pub fn number(self, value: f64) {
        *self.number = value;
    }

    #[inline(always)]
    pub fn integer(self, value: i128) {
        if value.unsigned_abs() < LONG_INTEGER {
            return self.number(value as i64 as f64);
        }
        let start = self.text.len() as u32;
        write!(self.text, "{value}").ok();
        (*self.number, *self.span) = (value as f64, start..self.text.len() as u32);
    }

    #[inline(always)]
    pub fn bytes(self, value: &[u8]) {
        self.text(&escaped(value));
    }

    #[inline(always)]
    pub fn text(self, value: &str) {
        if self.text.len() < MOST_TEXT_BYTES {
            let start = self.text.len() as u32;
            self.text.push_str(value);
            *self.span = start..self.text.len() as u32;
        }
    }
}

impl Batch {
    /// Adds up to `most` rows of missing cells, numbered from `line`, and gives their places.
    pub(super) fn add_rows(&mut self, line: u64, most: u64) -> Range<usize> {
        let first = self.rows();
        self.lines.extend(line..line + most.min(self.room() as u64));
        let cells = self.rows() * self.header.width();
        self.stored.resize(cells, f64::NAN);
        self.spans.resize(cells, 0..0);
        first..self.rows()
    }

    /// Lets `put` set a column's cell in each of `rows`, which come with their values.
    #[inline(always)]
    pub(super) fn fill<T>(
        &mut self,
        column: usize,
        rows: impl IntoIterator<Item = (usize, T)>,
        put: impl Fn(Slot<'_>, T),
    ) -> Result<()> {
        let (width, stored, spans) = (self.header.width(), &mut self.stored[..], &mut self.spans[..]);
        for (row, value) in rows {
            let place = row * width + column;
            put(Slot { number: &mut stored[place], span: &mut spans[place], text: &mut self.text }, value);
        }
        if self.text.len() < MOST_TEXT_BYTES {
            return Ok(());
        }
        Err(Error::failure("a few rows hold over 1 GiB of text, the limit")
            .at(self.header.place(self.lines[0], Some(column)))
            .cure("Leave the column out with --ignore."))
    }
}
