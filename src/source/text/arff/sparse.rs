//! The rows of a wide ARFF file that is mostly zeros. Its numbers become one input, and are never spelled out.

use std::{borrow::Cow, fmt::Write};

use super::{Attribute, CURE};
use crate::{
    Error, Result,
    ragged::SparseLayout,
    source::{ColumnType, Expected, Names, SPARSE_COLUMN, stays_sparse, text::records::Records},
    spec::InputSpec,
    text::{DecimalMark, quoted},
};

const SAMPLE_ROWS: usize = 50;

pub struct Packing {
    /// As the file declares them.
    pub all: Vec<Attribute>,
    /// For each, its place in the table if it stays a column. The sparse input comes first.
    places: Vec<Option<usize>>,
}

fn is_number(attribute: &Attribute) -> bool {
    let is_binary = attribute.unsaid == "0" && attribute.values.len() == 2 && attribute.values.contains("1");
    attribute.kind == ColumnType::Number || is_binary
}

fn is_sparse(attributes: &[Attribute], records: &mut Records) -> bool {
    let (mut rows, mut entries) = (0, 0);
    // A fault in the text itself comes up again when the rows are read.
    let _ = records.look_ahead(|record| {
        if !record.is_blank() && !record.cell(0).starts_with('%') {
            (rows, entries) = (rows + 1, entries + record.cell(0).split(',').count());
        }
        rows < SAMPLE_ROWS
    });
    stays_sparse(attributes.iter().filter(|it| is_number(it)).count(), rows, entries)
}

impl Packing {
    /// With the table's own attributes, or `None` if the file is to be read as dense.
    pub fn of(
        all: &[Attribute],
        records: &mut Records,
        spec: &InputSpec,
        expected: &Expected,
    ) -> Option<(Self, Vec<Attribute>)> {
        let stays: Vec<bool> = if expected.first_sparse_index.is_some() {
            let known = Names::new(&expected.columns[1..]);
            all.iter().map(|it| known.find_exactly(&it.name).is_some()).collect()
        } else if expected.may_become_sparse(spec)
            && spec.inputs.is_empty()
            && !spec.names_numbers
            && is_sparse(all, records)
        {
            // A flag that gives a column by its number or in a range needs them all.
            let (names, named) =
                (Names::new(all.iter().map(|it| &it.name)), expected.names.all().iter().chain(&spec.time_column));
            let named: Vec<usize> = named.map(|name| names.find(name)).collect::<Option<_>>()?;
            let may_be_label = |place: usize| {
                let is_usual = expected.usual_names.iter().any(|name| name.eq_ignore_ascii_case(&all[place].name));
                spec.label.is_none() && (is_usual || place + 1 == all.len())
            };
            (0..all.len())
                .map(|place| !is_number(&all[place]) || named.contains(&place) || may_be_label(place))
                .collect()
        } else {
            return None;
        };
        let packed = Attribute {
            name: SPARSE_COLUMN.to_owned(),
            kind: ColumnType::Category,
            values: Default::default(),
            unsaid: String::new(),
            dates: None,
        };
        let mut own = vec![packed];
        let place = |(attribute, stays): (&Attribute, bool)| {
            own.extend(stays.then(|| attribute.clone()));
            stays.then_some(own.len() - 1)
        };
        Some((Self { places: all.iter().zip(stays).map(place).collect(), all: all.to_vec() }, own))
    }

    pub fn layout(&self) -> SparseLayout {
        SparseLayout { first: 0, names: self.all.iter().map(|it| it.name.clone()).collect() }
    }

    /// Sets one of the file's cells among those of the table. A missing number counts as zero.
    pub fn set<'a>(&self, cells: &mut [Cow<'a, str>], index: usize, cell: Cow<'a, str>) -> Result<()> {
        match self.places[index] {
            Some(place) => cells[place] = cell,
            None if ["", "?"].contains(&cell.trim()) => {}
            None if DecimalMark::Point.parse(cell.trim()).is_some() => {
                _ = write!(cells[0].to_mut(), "{index}:{} ", cell.trim())
            }
            None => {
                let (cell, name) = (quoted(&cell), quoted(&self.all[index].name));
                return Err(Error::failure(format!("{cell} is not a number, as {name} needs")).cure(CURE));
            }
        }
        Ok(())
    }
}
