//! Hashes of parsed samples. Each column has its own, because which columns are used is known only at the end.

use crate::math::random::mix;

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
}

/// Starts with a letter, so that a spreadsheet keeps it as text.
pub fn fingerprint(chains: impl IntoIterator<Item = Chain>) -> String {
    format!("d{:016x}", chains.into_iter().fold(1, |hash, chain| mix(mix(hash) ^ chain.0)))
}
