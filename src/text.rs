//! How numbers and cells are written, for files, for people and for shells.

use std::{borrow::Cow, fmt, str::FromStr};

/// The shortest text that reads back as exactly `value`.
pub fn exact(value: f64) -> String {
    let mut buffer = ryu::Buffer::new();
    let text = buffer.format(value);
    text.strip_suffix(".0").unwrap_or(text).to_owned()
}

/// `1234567` as `1,234,567`.
pub fn count(value: impl TryInto<u64>) -> String {
    match value.try_into().unwrap_or(u64::MAX) {
        small @ ..1_000 => small.to_string(),
        large => format!("{},{:03}", count(large / 1_000), large % 1_000),
    }
}

/// `value` rounded to a number of significant digits.
pub fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// An amount of any size, in four significant digits.
pub fn rounded(value: f64) -> String {
    exact(significant(value, 4))
}

/// A cell of figures for people: a fraction is rounded to four digits, or to its whole part if that has more.
pub fn readable(cell: &str) -> Cow<'_, str> {
    match cell.parse::<f64>() {
        Ok(value) if cell.contains('.') && value.abs() < 1e3 => rounded(value).into(),
        Ok(value) if cell.contains('.') && value.abs() < 1e15 => format!("{value:.0}").into(),
        _ => cell.into(),
    }
}

/// A share as a percentage of three significant digits.
pub fn percent(share: f64) -> String {
    format!("{}%", significant(share * 100.0, 3))
}

/// A user's cell, with an apostrophe before it if a spreadsheet would take it for a formula.
pub fn inert(cell: &str) -> Cow<'_, str> {
    let is_number = || DecimalMark::Either.parse_ascii(cell).is_some();
    if cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number() || cell.starts_with(['\t', '\r']) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

/// Digits that are a code, such as `007`.
pub fn has_leading_zero(cell: &str) -> bool {
    cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// A word that a POSIX shell reads back as it is.
pub fn shell_word(word: &str) -> String {
    // `shlex` would also quote lists, shares and accents, which no shell takes amiss.
    let is_plain =
        !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || "_-+=.,/:%@".contains(letter));
    let quoted = || shlex::Quoter::new().allow_nul(true).quote(word).expect("only a NUL cannot be quoted");
    if is_plain { word.to_owned() } else { quoted().into_owned() }
}

/// A cell as it is shown in a message: quoted, on one line and not too long.
pub fn quoted(cell: &str) -> String {
    format!("\"{}\"", shortened(cell))
}

/// Text from a file, made safe and short enough for a terminal.
pub fn shortened(text: &str) -> String {
    const SHOWN: usize = 60;
    let shown = text.chars().take(SHOWN).map(|letter| if letter.is_control() { ' ' } else { letter });
    shown.chain(text.chars().nth(SHOWN).map(|_| '…')).collect()
}

/// A value as it would be typed after a flag. A part would not work, so a huge one gets a placeholder.
pub fn argument(value: &str) -> String {
    const MOST_BYTES: usize = 2_000;
    let escaped = |letter: char| match letter {
        '\\' | '\'' => format!("\\{letter}"),
        _ if letter.is_control() => letter.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        _ => letter.to_string(),
    };
    if value.len() > MOST_BYTES {
        "VALUE".to_owned()
    } else if value.contains(char::is_control) {
        format!("$'{}'", value.chars().map(escaped).collect::<String>())
    } else {
        shell_word(value)
    }
}

/// Values as a flag takes them: separated by commas, and quoted as in a CSV file if they hold one.
pub fn flag_list<'a>(values: impl IntoIterator<Item = &'a str>) -> String {
    let item = |value: &str| match value.contains([',', '\n', '\r']) || value.starts_with('"') {
        true => format!("\"{}\"", value.replace('"', "\"\"")),
        false => value.to_owned(),
    };
    values.into_iter().map(item).collect::<Vec<_>>().join(",")
}

/// The first few of `items`, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    const SHOWN: usize = 12;
    let mut items = items.into_iter();
    let shown = items.by_ref().take(SHOWN).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {} more", count(more)),
    }
}

/// `1 row`, `1,200 rows`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", self::count(count), if count == 1 { "" } else { "s" })
}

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
}

impl FromStr for DecimalMark {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err("give point or comma".to_owned()),
        }
    }
}

impl fmt::Display for DecimalMark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Self::Comma { "comma" } else { "point" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_have_commas() {
        let counts = [0, 999, 1_000, 12_034_005].map(|value: u64| count(value));
        assert_eq!(counts, ["0", "999", "1,000", "12,034,005"]);
    }

    #[test]
    fn a_shell_reads_a_word_back_and_plain_ones_stay_bare() {
        for word in ["a=b", "1%", "x,y", "/dev/null", "grün"] {
            assert_eq!(shell_word(word), word);
        }
        for word in ["", "it's", "a b", "$HOME", "\"", "#1", "~", "*", "a\nb", "\\"] {
            assert_ne!(shell_word(word), word);
            assert_eq!(shlex::split(&shell_word(word)).unwrap(), [word]);
        }
    }
}
