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
}

impl Cap {
    /// Calibration and test rows are scored only once, so they get as many as training.
    pub fn of_partitions(spec: &SplitSpec) -> [Self; PARTITIONS] {
        let Some(rows) = spec.max_samples else { return [Self { total: u64::MAX, floor: 0 }; PARTITIONS] };
        let shares = spec.shares();
        let floor = (ERRORS_TO_RESOLVE / spec.target_rate.unwrap_or(1.0)).ceil() as u64;
        let held_out = |scale: f64| Self { total: (rows as f64 * scale).ceil() as u64, floor };
        let validation = if shares.validation > 0.0 { shares.validation / shares.training() } else { 1.0 };
        [Self { total: rows, floor: 0 }, held_out(validation), held_out(1.0), held_out(1.0)]
    }

    /// A cap on all the rows that leaves each partition enough, for when partitions are known only at the end.
    pub fn of_whole(spec: &SplitSpec) -> Self {
        const MARGIN: f64 = 1.25;
        let shares = spec.shares();
        let shares = [shares.training(), shares.validation, shares.calibration, shares.test];
        let caps = Self::of_partitions(spec).into_iter().zip(shares).filter(|&(_, share)| share > 0.0);
        let needed = caps.map(|(cap, share)| (cap.total.max(cap.floor) as f64 / share * MARGIN) as u64);
        Self { total: 0, floor: needed.max().unwrap_or(u64::MAX) }
    }

    /// The commonest strata give way first, down to equal shares; rows that are left over go to the earliest.
    pub fn quotas(self, found: &[u64]) -> Vec<u64> {
        let mut common = found.to_vec();
        common.sort_unstable_by(|one, other| other.cmp(one));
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
            let found = reservoir.found_in(partition);
            let quotas = self.caps[partition].quotas(&found);
            let mut keys = vec![Vec::new(); found.len()];
            let is_over = |tag: &&Tag| tag.partition() == partition && found[tag.stratum()] > quotas[tag.stratum()];
            if found.iter().zip(&quotas).any(|(found, quota)| found > quota) {
                reservoir.tags.iter().filter(is_over).for_each(|&tag| keys[tag.stratum()].push(self.key(tag)));
            }
            for ((mut keys, quota), thresholds) in keys.into_iter().zip(quotas).zip(&mut self.thresholds) {
                if keys.len() as u64 > quota {
                    thresholds[partition] = Some(*keys.select_nth_unstable(quota as usize).1);
                    has_dropped = true;
                }
            }
        }
        if has_dropped {
            reservoir.retain(|tag| self.admits(tag));
        }
    }
}
