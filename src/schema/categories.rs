//! An input column of categories.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use unicode_normalization::UnicodeNormalization;

use super::{
    FEW_VALUES, Schema,
    dictionary::{Dictionary, Entry},
    fingerprint::{Chain, Numbering},
    majority::Majority,
    strata::{Occurrences, Stratum},
};
use crate::{
    math::random::hash_bytes,
    ragged::Terms,
    source::{Cell, Vote, is_impossible_date, like_band, like_date, like_short_code},
    spec::{AUTOMATIC_FOLDS, ReadingRules},
    task::{LabelReader, label_key},
    text::quoted,
};

/// The commonest values of a column that a model remembers, however few their rows.
const MAX_CATEGORIES: usize = 1_000;
/// A column of more values like `1:20` holds times.
const MOST_SHORT_CODES: usize = 20;
/// Enough for five training rows, whatever the split.
const SHOWN_CELLS: u64 = 15;
/// Words for a missing cell that may be values: no garage, or North America.
const WORDS: [&str; 2] = ["None", "NA"];
/// The code of a value that finds no room in a dictionary that is still growing. Those of [`WORDS`] are below it.
pub const OTHER: f32 = -1.0;

/// How the categories of a new table are read.
#[derive(Clone, Copy)]
pub struct CategoryRules {
    pub rules: ReadingRules,
    /// The words of `--missing` are missing wherever they stand.
    pub has_given_missing: bool,
}

pub struct Categories {
    dictionary: Dictionary,
    numbering: Numbering,
    rules: ReadingRules,
    words: Vec<Word>,
    /// Cells whose value is not in the dictionary, and their code.
    pub others: u64,
    other_code: f32,
    cells_before_others: u64,
    /// The share of the cells that a model expects not to know.
    rare_share: f64,
    /// The first of them.
    first_other: Option<String>,
    commonest_other: Majority,
    /// The first spelling that was matched by its looks, and to what.
    pub respelled: Option<String>,
}

/// Only the whole column tells whether one of [`WORDS`] is missing. So it is hashed as missing, and its places apart.
struct Word {
    text: &'static str,
    code: f32,
    /// Its entry, once it is known to be a value.
    entry: Option<usize>,
    found: Occurrences,
    places: Chain,
}

impl Word {
    fn new(text: &'static str, code: f32, entry: Option<usize>) -> Self {
        Self { text, code, entry, found: Occurrences::default(), places: Chain::default() }
    }
}

impl Categories {
    /// One of as many `columns` of a new table.
    pub fn one_of(columns: usize, CategoryRules { rules, has_given_missing }: CategoryRules) -> Box<Self> {
        let words = WORDS
            .into_iter()
            .zip([OTHER - 1.0, OTHER - 2.0])
            .filter(|_| rules >= ReadingRules::V2 && !has_given_missing);
        let words = words.map(|(text, code)| Word::new(text, code, None)).collect();
        Box::new(Self { words, ..Self::new(Dictionary::one_of(columns, rules), OTHER, rules) })
    }

    pub fn known(values: &[String], rare_share: f32, schema: &Schema) -> Box<Self> {
        let mut known =
            Self::new(Dictionary::fixed(values, schema.rules >= ReadingRules::V2), values.len() as f32, schema.rules);
        for text in WORDS.into_iter().filter(|word| schema.missing.iter().any(|missing| missing == word)) {
            if let Some(code) = values.iter().position(|value| value == text) {
                known.dictionary.hide(code);
                known.words.push(Word::new(text, code as f32, Some(code)));
            }
        }
        // Before the third rules, a model did not count the cells of the values that it had no room for.
        let is_uncounted = schema.rules < ReadingRules::V3 && values.len() >= MAX_CATEGORIES;
        Box::new(Self { rare_share: if is_uncounted { 1.0 } else { rare_share.into() }, ..known })
    }

    fn new(dictionary: Dictionary, other_code: f32, rules: ReadingRules) -> Self {
        let (numbering, words, others, cells_before_others, rare_share, first_other, respelled) = Default::default();
        Self {
            dictionary,
            numbering,
            rules,
            words,
            others,
            other_code,
            cells_before_others,
            rare_share,
            first_other,
            commonest_other: Majority::default(),
            respelled,
        }
    }

    /// The cell's code, unless it is missing.
    #[inline(always)]
    pub fn add(&mut self, cell: Cell<'_>, stratum: Stratum, chain: &mut Chain) -> Option<f32> {
        let name = cell.category();
        let hash = hash_bytes(name.as_bytes());
        let mut code = self.dictionary.code(hash);
        if code.is_none() {
            let is_missing = cell.is_missing();
            if let Some(word) = self.words.iter_mut().find(|it| it.text == name && (is_missing || it.entry.is_some())) {
                chain.add_missing();
                word.places.add_chain(*chain);
                word.found.add(stratum);
                return Some(word.code);
            } else if is_missing {
                return None;
            }
            code = self.code_of_new(&name, hash);
        }
        let Some(code) = code else {
            chain.add(self.numbering.number(hash));
            self.others += 1;
            self.commonest_other.add(&name);
            return Some(self.other_code);
        };
        let entry = &mut self.dictionary.entries[code];
        chain.add(match self.dictionary.joins_spellings {
            true => *entry.number.get_or_insert_with(|| self.numbering.number(entry.hash)),
            false => self.numbering.number(hash),
        });
        entry.found.add(stratum);
        self.cells_before_others += u64::from(self.others == 0);
        Some(code as f32)
    }

    fn code_of_new(&mut self, name: &str, hash: u64) -> Option<usize> {
        let code = self.dictionary.respelled(name, hash).or_else(|| self.dictionary.insert(name, hash));
        if code.is_some() {
            return code;
        }
        let code = self.dictionary.lookalike(name, hash);
        if let Some(Entry { text, .. }) = code.map(|code| &self.dictionary.entries[code]) {
            self.respelled.get_or_insert_with(|| format!("{} to {}", quoted(name), quoted(text)));
        } else {
            self.first_other.get_or_insert_with(|| quoted(name));
        }
        code
    }

    /// The cells that a model does not know, and the first of them, if they are more than it expects.
    pub fn unusual_others(&self) -> Option<(u64, &str)> {
        let usual = self.rare_share * (self.others + self.cells_where(|_| true)) as f64;
        let first = self.first_other.as_deref().filter(|_| self.others as f64 > 1.5 * usual + 4.0 * usual.sqrt())?;
        Some((self.others, first))
    }

    /// The value that most of those cells may have, and its share of all cells.
    pub fn commonest_unknown(&self) -> Option<(String, f64)> {
        self.commonest_other.leader(self.others + self.cells_where(|_| true))
    }

    /// At the end of a new table. A word is a value if the column has another way to say that a cell is `missing`.
    pub fn settle_words(&mut self, missing: &mut Occurrences, is_text: bool) {
        let ways = self.words.iter().filter(|word| word.found.cells > 0).count() + usize::from(missing.cells > 0);
        let may_be_value = ways > 1 && !is_text && !self.are_dates() && !self.are_distinct();
        let is_code = |entry: &Entry| entry.text.len() == 2 && entry.text.bytes().all(|byte| byte.is_ascii_uppercase());
        let are_codes = self.entries().iter().all(is_code);
        for word in self.words.iter_mut().filter(|word| word.found.cells > 0) {
            if may_be_value && (word.text != "NA" || are_codes) {
                word.entry = self.dictionary.insert(word.text, hash_bytes(word.text.as_bytes()));
            }
            word.entry.map_or(&mut *missing, |code| &mut self.dictionary.entries[code].found).merge(word.found);
        }
    }

    fn kept_words(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().filter(|word| word.entry.is_some() && word.found.cells > 0)
    }

    pub fn kept_word(&self) -> Option<String> {
        self.kept_words().next().map(|word| quoted(word.text))
    }

    /// What the column's hash has left out.
    pub fn complete(&self, chain: &mut Chain) {
        self.kept_words().for_each(|word| chain.add_chain(word.places));
    }

    /// Of the cell that got this code, read as a text; `None` if it would be missing there.
    pub fn text_hash(&mut self, code: f32, cell: Cell<'_>) -> Option<u64> {
        let hash = || Terms::raw(&cell.category()).hash();
        match code {
            OTHER => Some(hash()),
            ..OTHER => None,
            _ => Some(*self.dictionary.entries[code as usize].text_hash.get_or_insert_with(hash)),
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.dictionary.entries
    }

    /// The codes of the `most` commonest values, the commonest first.
    pub fn commonest(&self, most: usize) -> Vec<usize> {
        let mut codes: Vec<usize> = (0..self.entries().len()).collect();
        codes.sort_by_key(|&code| Reverse(self.entries()[code].found.cells));
        codes.truncate(most);
        codes
    }

    fn kept(&self) -> usize {
        self.entries()
            .iter()
            .filter(|entry| self.rules >= ReadingRules::V2 && entry.found.cells > 1)
            .count()
            .max(MAX_CATEGORIES)
    }

    /// The values that a model remembers, and the final code of each code so far. Negative ones count from the end.
    pub fn remembered(&self) -> (Vec<String>, Vec<f32>) {
        let mut kept = self.commonest(self.kept());
        kept.sort_unstable();
        let mut codes = vec![kept.len() as f32; self.entries().len()];
        kept.iter().enumerate().for_each(|(new, &old)| codes[old] = new as f32);
        let words: Vec<f32> = self.words.iter().rev().map(|word| word.entry.map_or(f32::NAN, |it| codes[it])).collect();
        codes.extend(words.into_iter().chain([kept.len() as f32]));
        (kept.iter().map(|&code| self.entries()[code].text.clone()).collect(), codes)
    }

    fn cells_where(&self, test: impl Fn(&str) -> bool) -> u64 {
        self.entries().iter().filter(|entry| test(&entry.text)).map(|entry| entry.found.cells).sum()
    }

    pub fn are_dates(&self) -> bool {
        let (cells, values) = (self.cells_where(|_| true), self.entries().len());
        let are_few = values <= MOST_SHORT_CODES && cells >= 2 * values as u64;
        let are_codes = || {
            let is_code = |text: &str| like_short_code(text) || !like_date(text);
            let are_short = self.entries().iter().all(|entry| is_code(&entry.text));
            are_short && (are_few || self.cells_where(is_impossible_date) * 10 > cells)
        };
        self.look_like_dates() && !(self.rules >= ReadingRules::V2 && are_codes())
    }

    pub fn look_like_dates(&self) -> bool {
        self.cells_where(like_date) * 10 > self.cells_where(|_| true) * 9
    }

    /// Two values tell no rows apart, whatever the column is called.
    pub fn may_identify(&self) -> bool {
        !(self.rules >= ReadingRules::V2 && self.entries().len() == 2)
    }

    pub fn are_distinct(&self) -> bool {
        self.entries().len() as u64 * 10 >= self.cells_before_others * 9
    }

    /// Whether the column is numbers with stray words after all.
    pub fn are_numbers(&self) -> bool {
        self.vote().is_for_numbers() && self.band().is_none()
    }

    fn vote(&self) -> Vote {
        let mut vote = Vote::default();
        self.entries().iter().for_each(|entry| vote.add(&entry.text, entry.found.cells));
        vote
    }

    /// A value such as `3+`, if the column has a few numbers and such bands. One that comes once may be a slip.
    pub fn band(&self) -> Option<String> {
        let band = self.entries().iter().find(|entry| self.rules >= ReadingRules::V2 && like_band(&entry.text))?;
        let vote = self.vote();
        (vote.has_few_numbers() && vote.repeats_numbers() && self.cells_where(like_band) > 1)
            .then(|| quoted(&band.text))
    }

    /// Two values that differ only in letter case, in the width of their letters, or by a full stop at the end.
    pub fn alike_pair(&self) -> Option<String> {
        let mut by_letters = HashMap::new();
        // The note stands in reports, which name no rare value of a many-valued column.
        let is_shared = |entry: &&Entry| self.entries().len() <= FEW_VALUES || entry.found.cells >= SHOWN_CELLS;
        self.entries().iter().filter(is_shared).find_map(|Entry { text, .. }| {
            let letters: String = text.strip_suffix('.').unwrap_or(text).nfkc().collect();
            let earlier = by_letters.insert(letters.to_lowercase(), text)?;
            Some(format!("{} and {}", quoted(earlier), quoted(text)))
        })
    }

    /// Whether some value repeats, and there are enough of them to divide among the sides of a split.
    pub fn can_group(&self) -> bool {
        self.entries().len() >= AUTOMATIC_FOLDS && self.entries().iter().any(|entry| entry.found.cells > 1)
    }

    pub fn resemble_label(&self) -> bool {
        let keys: HashSet<String> = self.entries().iter().take(20).map(|entry| label_key(&entry.text)).collect();
        keys.len() == LabelReader::USUAL_VALUES
    }

    /// Whether each value is of one stratum, and they are too few for that to be chance.
    pub fn separate_strata(&self, rows: u64) -> bool {
        let entries = self.entries();
        self.others == 0 && entries.len() as u64 * 5 <= rows && entries.iter().all(|entry| !entry.found.is_mixed)
    }
}
