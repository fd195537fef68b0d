//! A text as an export sees it: a small number for each character that the model knows.

use std::collections::HashMap;

use crate::ragged::{Terms, folding};

pub const SPACE: u32 = 1;
pub const START: u32 = 2;
pub const END: u32 = 3;

pub struct Symbols {
    by_letter: HashMap<char, u32>,
    /// The symbols from here on are words by themselves.
    pub first_alone: u32,
}

impl Symbols {
    pub fn of(terms: &Terms) -> Self {
        let (alone, letters): (Vec<char>, Vec<char>) =
            terms.alphabet.iter().partition(|&&it| folding::stands_alone(it));
        let first_alone = END + 1 + letters.len() as u32;
        Self {
            by_letter: [' ', Terms::START, Terms::END].into_iter().chain(letters).chain(alone).zip(SPACE..).collect(),
            first_alone,
        }
    }

    /// One that no character has.
    pub fn unused(&self) -> u32 {
        self.by_letter.len() as u32 + SPACE
    }

    /// Each code point that is neither ignored nor a space, rising, with its symbol.
    pub fn table(&self) -> Vec<(u32, u32)> {
        let symbol = |letter: char| self.by_letter.get(&folding::fold(letter)?).copied().filter(|&it| it != SPACE);
        ('\0'..=folding::LAST).filter_map(|letter| Some((letter.into(), symbol(letter)?))).collect()
    }

    pub fn spell(&self, term: &str) -> Vec<u32> {
        term.chars().map(|letter| self.by_letter[&letter]).collect()
    }
}
