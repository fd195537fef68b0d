//! The columns of samples in memory.

use std::sync::Arc;

use super::{CellType, Zone, as_written, texts::Texts};
use crate::{Error, Result, text::quoted};

/// With their names.
pub type Columns = Arc<[(String, Column)]>;

/// One column of a table in memory, for `Samples::from_columns`.
#[derive(Clone, Debug)]
pub struct Column(pub(crate) Values);

#[derive(Clone, Debug)]
pub enum Values {
    Numbers(Vec<f64>),
    Integers(Vec<Option<i64>>),
    Dates(Vec<f64>),
    Days(Vec<f64>),
    ZonedDates(Vec<f64>, Zone),
    Texts(Texts),
    Categories(Texts),
    Classes(Texts),
    Sparse(Vec<Vec<(u32, f32)>>),
}

fn texts(values: impl IntoIterator<Item: AsRef<str>>) -> Texts {
    let mut texts = Texts::default();
    texts.extend(values);
    texts
}

impl Column {
    /// Numbers, with NaN where one is missing.
    pub fn numbers(values: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        Self(Values::Numbers(values.into_iter().map(Into::into).collect()))
    }

    /// Numbers of single precision, each taken as it would be written in a file: `0.1`, and not `0.10000000149`.
    pub fn singles(values: impl IntoIterator<Item = f32>) -> Self {
        Self::numbers(values.into_iter().map(as_written))
    }

    /// Numbers that keep all their digits as groups, categories or copies.
    pub fn integers(values: impl IntoIterator<Item = Option<i64>>) -> Self {
        Self(Values::Integers(values.into_iter().collect()))
    }

    /// Dates and times in seconds since 1970, with NaN where one is missing.
    pub fn dates(seconds: impl IntoIterator<Item = f64>) -> Self {
        Self(Values::Dates(seconds.into_iter().collect()))
    }

    /// The same for dates that have no time of day, each at its midnight.
    pub fn days(seconds: impl IntoIterator<Item = f64>) -> Self {
        Self(Values::Days(seconds.into_iter().collect()))
    }

    /// Instants in a zone such as `Europe/Paris` or `-08:00`. They are read as a clock there shows them.
    pub fn dates_in_zone(seconds: impl IntoIterator<Item = f64>, zone: &str) -> Result<Self> {
        let unknown = || {
            Error::usage(format!("the time zone {} is not known", quoted(zone)))
                .cure("Give a name such as Europe/Paris, or an offset such as -08:00.")
        };
        Ok(Self(Values::ZonedDates(seconds.into_iter().collect(), Zone::named(zone).ok_or_else(unknown)?)))
    }

    /// Text, which is read as in a Parquet file: as categories, unless it spells dates or decimals such as `12.5`.
    pub fn texts(values: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(Values::Texts(texts(values)))
    }

    /// Categories, even if their names look like numbers. As in a file, spaces round a name are dropped, and an empty
    /// name or a word such as `NA` is missing.
    pub fn categories(values: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(Values::Categories(texts(values)))
    }

    /// The same for a label. A word such as `NA` is a class here, and so is missing in no column of the table.
    pub fn classes(values: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(Values::Classes(texts(values)))
    }

    /// All the columns of a sparse matrix, as one input: for each row, the place from 0 and the value of each cell that
    /// is not zero. NaN counts as zero.
    pub fn sparse(rows: impl IntoIterator<Item = impl IntoIterator<Item = (u32, f32)>>) -> Self {
        Self(Values::Sparse(rows.into_iter().map(Vec::from_iter).collect()))
    }

    pub(crate) fn rows(&self) -> usize {
        match &self.0 {
            Values::Numbers(values) | Values::Dates(values) | Values::Days(values) | Values::ZonedDates(values, _) => {
                values.len()
            }
            Values::Integers(values) => values.len(),
            Values::Sparse(rows) => rows.len(),
            Values::Texts(values) | Values::Categories(values) | Values::Classes(values) => values.len(),
        }
    }

    pub(crate) fn cell_type(&self) -> CellType {
        match self.0 {
            Values::Numbers(_) => CellType::Number,
            Values::Integers(_) => CellType::Integer,
            Values::Dates(_) => CellType::Time,
            Values::Days(_) => CellType::Day,
            Values::ZonedDates(..) => CellType::UtcTime,
            Values::Texts(_) | Values::Categories(_) | Values::Classes(_) | Values::Sparse(_) => CellType::Text,
        }
    }

    pub(crate) fn has_class(&self, name: &str) -> bool {
        matches!(&self.0, Values::Classes(values) if (0..values.len()).any(|row| values.get(row).trim() == name))
    }
}
