//! An input column of categories.

use std::{cmp::Reverse, collections::HashSet};

use super::{
    dictionary::{Dictionary, Entry},
    fingerprint::{Chain, Numbering},
    strata::Stratum,
};
use crate::{
    math::random::hash_bytes,
    source::{Cell, Vote, like_date},
    task::{LabelReader, label_key},
    text::quoted,
};

/// The commonest values of a column that a model remembers.
const MAX_CATEGORIES: usize = 1_000;
/// The code of a value that finds no room in a dictionary that is still growing.
pub const OTHER: f32 = -1.0;

pub struct Categories {
    dictionary: Dictionary,
    numbering: Numbering,
    /// Cells whose value is not in the dictionary, and their code.
    pub others: u64,
    other_code: f32,
    pub first_other: Option<String>,
    cells_before_others: u64,
}

impl Categories {
    /// One of as many `columns` of a new table.
    pub fn one_of(columns: usize) -> Box<Self> {
        Self::new(Dictionary::one_of(columns), OTHER)
    }

    pub fn known(values: &[String]) -> Box<Self> {
        Self::new(Dictionary::fixed(values), values.len() as f32)
    }

    fn new(dictionary: Dictionary, other_code: f32) -> Box<Self> {
        let numbering = Numbering::default();
        Box::new(Self { dictionary, numbering, others: 0, other_code, first_other: None, cells_before_others: 0 })
    }

    /// The cell's code, unless it is missing.
    #[inline(always)]
    pub fn add(&mut self, cell: Cell<'_>, stratum: Stratum, chain: &mut Chain) -> Option<f32> {
        let name = cell.category();
        let hash = hash_bytes(name.as_bytes());
        let known = self.dictionary.code(hash);
        if known.is_none() && cell.is_missing() {
            return None;
        }
        chain.add(self.numbering.number(hash));
        let Some(code) = known.or_else(|| self.dictionary.insert(&name, hash)) else {
            self.others += 1;
            self.first_other.get_or_insert_with(|| quoted(&name));
            return Some(self.other_code);
        };
        self.cells_before_others += u64::from(self.others == 0);
        self.dictionary.entries[code].found.add(stratum);
        Some(code as f32)
    }

    pub fn entries(&self) -> &[Entry] {
        &self.dictionary.entries
    }

    /// The codes of the `most` commonest values, the commonest first.
    pub fn commonest(&self, most: usize) -> Vec<usize> {
        let mut codes: Vec<usize> = (0..self.entries().len()).collect();
        codes.sort_by_key(|&code| Reverse(self.entries()[code].found.cells));
        codes.truncate(most);
        codes
    }

    /// The values that a model remembers, and the final code of each code so far. The last is for [`OTHER`].
    pub fn remembered(&self) -> (Vec<String>, Vec<f32>) {
        let mut kept = self.commonest(MAX_CATEGORIES);
        kept.sort_unstable();
        let mut codes = vec![kept.len() as f32; self.entries().len() + 1];
        kept.iter().enumerate().for_each(|(new, &old)| codes[old] = new as f32);
        (kept.iter().map(|&code| self.entries()[code].text.clone()).collect(), codes)
    }

    pub fn are_dates(&self) -> bool {
        let cells = |entry: &Entry| entry.found.cells;
        let dates: u64 = self.entries().iter().filter(|entry| like_date(&entry.text)).map(cells).sum();
        dates * 10 > self.entries().iter().map(cells).sum::<u64>() * 9
    }

    pub fn are_distinct(&self) -> bool {
        self.entries().len() as u64 * 10 >= self.cells_before_others * 9
    }

    /// Whether the column is numbers with stray words after all.
    pub fn are_numbers(&self) -> bool {
        let mut vote = Vote::default();
        self.entries().iter().for_each(|entry| vote.add(&entry.text, entry.found.cells));
        vote.is_for_numbers()
    }

    pub fn repeat(&self) -> bool {
        self.entries().iter().any(|entry| entry.found.cells > 1)
    }

    pub fn resemble_label(&self) -> bool {
        let keys: HashSet<String> = self.entries().iter().take(20).map(|entry| label_key(&entry.text)).collect();
        keys.len() == LabelReader::USUAL_VALUES
    }

    /// Whether each value is of one stratum, and they are too few for that to be chance.
    pub fn separate_strata(&self, rows: u64) -> bool {
        let entries = self.entries();
        self.others == 0 && entries.len() as u64 * 5 <= rows && entries.iter().all(|entry| !entry.found.is_mixed)
    }
}
