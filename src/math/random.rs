//! Seeded random streams, built on raw ChaCha words because `rand`'s samplers change between versions.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// What a stream is for. Each purpose has its own, so that a new draw never shifts an old one.
/// The numbers are part of the recipe.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Shape = 1,
    Activation = 2,
    UnitActivations = 3,
    Density = 4,
    Edges = 5,
    LearningRate = 6,
    WeightDecay = 7,
    Weights = 8,
    RowOrder = 9,
    Candidates = 10,
    Split = 11,
    Thinning = 12,
    Bins = 13,
    Lasso = 14,
    Resampling = 15,
    SyntheticRows = 16,
    Shuffling = 17,
    Architecture = 18,
    Features = 19,
    Embedding = 20,
    Optimizer = 21,
    LabelTransform = 22,
    Trees = 23,
    LaterRows = 24,
    TextEncoding = 25,
    Components = 26,
    Typos = 27,
    TweediePower = 28,
}

pub struct Stream(ChaCha8Rng);

impl Stream {
    pub fn new(seed: u64, purpose: Purpose) -> Self {
        Self::at(seed, purpose, [0, 0])
    }

    /// One of many streams of a purpose, such as the row order of one replica in one epoch.
    pub fn at(seed: u64, purpose: Purpose, place: [u64; 2]) -> Self {
        let mut key = [0; 32];
        for (bytes, word) in key.chunks_exact_mut(8).zip([seed, purpose as u64, place[0], place[1]]) {
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        Self(ChaCha8Rng::from_seed(key))
    }

    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..bound`, with a bias below `bound / 2^64`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }

    /// Uniform in `0.0..1.0`.
    pub fn unit(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Log-uniform between two positive numbers.
    pub fn log_uniform(&mut self, low: f64, high: f64) -> f64 {
        low * libm::pow(high / low, self.unit())
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// A bijective scramble of 64 bits (the SplitMix64 finaliser), for hashes and stateless draws.
#[inline]
pub fn mix(mut word: u64) -> u64 {
    word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// A hash that is the same on every platform and in every version. It guards against accidents, not forgery.
#[inline]
pub fn hash_bytes(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let hash = words.iter().fold(mix(bytes.len() as u64 + 1), |hash, &word| mix(hash ^ u64::from_le_bytes(word)));
    // The last word is padded with zeros. Reads that overlap are much faster than a copy of unknown length.
    let (length, byte) = (rest.len(), |place: usize| u64::from(rest[place]) << (8 * place));
    let half = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
    match rest.first_chunk().zip(rest.last_chunk()) {
        Some((low, high)) => mix(hash ^ (half(low) | half(high) << (8 * (length - 4)))),
        None if length > 0 => mix(hash ^ (byte(0) | byte(length / 2) | byte(length - 1))),
        None => hash,
    }
}

/// A hash as text. It starts with a letter, so that a spreadsheet leaves it alone.
pub fn hash_name(letter: char, bytes: &[u8]) -> String {
    format!("{letter}{:016x}", hash_bytes(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_pads_its_last_word_with_zeros() {
        for bytes in (0..20).map(|length| &b"\xffthe quick brown fox"[..length]) {
            let word = |chunk: &[u8]| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            let plainly = bytes.chunks(8).fold(mix(bytes.len() as u64 + 1), |hash, chunk| mix(hash ^ word(chunk)));
            assert_eq!(hash_bytes(bytes), plainly);
        }
    }

    #[test]
    fn draws_have_known_answers() {
        let mut stream = Stream::new(7, Purpose::Shape);
        let mut items = [0, 1, 2, 3, 4];
        let drawn = (stream.word(), stream.below(1000), stream.unit(), stream.log_uniform(0.1, 10.0));
        stream.shuffle(&mut items);
        assert_eq!(
            format!("{drawn:?} {items:?} {}", hash_bytes(b"seedscan!")),
            "(16046041343225761205, 53, 0.0017921363610271523, 1.5889339743024768) [4, 3, 1, 0, 2] 7014020898187729106"
        );
    }
}
