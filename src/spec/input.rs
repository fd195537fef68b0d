//! What the user says about reading a table.

use std::{fmt, str::FromStr};

use super::{Named, ReadingRules, Span, TaskKind, named, values};
use crate::text::DecimalMark;

/// How to read sample files. Whatever is left out is worked out from the files.
///
/// A column is given by name, or else by number from 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputSpec {
    /// Whether columns that are left out are read all the same, to count their missing cells.
    pub counts_ignored: bool,
    /// The column that is to be predicted.
    pub label: Option<String>,
    /// What it holds, as the other choices give it.
    pub task: Option<TaskKind>,
    /// The label values of the positive class; all others are negative.
    pub positive: Vec<String>,
    /// The only input columns, used whatever they look like.
    pub inputs: Vec<String>,
    /// Columns to leave out.
    pub ignore: Vec<String>,
    /// Columns whose values are categories, even if they look like numbers.
    pub categorical: Vec<String>,
    /// Columns of text, whatever they look like.
    pub text: Vec<String>,
    /// Whether the inputs must suit a `.bbnet`, as the other choices give it.
    pub is_plain: bool,
    /// The order of dates such as `1/3/24`.
    pub date_format: Option<DateOrder>,
    /// The column that orders the split, as the other choices give it.
    pub time_column: Option<String>,
    /// The column of exposures, likewise.
    pub exposure: Option<String>,
    /// Whether those choices say anything of a numeric column, which must then be an input of its own.
    pub names_numbers: bool,
    /// The column that weighs each row.
    pub weight: Option<String>,
    /// The cells that count as missing, besides empty ones, in place of the usual list.
    pub missing: Option<Vec<String>>,
    /// What separates cells.
    pub delimiter: Option<Delimiter>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// The character set of files that have no byte-order mark, if it is not UTF-8.
    pub encoding: Option<Charset>,
    /// What stands before the fraction of a number. The other mark may then separate thousands.
    pub decimal: Option<DecimalMark>,
    /// The lines of each file that are passed over.
    pub skip_lines: LineNumbers,
    /// Whether to go on with a changed unit, shifted columns, or a blank input that a model needs.
    pub allows_mismatch: bool,
    /// As the recipe or the model gives them.
    pub rules: ReadingRules,
    /// Whether a model describes the table.
    pub is_known: bool,
}

impl InputSpec {
    /// Whether a new table may get inputs of text, or a sparse one, unasked.
    pub(crate) fn finds_ragged(&self) -> bool {
        self.rules >= ReadingRules::V3 && !self.is_plain
    }

    /// A model reads ARFF and LIBSVM whatever its rules.
    pub(crate) fn knows_formats(&self) -> bool {
        self.is_known || self.rules >= ReadingRules::V2
    }
}

named! {
    /// The order of a date such as `1/3/24`.
    pub enum DateOrder {
        /// Day, month, year
        Dmy = "dmy",
        /// Month, day, year
        Mdy = "mdy",
        /// Year, month, day
        Ymd = "ymd",
    }
}

/// From its name, or from a pattern such as `DD/MM/YYYY` or `%d/%m/%y %H:%M`.
impl FromStr for DateOrder {
    type Err = String;

    fn from_str(pattern: &str) -> Result<Self, String> {
        let is_minute_or_text = |&(place, letter): &(usize, char)| {
            pattern.contains('%') && (letter == 'M' || !pattern[..place].trim_end_matches('-').ends_with('%'))
        };
        let mut letters = String::new();
        for letter in pattern.char_indices().filter(|it| !is_minute_or_text(it)).map(|(_, it)| it.to_ascii_lowercase())
        {
            // %b is a month's name.
            let letter = if letter == 'b' { 'm' } else { letter };
            letters.extend(("dmy".contains(letter) && !letters.contains(letter)).then_some(letter));
        }
        Self::named(&letters).map_err(|why| format!("{why}, or a pattern such as %d/%m/%Y"))
    }
}

/// Lines, counted from 1: `2`, or `1,4..6`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineNumbers(Vec<Span<u64>>);

impl LineNumbers {
    #[inline]
    pub(crate) fn contains(&self, line: u64) -> bool {
        self.0.iter().any(|span| (span.low..=span.high).contains(&line))
    }

    /// The flag that skips these lines and one more.
    pub(crate) fn flag_adding(&self, line: u64) -> String {
        format!("--skip-lines {}", Self([&self.0[..], &[Span { low: line, high: line }]].concat()))
    }
}

impl FromStr for LineNumbers {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let spans = values::each(text, values::wholes::<u64>).ok().filter(|spans| spans.iter().all(|it| it.low > 0));
        spans.map(Self).ok_or_else(|| "give line numbers from 1, such as 2 or 1,4..6".to_owned())
    }
}

impl fmt::Display for LineNumbers {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let item =
            |&Span { low, high }: &Span<u64>| if low == high { format!("{low}") } else { format!("{low}..{high}") };
        out.write_str(&self.0.iter().map(item).collect::<Vec<_>>().join(","))
    }
}

/// What separates the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// One ASCII character.
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
}

impl Delimiter {
    pub(crate) const COMMA: Self = Self::Byte(b',');
    pub(crate) const TAB: Self = Self::Byte(b'\t');
    pub(crate) const SEMICOLON: Self = Self::Byte(b';');
    /// The ones that are recognised unaided, the least likely to be part of a cell first.
    pub(crate) const USUAL: [(Self, &str); 5] = [
        (Self::TAB, "tab"),
        (Self::SEMICOLON, "semicolon"),
        (Self::Byte(b'|'), "pipe"),
        (Self::COMMA, "comma"),
        (Self::Spaces, "space"),
    ];

    pub(crate) fn can_separate(self) -> bool {
        !matches!(self, Self::Byte(b'"' | b'\r' | b'\n' | 0x80..))
    }
}

impl FromStr for Delimiter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = Self::USUAL.iter().find(|(_, name)| text.eq_ignore_ascii_case(name));
        match (named, text.as_bytes()) {
            (Some(&(delimiter, _)), _) => Ok(delimiter),
            (_, b"\\t") => Ok(Self::TAB),
            (_, b" " | b"spaces") => Ok(Self::Spaces),
            (_, &[byte]) if Self::Byte(byte).can_separate() => Ok(Self::Byte(byte)),
            _ => Err("give comma, tab, semicolon, pipe, space, or one ASCII character".to_owned()),
        }
    }
}

impl fmt::Display for Delimiter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (Self::USUAL.iter().find(|(usual, _)| usual == self), self) {
            (Some((_, name)), _) => out.write_str(name),
            (None, Self::Byte(byte)) => write!(out, "{}", byte.escape_ascii()),
            (None, Self::Spaces) => out.write_str("space"),
        }
    }
}

/// A character set, parsed from a label such as `windows-1252`, `latin1` or `utf-16le`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charset(&'static encoding_rs::Encoding);

impl Charset {
    /// UTF-8 needs no decoder, and one would hide the bytes that are not valid.
    pub(crate) fn decoder(self) -> Option<&'static encoding_rs::Encoding> {
        (self.0 != encoding_rs::UTF_8).then_some(self.0)
    }
}

impl FromStr for Charset {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        let label = if label.eq_ignore_ascii_case("latin-1") { "latin1" } else { label };
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self)
            .ok_or_else(|| "give a character set such as windows-1252, latin1, shift_jis or utf-16le".to_owned())
    }
}
