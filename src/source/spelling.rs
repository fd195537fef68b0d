//! What the text of a cell may stand for: a number, perhaps dressed up, a date, or a word.

use std::ops::Range;

use super::amount::Amount;
use crate::text::DecimalMark;

pub(super) const MONTHS: &str = "january february march april may june july august september october november december";
/// So many different numbers are few enough to be categories.
pub const FEW_NUMBERS: usize = 20;

/// A span of `text`, without the spaces round it.
#[inline(always)]
pub fn trimmed<'a>(text: &'a str, span: &Range<u32>) -> &'a str {
    let cell = &text[span.start as usize..span.end as usize];
    let is_bare = |end: Option<&u8>| end.is_some_and(u8::is_ascii_graphic);
    if is_bare(cell.as_bytes().first()) && is_bare(cell.as_bytes().last()) { cell } else { cell.trim() }
}

/// Whether a cell is meant as a number, even if it cannot be read as one: `1,234.5`, `$12`, `40%`, `3-`, `inf`.
pub fn like_number(cell: &str) -> bool {
    let is_dressing = |letter: char| letter.is_whitespace() || ",.'’%$€£¥()−".contains(letter);
    let bare: String = cell.strip_suffix('-').unwrap_or(cell).chars().filter(|&letter| !is_dressing(letter)).collect();
    DecimalMark::Either.parse(cell).is_some()
        || is_infinity(cell)
        || (DecimalMark::Point.parse(&bare).is_some() && !like_date(cell) && !is_code(cell))
}

/// `'3'` and `10.0.0.1` are written that way to show that they are not quantities.
fn is_code(cell: &str) -> bool {
    cell.starts_with('\'') || (cell.matches('.').count() > 1 && cell.split('.').skip(1).any(|part| part.len() < 3))
}

pub fn is_infinity(cell: &str) -> bool {
    fast_float2::parse(cell).is_ok_and(f64::is_infinite)
}

/// `#N/A`, `#DIV/0!`, `#NAME?`: what a formula leaves in a cell, and no comment.
pub fn is_spreadsheet_error(cell: &str) -> bool {
    let Some(name) = cell.strip_prefix('#') else { return false };
    name == "N/A"
        || (name.ends_with(['!', '?']) && !name.contains(|letter: char| letter.is_lowercase() || letter == ' '))
}

/// Dates and times in the usual spellings: `2024-03-01T12:00`, `1/3/24`, `1 Mar 2024`, `12:30:05`.
pub fn like_date(cell: &str) -> bool {
    if cell.len() > 48 {
        return false;
    }
    let numbers: Vec<&str> =
        cell.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let names_month = cell
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| word.len() >= 3)
        .map(str::to_lowercase)
        .any(|word| MONTHS.split(' ').any(|month| month.starts_with(&word)));
    let starts_with = |parts: &[&str], separator: &str| cell.starts_with(&parts.join(separator));
    match numbers[..] {
        [_, _, ..] if names_month => true,
        [year] if names_month => year.len() == 4,
        [hour, minute, ..] if starts_with(&[hour, minute], ":") => hour.len() <= 2 && minute.len() == 2,
        [first, second, third, ..] => {
            matches!((first.len(), second.len(), third.len()), (4, 1..=2, 1..=2) | (1..=2, 1..=2, 2 | 4))
                && ["-", "/", "."].iter().any(|separator| starts_with(&[first, second, third], separator))
        }
        _ => false,
    }
}

/// Whether a cell that is [`like_date`] could as well be a ratio or a grade: `1:20`, `10-10-10`.
pub fn like_short_code(cell: &str) -> bool {
    let parts: Vec<&str> = cell.split([':', '-', '.']).collect();
    let is_short = |part: &&str| part.parse::<u8>().is_ok() && (part.len() == 1 || !part.starts_with('0'));
    parts.iter().all(is_short) && parts.len() == if cell.contains(':') { 2 } else { 3 }
}

/// Whether a cell that is [`like_date`] fits no clock or calendar: `1:80`, `14-35-14`.
pub fn is_impossible_date(cell: &str) -> bool {
    let parts: Option<Vec<u32>> = cell.split([':', '-', '.', '/']).map(|part| part.parse().ok()).collect();
    let is_day = |month: u32, day: u32| (1..=12).contains(&month) && (1..=31).contains(&day);
    match (parts.as_deref(), cell.contains(':')) {
        (Some(&[_, minute]), true) => minute > 59,
        (Some(&[one, two, three]), false) => !(is_day(one, two) || is_day(two, one) || is_day(two, three)),
        _ => false,
    }
}

/// A range of numbers, perhaps open at one end: `3+`, `<5`, `1 - 10%`, `20 to 29`, `4 or more`.
pub fn like_band(cell: &str) -> bool {
    let is_number =
        |end: &str| Amount::parse(end, DecimalMark::Point).or(Amount::parse(end, DecimalMark::Comma)).is_some();
    find_in_band(cell, |low, high| (is_number(low) && high.is_none_or(is_number)).then_some(())).is_some()
}

/// The middle of a band, or its one end, given how its column's numbers are `read`.
pub fn band_value(cell: &str, read: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    find_in_band(cell, |low, high| match (read(low)?, high) {
        (low, None) => Some(low),
        (low, Some(high)) => read(high).filter(|&high| high > low).map(|high| low.midpoint(high)),
    })
}

/// Offers `take` each way to cut a cell into one end of a band, or two.
fn find_in_band<T>(cell: &str, take: impl Fn(&str, Option<&str>) -> Option<T>) -> Option<T> {
    const BEFORE: &str = "<|>|<=|>=|≤|≥|under|over|below|above|upto|atleast|atmost|lessthan|morethan|fewerthan";
    const AFTER: &str = "+|plus|more|ormore|orless|orfewer|orover|andover|andunder|andabove|andup|orolder|andolder";
    if cell.len() > 48 || !cell.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let text: String = cell.to_lowercase().split_whitespace().collect();
    let before = BEFORE.split('|').filter_map(|word| text.strip_prefix(word));
    let after = AFTER.split('|').filter_map(|word| Some(text.strip_suffix(word)?.trim_end_matches('-')));
    let ranges = ["-", "–", "..", "to"].iter().filter_map(|between| text.split_once(between));
    let ranges = ranges.filter(|(_, high)| !high.starts_with('-')).map(|(low, high)| (low, Some(high)));
    before.chain(after).map(|end| (end, None)).chain(ranges).find_map(|(low, high)| take(low, high))
}

/// Tells a column of numbers, perhaps with stray words, from a column of text, perhaps with numeric codes.
#[derive(Default)]
pub struct Vote {
    numbers: u64,
    distinct_numbers: u64,
    words: u64,
    distinct_words: u64,
}

impl Vote {
    /// Counts the cells of one distinct value that is not missing.
    pub fn add(&mut self, value: &str, cells: u64) {
        if like_number(value) {
            self.numbers += cells;
            self.distinct_numbers += 1;
        } else {
            self.words += cells;
            self.distinct_words += 1;
        }
    }

    pub fn over<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut cells: Vec<&str> = cells.collect();
        cells.sort_unstable();
        let mut vote = Self::default();
        cells.chunk_by(|one, other| one == other).for_each(|same| vote.add(same[0], same.len() as u64));
        vote
    }

    pub fn is_empty(&self) -> bool {
        self.numbers + self.words == 0
    }

    /// Few enough to be categories.
    pub fn has_few_numbers(&self) -> bool {
        self.distinct_numbers <= FEW_NUMBERS as u64
    }

    pub fn repeats_numbers(&self) -> bool {
        self.numbers >= 2 * self.distinct_numbers.max(1)
    }

    pub fn is_for_numbers(&self) -> bool {
        // Ticket numbers and the like mix in too many different words for those to be slips.
        let mixed_codes = self.distinct_words >= 20 && self.words * 5 >= self.numbers + self.words;
        // A few words among many different numbers stand for missing values, however often they occur.
        let placeholders = self.distinct_numbers >= 10 * self.distinct_words.max(1);
        !mixed_codes && (self.numbers > self.words || placeholders)
    }
}
