//! Tables in memory.

use std::{fmt::Write, ops::Range, sync::Arc};

use ndarray::ArrayView2;

use super::{
    Batch, ColumnType, Declared, Expected, Header, MAX_COLUMNS, Table,
    batch::Rows,
    header::{Vectors, too_many_columns},
    missing::Missing,
};
use crate::{
    Error, Result,
    frame::{Column, Columns, Values},
    spec::{InputSpec, ReadingRules},
    text::{counted, quoted},
};

const NAME: &str = "the data in memory";

/// If no column has a name, the table is like a file without a header.
pub fn open_columns<'a>(columns: &Columns, spec: &InputSpec, expected: &Expected) -> Result<Table<'a>> {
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
    let names = Some(&names[..]).filter(|names| names.iter().any(|name| !name.is_empty()));
    let cell_types: Vec<_> = columns.iter().map(|(_, column)| column.cell_type()).collect();
    // A label's reader knows `None` for a class by itself.
    let is_class = |word: &str| word != "None" && columns.iter().any(|(_, column)| column.has_class(word));
    let types = cell_types.iter().map(|&cell_type| cell_type.into()).collect();
    let first_index = expected.first_sparse_index.unwrap_or(0);
    let is_heeded = |it: &Declared| spec.rules >= ReadingRules::V3 || matches!(it, Declared::Sparse(_));
    let declarations =
        columns.iter().map(|(_, it)| Some(declared(it)).filter(is_heeded).unwrap_or(Declared::Nothing)).collect();
    let header = Header {
        cell_types,
        declarations,
        ..Header::new(NAME, names, types, Missing::unless_declared(spec, is_class))
    };
    let columns = Arc::clone(columns);
    Ok(open(header, rows, move |batch, first, rows| {
        columns
            .iter()
            .enumerate()
            .try_for_each(|(place, (_, column))| fill(batch, place, column, (first, first_index), rows.clone()))
    }))
}

fn declared(Column(values): &Column) -> Declared {
    match values {
        Values::ZonedDates(_, zone) => Declared::Zone(zone.clone()),
        Values::Texts(_) => Declared::Text,
        Values::Sparse(_) => Declared::Sparse(Default::default()),
        Values::Categories(_) | Values::Classes(_) => Declared::Categories,
        Values::Numbers(_) | Values::Integers(_) | Values::Dates(_) | Values::Days(_) => Declared::Nothing,
    }
}

fn fill(
    batch: &mut Batch,
    place: usize,
    Column(values): &Column,
    (first, first_index): (usize, u32),
    rows: Range<usize>,
) -> Result<()> {
    match values {
        Values::Numbers(values) | Values::Dates(values) | Values::Days(values) | Values::ZonedDates(values, _) => {
            batch.fill(place, rows.zip(&values[first..]), |slot, &value| slot.number(value))
        }
        Values::Sparse(all) => {
            batch.fill(place, rows.zip(&all[first..]), |slot, row| slot.text(&pairs(row, first_index)))
        }
        Values::Integers(values) => {
            let present = rows.zip(&values[first..]).filter_map(|(row, &value)| Some((row, value?)));
            batch.fill(place, present, |slot, value| slot.integer(value.into()))
        }
        Values::Texts(values) | Values::Categories(values) | Values::Classes(values) => {
            batch.fill(place, rows.zip(first..), |slot, row| slot.text(values.get(row)))
        }
    }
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
    Ok(open(header, rows, move |batch, first, rows| {
        (0..=width).try_for_each(|place| {
            batch.fill(place, rows.clone().zip(first..), |slot, row| {
                slot.number(if place < width { inputs[[row, place]] } else { outputs[row].into() });
            })
        })
    }))
}

fn open<'a>(
    header: Header,
    rows: usize,
    fill: impl Fn(&mut Batch, usize, Range<usize>) -> Result<()> + Send + 'a,
) -> Table<'a> {
    Table::new(Batch::new(header), Cursor { next: 0, rows, fill })
}

struct Cursor<F> {
    next: usize,
    rows: usize,
    /// Sets some rows of a batch to those from a given number on.
    fill: F,
}

impl<F: Fn(&mut Batch, usize, Range<usize>) -> Result<()> + Send> Rows for Cursor<F> {
    fn peek(&mut self, batch: &mut Batch) {
        let next = self.next;
        self.read(batch).ok();
        self.next = next;
    }

    fn read(&mut self, batch: &mut Batch) -> Result<()> {
        let (first, rows) = (self.next, batch.add_rows(self.next as u64 + 1, (self.rows - self.next) as u64));
        self.next += rows.len();
        (self.fill)(batch, first, rows).inspect_err(|_| batch.discard())
    }
}

/// As a LIBSVM file spells them.
fn pairs(row: &[(u32, f32)], first_index: u32) -> String {
    let (mut text, mut digits) = (String::new(), ryu::Buffer::new());
    for &(place, value) in row {
        write!(text, "{}:{} ", u64::from(place) + u64::from(first_index), digits.format(value)).ok();
    }
    text
}
