//! An ordered split, whose boundaries are known only once the rows are counted.

use super::Assignment;
use crate::{math::ByHash, schema::Stratum, spec::SplitSpec};

/// The stratum of every row, kept or not, and with groups also the row at which each row's group began.
#[derive(Default)]
pub struct Sequence {
    rows: u64,
    /// One bit set for each binary digit of the strata, so that two strata take one bit a row.
    digits: Vec<Vec<u64>>,
    group_starts: ByHash<u64>,
    anchors: Vec<u64>,
}

impl Sequence {
    pub fn push(&mut self, stratum: Stratum, group: Option<u64>) {
        let digits = (Stratum::BITS - stratum.leading_zeros()) as usize;
        self.digits.resize(self.digits.len().max(digits), Vec::new());
        for (digit, bits) in self.digits.iter_mut().enumerate() {
            bits.resize(self.rows as usize / 64 + 1, 0);
            bits[self.rows as usize / 64] |= u64::from(stratum >> digit & 1) << (self.rows % 64);
        }
        self.anchors.extend(group.map(|group| *self.group_starts.entry(group).or_insert(self.rows)));
        self.rows += 1;
    }

    pub fn stratum(&self, position: u64) -> usize {
        let bit = |bits: &Vec<u64>| (bits[position as usize / 64] >> (position % 64) & 1) as usize;
        self.digits.iter().rev().fold(0, |stratum, bits| stratum << 1 | bit(bits))
    }

    pub fn assign(&self, position: u64, spec: &SplitSpec) -> Assignment {
        let anchor = self.anchors.get(position as usize).copied().unwrap_or(position);
        Assignment::at((anchor as f64 + 0.5) / self.rows as f64, spec)
    }
}
