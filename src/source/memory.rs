//! Tables in memory.

use std::sync::Arc;

use ndarray::ArrayView2;

use super::{
    Batch, ColumnType, Header, MAX_COLUMNS, Table,
    batch::Rows,
    header::{Vectors, too_many_columns},
    missing::Missing,
};
use crate::{
    Error, Result,
    spec::InputSpec,
    text::{counted, quoted},
};

const NAME: &str = "the data in memory";

/// One column of a table in memory, for `Samples::from_columns`.
#[derive(Clone, Debug)]
pub struct Column(Values);

#[derive(Clone, Debug)]
enum Values {
    Numbers(Vec<f64>),
    /// An empty one is missing.
    Categories(Vec<Box<str>>),
}

impl Column {
    /// Numbers, with NaN where one is missing.
    pub fn numbers(values: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        Self(Values::Numbers(values.into_iter().map(Into::into).collect()))
    }

    /// Categories, even if their names look like numbers. As in a file, spaces round a name are dropped, and an empty
    /// name or a word such as `NA` is missing.
    pub fn categories(values: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(Values::Categories(values.into_iter().map(|value| value.as_ref().into()).collect()))
    }

    fn rows(&self) -> usize {
        match &self.0 {
            Values::Numbers(values) => values.len(),
            Values::Categories(values) => values.len(),
        }
    }

    fn column_type(&self) -> ColumnType {
        if matches!(self.0, Values::Numbers(_)) { ColumnType::Number } else { ColumnType::Category }
    }

    fn number(&self, row: usize) -> f64 {
        if let Values::Numbers(values) = &self.0 { values[row] } else { f64::NAN }
    }

    fn category(&self, row: usize) -> &str {
        if let Values::Categories(values) = &self.0 { &values[row] } else { "" }
    }
}

pub fn open_columns<'a>(columns: &Arc<[(String, Column)]>, spec: &InputSpec) -> Result<Table<'a>> {
    let (first, rows) = match columns.first() {
        None => return Err(Error::usage("the table has no columns")),
        Some(_) if columns.len() > MAX_COLUMNS => return Err(too_many_columns()),
        Some((name, column)) => (quoted(name), column.rows()),
    };
    if let Some((name, other)) = columns.iter().find(|(_, column)| column.rows() != rows) {
        let (name, rows, others) = (quoted(name), counted(rows, "row"), counted(other.rows(), "row"));
        return Err(Error::usage(format!("column {first} has {rows}, but column {name} has {others}")));
    }
    let names: Vec<String> = columns.iter().map(|(name, _)| name.trim().to_owned()).collect();
    let types = columns.iter().map(|(_, column)| column.column_type()).collect();
    let (header, columns) = (Header::new(NAME, Some(&names), types, Missing::of(spec)), Arc::clone(columns));
    Ok(open(header, rows, move |batch, row| {
        batch.push(row as u64 + 1, |place| columns[place].1.number(row), |place| columns[place].1.category(row));
    }))
}

/// The truth values become one output after the inputs, as in a vector file.
pub fn open_arrays<'a>(inputs: ArrayView2<'a, f64>, outputs: &'a [bool]) -> Result<Table<'a>> {
    let (rows, width) = inputs.dim();
    if rows != outputs.len() {
        let (rows, labels) = (counted(rows, "row"), counted(outputs.len(), "label"));
        return Err(Error::usage(format!("there are {rows} of inputs, but {labels}")));
    } else if inputs.is_empty() {
        return Err(Error::usage("the matrix of inputs is empty"));
    } else if width > MAX_COLUMNS {
        return Err(too_many_columns());
    }
    let header = Header {
        vectors: Some(Vectors { inputs: width, weight: None, outputs: 1 }),
        ..Header::new(NAME, None, vec![ColumnType::Number; width + 1], Missing::of(&InputSpec::default()))
    };
    Ok(open(header, rows, move |batch, row| {
        let number = |place| if place < width { inputs[[row, place]] } else { outputs[row].into() };
        batch.push(row as u64 + 1, number, |_| "");
    }))
}

fn open<'a>(header: Header, rows: usize, push: impl Fn(&mut Batch, usize) + Send + 'a) -> Table<'a> {
    Table::new(Batch::new(header), Cursor { next: 0, rows, push })
}

struct Cursor<F> {
    next: usize,
    rows: usize,
    /// Adds the row of a given number to a batch.
    push: F,
}

impl<F: Fn(&mut Batch, usize) + Send> Rows for Cursor<F> {
    fn peek(&mut self, batch: &mut Batch) {
        while !batch.is_full() && self.next + batch.rows() < self.rows {
            (self.push)(batch, self.next + batch.rows());
        }
    }

    fn read(&mut self, batch: &mut Batch) -> Result<()> {
        self.peek(batch);
        self.next += batch.rows();
        Ok(())
    }
}
