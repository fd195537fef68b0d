//! What the columns of one Parquet file are.

use std::collections::HashMap;

use parquet::file::metadata::FileMetaData;
use serde_json::Value;

use super::{
    annotations::Annotations,
    meaning::{self, Meaning},
};
use crate::{
    frame::CellType,
    source::{ColumnType, Declared},
    spec::ReadingRules,
};

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub origin: Origin,
    pub declared: Declared,
    /// Whether a part may lack it, as the first one does.
    pub is_late: bool,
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

impl Field {
    fn new(name: &str, origin: Origin, declared: Declared) -> Self {
        Self { name: name.to_owned(), origin, declared, is_late: false }
    }

    fn is_duration(&self) -> bool {
        matches!(self.origin, Origin::Stored(_, Meaning::Duration { .. } | Meaning::Interval))
    }

    /// As messages name it. It must be the same in every part.
    pub fn holds(&self) -> &'static str {
        match self.column_type() {
            _ if self.is_duration() => "durations",
            ColumnType::Number => "numbers",
            ColumnType::Date => "dates",
            ColumnType::Category | ColumnType::Unknown => "text",
        }
    }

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
                Meaning::Decimal { scale: 0, .. } | Meaning::Integer128 { .. } => CellType::Text,
                Meaning::Float | Meaning::Decimal { .. } | Meaning::Duration { .. } | Meaning::Interval => {
                    CellType::Number
                }
                Meaning::Day => CellType::Day,
                Meaning::Timestamp { is_utc: true, .. } => CellType::UtcTime,
                Meaning::Timestamp { is_utc: false, .. } | Meaning::Period(_) => CellType::Time,
                Meaning::Null | Meaning::TimeOfDay { .. } | Meaning::Text | Meaning::Uuid => CellType::Text,
            },
        }
    }

    pub fn column_type(&self) -> ColumnType {
        match self.origin {
            Origin::Key(_) if self.declared == Declared::Categories => ColumnType::Category,
            Origin::Key(_) | Origin::Stored(_, Meaning::Null) => ColumnType::Unknown,
            Origin::Stored(_, Meaning::Decimal { .. } | Meaning::Integer128 { .. }) => ColumnType::Number,
            _ => self.cell_type().into(),
        }
    }
}

/// The columns that can be read, and the others with the reason.
pub fn of_file(
    file: &FileMetaData,
    keys: &[(String, String)],
    rules: ReadingRules,
) -> (Vec<Field>, Vec<(String, &'static str)>) {
    let annotations = Annotations::of(file, rules);
    let (schema, mut fields, mut left_out) = (file.schema_descr(), Vec::new(), Vec::new());
    for (leaf, column) in schema.columns().iter().enumerate() {
        let root = schema.get_column_root(leaf);
        let name = root.name().trim();
        match meaning::of_column(column, &annotations, rules) {
            _ if root.is_group() || column.max_rep_level() > 0 => left_out.push((name.to_owned(), "nested")),
            Ok((meaning, declared)) => fields.push(Field::new(name, Origin::Stored(leaf, meaning), declared)),
            Err(why) => left_out.push((name.to_owned(), why)),
        }
    }
    left_out.dedup();
    let index = take_index(&mut fields, &annotations.pandas, file.num_rows(), rules);
    ([index, with_keys(fields, keys, &annotations.pandas, rules)].concat(), left_out)
}

/// Keys go back to their places if pandas noted them. Otherwise the last column stays last, as the usual label.
fn with_keys(mut fields: Vec<Field>, keys: &[(String, String)], pandas: &Value, rules: ReadingRules) -> Vec<Field> {
    let keys = keys.iter().filter(|(name, _)| fields.iter().all(|field| &field.name != name));
    let keys: Vec<Field> =
        keys.map(|(name, value)| Field::new(name, Origin::Key(value.clone()), Declared::DisplacedKey)).collect();
    if keys.is_empty() {
        return fields;
    }
    let last = fields.len().saturating_sub(1);
    fields.splice(last..last, keys);
    let names = pandas["columns"].as_array().into_iter().flatten().filter_map(|it| it["field_name"].as_str());
    let places: HashMap<&str, usize> = names.map(str::trim).zip(0..).collect();
    if rules >= ReadingRules::V3 && fields.iter().all(|field| places.contains_key(&*field.name)) {
        fields.sort_by_cached_key(|field| places[&*field.name]);
        fields
            .iter_mut()
            .filter(|it| it.declared == Declared::DisplacedKey)
            .for_each(|it| it.declared = Declared::Nothing);
    }
    fields
}

/// pandas stores its index last. In a CSV file it is first, and a level without a name has none.
fn take_index(fields: &mut Vec<Field>, pandas: &Value, rows: i64, rules: ReadingRules) -> Vec<Field> {
    let is_new = rules >= ReadingRules::V3;
    let is_unnamed = |name: &str| name.starts_with("__index_level_") || (is_new && name == "__null_dask_index__");
    let mut levels = pandas["index_columns"].as_array().cloned().unwrap_or_default();
    // Another program may have kept the column, and dropped pandas' notes.
    levels
        .extend(fields.iter().filter(|field| is_new && is_unnamed(&field.name)).map(|field| field.name.clone().into()));
    let mut index = Vec::new();
    for level in &levels {
        if let Some(place) = fields.iter().position(|field| *level == field.name) {
            let field = fields.remove(place);
            match is_unnamed(&field.name) {
                true => index.extend(index.is_empty().then(|| Field { name: String::new(), ..field })),
                false => index.push(field),
            }
        } else if let (Some(name), [Some(start), Some(stop), Some(step)]) =
            (level["name"].as_str(), ["start", "stop", "step"].map(|key| level[key].as_i64()))
            // Each part of a folder holds the range of the whole.
            && (i128::from(stop) - i128::from(start) - i128::from(step) * i128::from(rows)).abs() < i128::from(step).abs()
            && fields.iter().all(|field| field.name != name)
        {
            index.push(Field::new(name, Origin::Counter { start, step }, Declared::Nothing));
        }
    }
    index
}
