//! Telling a column of text from one of categories, codes or people's names.

use std::collections::{HashMap, HashSet};

use super::{FEW_VALUES, FEWEST_SHARERS, dictionary::Entry};
use crate::{math::random::mix, ragged::folding};

/// The values that are looked at, and the characters of each.
const MOST_VALUES: usize = 2_000;
const MOST_LETTERS: usize = 1_000;
/// A text has this many words that recur in so many values each, and such words are in this share of its values.
const FEWEST_WORDS: usize = 4;
const RECURRING: usize = 3;
const LEAST_SHARE: f64 = 0.4;
/// From Thai on, scripts may have no spaces, so a longer word there is taken in pieces.
const UNSPACED_FROM: char = '\u{e00}';
const PIECE: usize = 3;
/// A panel's series have this many rows each, and nearly none is rare.
const SERIES_ROWS: u64 = 12;
/// Common in many countries, and no ordinary English words.
const GIVEN_NAMES: &str = "abdul adam ahmed aisha alex alexander ali alice amanda amit amy ana andrea andreas andrew angela \
    anna anne anthony antonio ashley barbara ben bob brian carlos carmen carol charles chris christopher daniel david \
    deborah dmitri donald elena elizabeth emily emma eric eva fatima francisco gary george giuseppe hans helen henry \
    hiroshi ibrahim ivan james jan jane jason jean jeffrey jennifer jessica jing joao john jorge jose joseph joshua juan \
    julia karen kenneth kevin kimberly laura linda lisa lucas luis manuel marco margaret maria marie martin mary matthew \
    mehmet melissa michael michelle mohamed mohammed muhammad nancy natalia olga olivia omar patricia paul pedro peter \
    pierre priya rahul richard robert ronald ryan sandra sara sarah sergei sofia stefan stephanie stephen steven susan \
    thomas timothy wei william yuki";

/// Those that are letters alone, since random codes have digits in theirs.
fn words(text: &str) -> HashSet<String> {
    let folded = folding::words(&String::from_iter(text.chars().take(MOST_LETTERS)));
    let pieces = |word: &str| match Vec::from_iter(word.chars()) {
        letters if letters.len() > 2 * PIECE && letters[0] >= UNSPACED_FROM => {
            letters.windows(PIECE).map(String::from_iter).collect()
        }
        // Random letters make every short word by chance.
        letters if letters.len() < 3 && word.is_ascii() => Vec::new(),
        _ => vec![word.to_owned()],
    };
    folded.split_whitespace().filter(|word| word.chars().all(folding::is_letter)).flat_map(pieces).collect()
}

fn sample(entries: &[Entry]) -> Vec<&str> {
    let mut places = Vec::from_iter(0..entries.len());
    places.sort_by_cached_key(|&place| mix(place as u64 + 1));
    places.into_iter().take(MOST_VALUES).map(|place| &entries[place].text[..]).collect()
}

/// Whether its many values share words, so that a new one would have a meaning.
pub fn is_text(entries: &[Entry]) -> bool {
    if entries.len() <= FEW_VALUES {
        return false;
    }
    let (values, mut counts) =
        (Vec::from_iter(sample(entries).into_iter().map(words)), HashMap::<&String, usize>::new());
    values.iter().flatten().for_each(|word| *counts.entry(word).or_default() += 1);
    // Among thousands of codes, three letters recur by chance. A word in every value tells none apart.
    let fewest = |word: &str| if word.len() == 3 && word.is_ascii() { 2 * RECURRING } else { RECURRING };
    counts.retain(|word, count| (fewest(word)..values.len()).contains(count));
    let sharing = values.iter().filter(|words| words.iter().any(|word| counts.contains_key(word))).count();
    counts.len() >= FEWEST_WORDS && sharing as f64 >= LEAST_SHARE * values.len() as f64 && !are_people(entries)
}

/// Whatever the column is called: nearly all values have a few words and no digit, and many a well-known given name.
fn are_people(entries: &[Entry]) -> bool {
    let (values, given) = (sample(entries), HashSet::<&str>::from_iter(GIVEN_NAMES.split_whitespace()));
    let is_short =
        |value: &&&str| value.split_whitespace().count() <= 4 && !value.contains(|it: char| it.is_ascii_digit());
    let is_named = |value: &&&str| words(value).iter().any(|word| given.contains(&word[..]));
    values.iter().filter(is_short).count() * 5 > values.len() * 4
        && values.iter().filter(is_named).count() * 8 > values.len()
}

/// Whether its values come again as the series of a panel do. They then stay categories, which can have trends.
pub fn are_series(entries: &[Entry]) -> bool {
    let cells = || entries.iter().map(|entry| entry.found.cells);
    let rare: u64 = cells().filter(|&cells| cells < FEWEST_SHARERS as u64).sum();
    cells().sum::<u64>() >= (SERIES_ROWS * entries.len() as u64).max(100 * rare)
}
