//! What the columns of one Parquet file are.

use parquet::{
    basic::{ConvertedType as Converted, LogicalType as Logical, TimeUnit, Type as Physical},
    file::metadata::FileMetaData,
    schema::types::ColumnDescriptor,
};
use serde_json::Value;

use crate::{frame::CellType, source::ColumnType};

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    /// With its place among the file's leaf columns.
    Stored(usize, Meaning),
    /// The value in a folder's name.
    Key(String),
    /// An index that pandas keeps as a range.
    Counter { start: i64, step: i64 },
}

/// Times come with their ticks in a second.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Null,
    /// Spelled as its writer would in a CSV file.
    Boolean([&'static str; 2]),
    Integer {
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
    Text,
    Uuid,
}

impl Field {
    pub fn is_null(&self) -> bool {
        matches!(self.origin, Origin::Stored(_, Meaning::Null))
    }

    pub fn cell_type(&self) -> CellType {
        match self.origin {
            Origin::Counter { .. } => CellType::Integer,
            Origin::Key(_) => CellType::Text,
            Origin::Stored(_, meaning) => match meaning {
                Meaning::Boolean(_) => CellType::Boolean,
                Meaning::Integer { is_signed: true } | Meaning::Decimal { precision: ..=18, scale: 0 } => {
                    CellType::Integer
                }
                Meaning::Integer { is_signed: false } => CellType::Unsigned,
                Meaning::Decimal { scale: 0, .. } => CellType::Text,
                Meaning::Float | Meaning::Decimal { .. } | Meaning::Duration { .. } => CellType::Number,
                Meaning::Day => CellType::Day,
                Meaning::Timestamp { is_utc: true, .. } => CellType::UtcTime,
                Meaning::Timestamp { is_utc: false, .. } => CellType::Time,
                Meaning::Null | Meaning::TimeOfDay { .. } | Meaning::Text | Meaning::Uuid => CellType::Text,
            },
        }
    }

    pub fn column_type(&self) -> ColumnType {
        match self.origin {
            Origin::Key(_) | Origin::Stored(_, Meaning::Null) => ColumnType::Unknown,
            Origin::Stored(_, Meaning::Decimal { .. }) => ColumnType::Number,
            _ => self.cell_type().into(),
        }
    }
}

/// The columns that can be read, and the others with the reason.
pub fn of_file(file: &FileMetaData, keys: &[(String, String)]) -> (Vec<Field>, Vec<(String, &'static str)>) {
    let entry = file.key_value_metadata().into_iter().flatten().find(|entry| entry.key == "pandas");
    let pandas: Value = entry.and_then(|entry| serde_json::from_str(entry.value.as_ref()?).ok()).unwrap_or_default();
    let (schema, mut fields, mut left_out) = (file.schema_descr(), Vec::new(), Vec::new());
    for (leaf, column) in schema.columns().iter().enumerate() {
        let root = schema.get_column_root(leaf);
        let name = root.name().trim().to_owned();
        match meaning(column, &pandas) {
            _ if root.is_group() || column.max_rep_level() > 0 => left_out.push((name, "nested")),
            Some(meaning) => fields.push(Field { name, origin: Origin::Stored(leaf, meaning) }),
            None => left_out.push((name, "neither numbers, text nor dates")),
        }
    }
    left_out.dedup();
    let index = take_index(&mut fields, &pandas, file.num_rows());
    let keys = keys.iter().filter(|(name, _)| fields.iter().all(|field| &field.name != name));
    let keys: Vec<Field> =
        keys.map(|(name, value)| Field { name: name.clone(), origin: Origin::Key(value.clone()) }).collect();
    // The last column stays last, since it is the usual label.
    let last = fields.pop();
    ([index, fields, keys, Vec::from_iter(last)].concat(), left_out)
}

/// pandas stores its index last. In a CSV file it is first, and a level without a name has none.
fn take_index(fields: &mut Vec<Field>, pandas: &Value, rows: i64) -> Vec<Field> {
    let mut index = Vec::new();
    for level in pandas["index_columns"].as_array().into_iter().flatten() {
        if let Some(place) = fields.iter().position(|field| *level == field.name) {
            let field = fields.remove(place);
            match field.name.starts_with("__index_level_") {
                true => index.extend(index.is_empty().then(|| Field { name: String::new(), ..field })),
                false => index.push(field),
            }
        } else if let (Some(name), [Some(start), Some(stop), Some(step)]) =
            (level["name"].as_str(), ["start", "stop", "step"].map(|key| level[key].as_i64()))
            // Each part of a folder holds the range of the whole.
            && (i128::from(stop) - i128::from(start) - i128::from(step) * i128::from(rows)).abs() < i128::from(step).abs()
            && fields.iter().all(|field| field.name != name)
        {
            index.push(Field { name: name.to_owned(), origin: Origin::Counter { start, step } });
        }
    }
    index
}

/// Older writers give only a converted type.
fn meaning(column: &ColumnDescriptor, pandas: &Value) -> Option<Meaning> {
    let ticks = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => 1_000,
        TimeUnit::MICROS => 1_000_000,
        TimeUnit::NANOS => 1_000_000_000,
    };
    Some(match (column.logical_type_ref(), column.converted_type(), column.physical_type()) {
        (Some(Logical::Unknown), ..) => Meaning::Null,
        (_, _, Physical::BOOLEAN) if pandas.is_null() => Meaning::Boolean(["false", "true"]),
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
        (_, _, Physical::INT32) => Meaning::Integer { is_signed: true },
        (_, _, Physical::INT64) => duration(column.name(), pandas).unwrap_or(Meaning::Integer { is_signed: true }),
        (Some(Logical::Uuid), ..) => Meaning::Uuid,
        (_, Converted::UTF8 | Converted::ENUM | Converted::JSON, _) | (None, Converted::NONE, _) => Meaning::Text,
        _ => return None,
    })
}

/// Parquet has no durations, so pandas notes their unit itself.
fn duration(name: &str, pandas: &Value) -> Option<Meaning> {
    let column = pandas["columns"].as_array()?.iter().find(|column| column["field_name"] == name)?;
    let unit = column["numpy_type"].as_str()?.strip_prefix("timedelta64[")?;
    let power = ["s]", "ms]", "us]", "ns]"].iter().position(|&it| it == unit)?;
    Some(Meaning::Duration { ticks: 1_000i64.pow(power as u32) })
}
