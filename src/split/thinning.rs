//! Keeping a uniform sample of each stratum of each partition: the rows with the lowest random keys.
//!
//! A quota never grows as rows arrive, so the rows kept do not depend on when the reservoir is thinned.

use super::{
    PARTITIONS,
    reservoir::{Reservoir, Tag},
};
use crate::{
    math::random::{Purpose, Stream, mix},
    spec::SplitSpec,
};

const ERRORS_TO_RESOLVE: f64 = 100.0;

/// How many rows a partition may keep.
#[derive(Clone, Copy)]
pub struct Cap {
    pub total: u64,
    /// What each stratum keeps even if that exceeds `total`.
    pub floor: u64,
    /// Whether every row has the same chance, whatever its stratum.
    pub is_uniform: bool,
}

impl Cap {
    /// Calibration and test rows are scored only once, so they get as many as training.
    pub fn of_partitions(spec: &SplitSpec) -> [Self; PARTITIONS] {
        let Some(rows) = spec.max_samples else {
            return [Self { total: u64::MAX, floor: 0, is_uniform: false }; PARTITIONS];
        };
        let shares = spec.shares();
        let floor = (ERRORS_TO_RESOLVE / spec.target_rate.unwrap_or(1.0)).ceil() as u64;
        let held_out = |scale: f64| Self { total: (rows as f64 * scale).ceil() as u64, floor, is_uniform: false };
        let validation = if shares.validation > 0.0 { shares.validation / shares.training() } else { 1.0 };
        let calibration = Self { is_uniform: spec.covers, ..held_out(1.0) };
        [Self { total: rows, floor: 0, is_uniform: false }, held_out(validation), calibration, held_out(1.0)]
    }

    /// A cap on all the rows that leaves each partition enough, for when partitions are known only at the end.
    pub fn of_whole(spec: &SplitSpec) -> Self {
        const MARGIN: f64 = 1.25;
        let shares = spec.shares();
        let shares = [shares.training(), shares.validation, shares.calibration, shares.test];
        let caps = Self::of_partitions(spec).into_iter().zip(shares).filter(|&(_, share)| share > 0.0);
        let needed = caps.map(|(cap, share)| (cap.total.max(cap.floor) as f64 / share * MARGIN) as u64);
        Self { total: 0, floor: needed.max().unwrap_or(u64::MAX), is_uniform: false }
    }

    /// The commonest strata give way first, down to equal shares; rows that are left over go to the earliest.
    pub fn quotas(self, found: &[u64]) -> Vec<u64> {
        let mut common = found.to_vec();
        common.sort_by(|one, other| other.cmp(one));
        let mut left = self.total;
        while let Some(&rarest) = common.last().filter(|&&rarest| rarest <= left / common.len() as u64) {
            left -= rarest;
            common.pop();
        }
        let Some(share) = left.checked_div(common.len() as u64) else { return found.to_vec() };
        let mut spare = 0..left % common.len() as u64;
        let quota = |&rows: &u64| if rows > share { share + u64::from(spare.next().is_some()) } else { rows };
        found.iter().map(quota).map(|quota| quota.max(self.floor)).collect()
    }
}

pub struct Thinner {
    caps: [Cap; PARTITIONS],
    /// By stratum and partition, the lowest key that has been dropped; rows with higher ones need not be stored.
    thresholds: Vec<[Option<u64>; PARTITIONS]>,
    salt: u64,
}

impl Thinner {
    pub fn new(caps: [Cap; PARTITIONS], seed: u64) -> Self {
        Self { caps, thresholds: Vec::new(), salt: Stream::new(seed, Purpose::Thinning).word() }
    }

    fn key(&self, tag: Tag) -> u64 {
        mix(mix(tag.position) ^ self.salt)
    }

    pub fn admits(&self, tag: Tag) -> bool {
        let threshold = self.thresholds.get(tag.stratum()).and_then(|thresholds| thresholds[tag.partition()]);
        threshold.is_none_or(|threshold| self.key(tag) < threshold)
    }

    pub fn thin(&mut self, reservoir: &mut Reservoir) {
        let mut has_dropped = false;
        self.thresholds.resize(reservoir.found.len(), [None; PARTITIONS]);
        for partition in 0..PARTITIONS {
            let (cap, found) = (self.caps[partition], reservoir.found_in(partition));
            // A uniform cap takes all the rows as one stratum.
            let (found, pool) = (if cap.is_uniform { vec![found.iter().sum()] } else { found }, |stratum| {
                if cap.is_uniform { 0 } else { stratum }
            });
            let quotas = cap.quotas(&found);
            let is_over = |pool: usize| found[pool] > quotas[pool];
            if !(0..found.len()).any(is_over) {
                continue;
            }
            let mut keys = vec![Vec::new(); found.len()];
            for &tag in reservoir.tags.iter().filter(|tag| tag.partition() == partition && is_over(pool(tag.stratum())))
            {
                keys[pool(tag.stratum())].push(self.key(tag));
            }
            let first_dropped = |(mut keys, &quota): (Vec<u64>, &u64)| {
                (keys.len() as u64 > quota).then(|| *keys.select_nth_unstable(quota as usize).1)
            };
            let dropped: Vec<Option<u64>> = keys.into_iter().zip(&quotas).map(first_dropped).collect();
            for (stratum, thresholds) in self.thresholds.iter_mut().enumerate() {
                thresholds[partition] = dropped[pool(stratum)].or(thresholds[partition]);
                has_dropped |= dropped[pool(stratum)].is_some();
            }
        }
        if has_dropped {
            reservoir.retain(|tag| self.admits(tag));
        }
    }
}
