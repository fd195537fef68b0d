//! Which rows trained or chose a model, so that they are never taken for fresh ones.
//!
//! A row is known by its inputs and its label, so a fresh row can match by nature. Those that were seen only once tell
//! the two apart: by Good and Turing, a fresh row matches one of them about as often as twice the number of rows that
//! were seen twice, over all the rows.

use super::{Dataset, Part, Sketch, copies::hash_inputs};
use crate::{
    math::Bloom,
    task::{Rules, binomial},
    text::{count, percent},
};

/// Significance level of the test for overlap with the training rows.
const FALSE_ALARMS: f64 = 1e-4;

/// What a model knows of the rows that trained or chose it, or a model that it went on from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SeenRecord {
    /// It would tell whether a person trained the model, so it is kept apart from the model file.
    pub rows: Option<SeenRows>,
    /// One for each training. They stand in when the model file is alone.
    pub sketches: Vec<Sketch>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SeenRows {
    pub all: Bloom,
    /// Those that came more than once.
    pub repeated: Bloom,
    /// By class: at most how often a fresh row is the same as one that came once.
    pub chance: Vec<f64>,
    /// False if training went on from a model that did not know its rows.
    pub is_complete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowKey {
    hash: u64,
    class: u32,
}

/// Some rows, of which more match than fresh ones would.
#[derive(Clone, Debug)]
pub struct Overlap {
    /// For each row. Of rows that repeat by nature, as many are fresh as of the others in their class.
    pub is_fresh: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Match {
    New,
    Once,
    Repeated,
}

impl RowKey {
    pub fn of(inputs: impl Iterator<Item = f32>, target: f32, task: &dyn Rules) -> Self {
        Self { hash: hash_inputs(inputs.chain([target])), class: task.class(target) as u32 }
    }
}

impl Dataset {
    pub fn keys(&self, rows: impl Iterator<Item = u32>, task: &dyn Rules) -> Vec<RowKey> {
        let key = |row| RowKey::of(self.samples.inputs.contents(row), self.samples.targets[[row, 0]], task);
        rows.map(|row| key(row as usize)).collect()
    }

    /// Trains on the calibration rows instead.
    pub fn give_up_calibration(&mut self) {
        let (Some(Part { rows, kept, found }), training) = (self.split.calibration.take(), &mut self.split.training)
        else {
            return;
        };
        training
            .kept
            .iter_mut()
            .zip(kept)
            .chain(training.found.iter_mut().zip(found))
            .for_each(|(rows, more)| *rows += more);
        training.rows.extend(rows);
        training.rows.sort_unstable();
        self.split_spec.calibration_fraction = None;
    }

    /// Moves the calibration rows that are not fresh to training.
    pub fn withhold_from_calibration(&mut self, overlap: &Overlap, task: &dyn Rules) {
        let (Some(calibration), training) = (&mut self.split.calibration, &mut self.split.training) else { return };
        for (row, &is_fresh) in std::mem::take(&mut calibration.rows).into_iter().zip(&overlap.is_fresh) {
            if is_fresh {
                calibration.rows.push(row);
                continue;
            }
            let class = task.class(self.samples.targets[[row as usize, 0]]);
            let count = |Part { kept, found, .. }: &mut Part, change: i64| {
                [kept, found].into_iter().for_each(|rows| rows[class] = rows[class].saturating_add_signed(change));
            };
            count(calibration, -1);
            count(training, 1);
            training.rows.push(row);
        }
        training.rows.sort_unstable();
    }
}

impl SeenRecord {
    pub const NONE: Self = Self { rows: None, sketches: Vec::new() };

    /// `parent` is that of the model that training went on from.
    pub fn of(mut keys: Vec<RowKey>, parent: Option<&Self>) -> Self {
        let rows = SeenRows::of(keys.clone(), parent.map(|parent| parent.rows.as_ref()));
        keys.sort_unstable();
        let single = Vec::from_iter(keys.chunk_by(PartialEq::eq).filter(|it| it.len() == 1).map(|it| it[0].hash));
        let sketch = Sketch::of(&single, rows.chance.iter().copied().fold(0.0, f64::max));
        Self { rows: Some(rows), sketches: parent.iter().flat_map(|it| it.sketches.clone()).chain([sketch]).collect() }
    }

    /// Whether it can tell which of some rows were seen.
    pub fn is_reliable(&self) -> bool {
        self.rows.as_ref().is_some_and(SeenRows::is_reliable)
    }

    /// See [`SeenRows::overlap`].
    pub fn overlap(&self, keys: &[RowKey], same: bool) -> Option<Overlap> {
        self.rows.as_ref()?.overlap(keys, same)
    }

    /// Whether many of the rows were seen, where it cannot tell which.
    pub fn suspects(&self, keys: &[RowKey]) -> bool {
        let mut hashes = Vec::from_iter(keys.iter().take_while(|_| !self.is_reliable()).map(|key| key.hash));
        hashes.sort_unstable();
        hashes.dedup();
        let known = |hash: &u64| {
            self.rows.as_ref().is_some_and(|rows| rows.all.false_share() < 0.5 && rows.all.contains(*hash))
        };
        hashes.retain(|hash| !known(hash));
        self.sketches.iter().any(|sketch| sketch.p_value(&hashes) < FALSE_ALARMS)
    }
}

impl SeenRows {
    /// `parent` is for a model that went on from another, which may have known its own.
    fn of(mut keys: Vec<RowKey>, parent: Option<Option<&Self>>) -> Self {
        let earlier = parent.flatten();
        let is_same_source = earlier.is_some_and(|earlier| earlier.overlap(&keys, false).is_some());
        keys.sort_unstable();
        let classes = keys.iter().map(|key| key.class as usize + 1).max().unwrap_or(0);
        let (mut rows, mut pairs, mut all, mut repeated) =
            (vec![0.0; classes], vec![0.0; classes], Vec::new(), Vec::new());
        for copies in keys.chunk_by(PartialEq::eq) {
            let RowKey { hash, class } = copies[0];
            rows[class as usize] += copies.len() as f64;
            pairs[class as usize] += f64::from(copies.len() == 2);
            all.push(hash);
            repeated.extend((copies.len() > 1).then_some(hash));
        }
        // The count of pairs is itself chance, even when it is 0.
        let at_most =
            |(pairs, rows): (f64, f64)| 2.0 * (pairs + 2.0 * pairs.sqrt()) / rows.max(1.0) + 2.0 / keys.len() as f64;
        let mut chance: Vec<f64> = pairs.into_iter().zip(rows).map(at_most).collect();
        if let Some(earlier) = earlier {
            chance.resize(classes.max(earlier.chance.len()), 0.0);
            for (ours, &theirs) in chance.iter_mut().zip(&earlier.chance) {
                *ours = if is_same_source { ours.max(theirs) } else { *ours + theirs };
            }
        }
        Self {
            all: Bloom::of(&all, earlier.map(|earlier| &earlier.all)),
            repeated: Bloom::of(&repeated, earlier.map(|earlier| &earlier.repeated)),
            chance,
            is_complete: parent.is_none() || earlier.is_some_and(|earlier| earlier.is_complete),
        }
    }

    /// Whether it holds every row, and is not too full to tell them from others.
    pub fn is_reliable(&self) -> bool {
        self.is_complete && self.all.false_share() < 0.5
    }

    /// `None` if the rows match no more than fresh ones would, unless they are known to be the `same` table.
    pub fn overlap(&self, keys: &[RowKey], same: bool) -> Option<Overlap> {
        let matched = |key: &RowKey| match self.all.contains(key.hash) {
            false => Match::New,
            true if self.repeated.contains(key.hash) => Match::Repeated,
            true => Match::Once,
        };
        let matches: Vec<Match> = keys.iter().map(matched).collect();
        let classes = keys.iter().map(|key| key.class as usize + 1).max()?;
        let mut counts = vec![[0.0; 3]; classes];
        keys.iter().zip(&matches).for_each(|(key, &it)| counts[key.class as usize][it as usize] += 1.0);

        let (false_share, mut expected, mut found) = (self.all.false_share(), 0.0, 0.0);
        for (class, [new, once, repeated]) in counts.iter().enumerate() {
            expected += (new + once + repeated) * self.chance.get(class).unwrap_or(&0.0) + (new + once) * false_share;
            found += once;
        }
        let (trials, share) = (keys.len() as u64, expected / keys.len() as f64);
        let is_chance = found == 0.0 || 1.0 - binomial::cdf(found as u64 - 1, trials, share) >= FALSE_ALARMS;
        if is_chance && !same {
            return None;
        }
        let mut owed = vec![0.5; classes];
        let is_fresh = |(key, it): (&RowKey, Match)| {
            let ([new, once, _], owed) = (counts[key.class as usize], &mut owed[key.class as usize]);
            if it == Match::Repeated {
                *owed = f64::fract(*owed) + new / f64::max(new + once, 1.0);
            }
            it == Match::New || (it == Match::Repeated && *owed >= 1.0)
        };
        Some(Overlap { is_fresh: keys.iter().zip(matches).map(is_fresh).collect() }).filter(|it| it.seen() > 0)
    }
}

impl Overlap {
    pub fn seen(&self) -> usize {
        self.is_fresh.iter().filter(|&&is_fresh| !is_fresh).count()
    }

    /// `side` ends in a space, if there is one.
    pub fn describe(&self, side: &str) -> String {
        let (seen, all) = (self.seen(), self.is_fresh.len());
        let share = percent(seen as f64 / all as f64);
        format!("{} of the {} {side}rows ({share}) were used to train or select the model", count(seen), count(all))
    }
}
