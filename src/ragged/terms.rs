//! The terms of a column of text: words, pairs of words, character n-grams and whole values.
//!
//! Each is a piece of the text as `␂ green tea ␃`, so one search for substrings finds them all, here and in exports.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
    hash::Hash,
    sync::OnceLock,
};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::{Bag, folding};

const GRAMS: [usize; 2] = [3, 4];
/// In bytes. It keeps a word that is a megabyte long out of a model.
const LONGEST: usize = 96;

#[derive(Clone, Debug)]
pub struct Terms {
    /// Rising. Any other character parts words, as a space does.
    pub alphabet: Vec<char>,
    /// The commonest first.
    pub terms: Vec<String>,
    finder: OnceLock<AhoCorasick>,
}

impl PartialEq for Terms {
    fn eq(&self, other: &Self) -> bool {
        (&self.alphabet, &self.terms) == (&other.alphabet, &other.terms)
    }
}

/// Those that the `fewest` groups or more share, the commonest first. A group's items come together.
pub(super) fn shared<T: Copy + Hash + Ord>(items: impl Iterator<Item = (u64, T)>, fewest: usize) -> Vec<T> {
    let mut counts = HashMap::<T, (usize, Option<u64>)>::new();
    for (group, item) in items {
        let (groups, last) = counts.entry(item).or_default();
        *groups += usize::from(last.replace(group) != Some(group));
    }
    let mut shared = Vec::from_iter(counts.into_iter().filter(|it| it.1.0 >= fewest).map(|it| (Reverse(it.1.0), it.0)));
    shared.sort_unstable();
    shared.into_iter().map(|(_, item)| item).collect()
}

fn letters(raw: &Bag) -> impl Iterator<Item = char> {
    raw.indices.iter().filter_map(|&code| char::from_u32(code))
}

/// All that could be terms of a marked text.
fn pieces(text: &str) -> Vec<&str> {
    let (spaces, mut pieces) = (Vec::from_iter(text.match_indices(' ').map(|it| it.0)), vec![text]);
    pieces.extend(spaces.windows(3).map(|it| &text[it[0]..=it[2]]));
    for word in spaces.windows(2).map(|it| &text[it[0]..=it[1]]) {
        let starts = Vec::from_iter(word.char_indices().map(|it| it.0).chain([word.len()]));
        pieces.push(word);
        pieces.extend(GRAMS.iter().flat_map(|&size| starts.windows(size + 1).map(move |it| &word[it[0]..it[size]])));
    }
    pieces.retain(|piece| piece.len() <= LONGEST);
    pieces
}

impl Terms {
    pub const START: char = '\u{2}';
    pub const END: char = '\u{3}';

    pub fn new(alphabet: Vec<char>, terms: Vec<String>) -> Self {
        Self { alphabet, terms, finder: OnceLock::new() }
    }

    /// A text as it is held until there are terms.
    pub fn raw(text: &str) -> Bag {
        Bag { indices: folding::words(text).chars().map(u32::from).collect(), ..Bag::default() }
    }

    /// The `most` commonest of those that the `fewest` groups share.
    pub(super) fn fit(texts: &[(u64, &Bag)], fewest: usize, most: usize) -> Self {
        let mut alphabet =
            shared(texts.iter().flat_map(|&(group, raw)| letters(raw).map(move |it| (group, it))), fewest);
        alphabet.retain(|&letter| letter != ' ');
        alphabet.sort_unstable();
        let fitted = Self::new(alphabet, Vec::new());
        let texts = Vec::from_iter(texts.iter().map(|&(group, raw)| (group, fitted.marked(raw))));
        let all = texts.iter().flat_map(|(group, text)| pieces(text).into_iter().map(|piece| (*group, piece)));
        Self { terms: shared(all, fewest).into_iter().take(most).map(String::from).collect(), ..fitted }
    }

    fn marked(&self, raw: &Bag) -> String {
        let mut text = Self::START.to_string();
        letters(raw)
            .for_each(|it| folding::push(&mut text, if self.alphabet.binary_search(&it).is_ok() { it } else { ' ' }));
        text.push(Self::END);
        text
    }

    pub(super) fn bag(&self, raw: &Bag) -> Bag {
        let marked = self.marked(raw);
        let bag = self.within(&marked);
        Bag { marked: (marked.len() <= LONGEST).then(|| marked.into()), ..bag }
    }

    /// The terms in a marked text, or in another term.
    pub fn within(&self, text: &str) -> Bag {
        let finder = self.finder.get_or_init(|| {
            let built = AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(&self.terms);
            built.expect("terms are short, and no more than a model file holds")
        });
        let mut found = Vec::from_iter(finder.find_overlapping_iter(text).map(|it| it.pattern().as_u32()));
        found.sort_unstable();
        found.dedup();
        Bag { indices: found.into(), length: text.chars().count() as u32, ..Bag::default() }
    }

    /// Whether a term is a character n-gram, and no whole word.
    pub fn is_fragment(&self, term: usize) -> bool {
        !(self.terms[term].starts_with([' ', Self::START]) && self.terms[term].ends_with([' ', Self::END]))
    }

    /// Such as `green tea`, `…ree…`, or `"green tea"` for a whole value.
    pub(super) fn name(&self, term: usize) -> String {
        let term = &self.terms[term];
        let end = |letter| match letter {
            Some(' ') => "",
            Some(Self::START | Self::END) => "\"",
            _ => "…",
        };
        [end(term.chars().next()), term.trim_matches([' ', Self::START, Self::END]), end(term.chars().last())].concat()
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_known =
            |it: char| [' ', Self::START, Self::END].contains(&it) || self.alphabet.binary_search(&it).is_ok();
        self.alphabet.is_sorted_by(|a, b| a < b)
            && self.alphabet.iter().all(|&letter| letter > ' ')
            && self.terms.iter().all(|term| (1..=LONGEST).contains(&term.len()) && term.chars().all(is_known))
            && HashSet::<&String>::from_iter(&self.terms).len() == self.terms.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_enough_groups_share_is_a_term_or_a_letter() {
        let texts = [(1, "Green tea"), (2, "green TEA"), (3, "black tea, 茶"), (3, "black 茶"), (4, "greek")];
        let raw = texts.map(|(group, text)| (group, Terms::raw(text)));
        let terms = Terms::fit(&Vec::from_iter(raw.iter().map(|(group, bag)| (*group, bag))), 2, 100);
        assert_eq!(String::from_iter(&terms.alphabet), "aegknrt");
        let found =
            |text| Vec::from_iter(terms.bag(&Terms::raw(text)).indices.iter().map(|&it| terms.name(it as usize)));
        for name in ["tea", "green tea", "\"green tea\"", "gre…", "…ree…"] {
            assert!(found("green-tea").contains(&name.to_owned()), "{name}");
        }
        assert_eq!(found("agreed"), ["…gre…", "…gree…", "…ree…"]);
        assert!(found("black").is_empty() && terms.is_sound());
    }
}
