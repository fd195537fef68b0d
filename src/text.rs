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
    match value.try_into().unwrap_or(u64::MAX) {
        small @ ..1_000 => small.to_string(),
        large => format!("{},{:03}", count(large / 1_000), large % 1_000),
    }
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

/// A value as it would be typed after a flag.
pub fn argument(value: &str) -> String {
    let value = shortened(value);
    if !value.is_empty() && value.chars().all(|letter| letter.is_alphanumeric() || "_-+.,/".contains(letter)) {
        value
    } else if value.contains('\'') && !value.contains(['"', '$', '`', '\\', '!']) {
        format!("\"{value}\"")
    } else {
        format!("'{}'", value.replace('\'', r"'\''"))
    }
}

/// Values as a flag takes them: separated by commas, and quoted as in a CSV file if they hold one.
pub fn flag_list<'a>(values: impl IntoIterator<Item = &'a str>) -> String {
    let item = |value: &str| match value.contains(',') || value.starts_with('"') {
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
