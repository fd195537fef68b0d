//! How text from a file appears in messages.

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
        more => format!("{shown} and {} more", crate::text::count(more)),
    }
}

/// `1 row`, `1,200 rows`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", crate::text::count(count), if count == 1 { "" } else { "s" })
}
