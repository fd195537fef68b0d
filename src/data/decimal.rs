//! The short decimals that fill most tables, parsed eight digits at a time.
//!
//! Signs and lengths vary from cell to cell, so nothing here branches on them.

/// A sign, seven digits, the mark, and eight more digits.
pub const WINDOW: usize = 18;

const POWERS_OF_TEN: [u32; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// The number in the first `length` bytes of `window`, if it has at most seven digits before `mark` and eight after.
///
/// Fifteen digits and their power of ten are exact in `f64`, so the one division rounds correctly.
#[inline(always)]
pub fn parse_short(window: &[u8; WINDOW], length: usize, mark: u8) -> Option<f64> {
    let sign = usize::from(window[0] == b'-');
    let length = length.checked_sub(sign)?;
    let whole = Digits::at(window, sign);
    let whole_digits = whole.run().min(length).min(7);
    let fraction = Digits::at(window, sign + whole_digits + 1);
    let places = length.saturating_sub(whole_digits + 1);
    let is_marked = (whole_digits == length) | (window[sign + whole_digits] == mark);
    if !(is_marked & (places <= fraction.run()) & (whole_digits + places > 0)) {
        return None;
    }
    let scale = POWERS_OF_TEN[places];
    let scaled = i64::from(whole.value(whole_digits)) * i64::from(scale) + i64::from(fraction.value(places));
    let size = scaled as f64 / f64::from(scale);
    Some(f64::from_bits(size.to_bits() | (sign as u64) << 63))
}

/// Eight bytes, the first lowest, in which the characters `0` to `9` have become their values.
#[derive(Clone, Copy)]
struct Digits(u64);

impl Digits {
    #[inline(always)]
    fn at(window: &[u8; WINDOW], start: usize) -> Self {
        Self(u64::from_le_bytes(window[start..].first_chunk().copied().unwrap_or_default()) ^ each_byte(b'0'))
    }

    /// How many digits come before the first other character.
    #[inline(always)]
    fn run(self) -> usize {
        let above_nine = (self.0.wrapping_add(each_byte(0x80 - 10)) | self.0) & each_byte(0x80);
        above_nine.trailing_zeros() as usize / 8
    }

    /// The number that the first `count` digits spell. Each step joins neighbours: into pairs, fours, and all eight.
    #[inline(always)]
    fn value(self, count: usize) -> u32 {
        let digits = self.0.unbounded_shl(64 - 8 * count as u32);
        let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32
    }
}

const fn each_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn parse(cell: &str, after: &str) -> Option<u64> {
        let text = format!("{cell}{after:9<WINDOW$}");
        parse_short(text.as_bytes().first_chunk().unwrap(), cell.len(), b'.').map(f64::to_bits)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5_000,
            rng_seed: RngSeed::Fixed(0),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn short_decimals_have_the_bits_of_the_standard_parser(
            cell in r"-?([0-9]{1,7}|[0-9]{0,7}\.[0-9]{1,8}|[0-9]{1,7}\.)",
            after in "[-0-9.,é]{0,3}",
        ) {
            prop_assert_eq!(parse(&cell, &after), Some(cell.parse::<f64>().unwrap().to_bits()));
        }

        #[test]
        fn anything_else_is_declined_or_right(cell in "[-0-9./:eé ]{0,4}|[0-9.]{0,20}", after in "[-0-9.,]{0,3}") {
            let standard = cell.parse::<f64>().ok().map(f64::to_bits);
            prop_assert!(parse(&cell, &after).is_none_or(|bits| Some(bits) == standard));
        }
    }
}
