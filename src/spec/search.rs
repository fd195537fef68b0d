//! What a scan is asked to try, and which part of it this process takes.

use std::{fmt, ops::Range, str::FromStr, time::Duration};

use super::{Choices, Job, Recipe, Seeds, Space};
use crate::{
    Error, Result,
    text::{count, counted},
};

/// The candidates that race each other.
pub const BRACKET: u64 = 100;
const MOST_MEMBERS: usize = 1000;

#[derive(Clone, Debug)]
pub struct Search {
    pub seeds: Seeds,
    pub rounds: Option<u32>,
    /// The rows of the ranking.
    pub keep: usize,
    /// The candidates whose networks make the model.
    pub ensemble: usize,
    /// Whether the model leaves out those that are not worth their size.
    pub prunes: bool,
    /// The most boosted trees of each fold that join them.
    pub trees: u32,
    /// A model of one network has no trees, though its ranking records them for a later ensemble.
    pub grows_trees: bool,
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
    pub const KEEP: usize = 10;

    pub(super) fn new(choices: &Choices, recipe: &'static Recipe, job: Job, space: &Space) -> Result<Self> {
        let &Choices { rounds, time, shard, .. } = choices;
        // A limit on the size of a network is meant for the model too.
        let usual = if job == Job::Scan && choices.max_weights.is_none() { recipe.scan_ensemble } else { 1 };
        let (ensemble, first) = (choices.ensemble.unwrap_or(usual), choices.seed.unwrap_or(0));
        if !(1..=MOST_MEMBERS).contains(&ensemble) {
            return Err(Error::usage(format!("--ensemble must be from 1 to {MOST_MEMBERS}")));
        }
        // Whoever shapes the networks means the model to be those networks.
        let usual = Choices { width: choices.width.and(Some(recipe.width)), ..Choices::default() };
        let is_usual = Space::new(&usual, recipe).is_ok_and(|usual| usual.to_string() == space.to_string());
        let trees =
            choices.trees.unwrap_or(if is_usual || choices.shaping_flag().is_none() { recipe.trees } else { 0 });
        let grows_trees = trees > 0 && ensemble > 1;
        if trees > 0 && choices.plain == Some(true) {
            return Err(Error::usage("--plain cannot be used with --trees").cure("Leave one of them out."));
        }
        if job == Job::Train {
            let seeds = Seeds::Drawn { first, count: ensemble as u64, recipe };
            return Ok(Self {
                seeds,
                rounds: None,
                keep: ensemble,
                ensemble,
                prunes: false,
                trees,
                grows_trees,
                time: None,
                shard: None,
            });
        }
        let seeds = match &choices.seeds {
            Some(spans) => Seeds::listed(spans)?,
            None => Seeds::Drawn {
                first,
                recipe,
                count: choices.candidates.or(time.and(Some(Seeds::MOST))).unwrap_or(recipe.candidates),
            },
        };
        let grows_trees = grows_trees && seeds.count() > 1;
        let search = Self {
            seeds,
            rounds,
            keep: choices.keep.unwrap_or(Self::KEEP),
            ensemble,
            prunes: recipe.rounds_ensembles && choices.ensemble.is_none(),
            trees,
            grows_trees,
            time,
            shard,
        };
        search.check(1).map(|()| search)
    }

    pub fn check(&self, ranks: usize) -> Result<()> {
        if !(1..=Seeds::MOST).contains(&self.seeds.count()) {
            return Err(Error::usage(format!("--candidates must be from 1 to {}", count(Seeds::MOST))));
        }
        if self.keep == 0 {
            return Err(Error::usage("--keep must be at least 1"));
        }
        if self.time.is_some() && (self.shard.is_some() || ranks > 1) {
            return Err(Error::usage(
                "--time cannot be used with shards or MPI, whose parts would stop at different places",
            )
            .cure("Give --candidates instead."));
        }
        match self.shard {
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
