//! Backtests: the best networks train again on the rows before some day, and predict the rows after it.

use std::collections::HashSet;

use super::{
    Problem, Trained,
    refit::{Retraining, cold},
};
use crate::{Result, encode::Later, math::random::mix, parallel::Machine, spec::TaskKind};

/// The last day that each trains on, as a share of the span. The first leaves a quarter of its own span to predict.
const ORIGINS: [f64; 3] = [0.8, 0.7, 0.6];
/// Of the members of a model with folds, this many train at each origin. Without folds a scan is too short for more than one.
const MEMBERS: usize = 3;
const FEWEST_PAST_TIMES: usize = 6;
const FEWEST_ROWS: [usize; 2] = [24, 6];
const MOST_ROWS: [usize; 2] = [100_000, 20_000];
/// Of each of two classes, before the origin.
const FEWEST_CLASS_ROWS: usize = 5;
/// Where rows are grouped, one group in this many is kept out of training, and only those are predicted.
const GROUPS_PER_NEW: u64 = 3;

impl<'a> Retraining<'a> {
    /// One from each origin, whose problem holds the later rows out. There are none if the history is too short.
    pub fn backtests(problem: &Problem, members: &[&'a Trained], machine: &Machine) -> Result<Vec<Self>> {
        let each = if problem.folds.len() > 1 { MEMBERS.min(members.len()) } else { 1 };
        let (mut origins, mut had_season) = (Vec::new(), None);
        for (turn, origin) in ORIGINS.into_iter().enumerate() {
            let Some([past, later]) = divide(problem, origin) else { break };
            let rows = members.iter().map(|it| &it.row).cycle().skip(turn * each).take(each);
            let earlier = problem.resplit(rows.clone(), [&past, &later], machine)?;
            // With too little history for the season, a model is much worse than the one that it stands for.
            let has_season = earlier.encoder.has_season();
            if *had_season.get_or_insert(has_season) && !has_season {
                break;
            }
            origins.push(Self { trials: rows.map(|row| (cold(&earlier, row), row)).collect(), problem: earlier });
        }
        Ok(origins)
    }
}

/// The rows up to an origin, and those of the horizon after it.
fn divide(problem: &Problem, origin: f64) -> Option<[Vec<u32>; 2]> {
    let (dataset, rows) = (&problem.dataset, problem.learnable_rows());
    let time = |row: u32| dataset.timeline.map_or(f32::NAN, |input| dataset.samples.inputs[[row as usize, input]]);
    let times = Later::of(rows.iter().map(|&row| time(row)))?;
    let (mut past, mut later): (Vec<u32>, Vec<u32>) =
        rows.iter().partition(|&&row| times.position(time(row)) <= origin);
    later.retain(|&row| times.position(time(row)) <= origin + Later::HORIZON);
    if dataset.grouping.column.is_some() {
        // By the place of a group's first row, so that names take no part.
        let mut seen = HashSet::new();
        let firsts = rows.iter().filter(|&&row| seen.insert(dataset.samples.group(row)));
        let new: HashSet<u64> = firsts
            .filter(|&&row| mix(row.into()).is_multiple_of(GROUPS_PER_NEW))
            .map(|&row| dataset.samples.group(row))
            .collect();
        let ongoing: HashSet<u64> =
            later.iter().map(|&row| dataset.samples.group(row)).filter(|it| new.contains(it)).collect();
        past.retain(|&row| !ongoing.contains(&dataset.samples.group(row)));
        let known: HashSet<u64> = past.iter().map(|&row| dataset.samples.group(row)).collect();
        later.retain(|&row| !known.contains(&dataset.samples.group(row)));
    }
    let mut sides = [past, later];
    for (rows, most) in sides.iter_mut().zip(MOST_ROWS) {
        let share = most as f64 / rows.len() as f64;
        rows.retain(|&row| mix(!u64::from(row)) as f64 / u64::MAX as f64 <= share);
    }
    let past_times: HashSet<u32> = sides[0].iter().map(|&row| time(row).to_bits()).collect();
    let of_class = |class: usize| {
        sides[0].iter().filter(|&&row| problem.task.class(dataset.samples.targets[[row as usize, 0]]) == class).count()
    };
    let has_classes = problem.task.kind() != TaskKind::Binary || of_class(0).min(of_class(1)) >= FEWEST_CLASS_ROWS;
    let has_rows = sides.iter().zip(FEWEST_ROWS).all(|(rows, fewest)| rows.len() >= fewest);
    (has_rows && has_classes && past_times.len() >= FEWEST_PAST_TIMES).then_some(sides)
}
