//! Growing each fold's forest, which a model averages with its networks.

use std::sync::Arc;

use ndarray::Axis;

use super::Problem;
use crate::{
    Result,
    encode::{FeatureSet, FeatureSpec},
    forest::{Block, Booster, Forest, Growth},
    math::{
        halves,
        random::{Purpose, Stream},
    },
    parallel::{Machine, Pending, Stop},
    spec::{Loss, TextEncoding},
    task::{LossRows, Task},
};

/// Trees between measurements.
const BLOCK_TREES: usize = 10;
/// A forest stops once it has gone without gain for these trees and a quarter of those that led to its best.
const STALL_TREES: usize = 40;
/// Over all folds and outputs, which bounds the size of a model.
const MOST_LEAVES: usize = 80_000;
const MOST_DEPTH: u32 = 5;
/// The usual one, and the highest. It rises where there is room for few trees, until all make this much progress.
const LEARNING_RATES: [f64; 2] = [0.08, 0.4];
const LEAST_PROGRESS: f64 = 20.0;
/// Of what a depth of a tree chooses by. Few make trees quick, and unlike each other.
const COLUMN_SHARE: f64 = 0.2;
const MOST_COLUMNS: usize = 8;
const ROW_SHARE: f64 = 0.6;

impl Problem {
    fn takes_trees(&self) -> bool {
        match &self.task {
            Task::Regression(task) => task.loss == Loss::Squared || task.loss.is_logarithmic(),
            task => task.scored_outputs() == task.outputs(),
        }
    }

    /// The best of up to `most` trees on the fold's held-out rows, or else just so many. `None` if no column varies.
    fn forest(&self, fold: usize, most: usize, stops_early: bool, stop: &Stop) -> Result<Option<Forest>> {
        let (rows, cells, task) = (&self.folds[fold], self.columns(fold), &self.task);
        let spec = FeatureSpec {
            generated: FeatureSet::all(),
            text: TextEncoding::Both,
            fold: fold as u8,
            ..FeatureSpec::default()
        };
        let mut columns = self.encoder.binned(spec, cells, &rows.training);
        columns.iter_mut().for_each(|it| it.sign = self.encoder.slope(&self.dataset.schema, it.column).sign());
        if columns.is_empty() {
            return Ok(None);
        }
        let (width, depth) =
            (task.label_outputs(), (self.folds[0].training.len() / 16).max(4).ilog2().min(MOST_DEPTH) as usize);
        let room = MOST_LEAVES / (self.folds.len() * (width << depth));
        let growth = Growth {
            depth,
            learning_rate: (LEAST_PROGRESS / room.max(1) as f64).clamp(LEARNING_RATES[0], LEARNING_RATES[1]) as f32,
            columns: ((columns.len() as f64 * COLUMN_SHARE).ceil() as usize).clamp(2, MOST_COLUMNS),
            rows: ROW_SHARE,
        };
        let training = LossRows {
            targets: &self.dataset.samples.targets,
            weights: &self.loss_weights,
            rows: &rows.training,
            scale: 1.0,
        };
        let stream = Stream::at(self.spec.split.seed, Purpose::Trees, [fold as u64, 0]);
        let mut booster =
            Booster::new(&columns, task, training, growth, stream).with_link(self.encoder.link(task, false), cells);

        let held_out = cells.select(Axis(0), &Vec::from_iter(rows.held_out.iter().map(|&row| row as usize)));
        let blocks = if stops_early { Vec::from_iter(Block::all(&held_out)) } else { Vec::new() };
        let (truth, mut sums) = (self.truth_of_fold(fold), vec![0.0; held_out.nrows() * width]);
        sums.chunks_mut(width)
            .for_each(|sums| sums.iter_mut().zip(&self.thinning_shift).for_each(|(sum, shift)| *sum = *shift));
        let (weights, most, mut best) = (task.row_weights(&truth), most.min(room.max(1)), (f64::INFINITY, 0));
        for first in (0..most).step_by(BLOCK_TREES) {
            stop.check()?;
            let trees = first..most.min(first + BLOCK_TREES);
            trees.clone().for_each(|_| booster.grow());
            if !stops_early {
                best.1 = trees.end;
                continue;
            }
            for (block, sums) in blocks.iter().zip(sums.chunks_mut(Block::ROWS * width)) {
                booster.forest.add_trees(trees.clone(), block, sums);
            }
            let outputs = booster.forest.linked(sums.clone(), &held_out);
            let losses = outputs
                .chunks(width)
                .zip(&truth.targets)
                .zip(&weights)
                .map(|((it, &target), weight)| weight * task.loss(it, target));
            best = Some((losses.sum(), trees.end)).filter(|it| it.0 < best.0).unwrap_or(best);
            if trees.end >= best.1 + best.1 / 4 + STALL_TREES {
                break;
            }
        }
        let mut forest = booster.forest;
        forest.splits.truncate(best.1 * depth);
        forest.leaves.truncate((best.1 * width) << depth);
        for leaf in forest.leaves.chunks_mut(width).take(1 << depth) {
            leaf.iter_mut().zip(&self.thinning_shift).for_each(|(output, shift)| *output += shift);
        }
        // A model file holds them in 16 bits.
        forest.leaves = halves::rounded(&forest.leaves);
        Ok(forest.suits(task, cells.ncols()).then_some(forest))
    }
}

/// Forests that grow while other work goes on.
pub struct Growing(Pending<Option<Forest>>);

impl Growing {
    /// One for each fold. They have `exactly` so many trees, if that is given.
    pub fn start(problem: &Arc<Problem>, exactly: Option<usize>, machine: &Machine) -> Self {
        let folds = if problem.spec.search.grows_trees && problem.takes_trees() { problem.folds.len() } else { 0 };
        let (problem, stop) = (Arc::clone(problem), machine.stop.clone());
        Self(machine.submit((0..folds).collect(), move |fold| {
            problem.forest(fold, exactly.unwrap_or(problem.spec.search.trees as usize), exactly.is_none(), &stop)
        }))
    }

    /// There are none if any fold has none.
    pub fn finish(self, machine: &Machine) -> Result<Vec<Forest>> {
        Ok(machine.gather(self.0)?.into_iter().collect::<Option<_>>().unwrap_or_default())
    }
}
