//! Dealing rows to the parts of a stratified split as they stream by.

use super::{Pile, Seat};
use crate::{
    math::random::{Purpose, Stream, mix},
    schema::{dictionary::ByHash, label::Side},
    spec::{Shares, SplitSpec},
};

/// Groups beyond this many are seated by their hash, which needs no memory and is as even by then.
const REMEMBERED_GROUPS: usize = 200_000;

pub struct Dealer {
    by_side: [Hands; 2],
    groups: ByHash<Seat>,
    shares: Shares,
    folds: usize,
    salt: u64,
}

/// Each picker sees only the rows that those before it passed over, so no part depends on the ones after it.
struct Hands {
    test: Picker,
    calibration: Picker,
    validation: Picker,
    folds: Deck,
}

impl Dealer {
    pub fn new(options: &SplitSpec) -> Self {
        let (shares, folds) = (options.shares(), options.folds());
        let by_side = [0, 1].map(|side| {
            let stream = |part| Stream::at(options.seed, Purpose::Split, [side, part]);
            Hands {
                test: Picker::new(shares.test, stream(0)),
                calibration: Picker::new(shares.calibration / (1.0 - shares.test), stream(1)),
                validation: Picker::new(shares.validation / (1.0 - shares.test - shares.calibration), stream(2)),
                folds: Deck { size: folds as u8, cards: Vec::new(), stream: stream(3) },
            }
        });
        let salt = Stream::at(options.seed, Purpose::Split, [2, 0]).word();
        Self { by_side, groups: ByHash::default(), shares, folds, salt }
    }

    /// A group is dealt as one row, of the class of its first.
    pub fn seat(&mut self, side: Side, group: Option<u64>) -> Seat {
        let hands = &mut self.by_side[side as usize];
        let Some(group) = group else { return hands.deal() };
        match self.groups.get(&group) {
            Some(&seat) => seat,
            None if self.groups.len() < REMEMBERED_GROUPS => *self.groups.entry(group).or_insert(hands.deal()),
            None => {
                let draw = mix(group ^ self.salt);
                let pile = Pile::at((draw >> 11) as f64 / (1u64 << 53) as f64, self.shares);
                Seat { pile, fold: (mix(draw) % self.folds as u64) as u8 }
            }
        }
    }
}

impl Hands {
    fn deal(&mut self) -> Seat {
        if self.test.picks() {
            Seat { pile: Pile::Test, fold: 0 }
        } else if self.calibration.picks() {
            Seat { pile: Pile::Calibration, fold: 0 }
        } else {
            Seat {
                pile: if self.validation.picks() { Pile::Validation } else { Pile::Training },
                fold: self.folds.draw(),
            }
        }
    }
}

/// Picks one row at random from each run of 1 / share rows, so its count is within one of exact at any length.
struct Picker {
    share: f64,
    stream: Stream,
    seen: u64,
    runs: u64,
    run_end: u64,
    chosen: u64,
}

impl Picker {
    fn new(share: f64, stream: Stream) -> Self {
        Self { share, stream, seen: 0, runs: 0, run_end: 0, chosen: 0 }
    }

    fn picks(&mut self) -> bool {
        if self.share == 0.0 {
            return false;
        }
        if self.seen == self.run_end {
            self.runs += 1;
            self.run_end = ((self.runs as f64 / self.share).round() as u64).max(self.seen + 1);
            self.chosen = self.seen + self.stream.below((self.run_end - self.seen) as usize) as u64;
        }
        self.seen += 1;
        self.seen - 1 == self.chosen
    }
}

/// Gives every fold once, in a random order, and then starts again.
struct Deck {
    size: u8,
    cards: Vec<u8>,
    stream: Stream,
}

impl Deck {
    fn draw(&mut self) -> u8 {
        if self.cards.is_empty() {
            self.cards.extend(0..self.size);
            self.stream.shuffle(&mut self.cards);
        }
        self.cards.pop().unwrap_or(0)
    }
}
