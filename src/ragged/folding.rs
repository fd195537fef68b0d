//! From a text to its words, without letter case or accents. It goes character by character, so an export needs only
//! a table.

use std::ops::RangeInclusive;

use unicase::UniCase;
use unicode_normalization::{
    UnicodeNormalization,
    char::{decompose_canonical, decompose_compatible},
};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// A soft hyphen, accents, joiners, variation selectors and skin tones, which neither count nor part words.
pub const IGNORED: [RangeInclusive<char>; 5] = [
    '\u{ad}'..='\u{ad}',
    '\u{300}'..='\u{36f}',
    '\u{200c}'..='\u{200d}',
    '\u{fe00}'..='\u{fe0f}',
    '\u{1f3fb}'..='\u{1f3ff}',
];
/// Chinese and Japanese, which have no spaces. A character stands for a word, and so two make a pair of words.
const UNSPACED: [RangeInclusive<char>; 3] =
    ['\u{2e80}'..='\u{9fff}', '\u{f900}'..='\u{faff}', '\u{20000}'..='\u{3ffff}'];
const WIDE_FORMS: RangeInclusive<char> = '\u{ff00}'..='\u{ffef}';
const SIGNS: &str = "!?%+#&@";
/// No later character is part of a word.
pub const LAST: char = '\u{3ffff}';

fn is_ignored(letter: char) -> bool {
    IGNORED.iter().any(|range| range.contains(&letter))
}

fn only(letters: impl Iterator<Item = char>) -> Option<char> {
    let mut letters = letters.filter(|&letter| !is_ignored(letter));
    letters.next().filter(|_| letters.next().is_none())
}

/// A space for one that parts words, and `None` for one that is ignored.
pub fn fold(letter: char) -> Option<char> {
    if letter.is_ascii() {
        return Some(if letter.is_ascii_alphanumeric() || stands_alone(letter) {
            letter.to_ascii_lowercase()
        } else {
            ' '
        });
    } else if is_ignored(letter) {
        return None;
    }
    let mut parts = Vec::new();
    match WIDE_FORMS.contains(&letter) {
        true => decompose_compatible(letter, |part| parts.push(part)),
        false => decompose_canonical(letter, |part| parts.push(part)),
    }
    let base = only(parts.into_iter()).unwrap_or(letter);
    let small = only(UniCase::unicode(base.encode_utf8(&mut [0; 4])).to_folded_case().chars()).unwrap_or(base);
    Some(if letter <= LAST && (is_of_word(small) || stands_alone(small)) { small } else { ' ' })
}

fn is_of_word(letter: char) -> bool {
    use GeneralCategoryGroup::{Letter, Mark, Number};
    matches!(letter.general_category_group(), Letter | Mark | Number)
}

pub fn is_letter(letter: char) -> bool {
    use GeneralCategoryGroup::{Letter, Mark};
    letter.is_ascii_alphabetic() || (!letter.is_ascii() && matches!(letter.general_category_group(), Letter | Mark))
}

/// Whether a folded character is a word by itself: an ideograph, an emoji, a currency or one of a few signs.
pub fn stands_alone(letter: char) -> bool {
    match letter {
        ..='\u{7f}' => letter == '$' || SIGNS.contains(letter),
        _ if UNSPACED.iter().any(|range| range.contains(&letter)) && is_of_word(letter) => true,
        _ => matches!(letter.general_category(), GeneralCategory::CurrencySymbol | GeneralCategory::OtherSymbol),
    }
}

/// Adds a character, but no second space in a row.
pub(super) fn push(words: &mut String, letter: char) {
    words.extend((letter != ' ' || !words.ends_with(' ')).then_some(letter));
}

/// The folded words, each between single spaces.
pub fn words(text: &str) -> String {
    let mut words = " ".to_owned();
    let add = |letter: char| match fold(letter) {
        Some(letter) if stands_alone(letter) => [' ', letter, ' '].into_iter().for_each(|it| push(&mut words, it)),
        Some(letter) => push(&mut words, letter),
        None => {}
    };
    if text.is_ascii() {
        text.chars().for_each(add)
    } else {
        text.nfc().for_each(add)
    }
    push(&mut words, ' ');
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_of_unicode_is_fixed() {
        assert_eq!(unicode_normalization::UNICODE_VERSION, (18, 0, 0));
        assert_eq!(unicode_properties::UNICODE_VERSION, (18, 0, 0));
        // A capital letter that is new in that version.
        assert_eq!(fold('\u{1df40}'), Some('\u{1df41}'));
    }

    #[test]
    fn words_lose_case_accents_and_punctuation() {
        for (text, expected) in [
            ("Crème BRÛLÉE,  s'il-vous", " creme brulee s il vous "),
            ("Cre\u{300}me", " creme "),
            ("Comedy|Drama", " comedy drama "),
            ("ΟΔΟΣ οδός Straße İz", " οδοσ οδοσ straße iz "),
            ("很好。ＯＫ！", " 很 好 ok ! "),
            ("か\u{3099}き 한\u{1100}\u{1173}\u{11af}", " が き 한글 "),
            ("win£5👍🏽❤\u{fe0f}", " win £ 5 👍 ❤ "),
            ("हिन्दी", " हिन्दी "),
            ("…\u{2}", " "),
        ] {
            assert_eq!(words(text), expected);
        }
    }
}
