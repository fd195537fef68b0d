//! The distinct values of a text column, in order of appearance and in bounded memory.

use super::strata::Occurrences;
use crate::math::{ByHash, random::hash_bytes};

const MAX_ENTRIES: usize = 50_000;
/// What an entry takes besides its text.
const ENTRY_BYTES: usize = 80;
const ALL_DICTIONARIES_BYTES: usize = 256 << 20;

pub struct Entry {
    pub text: String,
    pub found: Occurrences,
}

/// Values are told apart by a 64-bit hash: a full dictionary confuses two about once in 10^10 tables.
pub struct Dictionary {
    pub entries: Vec<Entry>,
    codes: ByHash<usize>,
    free_bytes: usize,
}

impl Dictionary {
    /// One of `columns` dictionaries that share the memory.
    pub fn one_of(columns: usize) -> Self {
        let free_bytes = (ALL_DICTIONARIES_BYTES / columns.max(1)).min(16 << 20);
        Self { entries: Vec::new(), codes: ByHash::default(), free_bytes }
    }

    /// A dictionary that takes no further values, but knows them as other programs would save them.
    pub fn fixed(values: &[String]) -> Self {
        let coded = || values.iter().zip(0..);
        let respelled = coded().flat_map(|(value, code)| respellings(value).into_iter().map(move |text| (text, code)));
        // A value's own spelling comes later, and so prevails.
        let spellings = respelled.chain(coded().map(|(value, code)| (value.clone(), code)));
        let codes = spellings.map(|(text, code)| (hash_bytes(text.as_bytes()), code)).collect();
        let entries = values.iter().map(|value| Entry { text: value.clone(), found: Occurrences::default() }).collect();
        Self { entries, codes, free_bytes: 0 }
    }

    #[inline]
    pub fn code(&self, hash: u64) -> Option<usize> {
        self.codes.get(&hash).copied()
    }

    /// Gives a new value its code, unless the dictionary is full.
    pub fn insert(&mut self, text: &str, hash: u64) -> Option<usize> {
        let code = self.entries.len();
        self.free_bytes = self.free_bytes.checked_sub(text.len() + ENTRY_BYTES).filter(|_| code < MAX_ENTRIES)?;
        self.codes.insert(hash, code);
        self.entries.push(Entry { text: text.to_owned(), found: Occurrences::default() });
        Some(code)
    }
}

/// R, pandas and spreadsheets each spell truth values their own way, and pandas writes `3.0` once a code is missing.
fn respellings(value: &str) -> Vec<String> {
    const TRUTHS: [[&str; 3]; 2] = [["true", "True", "TRUE"], ["false", "False", "FALSE"]];
    let whole = value.strip_suffix(".0").unwrap_or(value);
    match TRUTHS.iter().find(|spellings| spellings.contains(&value)) {
        Some(spellings) => spellings.map(String::from).to_vec(),
        None if whole.parse::<i64>().is_ok() => vec![whole.to_owned(), format!("{whole}.0")],
        None => Vec::new(),
    }
}
