//! Whether a column of a new table holds dates, going by its first cells.

use std::collections::HashSet;

use super::{
    categories::{Categories, CategoryRules},
    dates::{first_style, spelled},
};
use crate::{
    source::{Batch, Cell, DURATION, DateStyle, Written, like_date, like_short_code},
    spec::{DateOrder, ReadingRules},
    text::DecimalMark,
};

/// So many different numbers like `20240301` do not all fit the calendar by chance.
const FEWEST_NUMBERS: usize = 10;
const DATE_WORDS: [&str; 12] =
    ["date", "datum", "fecha", "day", "week", "month", "period", "time", "timestamp", "dt", "dob", "yyyymm"];

/// `order` is the one that was given. A `--time-column` `is_meant` to be dates if it can be.
pub fn holds_dates(head: &Batch, place: usize, rules: CategoryRules, order: Option<DateOrder>, is_meant: bool) -> bool {
    let is_recent = rules.rules >= ReadingRules::V3;
    let hints = |cell: Cell<'_>| {
        let style = DateStyle { order, is_strict: true, ..DateStyle::default() };
        like_date(&cell.category()) || (is_recent && spelled(cell, rules.rules, style).is_some())
    };
    if !head.present(place).take(20).any(hints) {
        return false;
    }
    let cells: Vec<Cell<'_>> = head.present(place).collect();
    let style = first_style(&cells, order, rules.rules);
    let is_date = |cell: &Cell<'_>| spelled(*cell, rules.rules, style).is_some_and(|it| it.day.is_possible());
    let (dates, others): (Vec<Cell<'_>>, Vec<_>) = cells.iter().copied().partition(is_date);
    let mut categories = Categories::one_of(1, rules);
    cells.iter().for_each(|&cell| _ = categories.add(cell, 0, &mut Default::default()));
    if !is_recent {
        return dates.len() * 10 > cells.len() * 9 && categories.are_dates();
    }

    let number = |cell: &Cell<'_>| DecimalMark::Either.parse(&cell.category());
    if dates.iter().all(|cell| number(cell).is_some()) {
        let is_named = is_meant || names_date(&head.header.columns.all()[place]);
        let different: HashSet<_> = dates.iter().map(|cell| cell.category()).collect();
        // Six digits are a month only by name.
        let is_shown =
            (order.is_some() || different.len() >= FEWEST_NUMBERS) && dates.iter().all(|it| number(it) > Some(1e6));
        let is_enough = if is_named { dates.len() * 10 > cells.len() * 9 } else { is_shown && others.is_empty() };
        return is_enough && head.header.vectors.is_none();
    }
    let is_serial = |cell: &&Cell<'_>| number(cell).and_then(|days| Written::of_serial(days, false, style)).is_some();
    let serials = others.iter().filter(is_serial).count();
    let are_durations = head.unit(place) == Some(DURATION) && others.iter().any(|cell| cell.number().is_some());
    let are_codes = cells.iter().all(|cell| like_short_code(&cell.category())) && !categories.are_dates();
    (dates.len() + serials) * 10 > cells.len() * 9
        && dates.len() * 10 >= cells.len()
        && !(are_durations || are_codes || dates.iter().all(|cell| like_season(&cell.category())))
}

/// `date`, `order_date` and `OrderDate`, but not `updates`.
fn names_date(name: &str) -> bool {
    let lower = name.to_lowercase();
    let mut words = lower.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| DATE_WORDS.contains(&word) || word.starts_with("yyyymm") || word.ends_with("date"))
}

/// `2011-12`, in a column that also has `2010-11`, is two years.
fn like_season(cell: &str) -> bool {
    let years =
        cell.split_once(['-', '/']).and_then(|(one, next)| Some((one.parse::<u16>().ok()?, next.parse::<u16>().ok()?)));
    years.is_some_and(|(one, next)| one > 1_000 && (one % 100 + 1) % 100 == next)
}
