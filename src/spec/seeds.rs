//! The seeds of a scan, by position.

use std::{collections::HashSet, fmt};

use super::{Recipe, Span};
use crate::{
    Error, Result,
    math::random::{Purpose, Stream, mix},
};

const MOST_LISTED: u64 = 1_000_000;

/// Drawn seeds have two halves of five digits, so that a spreadsheet keeps them.
const HALF: u64 = 100_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Seeds {
    /// `first`, and then others that it decides, led by the rest of the recipe's portfolio.
    Drawn { first: u64, count: u64, recipe: &'static Recipe },
    /// The seeds of some spans, with none repeated.
    Listed { seeds: Vec<u64>, spans: Vec<Span<u64>> },
}

impl Seeds {
    pub const MOST: u64 = 1_000_000_000;

    pub fn listed(spans: &[Span<u64>]) -> Result<Self> {
        if spans.iter().fold(0, |count: u64, span| count.saturating_add(span.high - span.low)) >= MOST_LISTED {
            return Err(Error::usage("--seeds may list at most a million seeds").cure("Use --candidates for more."));
        }
        let mut seen = HashSet::new();
        let seeds = spans.iter().flat_map(|span| span.low..=span.high).filter(|&seed| seen.insert(seed)).collect();
        Ok(Self::Listed { seeds, spans: spans.to_vec() })
    }

    /// The first `count` of them.
    pub fn first(&self, count: u64) -> Self {
        match self {
            &Self::Drawn { first, recipe, .. } => Self::Drawn { first, count, recipe },
            Self::Listed { seeds, .. } => Self::Listed { seeds: seeds[..count as usize].to_vec(), spans: Vec::new() },
        }
    }

    pub fn count(&self) -> u64 {
        match self {
            Self::Drawn { count, .. } => *count,
            Self::Listed { seeds, .. } => seeds.len() as u64,
        }
    }

    pub fn all(&self) -> impl Iterator<Item = u64> {
        (0..self.count()).map(|position| self.at(position))
    }

    pub fn at(&self, position: u64) -> u64 {
        match *self {
            Self::Listed { ref seeds, .. } => seeds[position as usize],
            Self::Drawn { first, recipe, .. } => {
                let leading = leading(first, recipe);
                let mut seed = shuffled(first, position);
                // A position that would repeat a leading seed takes the one that the leader left unused.
                while let Some(leader) =
                    leading.iter().position(|&it| it == seed).filter(|_| position >= leading.len() as u64)
                {
                    seed = shuffled(first, leader as u64);
                }
                leading.get(position as usize).copied().unwrap_or(seed)
            }
        }
    }
}

/// `first`, and a seed for each preset that it does not name itself.
fn leading(first: u64, recipe: &Recipe) -> Vec<u64> {
    let places = (0..recipe.portfolio.len()).filter(|&place| recipe.preset(first) != Some(place));
    let seed = |place: usize| {
        Some(shuffled(first, place as u64) / recipe.portfolio_period? * recipe.portfolio_period? + place as u64)
    };
    [first].into_iter().chain(places.filter_map(seed)).collect()
}

/// A Feistel network: a permutation of the numbers of ten digits, so no seed comes twice.
fn shuffled(first: u64, position: u64) -> u64 {
    let mut keys = Stream::new(first, Purpose::Candidates);
    let round = |(left, right): (u64, u64), _| (right, (left + mix(keys.word() ^ right) % HALF) % HALF);
    let (left, right) = (0..6).fold((position / HALF, position % HALF), round);
    left * HALF + right
}

/// As flags.
impl fmt::Display for Seeds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Drawn { first, count, .. } => write!(out, "--seed {first} --candidates {count}"),
            Self::Listed { seeds, .. } => {
                write!(out, "--seeds {}", seeds.iter().map(u64::to_string).collect::<Vec<_>>().join(","))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawn_seeds_start_with_the_first_and_never_repeat() {
        for first in [0, 7, u64::MAX] {
            let seeds = Seeds::Drawn { first, count: 200_000, recipe: Recipe::NEWEST };
            let others: HashSet<u64> = (1..seeds.count()).map(|position| seeds.at(position)).collect();
            assert_eq!((seeds.at(0), others.len()), (first, 199_999));
            assert!(others.iter().all(|&seed| seed != first && seed < HALF * HALF));
        }
    }
}
