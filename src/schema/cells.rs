//! The value of one cell: a number, or missing.

use crate::text::flag_list;

/// Besides these, an empty cell is always missing.
pub const USUAL_MISSING: [&str; 17] = [
    "NA", "N/A", "n/a", "NaN", "nan", "NAN", "-nan", "?", ".", "null", "Null", "NULL", "None", "#N/A", "#NA", "<NA>",
    "\\N",
];

/// What stands between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
    /// The file has held only whole numbers so far.
    Either,
}

impl DecimalMark {
    pub fn byte(self) -> u8 {
        if self == Self::Comma { b',' } else { b'.' }
    }

    /// The finite number that `cell` spells, if any.
    #[inline]
    pub fn parse(self, cell: &str) -> Option<f64> {
        // Some locales and most typeset tables write a minus sign in place of the hyphen.
        self.parse_ascii(cell).or_else(|| self.parse_ascii(&format!("-{}", cell.strip_prefix('−')?)))
    }

    #[inline]
    fn parse_ascii(self, cell: &str) -> Option<f64> {
        let value: f64 = match self {
            Self::Comma if cell.contains('.') => return None,
            Self::Comma | Self::Either if cell.contains(',') => fast_float2::parse(cell.replace(',', ".")).ok()?,
            _ => fast_float2::parse(cell).ok()?,
        };
        value.is_finite().then_some(value)
    }

    /// The mark of the first fraction among `cells`.
    pub fn shown_by<'a>(mut cells: impl Iterator<Item = &'a str>) -> Self {
        let has_mark = |cell: &str| cell.bytes().any(|byte| matches!(byte, b'.' | b','));
        match cells.find(|cell| has_mark(cell) && Self::Either.parse(cell).is_some()) {
            Some(fraction) if fraction.contains(',') => Self::Comma,
            Some(_) => Self::Point,
            None => Self::Either,
        }
    }
}

/// The cells that stand for no value.
#[derive(Clone, Debug)]
pub struct Missing {
    words: Vec<String>,
    /// `--missing -999` also matches `-999.0`.
    numbers: Vec<f64>,
}

impl Missing {
    pub fn new(words: &[String]) -> Self {
        let numbers = words.iter().filter_map(|word| DecimalMark::Point.parse(word)).collect();
        Self { words: words.to_vec(), numbers }
    }

    pub fn given_or_usual(given: Option<&[String]>) -> Self {
        given.map_or_else(|| Self::new(&USUAL_MISSING.map(String::from)), Self::new)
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

    #[inline]
    pub fn has_number(&self, value: f64) -> bool {
        !self.numbers.is_empty() && self.numbers.contains(&value)
    }
}
