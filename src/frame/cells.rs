//! The cells of a frame's column. Numbers stay numbers until they are printed.

use std::{fmt, sync::OnceLock};

use super::texts::Texts;
use crate::text::exact;

#[derive(Clone, Copy, Debug)]
pub enum Cell<Text = String> {
    /// Never NaN.
    Number(f64),
    /// An empty one is missing.
    Text(Text),
}

impl Cell {
    pub const MISSING: Self = Self::Text(String::new());

    pub fn borrowed(&self) -> Cell<&str> {
        match self {
            Self::Number(number) => Cell::Number(*number),
            Self::Text(text) => Cell::Text(text),
        }
    }
}

impl<'a> Cell<&'a str> {
    /// Empty for a number.
    pub fn text(self) -> &'a str {
        if let Self::Text(text) = self { text } else { "" }
    }

    /// A cell that was copied from a file keeps its spelling, and so is text.
    pub fn number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number) } else { fast_float2::parse(self.text()).ok() }
    }
}

/// One that is not finite is missing.
impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number) } else { Self::MISSING }
    }
}

impl From<Option<f64>> for Cell {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::MISSING, Self::from)
    }
}

impl<Text: AsRef<str>> fmt::Display for Cell<Text> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => out.write_str(&exact(*number)),
            Self::Text(text) => out.write_str(text.as_ref()),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Cells {
    /// Empty for a number.
    texts: Texts,
    /// NaN for a text.
    numbers: Vec<f64>,
    printed: OnceLock<Texts>,
}

impl Cells {
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn push(&mut self, cell: Cell<&str>) {
        self.texts.extend([cell.text()]);
        self.numbers.push(if let Cell::Number(number) = cell { number } else { f64::NAN });
        self.printed.take();
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell<&str>> + Clone {
        let cell =
            |(row, &it): (usize, &f64)| if it.is_nan() { Cell::Text(self.texts.get(row)) } else { Cell::Number(it) };
        self.numbers.iter().enumerate().map(cell)
    }

    pub fn printed(&self) -> impl Iterator<Item = &str> {
        let printed = self.printed.get_or_init(|| {
            let mut printed = Texts::default();
            self.iter().for_each(|cell| match cell {
                Cell::Number(number) => printed.extend([exact(number)]),
                Cell::Text(text) => printed.extend([text]),
            });
            printed
        });
        (0..self.len()).map(|row| printed.get(row))
    }
}
