//! How a `.bbnet` spells numbers, sets of edges and activations.

use crate::math::Activation;

/// Both A48 and bit sets write the digit `d` as the character `48 + d`.
const ZERO: u8 = b'0';

/// How biases and weights are written.
#[derive(Clone, Copy, Default)]
pub enum Coding {
    #[default]
    Decimal,
    /// The bits of an `f32` in base 64.
    A48,
}

impl Coding {
    /// The finite number that `word` spells, if any.
    pub fn parse(self, word: &str) -> Option<f32> {
        let append = |bits: u32, letter| Some(bits.checked_mul(64)? | digit(letter, 64)?);
        let value = match self {
            Self::Decimal => word.parse().ok()?,
            Self::A48 => f32::from_bits(word.bytes().try_fold(0, append)?),
        };
        value.is_finite().then_some(value)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Decimal => "decimal",
            Self::A48 => "A48",
        }
    }
}

fn digit(letter: u8, base: u8) -> Option<u32> {
    letter.checked_sub(ZERO).filter(|&digit| digit < base).map(u32::from)
}

pub fn a48(value: f32) -> impl Iterator<Item = char> {
    let bits = value.to_bits();
    let digits = bits.checked_ilog2().unwrap_or(0) / 6 + 1;
    (0..digits).rev().map(move |place| char::from(ZERO + (bits >> (6 * place) & 63) as u8))
}

/// Rising places as a bit set: four to a character, lowest first. BBTools reads the characters in pairs.
pub fn bit_set(places: &[u32]) -> String {
    let mut letters = vec![ZERO; places.last().map_or(2, |&last| last as usize / 8 * 2 + 2)];
    places.iter().for_each(|&place| letters[place as usize / 4] += 1 << (place % 4));
    letters.into_iter().map(char::from).collect()
}

/// The places in a bit set, if it is one and they are all below `width`.
pub fn places_in(bit_set: &str, width: usize) -> Option<Vec<u32>> {
    let mut places = Vec::new();
    for (index, letter) in bit_set.bytes().enumerate() {
        let bits = digit(letter, 16)?;
        for place in (0..4).filter(|bit| bits >> bit & 1 == 1).map(|bit| 4 * index + bit) {
            places.push((place < width).then_some(place as u32)?);
        }
    }
    Some(places)
}

/// BBTools has every activation but ReLU.
pub fn activation_name(activation: Activation) -> String {
    if activation == Activation::Sigmoid { "SIG".to_owned() } else { activation.name().to_ascii_uppercase() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a48_keeps_every_bit() {
        assert_eq!(a48(0.0).collect::<String>(), "0");
        assert_eq!(a48(1.0).collect::<String>(), "oP000");
        for value in [-0.0, 1e-45, -1.5, f32::MAX, f32::MIN, 0.1] {
            let word: String = a48(value).collect();
            assert_eq!(Coding::A48.parse(&word).map(f32::to_bits), Some(value.to_bits()));
        }
        for word in ["400000", "1o`000", "0.5", "p"] {
            assert_eq!(Coding::A48.parse(word), None, "{word}");
        }
    }

    #[test]
    fn a_bit_set_holds_four_places_to_a_character() {
        assert_eq!(bit_set(&[2, 3, 4]), "<1");
        assert_eq!(bit_set(&[0, 8]), "1010");
        assert_eq!(places_in("<10", 5), Some(vec![2, 3, 4]));
        assert_eq!(places_in("<1", 4), None);
        assert_eq!(places_in("@", 8), None);
    }
}
