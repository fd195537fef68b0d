//! Assigning rows to the partitions of a stratified split as they stream by.

use super::{Assignment, Partition};
use crate::{
    math::{
        ByHash,
        random::{Purpose, Stream, mix},
    },
    schema::Stratum,
    spec::{Shares, SplitSpec},
};

/// Groups beyond this many are assigned by their hash, which needs no memory and is as even by then.
const REMEMBERED_GROUPS: usize = 200_000;
/// The place of the stream that salts those hashes. The strata have the other places, in order.
const SALT_PLACE: u64 = 2;

pub struct Stratifier {
    strata: Vec<Draws>,
    groups: ByHash<Assignment>,
    shares: Shares,
    folds: u8,
    seed: u64,
    salt: u64,
}

/// Of one stratum. Each picker sees only the rows that those before it passed over, so no partition depends on the
/// ones after it.
struct Draws {
    test: Picker,
    calibration: Picker,
    validation: Picker,
    /// Every fold is given once, in a random order, before any is given again.
    folds_left: Vec<u8>,
    fold_order: Stream,
}

impl Stratifier {
    pub fn new(spec: &SplitSpec) -> Self {
        let (shares, folds, seed) = (spec.shares(), spec.folds() as u8, spec.seed);
        let salt = Stream::at(seed, Purpose::Split, [SALT_PLACE, 0]).word();
        Self { strata: Vec::new(), groups: ByHash::default(), shares, folds, seed, salt }
    }

    /// A group is assigned as one row, of the stratum of its first.
    pub fn assign(&mut self, stratum: Stratum, group: Option<u64>) -> Assignment {
        let Some(group) = group else { return self.draw(stratum) };
        if let Some(&assignment) = self.groups.get(&group) {
            assignment
        } else if self.groups.len() < REMEMBERED_GROUPS {
            let assignment = self.draw(stratum);
            *self.groups.entry(group).or_insert(assignment)
        } else {
            let draw = mix(group ^ self.salt);
            let partition = Partition::at((draw >> 11) as f64 / (1u64 << 53) as f64, self.shares);
            Assignment { partition, fold: (mix(draw) % u64::from(self.folds)) as u8 }
        }
    }

    fn draw(&mut self, stratum: Stratum) -> Assignment {
        for new in self.strata.len() as u64..=stratum.into() {
            let place = new + u64::from(new >= SALT_PLACE);
            let stream = |part| Stream::at(self.seed, Purpose::Split, [place, part]);
            let Shares { validation, calibration, test } = self.shares;
            self.strata.push(Draws {
                test: Picker::new(test, stream(0)),
                calibration: Picker::new(calibration / (1.0 - test), stream(1)),
                validation: Picker::new(validation / (1.0 - test - calibration), stream(2)),
                folds_left: Vec::new(),
                fold_order: stream(3),
            });
        }
        let draws = &mut self.strata[usize::from(stratum)];
        if draws.test.picks() {
            return Partition::Test.into();
        } else if draws.calibration.picks() {
            return Partition::Calibration.into();
        }
        if draws.folds_left.is_empty() {
            draws.folds_left.extend(0..self.folds);
            draws.fold_order.shuffle(&mut draws.folds_left);
        }
        let partition = if draws.validation.picks() { Partition::Validation } else { Partition::Training };
        Assignment { partition, fold: draws.folds_left.pop().unwrap_or(0) }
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
