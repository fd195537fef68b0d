//! The different values of a label, with their rows, in bounded memory.

use std::collections::HashMap;

use super::LabelCell;
use crate::{
    math::ByHash,
    text::{DecimalMark, exact, has_leading_zero, shortened},
};

const MOST_SPELLINGS: usize = 10_000;
/// A longer cell is free text.
const MOST_BYTES: usize = 1_000;
const PLACES_KEPT: usize = 5;

pub struct Tally {
    /// In order of appearance.
    pub values: Vec<Value>,
    most: usize,
    by_spelling: ByHash<usize>,
    by_key: HashMap<String, usize>,
}

pub struct Value {
    /// As it was first spelled.
    pub text: String,
    pub number: Option<f64>,
    pub form: Form,
    pub rows: u64,
    /// Of its first rows.
    pub places: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Whole,
    Fraction,
    /// Digits after a leading zero, such as `007`.
    Code,
    Word,
}

/// The one word for a missing cell that is also a natural name for a class.
pub fn is_none(name: &str) -> bool {
    name == "None"
}

impl Form {
    pub fn of(cell: impl LabelCell, number: Option<f64>) -> Self {
        match number {
            None => Self::Word,
            Some(_) if cell.is_code() => Self::Code,
            Some(number) if number.fract() == 0.0 => Self::Whole,
            Some(_) => Self::Fraction,
        }
    }
}

/// `3` and `3.0` are one class. Letter case and leading zeros can matter, as in `Aa` and `AA`.
fn key(name: &str) -> String {
    let number = DecimalMark::Either.parse(name).filter(|&number| number.abs() < 1e15);
    number.filter(|_| !has_leading_zero(name)).map_or_else(|| name.to_owned(), |it| exact(it + 0.0))
}

impl Tally {
    /// Starts with the `known` values, and takes up to `most` in all.
    pub fn of(known: &[String], most: usize) -> Self {
        let value =
            |text: &String| Value { text: text.clone(), number: None, form: Form::Word, rows: 0, places: Vec::new() };
        let by_key = known.iter().map(|name| key(name)).zip(0..).collect();
        Self { values: known.iter().map(value).collect(), most, by_spelling: ByHash::default(), by_key }
    }

    /// Counts a cell, and gives its value's place unless there is no room. A new value may be `like` an earlier one.
    #[inline]
    pub fn count(&mut self, cell: impl LabelCell, like: impl Fn(&str) -> Option<usize>) -> Option<usize> {
        let hash = cell.spelling();
        let place = self.find(hash).or_else(|| self.learn(cell, hash, like))?;
        self.add_row(place, cell);
        Some(place)
    }

    /// By the hash of a spelling that has come before.
    #[inline]
    pub fn find(&self, hash: u64) -> Option<usize> {
        self.by_spelling.get(&hash).copied()
    }

    /// The same, if no more of its rows need their places kept.
    pub fn familiar(&self, hash: u64) -> Option<usize> {
        self.find(hash).filter(|&place| self.values[place].places.len() == PLACES_KEPT)
    }

    pub fn repeat(&mut self, hash: u64, rows: u64) -> Option<&Value> {
        let place = self.find(hash)?;
        self.values[place].rows += rows;
        Some(&self.values[place])
    }

    #[inline]
    pub fn add_row(&mut self, place: usize, cell: impl LabelCell) -> &Value {
        let value = &mut self.values[place];
        value.rows += 1;
        if value.places.len() < PLACES_KEPT {
            value.places.push(cell.place());
        }
        value
    }

    fn learn(&mut self, cell: impl LabelCell, hash: u64, like: impl Fn(&str) -> Option<usize>) -> Option<usize> {
        let name = cell.name();
        let place = match self.by_key.get(&key(&name)).copied().or_else(|| like(&name)) {
            Some(place) => place,
            None if self.values.len() == self.most => return None,
            None => {
                let text = if name.len() > MOST_BYTES { shortened(&name) } else { name.to_string() };
                self.by_key.insert(key(&text), self.values.len());
                self.values.push(Value {
                    text,
                    number: cell.number(),
                    form: Form::of(cell, cell.number()),
                    rows: 0,
                    places: Vec::new(),
                });
                self.values.len() - 1
            }
        };
        if self.by_spelling.len() < MOST_SPELLINGS {
            self.by_spelling.insert(hash, place);
        }
        Some(place)
    }
}
