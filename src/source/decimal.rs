//! The short decimals that fill most tables, parsed eight digits at a time.
//!
//! Up to fifteen digits and their power of ten are exact in `f64`, so one division rounds correctly.

use std::ops::Range;

use fearless_simd::Simd;

use super::spelling::trimmed;
use crate::{math::vector::vectorised, text::DecimalMark};

/// A sign, seven digits, the mark, and eight more digits.
const WINDOW: usize = 17;
/// The cells that are gathered to be parsed side by side.
const LANES: usize = 32;
const POWERS_OF_TEN: [i32; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// A cell, with what follows it in its text, which lets it be read a word at a time.
#[derive(Clone, Copy)]
struct Window<'a> {
    bytes: &'a [u8; WINDOW],
    length: usize,
}

/// Gives each row's value the number in its `span` of `text`, or NaN.
pub fn parse_column<'a>(text: &str, span: impl Fn(usize) -> &'a Range<u32>, mark: DecimalMark, values: &mut [f64]) {
    let ([mut firsts, mut seconds, mut lengths], byte) = ([[0; LANES]; 3], mark.byte());
    for (block, values) in values.chunks_mut(LANES).enumerate() {
        for lane in 0..values.len().min(LANES) {
            let cell = Window::at(text, span(block * LANES + lane));
            (firsts[lane], seconds[lane], lengths[lane]) =
                cell.map_or((0, 0, 0), |cell| (cell.word(0), cell.word(8), cell.length as u64));
        }
        vectorised!(_simd => parse_lanes(&firsts, &seconds, &lengths, byte, values));
    }
    if values.iter().fold(false, |any, value| any | value.is_nan()) {
        for (row, value) in values.iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
            let fraction = Window::at(text, span(row)).and_then(|cell| cell.fraction(byte));
            *value = fraction.or_else(|| mark.parse(trimmed(text, span(row)))).unwrap_or(f64::NAN);
        }
    }
}

/// NaN says nothing: the cell may be a number of another form.
#[inline(always)]
fn parse_lanes(first_words: &[u64], second_words: &[u64], lengths: &[u64], mark: u8, values: &mut [f64]) {
    for (((&first, &second), &length), value) in first_words.iter().zip(second_words).zip(lengths).zip(values) {
        *value = up_to_eight_digits(first, second, length, mark);
    }
}

/// Has no branch, table or overflow check, so that the compiler vectorises the loop round it.
#[inline(always)]
fn up_to_eight_digits(first: u64, second: u64, length: u64, mark: u8) -> f64 {
    let is_negative = first & 0xff == u64::from(b'-');
    let from_byte = |byte: u32| first >> (8 * byte) | second << (64 - 8 * byte);
    let text = Digits::of(if is_negative { from_byte(1) } else { first });
    let moved_up = Digits::of(if is_negative { from_byte(2) } else { from_byte(1) });
    let length = length.wrapping_sub(u64::from(is_negative));

    // Masks of bytes: those past the cell, those of the whole part, and the one after that.
    let outside = if length < 8 { u64::MAX.wrapping_shl((length << 3) as u32) } else { 0 };
    let stops = text.others() >> 7 | outside;
    let whole = stops.wrapping_sub(1) & !stops;
    let gap = (whole << 8 | 0xff) & !whole & !outside;
    let is_marked = (text.0 ^ each_byte(mark ^ b'0')) & gap == 0;

    // The fraction moves up to close the gap, and zeros go in front.
    let count = length.wrapping_sub(u64::from(gap != 0));
    let padding = (count << 3).wrapping_neg() as u32;
    let digits = Digits((text.0 & whole | moved_up.0 & !whole).wrapping_shl(padding));
    let scale = f64::from(Digits((each_byte(9) & !whole).wrapping_shl(padding)).value()) + 1.0;
    let is_number = is_marked & (count.wrapping_sub(1) < 8) & (digits.others() == 0);
    let value = f64::from(digits.value()) / if is_negative { -scale } else { scale };
    if is_number { value } else { f64::NAN }
}

impl<'a> Window<'a> {
    /// `None` near the end of the text.
    #[inline(always)]
    fn at(text: &'a str, span: &Range<u32>) -> Option<Self> {
        let bytes = text.as_bytes().get(span.start as usize..span.start as usize + WINDOW)?.first_chunk()?;
        Some(Self { bytes, length: span.end.wrapping_sub(span.start) as usize })
    }

    /// The cell's value, if it has up to seven digits, then `mark`, then up to eight.
    #[inline(always)]
    fn fraction(self, mark: u8) -> Option<f64> {
        let sign = usize::from(self.bytes[0] == b'-');
        let whole = Digits::of(self.word(sign));
        let gap = sign + whole.run().min(7);
        let fraction = Digits::of(self.word(gap + 1));
        let places = self.length.checked_sub(gap + 1).filter(|places| (1..=fraction.run()).contains(places))?;
        let scale = f64::from(POWERS_OF_TEN[places]);
        let scaled = f64::from(whole.first(gap - sign).value()) * scale + f64::from(fraction.first(places).value());
        (self.bytes[gap] == mark).then(|| scaled / [scale, -scale][sign])
    }

    #[inline(always)]
    fn word(self, start: usize) -> u64 {
        u64::from_le_bytes(self.bytes[start..].first_chunk().copied().unwrap_or_default())
    }
}

/// Eight bytes, the first lowest, in which the characters `0` to `9` have become their values.
#[derive(Clone, Copy)]
struct Digits(u64);

impl Digits {
    #[inline(always)]
    fn of(text: u64) -> Self {
        Self(text ^ each_byte(b'0'))
    }

    /// The highest bit of each byte that is no digit. After the first such byte, digits may be flagged too.
    #[inline(always)]
    fn others(self) -> u64 {
        (self.0.wrapping_add(each_byte(0x80 - 10)) | self.0) & each_byte(0x80)
    }

    /// How many digits come before the first other character.
    #[inline(always)]
    fn run(self) -> usize {
        self.others().trailing_zeros() as usize / 8
    }

    /// The first `count` digits, with zeros before them.
    #[inline(always)]
    fn first(self, count: usize) -> Self {
        // In two halves, because a shift by all 64 bits would need a branch.
        Self(self.0 << (32 - 4 * count) << (32 - 4 * count))
    }

    /// Each step joins neighbours: into pairs, fours, and all eight.
    #[inline(always)]
    fn value(self) -> i32 {
        let pairs = (self.0.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        (fours & 0xffff).wrapping_mul(10_000).wrapping_add(fours >> 32) as i32
    }
}

#[inline(always)]
const fn each_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// The bits that each of the two ways gives.
    fn parse(cell: &str, after: &str) -> [Option<u64>; 2] {
        let text = format!("{cell}{after:9<WINDOW$}");
        let window = Window { bytes: text.as_bytes().first_chunk().unwrap(), length: cell.len() };
        let short = up_to_eight_digits(window.word(0), window.word(8), cell.len() as u64, b'.');
        [Some(short).filter(|value| !value.is_nan()), window.fraction(b'.')].map(|value| value.map(f64::to_bits))
    }

    fn standard(cell: &str) -> Option<u64> {
        cell.parse().ok().map(f64::to_bits)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5_000,
            rng_seed: RngSeed::Fixed(0),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn eight_digits_have_the_bits_of_the_standard_parser(
            cell in r"-?([0-9]{1,8}|[0-9]{0,3}\.[0-9]{1,5}|[0-9]{1,7}\.[0-9]?|[0-9]\.[0-9]{7})",
            after in "[-0-9.,é]{0,3}",
        ) {
            prop_assert_eq!(parse(&cell, &after)[0], standard(&cell));
        }

        #[test]
        fn longer_fractions_have_them_too(cell in r"-?[0-9]{0,7}\.[0-9]{1,8}", after in "[-0-9.,é]{0,3}") {
            prop_assert_eq!(parse(&cell, &after)[1], standard(&cell));
        }

        #[test]
        fn anything_else_is_declined_or_right(
            cell in "[-0-9./:eé ]{0,4}|-?[0-9]{0,9}[-.,eé]?[0-9]{0,9}[.e ]?|[0-9.]{0,20}",
            after in "[-0-9.,]{0,3}",
        ) {
            prop_assert!(parse(&cell, &after).into_iter().all(|bits| bits.is_none() || bits == standard(&cell)));
        }
    }
}
