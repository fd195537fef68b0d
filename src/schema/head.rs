//! What the first rows of a new table say about its columns.

use std::collections::HashSet;

use super::{
    cells::Missing,
    classes,
    column::{self, Column, Freedom, Numbers, Text, Values},
    dictionary::Dictionary,
    looks::{self, Vote},
    names::Names,
};
use crate::{
    Error,
    source::{Line, Table},
    spec::{Delimiter, InputSpec},
};

/// A few words at the top of a sparse column may be slips, so the verdict waits for the rest.
const FEWEST_VOTES: usize = 10;

/// What the first rows say that a column holds.
pub enum Guess {
    Numbers(Numbers),
    Text,
    Unknown,
}

impl Guess {
    pub fn values(self, dictionaries: usize) -> Values {
        let text = || Text::new(Dictionary::one_of(dictionaries));
        match self {
            Self::Numbers(numbers) => Values::Numbers(numbers),
            Self::Text => Values::Text(text()),
            Self::Unknown => Values::Unknown(text()),
        }
    }
}

/// The first rows of the first file.
pub struct Head {
    pub rows: Vec<Line>,
    pub missing: Missing,
}

impl Head {
    fn cells(&self, place: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(place)).filter(|cell| !self.missing.has_word(cell))
    }

    fn labels(&self, place: usize) -> HashSet<String> {
        self.cells(place).map(classes::key).collect()
    }

    pub fn guess(&self, place: usize, table: &Table) -> Guess {
        let numbers: Vec<f64> = self.cells(place).filter_map(|cell| table.decimal_mark.parse(cell)).collect();
        let cells = self.cells(place).count();
        if table.shape.dims.is_some()
            || (cells > 0 && (numbers.len() == cells || Vote::over(self.cells(place)).is_for_numbers()))
        {
            Guess::Numbers(Numbers::suited_to(numbers))
        } else if cells < FEWEST_VOTES && numbers.is_empty() {
            Guess::Unknown
        } else {
            Guess::Text
        }
    }

    /// Row names are words or whole numbers, so an unnamed column of fractions is a measurement.
    pub fn has_fractions(&self, place: usize, table: &Table) -> bool {
        let is_fraction = |cell: &&str| table.decimal_mark.parse(cell).is_some_and(|value| value.fract() != 0.0);
        self.cells(place).filter(is_fraction).count() * 2 > self.rows.len()
    }

    /// The complaint about the first cell that is no number.
    pub fn first_word(&self, place: usize, table: &Table) -> Option<Error> {
        let is_word = |cell| !self.missing.has_word(cell) && table.decimal_mark.parse(cell).is_none();
        let row = self.rows.iter().find(|row| is_word(row.cell(place)))?;
        let name = &table.shape.names.all()[place];
        let complaint = column::not_a_number(row.cell(place), name, table.decimal_mark, &self.missing, Freedom::Open);
        Some(complaint.at(table.place(row.number, Some(place))))
    }

    /// A file sorted by class shows one value at its top, so the guess is checked once every row has been read.
    pub fn guess_label(&self, names: &Names, free: &[usize], options: &InputSpec) -> Option<usize> {
        let named: Vec<(usize, HashSet<String>)> = (free.iter().copied())
            .filter(|&place| looks::names_label(&names.all()[place]))
            .map(|place| (place, self.labels(place)))
            .collect();
        let only = |test: &dyn Fn(&HashSet<String>) -> bool| {
            let mut passed = named.iter().filter(|(_, values)| test(values));
            passed.next().filter(|_| passed.next().is_none()).map(|(place, _)| *place)
        };
        let holds_positive =
            |values: &HashSet<String>| options.positive.iter().any(|value| values.contains(&classes::key(value)));
        only(&holds_positive)
            .or_else(|| only(&|values| values.len() == 2))
            .or_else(|| only(&|values| values.len() <= 2))
            .or_else(|| free.last().copied())
    }

    /// BBTools reads tab-separated numbers with no header at all, and their targets may be fractions.
    pub fn is_bare_vectors(&self, table: &Table, columns: &[Column], label: usize) -> bool {
        table.shape.header.is_none()
            && table.shape.dims.is_none()
            && table.delimiter() == Delimiter::TAB
            && columns.iter().all(|column| matches!(column.values, Values::Numbers(_)))
            && self.cells(label).all(|cell| matches!(table.decimal_mark.parse(cell), Some(0.0..=1.0)))
            && self.labels(label).len() > 2
    }
}
