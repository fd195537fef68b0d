//! The entries of one cell.

use std::sync::Arc;

use crate::math::{random::mix, sparse::Run};

/// Until its column has a vocabulary, the indices of a text are its folded characters, and those of a sparse row are
/// the file's own. After that they are places in the vocabulary, rising.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bag {
    pub indices: Arc<[u32]>,
    /// Empty for a text, whose terms only count as present.
    pub values: Arc<[f32]>,
    /// The characters of a text, known or not. 0 for a sparse row.
    pub length: u32,
    /// A short text as its terms were found in it, from which training makes typos.
    pub marked: Option<Arc<str>>,
}

impl Bag {
    /// Each index comes once, in any order.
    pub fn of_pairs(mut pairs: Vec<(u32, f32)>) -> Self {
        pairs.sort_unstable_by_key(|&(index, _)| index);
        Self {
            indices: pairs.iter().map(|it| it.0).collect(),
            values: pairs.iter().map(|it| it.1).collect(),
            ..Self::default()
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (u32, f32)> {
        self.indices.iter().copied().zip(self.values.iter().copied().chain(std::iter::repeat(1.0)))
    }

    /// What a weighted sum of its entries is multiplied by, so that long and short texts vary about as much.
    pub fn factor(&self) -> f32 {
        1.0 / (self.length.max(1) as f32).sqrt()
    }

    pub fn value(&self, index: u32) -> f32 {
        self.indices.binary_search(&index).map_or(0.0, |place| self.values.get(place).copied().unwrap_or(1.0))
    }

    /// Its entries below the index `end`, as part of a matrix's row from the column `first`.
    pub fn run(&self, first: usize, end: usize) -> Run<'_> {
        let kept = self.indices.partition_point(|&index| (index as usize) < end);
        Run {
            first,
            indices: &self.indices[..kept],
            values: self.values.get(..kept).unwrap_or(&[]),
            factor: self.factor(),
        }
    }

    /// An index beyond the `weights` weighs nothing.
    pub fn dot(&self, weights: &[f32]) -> f32 {
        let known = self.entries().map_while(|(index, value)| Some(weights.get(index as usize)? * value));
        known.fold(0.0, |sum, part| sum + part) * self.factor()
    }

    /// With the entries that have a new index, which must keep their order.
    pub fn renumbered(&self, new: impl Fn(u32) -> Option<u32>) -> Self {
        let kept = Vec::from_iter(self.entries().filter_map(|(index, value)| Some((new(index)?, value))));
        let values = kept.iter().take(self.values.len()).map(|it| it.1).collect();
        Self { indices: kept.iter().map(|it| it.0).collect(), values, length: self.length, marked: None }
    }

    /// Models store what comes of this, so it never changes.
    pub fn hash(&self) -> u64 {
        let word = |(index, value): (u32, f32)| u64::from(index) << 32 | u64::from(value.to_bits());
        let add = |hash: u64, entry| (hash.rotate_left(29) ^ word(entry)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mix(self.entries().fold(u64::from(self.length) + 1, add))
    }
}
