//! The rounds of a bracket: how long each trains, and how many go on.

use std::fmt;

const GROWTH: u32 = 3;

const FEWEST_FIRST_EPOCHS: u32 = 3;
const MOST_DEFAULT_ROUNDS: u32 = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Schedule(Vec<Round>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Round {
    /// From 0.
    pub number: usize,
    /// The epochs done before this round, and by its end.
    pub from: u32,
    pub epochs: u32,
    /// `None` in the last round.
    fewest_survivors: Option<usize>,
}

impl Schedule {
    /// Rounds that would train for less than an epoch are left out.
    pub fn new(epochs: u32, rounds: Option<u32>, survivors: &[usize]) -> Self {
        let (most, fewest_epochs) = rounds.map_or((MOST_DEFAULT_ROUNDS, FEWEST_FIRST_EPOCHS), |rounds| (rounds, 1));
        let shorter = |&epochs: &u32| Some(epochs / GROWTH).filter(|&epochs| epochs >= fewest_epochs);
        let mut ends: Vec<u32> = std::iter::successors(Some(epochs), shorter).take(most as usize).collect();
        ends.reverse();
        let round = |number: usize| Round {
            number,
            from: number.checked_sub(1).map_or(0, |before| ends[before]),
            epochs: ends[number],
            fewest_survivors: survivors.get(number).or(survivors.last()).copied().filter(|_| number + 1 < ends.len()),
        };
        Self((0..ends.len()).map(round).collect())
    }

    /// Whether a scan to `epochs` could have a round that ends at `earlier`.
    pub fn could_stop_at(epochs: u32, earlier: u32) -> bool {
        Self::new(epochs, Some(u32::MAX), &[]).0.iter().any(|round| round.epochs == earlier)
    }

    pub fn rounds(&self) -> &[Round] {
        &self.0
    }

    /// How many of a bracket's candidates enter its last round, if none diverges.
    pub fn finalists(&self, field: usize) -> usize {
        self.0[..self.0.len() - 1].iter().fold(field, |field, round| round.survivors(field))
    }

    /// The epochs that a bracket of this many candidates trains in all, if none diverges.
    pub fn work(&self, mut field: usize) -> u64 {
        let mut total = 0;
        for round in &self.0 {
            total += field as u64 * u64::from(round.epochs - round.from);
            field = round.survivors(field);
        }
        total
    }
}

impl Round {
    pub fn survivors(self, field: usize) -> usize {
        self.fewest_survivors.map_or(0, |fewest| (field / GROWTH as usize).max(fewest).min(field))
    }
}

/// `3, 9, 27, 81`
impl fmt::Display for Schedule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(|round| round.epochs.to_string()).collect::<Vec<_>>().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_triple_up_to_the_epochs() {
        let cases = [
            (81, None, "3, 9, 27, 81"),
            (1000, None, "37, 111, 333, 1000"),
            (26, None, "8, 26"),
            (8, None, "8"),
            (81, Some(1), "81"),
            (9, Some(7), "1, 3, 9"),
        ];
        for (epochs, rounds, expected) in cases {
            assert_eq!(Schedule::new(epochs, rounds, &[10]).to_string(), expected);
        }
        assert_eq!(Schedule::new(81, None, &[10]).work(100), 100 * 3 + 33 * 6 + 11 * 18 + 10 * 54);
        assert_eq!(Schedule::new(81, None, &[10, 6, 5]).work(24), 24 * 3 + 10 * 6 + 6 * 18 + 5 * 54);
    }
}
