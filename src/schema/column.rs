//! One input column: turns its cells into `f32`, and keeps what is needed to judge it afterwards.

use super::{
    ColumnKind,
    cells::{DecimalMark, Missing},
    dictionary::Dictionary,
    fingerprint::{Chain, Numbering},
    label::Side,
    looks,
};
use crate::{
    Error,
    math::random::hash_bytes,
    text::{argument, flag_list, quoted},
};

/// A column whose spread is below this share of its size would have under 4,096 steps of `f32` across it.
const FINEST_SPREAD: f64 = 1.0 / 4096.0;
/// Where the spread is unknown, this size is taken to need an offset.
const LARGE: f64 = 65_536.0;
/// The code of a value that found no room in a dictionary.
pub const OTHER: f32 = -1.0;

pub struct Column {
    pub name: String,
    pub values: Values,
    /// Missing cells on each [`Side`].
    pub missing: [u64; 2],
    pub chain: Chain,
}

pub enum Values {
    Numbers(Numbers),
    Text(Box<Text>),
    /// Every cell so far was missing; the first that is not decides.
    Unknown(Box<Text>),
}

pub struct Numbers {
    pub offset: f64,
    /// The lowest and highest value on each [`Side`].
    pub ranges: [(f64, f64); 2],
    /// Values that are one more than the value before.
    pub steps: u64,
    previous: f64,
    /// The first different values, up to one more than a label has.
    distinct: Vec<f64>,
}

pub struct Text {
    pub dictionary: Dictionary,
    numbering: Numbering,
    /// Cells whose value is not in the dictionary, and their code.
    pub others: u64,
    other_code: f32,
    pub first_other: Option<String>,
    /// Cells that were read before the first of `others`.
    pub cells_before_others: u64,
}

/// What a column needs to know of the file and the row.
pub struct Context<'a> {
    pub decimal_mark: DecimalMark,
    pub missing: &'a Missing,
    pub side: Side,
}

/// A cell that its column cannot take.
pub struct BadCell;

impl Column {
    pub fn new(name: &str, values: Values) -> Self {
        Self { name: name.to_owned(), values, missing: [0; 2], chain: Chain::default() }
    }

    /// A column that is read as a model says.
    pub fn of_kind(name: &str, kind: &ColumnKind) -> Self {
        Self::new(
            name,
            match kind {
                ColumnKind::Number { offset } => Values::Numbers(Numbers::new(*offset)),
                ColumnKind::Category { values } => Values::Text(Box::new(Text {
                    other_code: values.len() as f32,
                    ..*Text::new(Dictionary::fixed(values))
                })),
            },
        )
    }

    #[inline]
    pub fn read(&mut self, cell: &str, context: &Context<'_>) -> Result<f32, BadCell> {
        if let Values::Numbers(numbers) = &mut self.values
            && let Some(value) = context.decimal_mark.parse(cell)
            && !context.missing.has_number(value)
        {
            self.chain.add_number(value);
            return numbers.add(value, context.side);
        }
        self.read_word(cell, context)
    }

    #[inline(never)]
    fn read_word(&mut self, cell: &str, context: &Context<'_>) -> Result<f32, BadCell> {
        if let Values::Text(text) = &mut self.values {
            let hash = hash_bytes(cell.as_bytes());
            let known = text.dictionary.code(hash);
            if known.is_some() || !context.missing.has_word(cell) {
                self.chain.add(text.numbering.number(hash));
                return Ok(text.add(known, cell, hash, context.side));
            }
        }
        if context.missing.has_word(cell) {
            return Ok(self.add_missing(context.side));
        }
        let decided = match (&mut self.values, context.decimal_mark.parse(cell)) {
            (Values::Unknown(_), Some(value)) => Values::Numbers(Numbers::suited_to(vec![value])),
            (Values::Unknown(text), None) if !looks::like_number(cell) => {
                Values::Text(std::mem::replace(text, Text::new(Dictionary::fixed(&[]))))
            }
            _ => return Err(BadCell),
        };
        self.values = decided;
        self.read(cell, context)
    }

    pub fn add_missing(&mut self, side: Side) -> f32 {
        self.missing[side as usize] += 1;
        self.chain.add_missing();
        f32::NAN
    }

    pub fn missing_cells(&self) -> u64 {
        self.missing[0] + self.missing[1]
    }
}

impl Numbers {
    fn new(offset: f64) -> Self {
        Self {
            offset,
            ranges: [(f64::INFINITY, f64::NEG_INFINITY); 2],
            steps: 0,
            previous: f64::NAN,
            distinct: Vec::new(),
        }
    }

    /// Takes the median of the first values as the offset, if `f32` would blur them.
    pub fn suited_to(mut values: Vec<f64>) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        let Some(&median) = values.get(values.len() / 2) else { return Self::new(0.0) };
        let mut distances: Vec<f64> =
            values.iter().map(|value| (value - median).abs()).filter(|&distance| distance > 0.0).collect();
        distances.sort_unstable_by(f64::total_cmp);
        let is_blurred = match distances.get(distances.len() / 2) {
            Some(&spread) => spread < median.abs() * FINEST_SPREAD,
            None => median.abs() >= LARGE,
        };
        Self::new(if is_blurred { median } else { 0.0 })
    }

    #[inline]
    pub fn add(&mut self, value: f64, side: Side) -> Result<f32, BadCell> {
        let (low, high) = &mut self.ranges[side as usize];
        *low = if value < *low { value } else { *low };
        *high = if value > *high { value } else { *high };
        self.steps += u64::from(value - self.previous == 1.0);
        self.previous = value;
        // Without a branch on each value, which a column of 0 and 1 would make unpredictable.
        if self.distinct.len() < 3 && !self.distinct.iter().fold(false, |is_known, &known| is_known | (known == value))
        {
            self.distinct.push(value);
        }
        let input = (value - self.offset) as f32 + 0.0;
        if input.is_finite() { Ok(input) } else { Err(BadCell) }
    }

    pub fn is_two_valued(&self) -> bool {
        self.distinct.len() == 2
    }

    pub fn range(&self) -> Option<(f64, f64)> {
        let [(low, high), (other_low, other_high)] = self.ranges;
        Some((low.min(other_low), high.max(other_high))).filter(|(low, high)| low <= high)
    }
}

impl Text {
    pub fn new(dictionary: Dictionary) -> Box<Self> {
        Box::new(Self {
            dictionary,
            numbering: Numbering::default(),
            others: 0,
            other_code: OTHER,
            first_other: None,
            cells_before_others: 0,
        })
    }

    fn add(&mut self, known: Option<usize>, cell: &str, hash: u64, side: Side) -> f32 {
        let Some(code) = known.or_else(|| self.dictionary.insert(cell, hash)) else {
            self.others += 1;
            self.first_other.get_or_insert_with(|| quoted(cell));
            return self.other_code;
        };
        self.cells_before_others += u64::from(self.others == 0);
        self.dictionary.entries[code].cells[side as usize] += 1;
        code as f32
    }
}

/// Whether the user can still change how a column is read.
#[derive(Clone, Copy)]
pub enum Freedom {
    Open,
    FixedByModel,
}

/// Why `cell` cannot be a value of the numeric column `name`.
pub fn not_a_number(cell: &str, name: &str, mark: DecimalMark, missing: &Missing, freedom: Freedom) -> Error {
    let (shown, name, word) = (quoted(cell), argument(&flag_list([name])), argument(&missing.list_with(cell)));
    let or_flags = |flags: &str| match freedom {
        Freedom::Open => format!(", or use {flags}."),
        Freedom::FixedByModel => ".".to_owned(),
    };
    let or_ignore = or_flags(&format!("--ignore {name}"));
    let or_either = or_flags(&format!("--categorical {name} or --ignore {name}"));
    if mark.parse(cell).is_some() {
        Error::failure(format!("{shown} is too large: the limit is 3.4e38"))
            .cure(format!("Scale the column down{or_ignore}"))
    } else if looks::is_infinity(cell) {
        Error::failure(format!("{shown} is infinite"))
            .cure(format!("Fix the cell, count it as missing with --missing={word}{or_ignore}"))
    } else if looks::like_number(cell) {
        let example = if mark == DecimalMark::Comma { "-1234,5" } else { "-1234.5" };
        Error::failure(format!("{shown} is not a plain number")).cure(format!(
            "Write it like {example}, with no thousands separator, brackets, currency or percent sign{or_either}"
        ))
    } else {
        Error::failure(format!("{shown} is not a number"))
            .cure(format!("Fix the cell, count it as missing with --missing={word}{or_either}"))
    }
}
