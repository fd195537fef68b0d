//! One cell of a batch, as a number or as a category, and why it may be no number.

use std::borrow::Cow;

use super::{
    Batch, ColumnType, Declared,
    amount::is_ambiguous,
    date::{day_text, full_time_text},
    measure,
    spelling::{band_value, is_infinity, like_number, trimmed},
};
use crate::{
    Error,
    frame::CellType,
    text::{DecimalMark, argument, exact, flag_list, quoted},
};

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub(super) batch: &'a Batch,
    pub(super) row: usize,
    pub(super) column: usize,
}

impl<'a> Cell<'a> {
    /// The cell, if its column is declared to be numbers.
    #[inline(always)]
    pub fn stored(self) -> Option<f64> {
        let Batch { header, stored, .. } = self.batch;
        (header.types[self.column] == ColumnType::Number).then(|| stored[self.row * header.width() + self.column])
    }

    /// The cell in seconds since 1970 on the clock of its column's zone, if the column is declared to be dates.
    #[inline(always)]
    pub fn seconds(self) -> Option<f64> {
        self.instant().map(|instant| match self.batch.header.declared(self.column) {
            Declared::Zone(zone) => zone.wall_clock(instant),
            _ => instant,
        })
    }

    #[inline(always)]
    fn instant(self) -> Option<f64> {
        let Batch { header, stored, .. } = self.batch;
        (header.types[self.column] == ColumnType::Date).then(|| stored[self.row * header.width() + self.column])
    }

    #[inline(always)]
    pub(super) fn text(self) -> &'a str {
        trimmed(&self.batch.text, &self.batch.spans[self.row * self.batch.header.width() + self.column])
    }

    /// The finite number or amount that the cell holds, even if it counts as missing.
    #[inline]
    pub fn number(self) -> Option<f64> {
        let written = || self.batch.notation(self.column).read(self.text(), self.batch.marks.plain);
        self.stored().or_else(written).filter(|value| value.is_finite())
    }

    /// The middle of `10 - 20`, or the one end of `<5`.
    pub fn band(self) -> Option<f64> {
        band_value(self.text(), |end| self.batch.notation(self.column).read(end, self.batch.marks.plain))
    }

    /// Whether its column is declared to be days, without a time.
    pub fn is_day(self) -> bool {
        self.batch.header.cell_type(self.column) == CellType::Day
    }

    /// Whether only `--decimal` can tell what number it is.
    pub fn is_ambiguous(self) -> bool {
        let (text, unit) = (self.category(), self.batch.notation(self.column).unit());
        let number = measure::split(&text).filter(|_| !unit.is_empty()).map_or(&*text, |(number, _)| number);
        self.number().is_none() && is_ambiguous(number) && !self.batch.marks.is_given && text.contains(unit)
    }

    /// The cell's name as a category, even if it counts as missing.
    #[inline(always)]
    pub fn category(self) -> Cow<'a, str> {
        match self.batch.header.types[self.column] {
            ColumnType::Category | ColumnType::Unknown => self.text().into(),
            ColumnType::Number | ColumnType::Date => self.stored_text(),
        }
    }

    fn stored_text(self) -> Cow<'a, str> {
        let Batch { header, stored, .. } = self.batch;
        let value = stored[self.row * header.width() + self.column];

        match header.cell_type(self.column) {
            _ if value.is_nan() => "".into(),
            CellType::Day => day_text(value as i64).into(),
            CellType::Time | CellType::UtcTime => full_time_text(value).into(),

            _ if self.has_digits() => self.text().into(),
            _ => exact(value).into(),
        }
    }

    /// An integer that is too long for an `f64` keeps them as text.
    fn has_digits(self) -> bool {
        !self.batch.header.cell_types.is_empty() && !self.text().is_empty()
    }

    pub fn is_missing(self) -> bool {
        let missing = &self.batch.header.missing;
        let is_listed_number = || missing.has_numbers() && self.number().is_some_and(|it| missing.has_number(it));
        let is_word = match self.stored().or(self.instant()) {
            Some(value) if value.is_finite() => false,
            Some(value) => value.is_nan() || missing.has_word(&self.category()),
            None => missing.has_word(self.text()),
        };
        is_word || is_listed_number()
    }

    /// Whether two cells say the same, in any spelling of a number or of a missing value.
    pub fn agrees_with(self, other: Self) -> bool {
        self.category() == other.category()
            || (self.is_missing() && other.is_missing())
            || (self.number().is_some() && self.number() == other.number())
    }

    pub fn is_infinite(self) -> bool {
        is_infinity(&self.category())
    }

    /// The type of a column in which this is the first cell that is not missing.
    pub fn column_type(self) -> ColumnType {
        match self.batch.header.types[self.column] {
            ColumnType::Unknown if like_number(&self.category()) || self.number().is_some() => ColumnType::Number,
            ColumnType::Unknown | ColumnType::Date => ColumnType::Category,
            declared => declared,
        }
    }

    /// Whether the cell is no number, in a column whose type the table leaves open.
    pub fn may_be_slip(self) -> bool {
        self.batch.header.types[self.column] == ColumnType::Unknown && self.number().is_none()
    }

    pub fn place(self) -> String {
        self.batch.header.place(self.batch.lines[self.row], Some(self.column))
    }

    /// Why the numeric input `name` cannot take this cell. Flags are offered if they `can_retype` the column.
    pub fn not_a_number(self, name: &str, can_retype: bool) -> Error {
        let Batch { header, marks, lines, .. } = self.batch;
        if let (Some(value), None, Some(_)) = (self.stored(), &header.file, header.vectors) {
            let (row, column) = (lines[self.row] - 1, self.column);
            return Error::failure(format!("the input at [{row}, {column}] is {value:e}, beyond the limit of 3.4e38"))
                .cure("Use NaN for a missing value.");
        }
        let (cell, name) = (self.category(), argument(&flag_list([name])));
        let or_flags = |flags: String| if can_retype { format!(", or use {flags}.") } else { ".".to_owned() };
        let or_ignore = or_flags(format!("--ignore {name}"));
        let or_either = or_flags(format!("--categorical {name} or --ignore {name}"));
        let fix =
            format!("Fix the cell, count it as missing with --missing={}", argument(&header.missing.list_with(&cell)));
        let unit = self.batch.notation(self.column).unit();
        let (why, mut cure) = if self.number().is_some() {
            ("too large: the limit is 3.4e38", format!("Scale the column down{or_ignore}"))
        } else if self.is_infinite() {
            ("infinite", fix + &or_ignore)
        } else if self.is_ambiguous() {
            let cure = "Say which mark is the decimal one with --decimal point or --decimal comma";
            ("ambiguous: its mark may be for decimals or for thousands", format!("{cure}, or fix the cell{or_either}"))
        } else if (like_number(&cell) || measure::split(&cell).is_some()) && !unit.is_empty() {
            ("not written like the rest of its column", format!("Write it as they are, with {unit}{or_either}"))
        } else if like_number(&cell) {
            let example = if marks.plain == DecimalMark::Comma { "-1234,5" } else { "-1234.5" };
            let plainly = "a thousands separator, brackets, currency or percent sign must suit the whole column";
            ("not a plain number", format!("Write it like {example}{or_either} To be read, {plainly}."))
        } else {
            ("not a number", fix + &or_either)
        };
        if header.first_line == Some(lines[self.row]) {
            cure += &format!(" If the line is no sample, give {}.", header.skipped.flag_adding(lines[self.row]));
        }
        Error::failure(format!("{} is {why}", quoted(&cell))).at(self.place()).cure(cure)
    }
}
