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
/// Words in the names of columns of dates, and words that may also name a count or a duration.
const DATE_WORDS: [&str; 4] = ["date", "datum", "fecha", "dob"];
const TIME_WORDS: [&str; 9] = ["day", "week", "month", "period", "time", "timestamp", "dt", "yyyymm", "yyyymmdd"];
/// The serial number of 1990-01-01. A smaller one may be the days since 1960 or 1970 that other programs count.
const LEAST_LONE_SERIAL: f64 = 32_874.0;

/// `order` is the one that was given. A `--time-column` `is_meant` to be dates if it can be.
pub fn holds_dates(head: &Batch, place: usize, rules: CategoryRules, order: Option<DateOrder>, is_meant: bool) -> bool {
    let is_recent = rules.rules >= ReadingRules::V3;
    let name = &head.header.columns.all()[place];
    if is_recent && is_named(name, &DATE_WORDS) && head.header.vectors.is_none() && holds_serials(head, place) {
        return true;
    }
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
        let is_meant = is_meant || is_named(name, &DATE_WORDS) || is_named(name, &TIME_WORDS);
        let different: HashSet<_> = dates.iter().map(|cell| cell.category()).collect();
        // Six digits are a month only by name.
        let is_shown =
            (order.is_some() || different.len() >= FEWEST_NUMBERS) && dates.iter().all(|it| number(it) > Some(1e6));
        let is_enough = if is_meant { dates.len() * 10 > cells.len() * 9 } else { is_shown && others.is_empty() };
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

/// Whether a spreadsheet has turned every date of a column into its serial number.
fn holds_serials(head: &Batch, place: usize) -> bool {
    let style = first_style(&[], None, ReadingRules::V3);
    let is_serial = |days: f64| days >= LEAST_LONE_SERIAL && Written::of_serial(days, false, style).is_some();
    let mut numbers = head.present(place).map(|cell| DecimalMark::Either.parse(&cell.category())).peekable();
    numbers.peek().is_some() && numbers.all(|number| number.is_some_and(is_serial))
}

/// `order_date` and `OrderDate` have the word `date`, and `candidate` does not.
fn is_named(name: &str, words: &[&str]) -> bool {
    let parts = name.split(|letter: char| !letter.is_alphabetic());
    let mut ends = parts.flat_map(|part| [part, &part[part.rfind(char::is_uppercase).unwrap_or(0)..]]);
    ends.any(|end| words.iter().any(|word| word.eq_ignore_ascii_case(end)))
}

/// `2011-12`, in a column that also has `2010-11`, is two years.
fn like_season(cell: &str) -> bool {
    let years =
        cell.split_once(['-', '/']).and_then(|(one, next)| Some((one.parse::<u16>().ok()?, next.parse::<u16>().ok()?)));
    years.is_some_and(|(one, next)| one > 1_000 && (one % 100 + 1) % 100 == next)
}
