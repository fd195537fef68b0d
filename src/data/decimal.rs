//! The short decimals that fill most tables, parsed eight digits at a time.
//!
//! Signs and lengths vary from cell to cell, so nothing here branches on them.

/// A sign, seven digits, the mark, and eight more digits.
pub const WINDOW: usize = 18;

const POWERS_OF_TEN: [i64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
/// By sign, and then by decimal places.
const DIVISORS: [[f64; 9]; 2] =
    [[1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8], [-1e0, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7, -1e8]];

/// The number in the first `length` bytes of `window`. `None` if it is none, or has too many digits to be quick.
///
/// Fifteen digits and their power of ten are exact in `f64`, so the one division rounds correctly.
#[inline(always)]
pub fn parse_short(window: &[u8; WINDOW], length: usize, mark: u8) -> Option<f64> {
    let sign = usize::from(window[0] == b'-');
    match length.wrapping_sub(sign) {
        length @ 1..=9 => in_one_word(window, sign, length, mark),
        length @ 10..=16 => in_two_words(window, sign, length, mark),
        _ => None,
    }
}

/// Up to eight digits: those after the mark move up to close its gap.
#[inline(always)]
fn in_one_word(window: &[u8; WINDOW], sign: usize, length: usize, mark: u8) -> Option<f64> {
    let (first, moved_up) = (Digits::at(window, sign), Digits::at(window, sign + 1));
    let whole_digits = first.run();
    let count = length - usize::from((window[sign + whole_digits] == mark) & (whole_digits < length));
    let places = count.checked_sub(whole_digits).filter(|_| (1..=8).contains(&count))?;
    let digits = Digits(first.until_other_then(moved_up).0 << (64 - 8 * count));
    let is_whole_or_marked = (places == 0) | (count < length);
    (is_whole_or_marked & (digits.others() == 0)).then(|| f64::from(digits.value()) / DIVISORS[sign][places])
}

/// Up to seven digits before the mark, and eight after.
#[inline(always)]
fn in_two_words(window: &[u8; WINDOW], sign: usize, length: usize, mark: u8) -> Option<f64> {
    let whole = Digits::at(window, sign);
    let whole_digits = whole.run().min(7);
    let fraction = Digits::at(window, sign + whole_digits + 1);
    let places = length - whole_digits - 1;
    if window[sign + whole_digits] != mark || places > fraction.run() {
        return None;
    }
    let scaled = i64::from(whole.first(whole_digits).value()) * POWERS_OF_TEN[places]
        + i64::from(fraction.first(places).value());
    Some(scaled as f64 / DIVISORS[sign][places])
}

/// Eight bytes, the first lowest, in which the characters `0` to `9` have become their values.
#[derive(Clone, Copy)]
struct Digits(u64);

impl Digits {
    #[inline(always)]
    fn at(window: &[u8; WINDOW], start: usize) -> Self {
        Self(u64::from_le_bytes(window[start..].first_chunk().copied().unwrap_or_default()) ^ each_byte(b'0'))
    }

    /// The highest bit of each byte that is no digit.
    #[inline(always)]
    fn others(self) -> u64 {
        (self.0.wrapping_add(each_byte(0x80 - 10)) | self.0) & each_byte(0x80)
    }

    /// How many digits come before the first other character.
    #[inline(always)]
    fn run(self) -> usize {
        self.others().trailing_zeros() as usize / 8
    }

    /// The leading digits, and from there on the bytes of `rest`.
    #[inline(always)]
    fn until_other_then(self, rest: Self) -> Self {
        let others = self.others() >> 7;
        let leading = others.wrapping_sub(1) & !others;
        Self(self.0 & leading | rest.0 & !leading)
    }

    /// The first `count` digits, with zeros before them.
    #[inline(always)]
    fn first(self, count: usize) -> Self {
        // In two halves, because a shift by all 64 bits would need a branch.
        Self(self.0 << (32 - 4 * count) << (32 - 4 * count))
    }

    /// Each step joins neighbours: into pairs, fours, and all eight.
    #[inline(always)]
    fn value(self) -> u32 {
        let pairs = (self.0.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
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
            after in "[-.,é][-0-9.,é]{0,3}",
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
