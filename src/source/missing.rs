//! The cells that stand for no value.

use crate::{
    spec::InputSpec,
    text::{DecimalMark, flag_list},
};

/// Besides these, an empty cell is always missing.
pub const USUAL_MISSING: [&str; 17] = [
    "NA", "N/A", "n/a", "NaN", "nan", "NAN", "-nan", "?", ".", "null", "Null", "NULL", "None", "#N/A", "#NA", "<NA>",
    "\\N",
];

#[derive(Clone, Debug)]
pub struct Missing {
    words: Vec<String>,
    /// `--missing -999` also matches `-999.0`.
    numbers: Vec<f64>,
    /// Those of the usual words that the first rows hold.
    met: Vec<&'static str>,
}

impl Missing {
    pub fn of(spec: &InputSpec) -> Self {
        let words = spec.missing.clone().unwrap_or_else(|| USUAL_MISSING.map(String::from).to_vec());
        Self {
            numbers: words.iter().filter_map(|word| DecimalMark::Point.parse(word)).collect(),
            words,
            met: Vec::new(),
        }
    }

    /// Without those of the usual words that a file declares to be values.
    pub fn unless_declared(spec: &InputSpec, is_declared: impl Fn(&str) -> bool) -> Self {
        let mut missing = Self::of(spec);
        missing.words.retain(|word| spec.missing.is_some() || !is_declared(word));
        missing
    }

    /// The usual words among `cells`, for [`Self::remember`].
    pub fn usual_among<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<&'static str> {
        let mut is_met = [false; USUAL_MISSING.len()];
        for cell in cells.filter(|cell| !cell.ends_with(|letter: char| letter.is_ascii_digit())) {
            USUAL_MISSING.iter().zip(&mut is_met).for_each(|(&word, is_met)| *is_met |= word == cell);
        }
        USUAL_MISSING.into_iter().zip(is_met).filter_map(|(word, is_met)| is_met.then_some(word)).collect()
    }

    pub fn remember(&mut self, met: Vec<&'static str>) {
        self.met = met;
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// What to give `--missing` so that `cell` is missing too: it replaces the list, so the words in use must stay.
    pub fn list_with(&self, cell: &str) -> String {
        let in_use =
            self.words.iter().map(String::as_str).filter(|it| self.words != USUAL_MISSING || self.met.contains(it));
        flag_list(in_use.chain([cell]))
    }

    pub fn has_word(&self, cell: &str) -> bool {
        cell.is_empty()
            || self.words.iter().any(|word| word == cell)
            || (!self.numbers.is_empty() && DecimalMark::Either.parse(cell).is_some_and(|value| self.has_number(value)))
    }

    pub fn has_numbers(&self) -> bool {
        !self.numbers.is_empty()
    }

    pub fn has_number(&self, value: f64) -> bool {
        self.numbers.contains(&value)
    }

    /// Makes NaN of the numbers that are missing.
    pub fn blank_out(&self, values: &mut [f64]) {
        for number in &self.numbers {
            values.iter_mut().filter(|value| *value == number).for_each(|value| *value = f64::NAN);
        }
    }
}
