//! From the values of a column chunk to the cells of a batch.

use std::ops::Range;

use parquet::{
    column::reader::{ColumnReader, ColumnReaderImpl},
    data_type::{ByteArray, ByteArrayType, DataType},
    errors::ParquetError,
    file::reader::RowGroupReader,
};

use super::{dictionary, meaning::Meaning};
use crate::{
    Result,
    frame::as_written,
    source::{Batch, DAY_SECONDS, date::clock_text, slot::Slot},
};

pub trait Decode: Send {
    /// Takes up to so many rows out of the file, and gives their number.
    fn read(&mut self, rows: usize) -> Result<usize, ParquetError>;

    /// Puts those rows in a batch.
    fn fill(&self, batch: &mut Batch, column: usize, rows: Range<usize>) -> Result<()>;

    /// The bytes of the longest text in its dictionary, which any row may repeat.
    fn longest(&self) -> usize {
        0
    }
}

struct Decoder<T: DataType, F> {
    reader: ColumnReaderImpl<T>,
    /// 0 for a null. Empty for a column that can have none.
    levels: Vec<i16>,
    values: Vec<T::T>,
    put: F,
}

impl<T: DataType, F: Fn(Slot<'_>, &T::T) + Send> Decode for Decoder<T, F> {
    fn read(&mut self, rows: usize) -> Result<usize, ParquetError> {
        self.levels.clear();
        self.values.clear();
        Ok(self.reader.read_records(rows, Some(&mut self.levels), None, &mut self.values)?.0)
    }

    fn fill(&self, batch: &mut Batch, column: usize, rows: Range<usize>) -> Result<()> {
        if self.values.len() == rows.len() {
            return batch.fill(column, rows.zip(&self.values), &self.put);
        }
        let present = rows.zip(&self.levels).filter(|(_, level)| **level > 0).map(|(row, _)| row);
        batch.fill(column, present.zip(&self.values), &self.put)
    }
}

fn of<T: DataType>(reader: ColumnReaderImpl<T>, put: impl Fn(Slot<'_>, &T::T) + Send + 'static) -> Box<dyn Decode> {
    Box::new(Decoder { reader, levels: Vec::new(), values: Vec::new(), put })
}

pub fn decoder(group: &dyn RowGroupReader, leaf: usize, meaning: Meaning) -> Result<Box<dyn Decode>, ParquetError> {
    use ColumnReader::{
        BoolColumnReader as Bool, ByteArrayColumnReader as Bytes, DoubleColumnReader as Double,
        FixedLenByteArrayColumnReader as Fixed, FloatColumnReader as Float, Int32ColumnReader as Int32,
        Int64ColumnReader as Int64, Int96ColumnReader as Int96,
    };
    Ok(match (group.get_column_reader(leaf)?, meaning) {
        (_, Meaning::Null) => Box::new(Nulls),
        (Bool(it), Meaning::Boolean(words)) => of(it, move |slot, &value| slot.text(words[usize::from(value)])),
        (Double(it), _) => of(it, |slot, &value| slot.number(value)),
        (Float(it), _) => of(it, |slot, &value| slot.number(as_written(value))),
        (Int32(it), Meaning::Integer { is_signed: true }) => of(it, |slot, &value| slot.number(value.into())),
        (Int32(it), Meaning::Integer { .. }) => of(it, |slot, value| slot.number(value.cast_unsigned().into())),
        (Int64(it), Meaning::Integer { is_signed: true }) => of(it, |slot, &value| slot.integer(value.into())),
        (Int64(it), Meaning::Integer { .. }) => of(it, |slot, value| slot.integer(value.cast_unsigned().into())),
        (Int32(it), _) => of(it, move |slot, &value| put_counted(slot, value.into(), meaning)),
        (Int64(it), _) => of(it, move |slot, &value| put_counted(slot, value, meaning)),
        (Int96(it), _) => of(it, move |slot, value| put_counted(slot, value.to_micros(), meaning)),
        (Bytes(reader), Meaning::Text) => {
            let column = group.metadata().column(leaf).column_descr();
            let coded = dictionary::open(group.get_column_page_reader(leaf)?, column)?;
            let longest = coded.as_ref().map_or(0, |(dictionary, _)| dictionary.longest());
            let codes = coded.map(|(dictionary, codes)| of(codes, move |slot, &code| slot.text(dictionary.text(code))));
            let put = |slot: Slot<'_>, value: &ByteArray| slot.bytes(value.data());
            let plain = Decoder { reader, levels: Vec::new(), values: Vec::new(), put };
            Box::new(Texts { has_codes_left: codes.is_some(), codes, longest, plain, coded_rows: 0, all_coded_rows: 0 })
        }
        (Bytes(it), _) => of(it, move |slot, value| put_bytes(slot, value.data(), meaning)),
        (Fixed(it), _) => of(it, move |slot, value| put_bytes(slot, value.data(), meaning)),
        (Bool(_), _) => return Err(ParquetError::General("a column's types disagree".to_owned())),
    })
}

/// Codes for as long as they last: a writer gives up a dictionary that grows too large.
struct Texts<F> {
    codes: Option<Box<dyn Decode>>,
    has_codes_left: bool,
    longest: usize,
    plain: Decoder<ByteArrayType, F>,
    /// Of the last `read`, and of them all.
    coded_rows: usize,
    all_coded_rows: usize,
}

impl<F: Fn(Slot<'_>, &ByteArray) + Send> Decode for Texts<F> {
    fn read(&mut self, rows: usize) -> Result<usize, ParquetError> {
        self.coded_rows = 0;
        if let Some(codes) = self.codes.as_mut().filter(|_| self.has_codes_left) {
            self.coded_rows = codes.read(rows)?;
            self.all_coded_rows += self.coded_rows;
            if self.coded_rows == rows {
                return Ok(rows);
            }
            self.has_codes_left = false;
            self.plain.reader.skip_records(self.all_coded_rows)?;
        }
        Ok(self.coded_rows + self.plain.read(rows - self.coded_rows)?)
    }

    fn fill(&self, batch: &mut Batch, column: usize, rows: Range<usize>) -> Result<()> {
        let first_plain = rows.start + self.coded_rows;
        self.codes.iter().try_for_each(|codes| codes.fill(batch, column, rows.start..first_plain))?;
        self.plain.fill(batch, column, first_plain..rows.end)
    }

    fn longest(&self) -> usize {
        self.longest
    }
}

struct Nulls;

impl Decode for Nulls {
    fn read(&mut self, rows: usize) -> Result<usize, ParquetError> {
        Ok(rows)
    }

    fn fill(&self, _: &mut Batch, _: usize, _: Range<usize>) -> Result<()> {
        Ok(())
    }
}

/// An integer that counts hundredths, days or ticks.
#[inline]
fn put_counted(slot: Slot<'_>, count: i64, meaning: Meaning) {
    match meaning {
        Meaning::Decimal { scale, .. } => put_decimal(slot, count.into(), scale),
        Meaning::Day => slot.number(count as f64 * DAY_SECONDS as f64),
        // In whole microseconds, which never round up to the next second.
        Meaning::Timestamp { ticks, .. } => {
            slot.number(count.div_euclid(ticks) as f64 + (count.rem_euclid(ticks) * 1_000_000 / ticks) as f64 / 1e6);
        }
        Meaning::TimeOfDay { ticks } => slot.text(&clock_text(count.div_euclid(ticks))),
        Meaning::Duration { ticks } => slot.number(count as f64 / ticks as f64),
        Meaning::Period(period) => slot.number(period.start(count).map_or(f64::NAN, |start| start as f64)),
        _ => slot.integer(count.into()),
    }
}

/// The nearest `f64`, which its text would give too.
#[inline]
fn put_decimal(slot: Slot<'_>, digits: i128, scale: i32) {
    match scale {
        0 => slot.integer(digits),
        1..=18 if digits.unsigned_abs() < 1 << 53 => slot.number(digits as i64 as f64 / 10i64.pow(scale as u32) as f64),
        _ => slot.number(fast_float2::parse(format!("{digits}e-{scale}")).unwrap_or(f64::NAN)),
    }
}

#[inline]
fn put_bytes(slot: Slot<'_>, bytes: &[u8], meaning: Meaning) {
    match (meaning, bytes) {
        (Meaning::Decimal { scale, .. }, [first, ..]) => {
            // Two's complement, the highest byte first. Of over 38 digits, only the leading ones matter.
            let start = i128::from(first.cast_signed() >> 7);
            match bytes.iter().try_fold(start, |sum, &byte| Some(sum.checked_mul(256)? | i128::from(byte))) {
                Some(digits) => put_decimal(slot, digits, scale),
                None => {
                    let digits = bytes.iter().fold(start as f64, |sum, &byte| sum * 256.0 + f64::from(byte));
                    slot.number(digits / libm::exp10(scale.into()));
                }
            }
        }
        (Meaning::Float, &[low, high]) => slot.number(half::f16::from_le_bytes([low, high]).to_f64()),
        (Meaning::Integer128 { is_signed }, _) => match bytes.try_into().map(i128::from_le_bytes) {
            Ok(value) if is_signed || value >= 0 => slot.integer(value),
            value => slot.number(value.map_or(f64::NAN, |value| value.cast_unsigned() as f64)),
        },
        (Meaning::Interval, _) => {
            if let &[months, days, milliseconds] = bytes.as_chunks().0 {
                // A month is 30 days, as where DuckDB compares intervals.
                let [months, days, milliseconds] = [months, days, milliseconds].map(u32::from_le_bytes).map(f64::from);
                slot.number((months * 30.0 + days) * DAY_SECONDS as f64 + milliseconds / 1e3);
            }
        }
        (Meaning::Uuid, _) if bytes.len() == 16 => {
            let hex = |part: &[u8]| part.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
            slot.text(&[0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex(&bytes[part])).join("-"));
        }
        _ => slot.bytes(bytes),
    }
}
