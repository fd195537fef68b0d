//! What the stored values of a column stand for.

use parquet::{
    basic::{ConvertedType as Converted, LogicalType as Logical, TimeUnit, Type as Physical},
    schema::types::ColumnDescriptor,
};

use super::{
    annotations::{Annotation, Annotations, Kind},
    period::Period,
};
use crate::{frame::Zone, source::Declared, spec::ReadingRules};

/// Times come with their ticks in a second.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Null,
    /// Spelled as its writer would in a CSV file.
    Boolean([&'static str; 2]),
    Integer {
        is_signed: bool,
    },
    /// Polars' own, with the lowest byte first.
    Integer128 {
        is_signed: bool,
    },
    Float,
    Decimal {
        precision: i32,
        scale: i32,
    },
    Day,
    Timestamp {
        ticks: i64,
        is_utc: bool,
    },
    TimeOfDay {
        ticks: i64,
    },
    Duration {
        ticks: i64,
    },
    /// Months, days and milliseconds.
    Interval,
    Period(Period),
    Text,
    Uuid,
}

/// Or else why the column is left out.
pub fn of_column(
    column: &ColumnDescriptor,
    annotations: &Annotations,
    rules: ReadingRules,
) -> Result<(Meaning, Declared), &'static str> {
    const UNREAD: &str = "neither numbers, text nor dates";
    let (Annotation { kind, is_categorical }, is_new) = (annotations.column(column.name()), rules >= ReadingRules::V3);
    let meaning = match (stored(column, !annotations.pandas.is_null()).ok_or(UNREAD)?, kind, column.physical_type()) {
        (Meaning::Integer { .. }, Some(Kind::Duration { ticks }), Physical::INT64) => Meaning::Duration { ticks },
        // fastparquet stores a duration as a time of day in microseconds, but leaves whole seconds as they are.
        (Meaning::TimeOfDay { ticks }, Some(Kind::Duration { ticks: noted }), _) if is_new => {
            Meaning::Duration { ticks: if noted == 1 { noted } else { ticks } }
        }
        (Meaning::Integer { .. }, Some(Kind::Period { frequency }), _) => {
            Meaning::Period(Period::named(&frequency).ok_or("periods of an unknown length")?)
        }
        (Meaning::Text, Some(Kind::Integer128 { is_signed }), _) if column.type_length() == 16 => {
            Meaning::Integer128 { is_signed }
        }
        (Meaning::Timestamp { ticks, is_utc }, Some(Kind::Zoned { zone }), physical)
            if is_utc || physical == Physical::INT96 =>
        {
            let zone = Zone::named(&zone).ok_or("in an unknown time zone")?;
            return Ok((Meaning::Timestamp { ticks, is_utc: true }, Declared::Zone(zone)));
        }
        (Meaning::Text, Some(Kind::Uuid), _) => Meaning::Uuid,
        (Meaning::Interval, ..) if !is_new => return Err(UNREAD),
        (meaning, ..) => meaning,
    };
    let declared = match meaning {
        _ if !is_new => Declared::Nothing,
        Meaning::Integer { .. } | Meaning::Float | Meaning::Decimal { .. } | Meaning::Text if is_categorical => {
            Declared::Categories
        }
        Meaning::Text if column.converted_type() == Converted::ENUM => Declared::Categories,
        Meaning::Text => Declared::Text,
        _ => Declared::Nothing,
    };
    Ok((meaning, declared))
}

/// Older writers give only a converted type.
fn stored(column: &ColumnDescriptor, is_from_pandas: bool) -> Option<Meaning> {
    let ticks = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => 1_000,
        TimeUnit::MICROS => 1_000_000,
        TimeUnit::NANOS => 1_000_000_000,
    };
    Some(match (column.logical_type_ref(), column.converted_type(), column.physical_type()) {
        (Some(Logical::Unknown), ..) => Meaning::Null,
        (_, _, Physical::BOOLEAN) if !is_from_pandas => Meaning::Boolean(["false", "true"]),
        (_, _, Physical::BOOLEAN) => Meaning::Boolean(["False", "True"]),
        (Some(Logical::Float16), ..) | (_, _, Physical::FLOAT | Physical::DOUBLE) => Meaning::Float,
        (_, Converted::DECIMAL, _) => {
            Meaning::Decimal { precision: column.type_precision(), scale: column.type_scale() }
        }
        (_, Converted::DATE, _) => Meaning::Day,
        (Some(Logical::Timestamp(it)), ..) => {
            Meaning::Timestamp { ticks: ticks(&it.unit), is_utc: it.is_adjusted_to_u_t_c }
        }
        (_, Converted::TIMESTAMP_MILLIS, _) => Meaning::Timestamp { ticks: 1_000, is_utc: true },
        (_, Converted::TIMESTAMP_MICROS, _) => Meaning::Timestamp { ticks: 1_000_000, is_utc: true },
        (_, _, Physical::INT96) => Meaning::Timestamp { ticks: 1_000_000, is_utc: false },
        (Some(Logical::Time(it)), ..) => Meaning::TimeOfDay { ticks: ticks(&it.unit) },
        (_, Converted::TIME_MILLIS, _) => Meaning::TimeOfDay { ticks: 1_000 },
        (_, Converted::TIME_MICROS, _) => Meaning::TimeOfDay { ticks: 1_000_000 },
        (_, Converted::UINT_32 | Converted::UINT_64, _) => Meaning::Integer { is_signed: false },
        (_, _, Physical::INT32 | Physical::INT64) => Meaning::Integer { is_signed: true },
        (_, Converted::INTERVAL, _) => Meaning::Interval,
        (Some(Logical::Uuid), ..) => Meaning::Uuid,
        (_, Converted::UTF8 | Converted::ENUM | Converted::JSON, _) | (None, Converted::NONE, _) => Meaning::Text,
        _ => return None,
    })
}
