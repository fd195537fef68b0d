//! Frames as the row groups of a Parquet file.

use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use parquet::{
    basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical},
    data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type},
    errors::{ParquetError, Result as ParquetResult},
    file::{
        properties::WriterProperties,
        writer::{SerializedColumnWriter, SerializedFileWriter},
    },
    schema::types::Type,
};

use super::{Cell, CellType, Frame};
use crate::{Error, Result, files::Output, text::quoted};

/// A row group is held in memory until it has this many.
const GROUP_CELLS: usize = 1 << 20;

pub struct Writer {
    name: PathBuf,
    /// Until the first frame shows the columns.
    output: Option<Output>,
    /// With the rows that are not yet written.
    file: Option<(SerializedFileWriter<Output>, Frame)>,
}

impl Writer {
    pub fn new(output: Output, name: &Path) -> Self {
        Self { name: name.to_owned(), output: Some(output), file: None }
    }

    pub fn write(&mut self, frame: &Frame) -> Result<()> {
        if let Some(output) = self.output.take() {
            let file = start(output, frame).map_err(|cause| failed(&self.name, cause))?;
            self.file = Some((file, Frame::new(Arc::clone(&frame.columns))));
        }
        let Some((file, held)) = &mut self.file else { return Ok(()) };
        held.append(frame);
        if held.rows() * held.columns.len() >= GROUP_CELLS {
            write_group(file, held).map_err(|cause| failed(&self.name, cause))?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        let Some((mut file, mut held)) = self.file else { return Ok(()) };
        let written = if held.rows() > 0 { write_group(&mut file, &mut held) } else { Ok(()) };
        written.and_then(|()| file.into_inner()).map_err(|cause| failed(&self.name, cause))?.finish()
    }
}

fn failed(name: &Path, cause: ParquetError) -> Error {
    match cause {
        ParquetError::External(cause) => {
            Error::io("write", name, &cause.downcast().map_or_else(io::Error::other, |cause| *cause))
        }
        ParquetError::General(why) => {
            Error::failure(format!("cannot write {}: {why}", name.display())).cure("Write a CSV file.")
        }
        cause => Error::io("write", name, &io::Error::other(cause)),
    }
}

fn start(output: Output, frame: &Frame) -> ParquetResult<SerializedFileWriter<Output>> {
    let mut taken = HashSet::new();
    let field = |(place, (name, cell_type)): (usize, &(String, CellType))| {
        let (physical, logical) = match cell_type {
            CellType::Number => (Physical::DOUBLE, None),
            CellType::Integer => (Physical::INT64, None),
            CellType::Unsigned => (Physical::INT64, Some(LogicalType::integer(64, false))),
            CellType::Boolean => (Physical::BOOLEAN, None),
            CellType::Day => (Physical::INT32, Some(LogicalType::Date)),
            CellType::Time => (Physical::INT64, Some(LogicalType::timestamp(false, TimeUnit::MICROS))),
            CellType::UtcTime => (Physical::INT64, Some(LogicalType::timestamp(true, TimeUnit::MICROS))),
            CellType::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        };
        // Other programs refuse a name that comes twice.
        let name = if taken.insert(name.clone()) { name.clone() } else { format!("{name}.{}", place + 1) };
        let field = Type::primitive_type_builder(&name, physical).with_repetition(Repetition::OPTIONAL);
        field.with_logical_type(logical).build().map(Arc::new)
    };
    let fields = frame.columns.iter().enumerate().map(field).collect::<ParquetResult<_>>()?;
    let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    SerializedFileWriter::new(output, schema.into(), properties.into())
}

/// Empties `held`.
fn write_group(file: &mut SerializedFileWriter<Output>, held: &mut Frame) -> ParquetResult<()> {
    let (mut group, mut place) = (file.next_row_group()?, 0);
    while let Some(writer) = group.next_column()? {
        let column = (writer, &*held, place);
        match held.columns[place].1 {
            CellType::Number => write::<DoubleType>(column, &|cell| cell.number()),
            CellType::Integer => write::<Int64Type>(column, &|cell| cell.text().parse().ok()),
            CellType::Unsigned => write::<Int64Type>(column, &|cell| cell.text().parse().ok().map(u64::cast_signed)),
            CellType::Boolean => write::<BoolType>(column, &|cell| cell.text().to_ascii_lowercase().parse().ok()),
            CellType::Day => write::<Int32Type>(column, &|cell| Some(time(cell.text())?.date().to_epoch_days())),
            CellType::Time | CellType::UtcTime => {
                write::<Int64Type>(column, &|cell| Some(time(cell.text())?.and_utc().timestamp_micros()))
            }
            CellType::Text => write::<ByteArrayType>(column, &|cell| Some(cell.text().into())),
        }?;
        place += 1;
    }
    *held = Frame::new(Arc::clone(&held.columns));
    group.close().map(drop)
}

/// From ISO 8601, where the time of day may be left out.
fn time(cell: &str) -> Option<NaiveDateTime> {
    let (day, clock) = NaiveDate::parse_and_remainder(cell, "%F").ok()?;
    Some(day.and_time(if clock.is_empty() { NaiveTime::MIN } else { clock.strip_prefix([' ', 'T'])?.parse().ok()? }))
}

fn write<T: DataType>(
    (mut writer, frame, place): (SerializedColumnWriter<'_>, &Frame, usize),
    parse: &dyn Fn(Cell<&str>) -> Option<T::T>,
) -> ParquetResult<()> {
    let unfit = |cell| {
        let (cell, name) = (quoted(cell), quoted(&frame.columns[place].0));
        ParquetError::General(format!("{cell} does not fit the type that column {name} has in the first file"))
    };
    let (cells, is_present) = (frame.cells[place].iter(), |cell: &Cell<&str>| !matches!(cell, Cell::Text("")));
    let levels: Vec<i16> = cells.clone().map(|cell| is_present(&cell).into()).collect();
    let values = cells
        .filter(is_present)
        .map(|cell| parse(cell).ok_or_else(|| unfit(cell.text())))
        .collect::<ParquetResult<Vec<_>>>()?;
    writer.typed::<T>().write_batch(&values, Some(&levels), None)?;
    writer.close()
}
