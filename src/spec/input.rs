//! What the user says about reading a table.

use std::{fmt, str::FromStr};

use super::TaskKind;

/// How to read sample files. Whatever is left out is worked out from the files.
///
/// A column is given by name, or else by number from 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputSpec {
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
