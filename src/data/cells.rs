//! The value of one cell: a number, or missing.

/// Besides these, an empty cell is always missing.
pub const USUAL_MISSING: [&str; 17] = [
    "NA", "N/A", "n/a", "NaN", "nan", "NAN", "-nan", "?", ".", "null", "Null", "NULL", "None", "#N/A", "#NA", "<NA>",
    "\\N",
];

const POWERS_OF_TEN: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// What stands between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
    /// The top of the file held only whole numbers.
    Either,
}

impl DecimalMark {
    /// The finite number that `cell` spells, if any.
    #[inline]
    pub fn parse(self, cell: &str) -> Option<f64> {
        let mark = if self == Self::Comma { b',' } else { b'.' };
        short_decimal(cell.as_bytes(), mark).or_else(|| self.parse_any(cell))
    }

    #[inline(never)]
    fn parse_any(self, cell: &str) -> Option<f64> {
        let value: f64 = match self {
            Self::Point => fast_float2::parse(cell).ok()?,
            Self::Comma if cell.contains('.') => return None,
            Self::Comma | Self::Either => fast_float2::parse(cell.replace(',', ".")).ok()?,
        };
        value.is_finite().then_some(value)
    }
}

/// Up to 15 digits and their power of ten are exact in `f64`, so one division rounds correctly.
#[inline]
fn short_decimal(cell: &[u8], mark: u8) -> Option<f64> {
    let negative = *cell.first()? == b'-';
    let digits = &cell[usize::from(negative)..];
    if digits.len() > 15 {
        return None;
    }
    let (mut whole, mut mark_at) = (0i64, None);
    for (at, &byte) in digits.iter().enumerate() {
        match byte.wrapping_sub(b'0') {
            digit @ 0..10 => whole = whole * 10 + i64::from(digit),
            _ if byte == mark && mark_at.is_none() => mark_at = Some(at),
            _ => return None,
        }
    }
    if digits.len() == usize::from(mark_at.is_some()) {
        return None;
    }
    let size = whole as f64 / POWERS_OF_TEN[mark_at.map_or(0, |at| digits.len() - at - 1)];
    Some(f64::from_bits(size.to_bits() | u64::from(negative) << 63))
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

    pub fn has_word(&self, cell: &str) -> bool {
        cell.is_empty()
            || self.words.iter().any(|word| word == cell)
            || (!self.numbers.is_empty() && DecimalMark::Either.parse(cell).is_some_and(|value| self.has_number(value)))
    }

    #[inline]
    pub fn has_number(&self, value: f64) -> bool {
        self.numbers.iter().any(|&number| number == value)
    }
}
