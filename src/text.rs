//! How numbers and cells are written, for files and for people.

use std::borrow::Cow;

/// The shortest text that reads back as exactly `value`.
pub fn exact(value: f64) -> String {
    let mut buffer = ryu::Buffer::new();
    let text = buffer.format(value);
    text.strip_suffix(".0").unwrap_or(text).to_owned()
}

/// `1234567` as `1,234,567`.
pub fn count(value: impl TryInto<u64>) -> String {
    indicatif::HumanCount(value.try_into().unwrap_or(u64::MAX)).to_string()
}

/// `value` rounded to a number of significant digits.
pub fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// A share as a percentage of three significant digits.
pub fn percent(share: f64) -> String {
    format!("{}%", significant(share * 100.0, 3))
}

/// A user's cell, with an apostrophe before it if a spreadsheet would take it for a formula.
pub fn inert(cell: &str) -> Cow<'_, str> {
    let is_number = || cell.replace(',', ".").parse().is_ok_and(f64::is_finite);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number() || cell.starts_with(['\t', '\r']) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

/// A word that a shell reads back as it is.
pub fn shell_word(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned()
}
