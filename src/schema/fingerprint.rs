//! Hashes of parsed samples. Each column has its own, because which columns are used is known only at the end.

use crate::math::{ByHash, random::mix};

const MAX_NUMBERED_VALUES: usize = 1_000;

/// A hash of a sequence, cheap enough to take every cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Chain(u64);

impl Chain {
    #[inline]
    pub fn add(&mut self, word: u64) {
        self.0 = ((self.0.rotate_left(29) ^ word).wrapping_add(1)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    /// −0 and 0 are the same number.
    #[inline]
    pub fn add_number(&mut self, value: f64) {
        self.add((value + 0.0).to_bits());
    }

    #[inline]
    pub fn add_missing(&mut self) {
        self.add(u64::MAX);
    }

    /// NaN is missing. There is no branch, since missing cells come at random.
    #[inline]
    pub fn add_number_or_missing(&mut self, value: f64) {
        self.add((value + 0.0).to_bits() | u64::from(value.is_nan()).wrapping_neg());
    }

    /// `None` is missing.
    #[inline]
    pub fn add_hash(&mut self, hash: Option<u64>) {
        self.add(hash.unwrap_or(u64::MAX));
    }

    pub fn add_chain(&mut self, other: Self) {
        self.add(other.0);
    }
}

/// Numbers text values in order of appearance, so that a fingerprint does not depend on how categories are spelled.
#[derive(Default)]
pub struct Numbering(ByHash<u64>);

impl Numbering {
    /// A value that finds no room stands for itself.
    pub fn number(&mut self, hash: u64) -> u64 {
        let next = self.0.len();
        match self.0.get(&hash) {
            Some(&number) => number,
            None if next < MAX_NUMBERED_VALUES => *self.0.entry(hash).or_insert(next as u64),
            None => hash,
        }
    }
}

/// Starts with a letter, so that a spreadsheet keeps it as text.
pub fn fingerprint(chains: impl IntoIterator<Item = Chain>) -> String {
    format!("d{:016x}", chains.into_iter().fold(1, |hash, chain| mix(mix(hash) ^ chain.0)))
}
