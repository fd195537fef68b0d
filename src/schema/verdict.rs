//! Judging a column once all of it has been read: whether it is an input, and whether to warn of it.

use super::{
    ColumnKind,
    column::{Column, OTHER, Text, Values},
    dictionary::Entry,
    looks::{self, Vote},
    parser::Tally,
    profile::LeftOut,
};

/// The commonest values of a column that a model remembers.
const MAX_CATEGORIES: usize = 1_000;
/// Fewer rows than this can look like a counter, or like names, by chance.
const FEWEST_ROWS: u64 = 10;

/// An input's final form.
pub struct Kept {
    pub kind: ColumnKind,
    /// The final code of each code given while reading, where those differ. The last is for [`OTHER`].
    codes: Option<Vec<f32>>,
}

impl Kept {
    pub fn of(column: &Column) -> Self {
        match &column.values {
            Values::Numbers(numbers) => Self { kind: ColumnKind::Number { offset: numbers.offset }, codes: None },
            Values::Unknown(_) => Self { kind: ColumnKind::Number { offset: 0.0 }, codes: None },
            Values::Text(text) => Self::commonest(&text.dictionary.entries),
        }
    }

    fn commonest(entries: &[Entry]) -> Self {
        let mut kept: Vec<usize> = (0..entries.len()).collect();
        kept.sort_by_key(|&code| std::cmp::Reverse(entries[code].count()));
        kept.truncate(MAX_CATEGORIES);
        kept.sort_unstable();
        let mut codes = vec![kept.len() as f32; entries.len() + 1];
        kept.iter().enumerate().for_each(|(new, &old)| codes[old] = new as f32);
        let values = kept.iter().map(|&code| entries[code].text.clone()).collect();
        Self { kind: ColumnKind::Category { values }, codes: Some(codes) }
    }

    pub fn is_unchanged(&self) -> bool {
        self.codes.is_none()
    }

    /// The final value of an input, from the one given while reading.
    #[inline]
    pub fn recode(&self, input: f32) -> f32 {
        match &self.codes {
            Some(codes) if input == OTHER => codes[codes.len() - 1],
            Some(codes) if !input.is_nan() => codes[input as usize],
            _ => input,
        }
    }
}

/// Why a column is no use as an input, if so. A counter may start again in each of the `files`.
pub fn left_out(column: &Column, tally: &Tally, files: usize) -> Option<LeftOut> {
    let is_complete = column.missing_cells() == 0;
    let cells = tally.rows() - column.missing_cells();
    match &column.values {
        _ if cells == 0 => Some(LeftOut::Empty),
        Values::Unknown(_) => Some(LeftOut::Empty),
        Values::Numbers(numbers) => {
            let gaps = files as u64 + tally.seen - tally.rows();
            let counts = cells >= FEWEST_ROWS && numbers.steps + gaps >= cells && numbers.steps * 2 > cells;
            match numbers.range() {
                Some((low, high)) if is_complete && low == high => Some(LeftOut::Constant),
                Some((low, _)) if is_complete && counts && low.fract() == 0.0 => Some(LeftOut::Counter),
                _ => None,
            }
        }
        Values::Text(text) => {
            let entries = &text.dictionary.entries;
            let dates: u64 = entries.iter().filter(|entry| looks::like_date(&entry.text)).map(Entry::count).sum();
            if is_complete && entries.len() == 1 && text.others == 0 {
                Some(LeftOut::Constant)
            } else if dates * 10 > (cells - text.others) * 9 {
                Some(LeftOut::Date)
            } else if cells >= FEWEST_ROWS && entries.len() as u64 * 10 >= text.cells_before_others * 9 {
                Some(LeftOut::Distinct)
            } else {
                None
            }
        }
    }
}

/// Whether a column that was read as text is numbers with stray words after all.
pub fn is_mostly_numbers(column: &Column) -> bool {
    let Values::Text(text) = &column.values else { return false };
    let mut vote = Vote::default();
    text.dictionary.entries.iter().for_each(|entry| vote.add(&entry.text, entry.count()));
    vote.is_for_numbers()
}

/// Whether the column varies, but by too little for `f32` to hold.
pub fn vanishes(column: &Column) -> bool {
    let Values::Numbers(numbers) = &column.values else { return false };
    numbers.range().is_some_and(|(low, high)| low < high && high - low < f32::MIN_POSITIVE.into())
}

pub fn repeats(column: &Column) -> bool {
    matches!(&column.values, Values::Text(text) if text.dictionary.entries.iter().any(|entry| entry.count() > 1))
}

/// Whether the column alone tells the classes apart without a single error.
pub fn gives_label_away(column: &Column, tally: &Tally) -> bool {
    let [first, second] = tally.by_side;
    if first.min(second) < FEWEST_ROWS {
        return false;
    }
    let missing_on_both_sides = column.missing.iter().all(|&cells| cells > 0);
    match &column.values {
        _ if missing_on_both_sides => false,
        Values::Numbers(numbers) => {
            let [(low, high), (other_low, other_high)] = numbers.ranges;
            high < other_low || other_high < low
        }
        Values::Text(text) => has_pure_values(text, tally.rows()),
        Values::Unknown(_) => false,
    }
}

fn has_pure_values(text: &Text, rows: u64) -> bool {
    let entries = &text.dictionary.entries;
    text.others == 0 && entries.len() as u64 * 5 <= rows && entries.iter().all(|entry| entry.cells.contains(&0))
}

/// Whether the column has exactly two values, as a label would.
pub fn is_two_valued(column: &Column) -> bool {
    match &column.values {
        Values::Numbers(numbers) => numbers.is_two_valued(),
        Values::Text(text) => {
            let keys = text.dictionary.entries.iter().take(20).map(|entry| super::classes::key(&entry.text));
            keys.collect::<std::collections::HashSet<_>>().len() == 2
        }
        Values::Unknown(_) => false,
    }
}
