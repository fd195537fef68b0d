//! The distinct values of a text column, in order of appearance and in bounded memory.

use std::collections::HashMap;

use super::{
    respelling::{loose_form, plain_form, usual_forms},
    strata::Occurrences,
};
use crate::{
    math::{ByHash, random::hash_bytes},
    spec::ReadingRules,
};

/// By the first rules of reading, and by later ones.
const MAX_ENTRIES: [usize; 2] = [50_000, 250_000];
const MAX_BYTES: [usize; 2] = [16 << 20, 32 << 20];
/// What an entry takes besides its text.
const ENTRY_BYTES: usize = 80;
const ALL_DICTIONARIES_BYTES: usize = 256 << 20;
/// On average. Any further spelling is worked out each time that it comes.
const SPELLINGS_PER_ENTRY: usize = 4;

pub struct Entry {
    /// As it was first spelled.
    pub text: String,
    pub hash: u64,
    /// What stands for it in a fingerprint, once it has had a cell.
    pub number: Option<u64>,
    /// The same, if the column turns out to be text.
    pub text_hash: Option<u64>,
    pub found: Occurrences,
}

/// Values are told apart by a 64-bit hash: a full dictionary confuses two about once in 10^10 tables.
#[derive(Default)]
pub struct Dictionary {
    pub entries: Vec<Entry>,
    /// Whether the spellings of one plain form are one value.
    pub joins_spellings: bool,
    codes: ByHash<usize>,
    /// By loose form; `None` where several values share it.
    lookalikes: HashMap<String, Option<usize>>,
    free_bytes: usize,
    most_entries: usize,
}

impl Dictionary {
    /// One of `columns` dictionaries that share the memory.
    pub fn one_of(columns: usize, rules: ReadingRules) -> Self {
        let size = usize::from(rules >= ReadingRules::V2);
        let free_bytes = (ALL_DICTIONARIES_BYTES / columns.max(1)).min(MAX_BYTES[size]);
        Self {
            joins_spellings: rules >= ReadingRules::V2,
            free_bytes,
            most_entries: MAX_ENTRIES[size],
            ..Self::default()
        }
    }

    /// A dictionary that takes no further values, but knows them as other programs would save them.
    pub fn fixed(values: &[String], joins_spellings: bool) -> Self {
        let mut dictionary = Self { joins_spellings, ..Self::default() };
        for (code, value) in values.iter().enumerate() {
            dictionary.codes.extend(usual_forms(value).iter().map(|text| (hash_bytes(text.as_bytes()), code)));
            if joins_spellings {
                dictionary.lookalikes.entry(loose_form(value)).and_modify(|only| *only = None).or_insert(Some(code));
            }
        }
        // A value's own spelling comes later, and so prevails.
        values.iter().for_each(|value| dictionary.push(value, hash_bytes(value.as_bytes())));
        dictionary
    }

    #[inline]
    pub fn code(&self, hash: u64) -> Option<usize> {
        self.codes.get(&hash).copied()
    }

    /// The hash that all spellings of a value share.
    pub fn plain_hash(text: &str) -> u64 {
        hash_bytes(plain_form(text).as_bytes())
    }

    /// The value of which `text` is another spelling.
    pub fn respelled(&mut self, text: &str, hash: u64) -> Option<usize> {
        let code = self.joins_spellings.then(|| self.code(Self::plain_hash(text)))??;
        Some(self.remember(hash, code))
    }

    /// In a fixed dictionary, the only value that `text` may be a spelling of.
    pub fn lookalike(&mut self, text: &str, hash: u64) -> Option<usize> {
        let code = (!self.lookalikes.is_empty()).then(|| *self.lookalikes.get(&loose_form(text))?)??;
        Some(self.remember(hash, code))
    }

    fn remember(&mut self, hash: u64, code: usize) -> usize {
        if self.codes.len() < SPELLINGS_PER_ENTRY * (self.entries.len() + 4) {
            self.codes.insert(hash, code);
        }
        code
    }

    /// Keeps a value, but no longer finds it by its spelling.
    pub fn hide(&mut self, code: usize) {
        self.codes.remove(&self.entries[code].hash);
    }

    /// Gives a new value its code, unless the dictionary is full.
    pub fn insert(&mut self, text: &str, hash: u64) -> Option<usize> {
        let code = self.entries.len();
        self.free_bytes = self.free_bytes.checked_sub(text.len() + ENTRY_BYTES).filter(|_| code < self.most_entries)?;
        self.push(text, hash);
        Some(code)
    }

    fn push(&mut self, text: &str, hash: u64) {
        let code = self.entries.len();
        self.codes.insert(hash, code);
        if self.joins_spellings {
            self.codes.entry(Self::plain_hash(text)).or_insert(code);
        }
        self.entries.push(Entry {
            text: text.to_owned(),
            hash,
            number: None,
            text_hash: None,
            found: Occurrences::default(),
        });
    }
}
