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
}

impl Missing {
    pub fn of(spec: &InputSpec) -> Self {
        let words = spec.missing.clone().unwrap_or_else(|| USUAL_MISSING.map(String::from).to_vec());
        Self { numbers: words.iter().filter_map(|word| DecimalMark::Point.parse(word)).collect(), words }
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// What to give `--missing` so that `cell` is missing too: it replaces the list, so words given before must stay.
    pub fn list_with(&self, cell: &str) -> String {
        let given = if self.words == USUAL_MISSING { &[] } else { &self.words[..] };
        flag_list(given.iter().map(String::as_str).chain([cell]))
    }

    pub fn has_word(&self, cell: &str) -> bool {
        cell.is_empty()
            || self.words.iter().any(|word| word == cell)
            || (!self.numbers.is_empty() && DecimalMark::Either.parse(cell).is_some_and(|value| self.has_number(value)))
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
