//! An ordered split, whose boundaries are known only once the rows are counted.

use super::{Pile, Seat};
use crate::{
    schema::{dictionary::ByHash, label::Side},
    spec::SplitSpec,
};

/// One bit for every row, kept or not, and with groups also the row at which each row's group began.
#[derive(Default)]
pub struct Timeline {
    rows: u64,
    sides: Vec<u64>,
    group_starts: ByHash<u64>,
    anchors: Vec<u64>,
}

impl Timeline {
    pub fn push(&mut self, side: Side, group: Option<u64>) {
        self.sides.resize(self.rows as usize / 64 + 1, 0);
        self.sides[self.rows as usize / 64] |= (side as u64) << (self.rows % 64);
        self.anchors.extend(group.map(|group| *self.group_starts.entry(group).or_insert(self.rows)));
        self.rows += 1;
    }

    pub fn side(&self, position: u64) -> Side {
        if self.sides[position as usize / 64] >> (position % 64) & 1 == 0 { Side::First } else { Side::Second }
    }

    /// Folds are consecutive runs of the training rows.
    pub fn seat(&self, position: u64, options: &SplitSpec) -> Seat {
        let anchor = self.anchors.get(position as usize).copied().unwrap_or(position);
        let (shares, folds) = (options.shares(), options.folds() as f64);
        let moment = (anchor as f64 + 0.5) / self.rows as f64;
        Seat { pile: Pile::at(moment, shares), fold: (moment / shares.training() * folds).min(folds - 1.0) as u8 }
    }
}
