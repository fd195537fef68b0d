//! Keeping a uniform sample of each class of each pile: the rows with the lowest random keys.
//!
//! A quota never grows as rows arrive, so the rows kept do not depend on when the store is thinned.

use super::{
    PILES, Pile,
    store::{Store, Tag},
};
use crate::{
    math::random::{Purpose, Stream, mix},
    spec::SplitSpec,
};

const ERRORS_TO_RESOLVE: f64 = 100.0;

/// Rows by pile and side.
pub type Counts = [[u64; 2]; PILES];

/// How many rows a pile may keep.
#[derive(Clone, Copy)]
pub struct Cap {
    total: u64,
    /// What each class keeps even if that exceeds `total`.
    class_floor: u64,
}

impl Cap {
    pub const NONE: Self = Self { total: u64::MAX, class_floor: 0 };

    /// The cap of each pile. Calibration and test rows are scored only once, so they get as many as training.
    pub fn of_piles(options: &SplitSpec) -> [Self; PILES] {
        let Some(rows) = options.max_samples else { return [Self::NONE; PILES] };
        let shares = options.shares();
        let class_floor = (ERRORS_TO_RESOLVE / options.target_rate.unwrap_or(1.0)).ceil() as u64;
        let held_out = |scale: f64| Self { total: (rows as f64 * scale).ceil() as u64, class_floor };
        let validation = if shares.validation > 0.0 { shares.validation / shares.training() } else { 1.0 };
        [Self { total: rows, class_floor: 0 }, held_out(validation), held_out(1.0), held_out(1.0)]
    }

    /// A cap on all the rows that leaves each pile enough, for when piles are known only at the end.
    pub fn before_seating(options: &SplitSpec) -> Self {
        const MARGIN: f64 = 1.25;
        let shares = options.shares();
        let shares = [shares.training(), shares.validation, shares.calibration, shares.test];
        let piles = Self::of_piles(options).into_iter().zip(shares).filter(|&(_, share)| share > 0.0);
        let needed = piles.map(|(cap, share)| (cap.total.max(cap.class_floor) as f64 / share * MARGIN) as u64);
        Self { total: 0, class_floor: needed.max().unwrap_or(u64::MAX) }
    }

    /// The common class gives way first, down to equal shares.
    fn quotas(self, [first, second]: [u64; 2]) -> [u64; 2] {
        let half = self.total / 2;
        [self.total - second.min(half), self.total - first.min(self.total - half)]
            .map(|quota| quota.max(self.class_floor))
    }
}

pub struct Thinner {
    pub caps: [Cap; PILES],
    /// The lowest key that has been dropped; rows with higher ones need not be stored.
    thresholds: [[Option<u64>; 2]; PILES],
    salt: u64,
}

impl Thinner {
    pub fn new(caps: [Cap; PILES], seed: u64) -> Self {
        Self { caps, thresholds: [[None; 2]; PILES], salt: Stream::new(seed, Purpose::Thinning).word() }
    }

    fn key(&self, tag: Tag) -> u64 {
        mix(mix(tag.position) ^ self.salt)
    }

    pub fn admits(&self, tag: Tag) -> bool {
        self.thresholds[tag.seat.pile as usize][tag.side as usize].is_none_or(|threshold| self.key(tag) < threshold)
    }

    pub fn thin(&mut self, store: &mut Store, found: &Counts) {
        let mut has_dropped = false;
        for pile in Pile::ALL {
            let quotas = self.caps[pile as usize].quotas(found[pile as usize]);
            for side in (0..2).filter(|&side| found[pile as usize][side] > quotas[side]) {
                let rows = store.tags.iter().filter(|tag| tag.seat.pile == pile && tag.side as usize == side);
                let mut keys: Vec<u64> = rows.map(|&tag| self.key(tag)).collect();
                if keys.len() as u64 > quotas[side] {
                    self.thresholds[pile as usize][side] = Some(*keys.select_nth_unstable(quotas[side] as usize).1);
                    has_dropped = true;
                }
            }
        }
        if has_dropped {
            store.retain(|tag| self.admits(tag));
        }
    }
}
