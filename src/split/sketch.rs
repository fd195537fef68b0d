//! A record of seen rows that is too coarse to tell of one row, and still shows when many of a file's were seen.
//!
//! Each row has a bucket and a vote, both by its hash, and a bit holds the majority of a bucket. A row that was seen
//! agrees with its bit two times in three, and any other row one time in two.

use crate::{math::random::mix, task::binomial};

const BUCKET_ROWS: usize = 6;
/// How much more often than a half a seen row agrees, at most.
const EDGE: f64 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub struct Sketch {
    /// Not empty.
    pub bits: Vec<u8>,
    /// At most how often a fresh row is the same as one of the rows.
    pub chance: f64,
}

fn place(hash: u64, bytes: usize) -> (usize, bool) {
    let hash = mix(!hash);
    (((hash >> 1) % (8 * bytes as u64)) as usize, hash & 1 == 1)
}

impl Sketch {
    /// The `hashes` differ.
    pub fn of(hashes: &[u64], chance: f64) -> Self {
        let mut bits = vec![0; (hashes.len() / BUCKET_ROWS / 8).max(1)];
        let mut votes = vec![0; 8 * bits.len()];
        for (bucket, vote) in hashes.iter().map(|&hash| place(hash, bits.len())) {
            votes[bucket] += if vote { 1 } else { -1 };
        }
        votes.iter().enumerate().for_each(|(bucket, &votes)| bits[bucket / 8] |= u8::from(votes > 0) << (bucket % 8));
        Self { bits, chance }
    }

    /// How often as many of these different `hashes` would agree if their rows were fresh.
    pub fn p_value(&self, hashes: &[u64]) -> f64 {
        let agrees = |&&hash: &&u64| {
            let (bucket, vote) = place(hash, self.bits.len());
            (self.bits[bucket / 8] >> (bucket % 8) & 1 == 1) == vote
        };
        let agreed = hashes.iter().filter(agrees).count() as u64;
        agreed
            .checked_sub(1)
            .map_or(1.0, |fewer| 1.0 - binomial::cdf(fewer, hashes.len() as u64, 0.5 + EDGE * self.chance.min(1.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_tells_little_of_a_row_and_much_of_many() {
        let (seen, fresh) = (Vec::from_iter((0..6_000).map(mix)), Vec::from_iter((6_000..12_000).map(mix)));
        let sketch = Sketch::of(&seen, 0.0);
        let agreed = |hashes: &[u64]| hashes.iter().filter(|&&it| sketch.p_value(&[it]) < 1.0).count() as f64 / 6e3;
        assert!((0.6..0.5 + EDGE).contains(&agreed(&seen)) && (agreed(&fresh) - 0.5).abs() < 0.02);
        assert!(sketch.p_value(&seen[..400]) < 1e-6 && sketch.p_value(&fresh) > 0.01);
    }
}
