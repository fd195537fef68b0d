//! A set of hashes in a bounded number of bits, which may claim one that it was never given.

use super::random::mix;

const PROBES: u64 = 7;
const BITS_PER_HASH: usize = 20;
const FEWEST_BYTES: usize = 8;
const MOST_BYTES: usize = 1 << 20;

/// Its bytes are a power of two, so that a filter can grow by repeating itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Bloom(Vec<u8>);

impl Bloom {
    /// Holds `hashes`, and all that an `earlier` filter does.
    pub fn of(hashes: &[u64], earlier: Option<&Self>) -> Self {
        let held = earlier.map_or(&[0; FEWEST_BYTES][..], |earlier| &earlier.0);
        let bytes = (hashes.len() * BITS_PER_HASH / 8).next_power_of_two().clamp(held.len(), MOST_BYTES);
        let mut filter = Self(held.repeat(bytes / held.len()));
        for &hash in hashes {
            filter.probes(hash).for_each(|(byte, bit)| filter.0[byte] |= bit);
        }
        filter
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        (bytes.len().is_power_of_two() && (FEWEST_BYTES..=MOST_BYTES).contains(&bytes.len())).then_some(Self(bytes))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    fn probes(&self, hash: u64) -> impl Iterator<Item = (usize, u8)> + use<> {
        let last = self.0.len() - 1;
        (1..=PROBES)
            .map(move |probe| mix(hash.wrapping_add(probe)))
            .map(move |it| ((it >> 3) as usize & last, 1 << (it & 7)))
    }

    pub fn contains(&self, hash: u64) -> bool {
        self.probes(hash).all(|(byte, bit)| self.0[byte] & bit != 0)
    }

    /// The chance that it claims a hash that it was not given.
    pub fn false_share(&self) -> f64 {
        let filled = self.0.iter().map(|byte| f64::from(byte.count_ones())).sum::<f64>() / (8 * self.0.len()) as f64;
        (0..PROBES).map(|_| filled).product()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_every_hash_as_it_grows_and_knows_its_false_share() {
        let hashes: Vec<u64> = (0..3_000).map(mix).collect();
        let filter = Bloom::of(&hashes[200..], Some(&Bloom::of(&hashes[..200], None)));
        assert!(hashes.iter().all(|&hash| filter.contains(hash)));
        let claimed = (3_000..1_003_000).filter(|&other| filter.contains(mix(other))).count() as f64 / 1e6;
        assert!(claimed < 0.02 && (claimed / filter.false_share() - 1.0).abs() < 0.1, "{claimed}");
    }

    #[test]
    fn its_size_is_capped() {
        assert_eq!(Bloom::of(&(0..1_000_000).collect::<Vec<_>>(), None).bytes().len(), MOST_BYTES);
    }
}
