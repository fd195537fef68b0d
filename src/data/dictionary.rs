//! The distinct values of a text column, in order of appearance and in bounded memory.

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
};

use crate::math::random::hash_bytes;

const MAX_ENTRIES: usize = 50_000;
/// What an entry takes besides its text.
const ENTRY_BYTES: usize = 80;
const ALL_DICTIONARIES_BYTES: usize = 256 << 20;

/// A map whose keys are hashes already.
pub type ByHash<T> = HashMap<u64, T, BuildHasherDefault<KeyAsHash>>;

#[derive(Default)]
pub struct KeyAsHash(u64);

impl Hasher for KeyAsHash {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = hash_bytes(bytes);
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}

pub struct Entry {
    pub text: String,
    /// Cells with this value, on each [`Side`](super::label::Side).
    pub cells: [u64; 2],
}

impl Entry {
    pub fn count(&self) -> u64 {
        self.cells[0] + self.cells[1]
    }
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

    /// A dictionary that takes no further values.
    pub fn fixed(values: &[String]) -> Self {
        let codes = values.iter().enumerate().map(|(code, value)| (hash_bytes(value.as_bytes()), code)).collect();
        let entries = values.iter().map(|value| Entry { text: value.clone(), cells: [0; 2] }).collect();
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
        self.entries.push(Entry { text: text.to_owned(), cells: [0; 2] });
        Some(code)
    }
}
