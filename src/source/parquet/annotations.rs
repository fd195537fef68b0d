//! The types that Parquet lacks, which writers note in a file's metadata: as an Arrow schema, or in pandas' own way.

use std::collections::HashMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use parquet::file::metadata::FileMetaData;
use serde_json::Value;

use super::flatbuffer::Table;
use crate::{source::MAX_COLUMNS, spec::ReadingRules};

/// The ticks in a second, in the order of Arrow's `TimeUnit`.
const UNITS: [(&str, i64); 4] = [("s", 1), ("ms", 1_000), ("us", 1_000_000), ("ns", 1_000_000_000)];

#[derive(Clone, Default)]
pub struct Annotation {
    pub kind: Option<Kind>,
    pub is_categorical: bool,
}

#[derive(Clone)]
pub enum Kind {
    Duration { ticks: i64 },
    Period { frequency: String },
    Zoned { zone: String },
    Integer128 { is_signed: bool },
    Uuid,
}

pub struct Annotations {
    /// Null for another writer.
    pub pandas: Value,
    by_name: HashMap<String, Annotation>,
}

impl Annotations {
    /// Arrow's word comes first: pandas' notes outlive a cast of the columns that they describe.
    pub fn of(file: &FileMetaData, rules: ReadingRules) -> Self {
        let entry = |key: &str| file.key_value_metadata()?.iter().find(|entry| entry.key == key)?.value.as_deref();
        let pandas: Value = entry("pandas").and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        let columns = pandas["columns"].as_array().into_iter().flatten();
        let mut by_name: HashMap<String, Annotation> =
            columns.filter_map(|it| Some((it["field_name"].as_str()?.to_owned(), of_pandas(it)))).collect();
        if rules >= ReadingRules::V3 {
            let message = entry("ARROW:schema").and_then(|text| BASE64_STANDARD.decode(text).ok()).unwrap_or_default();
            by_name.extend(arrow_fields(&message).filter_map(|it| Some((it.text(0)?.to_owned(), of_arrow(it)))));
        } else {
            by_name.retain(|_, annotation| matches!(annotation.kind, Some(Kind::Duration { .. })));
        }
        Self { pandas, by_name }
    }

    pub fn column(&self, name: &str) -> Annotation {
        self.by_name.get(name).cloned().unwrap_or_default()
    }
}

fn of_pandas(column: &Value) -> Annotation {
    let argument = |name: &str| column["numpy_type"].as_str()?.strip_prefix(name)?.strip_prefix('[')?.strip_suffix(']');
    let duration = UNITS.iter().find(|(unit, _)| argument("timedelta64") == Some(unit));
    let kind = (duration.map(|&(_, ticks)| Kind::Duration { ticks }))
        .or_else(|| Some(Kind::Period { frequency: argument("period")?.to_owned() }))
        .or_else(|| Some(Kind::Zoned { zone: column["metadata"]["timezone"].as_str()?.to_owned() }));
    Annotation { kind, is_categorical: column["pandas_type"] == "categorical" }
}

/// An IPC message follows its length, and in all but the oldest files a mark before that. Its header is the schema.
fn arrow_fields(message: &[u8]) -> impl Iterator<Item = Table<'_>> {
    let buffer = message.strip_prefix(&[0xff; 4]).unwrap_or(message).get(4..);
    let schema = buffer.and_then(|buffer| Table::root(buffer)?.table(2));
    schema.into_iter().flat_map(|schema| schema.tables(1)).take(MAX_COLUMNS)
}

/// The numbers of fields and types are those of Arrow's `Schema.fbs`.
fn of_arrow(field: Table<'_>) -> Annotation {
    const INT: u8 = 2;
    const TIMESTAMP: u8 = 10;
    const DURATION: u8 = 18;
    let metadata = |key: &str| field.tables(6).find(|pair| pair.text(0) == Some(key))?.text(1);
    let kind = || {
        let details = field.table(3)?;
        match field.scalar(2)? {
            _ if metadata("ARROW:extension:name") == Some("arrow.uuid") => Some(Kind::Uuid),
            [INT] if metadata("ARROW:extension:name") == Some("pandas.period") => {
                let period: Value = serde_json::from_str(metadata("ARROW:extension:metadata")?).ok()?;
                Some(Kind::Period { frequency: period["freq"].as_str()?.to_owned() })
            }
            [INT] if details.scalar(0).map(i32::from_le_bytes) == Some(128) => {
                Some(Kind::Integer128 { is_signed: details.scalar(1) == Some([1]) })
            }
            [TIMESTAMP] => Some(Kind::Zoned { zone: details.text(1).filter(|zone| !zone.is_empty())?.to_owned() }),
            [DURATION] => {
                let unit = details.scalar(0).map_or(1, u16::from_le_bytes);
                UNITS.get(usize::from(unit)).map(|&(_, ticks)| Kind::Duration { ticks })
            }
            _ => None,
        }
    };
    Annotation { kind: kind(), is_categorical: field.table(4).is_some() }
}
