//! Scoring rows with each fold's members, on the workers.

use std::sync::Arc;

use ndarray::{Array2, Axis};

use super::{Member, fold_models::FoldModels, forecast::Selection, mean_outputs, trees, weighing};
use crate::{
    Result,
    forest::Forest,
    network::average,
    parallel::{Pending, Workers},
    train::Problem,
};

/// A few rows at a time, so that the members' outputs are never all held. Fewer than the first are not worth a job.
const PART_ROWS: [usize; 2] = [128, 512];
/// More folds' deviations than these add nothing to a forecast.
const MOST_DEVIATIONS: usize = 5;

/// Outputs that are being worked out, part by part.
pub struct Scoring(Pending<Vec<f32>>);

impl Scoring {
    /// `score` gets the place of one of the `lists` of rows, and some of its rows.
    pub fn start(
        lists: &[&[u32]],
        score: impl Fn(usize, &[usize]) -> Vec<f32> + Send + Sync + 'static,
        workers: &Workers,
    ) -> Self {
        let rows: usize = lists.iter().map(|rows| rows.len()).sum();
        let size = rows.div_ceil(workers.threads()).clamp(PART_ROWS[0], PART_ROWS[1]);
        let parts = lists.iter().enumerate().flat_map(|(place, rows)| {
            rows.chunks(size).map(move |rows| (place, Vec::from_iter(rows.iter().map(|&row| row as usize))))
        });
        Self(workers.submit(parts.collect(), move |(place, rows)| Ok(score(place, &rows))))
    }

    pub fn finish(self) -> Result<Vec<f32>> {
        Ok(self.0.gather(|_| Ok(()))?.concat())
    }
}

/// Each fold's held-out rows in turn. `score` gets a fold, and the columns of some of its rows.
fn held_out(
    problem: &Arc<Problem>,
    score: impl Fn(usize, Array2<f32>) -> Vec<f32> + Send + Sync + 'static,
    workers: &Workers,
) -> Scoring {
    let (lists, shared) = (Vec::from_iter(problem.folds.iter().map(|fold| &fold.held_out[..])), Arc::clone(problem));
    Scoring::start(&lists, move |fold, rows| score(fold, shared.columns(fold).select(Axis(0), rows)), workers)
}

impl FoldModels {
    /// The outputs of a fold for some rows' columns.
    fn scorer(&self) -> impl Fn(usize, &Array2<f32>) -> Vec<f32> + use<> {
        let (members, trees, width) = (self.members.clone(), self.trees.clone(), self.problem.task.scored_outputs());
        move |fold, columns| mean_outputs(members.iter().map(|it| &it[fold].network), trees.get(fold), columns, width)
    }

    /// For [`FoldModels::rows`].
    pub fn outputs(&self, workers: &Workers) -> Result<Vec<f32>> {
        self.start_outputs(workers).finish()
    }

    pub fn start_outputs(&self, workers: &Workers) -> Scoring {
        self.start_outputs_of(|_| (), workers)
    }

    /// With each part of the rows' columns changed by `edit` first.
    pub fn start_outputs_of(
        &self,
        edit: impl Fn(&mut Array2<f32>) + Send + Sync + 'static,
        workers: &Workers,
    ) -> Scoring {
        let scorer = self.scorer();
        let score = move |fold, mut columns| {
            edit(&mut columns);
            scorer(fold, &columns)
        };
        held_out(&self.problem, score, workers)
    }

    /// There is one of the `forests` for each fold.
    pub(super) fn start_forest_outputs(&self, forests: Vec<Forest>, workers: &Workers) -> Scoring {
        held_out(&self.problem, move |fold, columns| forests[fold].outputs(&columns), workers)
    }

    /// The first members stand for all in a large ensemble.
    pub fn selection(&self, candidates: u64, workers: &Workers) -> Result<Selection> {
        let shown = &self.members[..self.members.len().min(weighing::MOST_MEMBERS)];
        let gains: f32 = shown.iter().map(|folds| folds[0].gain).sum();
        let share = self.trees.first().map_or(0.0, |it| it.share);
        let start = |folds: &Vec<Member>| {
            let alone = Self {
                problem: Arc::clone(&self.problem),
                members: vec![folds.clone()],
                trees: Vec::new(),
                precision: None,
            };
            (alone.start_outputs(workers), folds[0].gain)
        };
        let member = |(outputs, gain): (Scoring, f32)| {
            Ok((f64::from(gain / gains * (1.0 - share)), outputs.finish()?.into_iter().map(|it| it / gain).collect()))
        };
        let started = Vec::from_iter(shown.iter().map(start));
        let mut members: Vec<(f64, Vec<f32>)> = started.into_iter().map(member).collect::<Result<_>>()?;
        if share > 0.0 {
            let forests = Vec::from_iter(self.trees.iter().map(|it| it.forest.clone()));
            let (mut outputs, forest) = (members[0].1.clone(), self.start_forest_outputs(forests, workers).finish()?);
            trees::blend(&mut outputs, &forest, self.problem.truth.targets.len(), 1.0);
            members.push((share.into(), outputs));
        }
        Ok(Selection { members, candidates, deviations: self.deviations(workers)? })
    }

    /// A row that trained all the folds but one shows their disagreement much as a new row would.
    fn deviations(&self, workers: &Workers) -> Result<Vec<Vec<f32>>> {
        let (folds, rows) = (self.problem.folds.len(), self.rows());
        if folds == 1 {
            return Ok(Vec::new());
        }
        let (problem, scorer) = (Arc::clone(&self.problem), self.scorer());
        let score = move |fold, rows: &[usize]| {
            scorer(fold, &problem.encoder.derive(&problem.dataset.samples.inputs.select_rows(rows.iter().copied())))
        };
        let all = Scoring::start(&vec![&rows[..]; folds], score, workers).finish()?;
        let outputs = all.chunks(all.len() / folds);
        let mean = average(outputs.clone().map(<[f32]>::to_vec));
        let deviation = |cells: &[f32]| cells.iter().zip(&mean).map(|(cell, mean)| cell - mean).collect();
        Ok(outputs.take(MOST_DEVIATIONS).map(deviation).collect())
    }
}
