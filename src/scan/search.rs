//! What a scan is asked to try, and which part of it this process takes.

use std::{fmt, ops::Range, str::FromStr, time::Duration};

use super::{BRACKET, Seeds};
use crate::{
    Error, Result,
    parallel::Cluster,
    text::{count, counted},
    train::Space,
};

#[derive(Clone, Debug)]
pub struct Search {
    pub space: Space,
    pub seeds: Seeds,
    pub rounds: Option<u32>,
    /// The rows of the ranking.
    pub keep: usize,
    /// How many of the best candidates' networks are wanted.
    pub ensemble: usize,
    /// No bracket starts after this long.
    pub time: Option<Duration>,
    pub shard: Option<Shard>,
}

/// Part `number`, from 1, of `count`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    pub number: u64,
    pub count: u64,
}

impl Search {
    pub const CANDIDATES: u64 = BRACKET;
    pub const MAX_SAMPLES: u64 = 100_000;
    pub const KEEP: usize = 10;

    /// A limit on the size of a network is meant for the model too.
    pub fn default_ensemble(space: &Space) -> usize {
        if space.max_weights.is_some() { 1 } else { 5 }
    }

    /// What can be checked before any samples are read.
    pub fn check(&self, cluster: &Cluster) -> Result<()> {
        self.space.check()?;
        if !(1..=Seeds::MOST).contains(&self.seeds.count()) {
            return Err(Error::usage(format!("--candidates must be from 1 to {}", count(Seeds::MOST))));
        }
        if self.keep == 0 || self.rounds == Some(0) {
            return Err(Error::usage("--keep and --rounds must be at least 1"));
        }
        if self.time.is_some() && (self.shard.is_some() || cluster.ranks() > 1) {
            return Err(Error::usage(
                "--time cannot be used with shards or MPI, whose parts would stop at different places",
            )
            .cure("Give --candidates instead."));
        }
        match self.shard {
            None => cluster.check_whole_scan(),
            Some(Shard { count: shards, .. }) if shards > self.all_brackets() => Err(Error::usage(format!(
                "{} cannot share {} of {BRACKET} candidates",
                counted(shards, "shard"),
                counted(self.all_brackets(), "bracket")
            ))
            .cure(format!("Use fewer shards, or --candidates {}.", shards.saturating_mul(BRACKET)))),
            _ => Ok(()),
        }
    }

    fn all_brackets(&self) -> u64 {
        self.seeds.count().div_ceil(BRACKET)
    }

    /// The brackets of this shard, over all its ranks.
    pub fn brackets(&self) -> u64 {
        let Shard { number, count } = self.shard.unwrap_or(Shard::WHOLE);
        (self.all_brackets() + 1 - number).div_ceil(count)
    }

    /// The positions of the seeds in one of this shard's brackets. Shards take brackets in turn.
    pub fn positions(&self, bracket: u64) -> Range<u64> {
        let Shard { number, count } = self.shard.unwrap_or(Shard::WHOLE);
        let first = (bracket * count + number - 1) * BRACKET;
        first..self.seeds.count().min(first + BRACKET)
    }
}

impl Shard {
    const WHOLE: Self = Self { number: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(number, count)| Some((number.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err("give I/N with I from 1 to N, such as 2/8".to_owned()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}
