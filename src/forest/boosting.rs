//! Growing a forest a tree at a time, each by a Newton step on a random part of the rows and the columns.

use std::array::from_fn;

use ndarray::Array2;

use super::{
    Binned, Forest, monotone,
    splitting::{Merged, Sample, Splitter, TOGETHER},
};
use crate::{
    math::{
        random::{Stream, mix},
        vector::{LANES, Lanes},
    },
    spec::Loss,
    task::{Link, LossRows, Regression, Task},
};

/// The L2 penalty of a leaf, as the curvature of rows that it lacks.
const LEAF_PENALTY: f32 = 3.0;

#[derive(Clone, Copy)]
pub struct Growth {
    pub depth: usize,
    pub learning_rate: f32,
    /// How many columns each depth of a tree chooses among.
    pub columns: usize,
    /// The share of the rows that choose a tree's questions. All set its leaves.
    pub rows: f64,
}

pub struct Booster<'a> {
    pub forest: Forest,
    /// For each binned column, how much its questions have lowered the loss.
    pub gains: Vec<f64>,
    columns: &'a [Binned],
    task: &'a Task,
    rows: LossRows<'a>,
    growth: Growth,
    stream: Stream,
    splitter: Splitter,
    /// The forest's sums so far, as `[group of 16 rows][output]`, and the level of each group.
    sums: Vec<Lanes>,
    levels: Vec<[Lanes; 2]>,
    /// Of each group's rows.
    weights: Vec<Lanes>,
    priors: Vec<f32>,
}

impl<'a> Booster<'a> {
    /// The `columns` have a bin for each of the `rows`, and at least one varies.
    pub fn new(columns: &'a [Binned], task: &'a Task, rows: LossRows<'a>, growth: Growth, stream: Stream) -> Self {
        let (groups, priors) = (rows.rows.len().div_ceil(LANES), task.priors(rows));
        let weights =
            |group: &[u32]| Lanes(from_fn(|lane| group.get(lane).map_or(0.0, |&row| rows.weights[row as usize])));
        Self {
            forest: Forest { depth: growth.depth, splits: Vec::new(), leaves: Vec::new(), link: None },
            gains: vec![0.0; columns.len()],
            sums: Vec::from_iter(priors.iter().map(|&prior| Lanes([prior; LANES]))).repeat(groups),
            levels: vec![Default::default(); groups],
            splitter: Splitter::new(LEAF_PENALTY),
            weights: rows.rows.chunks(LANES).map(weights).collect(),
            columns,
            task,
            rows,
            growth,
            stream,
            priors,
        }
    }

    /// `cells` are every sample's columns.
    pub fn with_link(mut self, link: Option<Link>, cells: &Array2<f32>) -> Self {
        if let Some(link) = link {
            self.levels = self
                .rows
                .rows
                .chunks(LANES)
                .map(|rows| link.levels(cells, rows.iter().map(|&row| row as usize)))
                .collect();
        }
        if link.is_some_and(|link| link.level.is_some()) {
            // The level holds the mean.
            self.priors[0] = 0.0;
            self.sums.iter_mut().step_by(self.task.outputs()).for_each(|sums| *sums = Lanes::default());
        }
        self.forest.link = link;
        self
    }

    /// The slope and the curvature of each row's loss: `[group of 16 rows][output that stands for the label]`.
    fn slopes(&self) -> Vec<[Lanes; 2]> {
        let (mut outputs, mut deltas, all) = (self.sums.clone(), self.sums.clone(), self.task.outputs());
        self.forest.link.inspect(|link| link.apply(&mut outputs, &self.levels));
        self.task.deltas(self.rows, &outputs, &mut deltas);
        self.forest.link.inspect(|link| link.backward(&mut deltas, &self.levels));
        let (width, mut both) = (self.task.label_outputs(), Vec::with_capacity(deltas.len()));
        for (group, deltas) in deltas.chunks_exact(all).enumerate() {
            both.extend(
                deltas[..width].iter().map(|slopes| [*slopes, self.curvatures(group, slopes, &outputs[group * all])]),
            );
        }
        both
    }

    fn curvatures(&self, group: usize, Lanes(slopes): &Lanes, Lanes(values): &Lanes) -> Lanes {
        let (weights, levels) = (&self.weights[group].0, &self.levels[group][0].0);
        let is_factor = self.forest.link.and_then(|link| link.level).is_some_and(|level| level.is_factor);
        Lanes(match self.task {
            Task::Regression(task) if task.loss == Loss::Gamma => {
                from_fn(|it| weights[it].max(weights[it] - slopes[it]))
            }
            // The expected curvature, or more where the label is far above the value.
            Task::Regression(task) if task.loss.is_logarithmic() => from_fn(|it| {
                let value = values[it].min(Regression::LARGEST_LOG);
                (weights[it] * libm::expf((2.0 - task.power as f32) * value)).max(slopes[it].abs() / 4.0)
            }),
            Task::Regression(_) if is_factor => from_fn(|it| weights[it] * libm::expf(2.0 * levels[it])),
            Task::Regression(_) => *weights,
            // p (1 − p), where the slope is the weight times p or p − 1.
            _ => from_fn(|it| slopes[it].abs() * (1.0 - slopes[it].abs() / weights[it]).max(0.0)),
        })
    }

    pub fn grow(&mut self) {
        let (slopes, width, all) = (self.slopes(), self.task.label_outputs(), self.task.outputs());
        let samples = self.draw_samples(&slopes);
        let ((nodes, signs), first, leaves) =
            (self.choose_splits(samples), self.forest.leaves.len(), 1 << self.growth.depth);
        self.forest.leaves.resize(first + width * leaves, 0.0);
        for output in 0..width {
            // With room for any byte, no leaf's number needs a bounds check.
            let (mut totals, mut steps) = ([[0.0, self.splitter.penalty]; 256], [0.0; 256]);
            for (nodes, [slopes, curvatures]) in nodes.chunks(LANES).zip(slopes[output..].iter().step_by(width)) {
                for ((&node, slope), curvature) in nodes.iter().zip(slopes.0).zip(curvatures.0) {
                    let total = &mut totals[usize::from(node)];
                    *total = [total[0] + slope, total[1] + curvature];
                }
            }
            for (step, [slope, curvature]) in steps.iter_mut().zip(&totals[..leaves]) {
                *step = -self.growth.learning_rate * slope / curvature;
            }
            monotone::order(&mut steps[..leaves], &totals[..leaves], &signs);
            for (sums, nodes) in self.sums[output..].iter_mut().step_by(all).zip(nodes.chunks(LANES)) {
                sums.0.iter_mut().zip(nodes).for_each(|(sum, &node)| *sum += steps[usize::from(node)]);
            }
            // The first tree carries the prior.
            let prior = if first == 0 { self.priors[output] } else { 0.0 };
            self.forest.leaves[first + output..]
                .iter_mut()
                .step_by(width)
                .zip(steps)
                .for_each(|(leaf, step)| *leaf = step + prior);
        }
    }

    /// The rows that choose the next tree's questions.
    fn draw_samples(&mut self, slopes: &[[Lanes; 2]]) -> Vec<Sample> {
        let (width, key) = (self.task.label_outputs(), self.stream.word());
        // Many classes choose by a sum of their slopes with random signs (Iosipoi and Vakhrushev, 2022).
        let signs = Vec::from_iter((0..width).map(|_| if self.stream.below(2) == 0 { 1.0 } else { -1.0 }));
        let add = |sums: [Lanes; 2], (own, sign): (&[Lanes; 2], &f32)| {
            [
                Lanes(from_fn(|it| sums[0].0[it] + sign * own[0].0[it])),
                Lanes(from_fn(|it| sums[1].0[it] + own[1].0[it])),
            ]
        };
        let (bound, rows, mut samples) =
            ((self.growth.rows * u64::MAX as f64) as u64, self.rows.rows.len(), Vec::new());
        for (first, slopes) in (0..rows).step_by(LANES).zip(slopes.chunks_exact(width)) {
            let [slopes, curvatures] = slopes.iter().zip(&signs).fold(Default::default(), add);
            let (mut drawn, mut count) = ([Sample::default(); LANES], 0);
            // A row that is not drawn is written over, which is quicker than a branch that cannot be foreseen.
            for (lane, row) in (first..rows).take(LANES).enumerate() {
                drawn[count] = Sample { row: row as u32, node: 0, slopes: [slopes.0[lane], curvatures.0[lane]] };
                count += usize::from(mix(key ^ row as u64) <= bound);
            }
            samples.extend_from_slice(&drawn[..count]);
        }
        samples
    }

    /// Adds a tree's questions to the forest, and gives each row's leaf, and the sign of each question's column.
    fn choose_splits(&mut self, mut samples: Vec<Sample>) -> (Vec<u8>, Vec<f32>) {
        let (mut nodes, mut order) = (vec![0; self.rows.rows.len()], Vec::from_iter(0..self.columns.len()));
        let mut orders = Vec::new();
        for bit in 0..self.growth.depth {
            let draw = |turn| {
                let drawn = turn + self.stream.below(self.columns.len() - turn);
                order.swap(turn, drawn);
                Merged::draw(&self.columns[order[turn]], &mut self.stream)
            };
            let tried = Vec::from_iter((0..self.growth.columns.min(self.columns.len())).map(draw));
            let found = tried.chunks(TOGETHER).flat_map(|columns| self.splitter.best(columns, &samples, 1 << bit));
            // A depth that no column divides asks whether a cell is there at all.
            let best = found.zip(&order).fold((f32::MIN, 0, 1), |best, (found, &place)| {
                found.filter(|&(gain, _)| gain > best.0).map_or(best, |(gain, bin)| (gain, place, bin))
            });
            let ((gain, place, bin), column) = (best, &self.columns[best.1]);
            self.gains[place] += f64::from(gain.max(0.0));
            self.forest.splits.push(column.split(bin));
            orders.push(column.sign);
            let most = if column.is_category { bin } else { u8::MAX };
            nodes
                .iter_mut()
                .zip(&column.bins)
                .for_each(|(node, &own)| *node |= u8::from((own >= bin) & (own <= most)) << bit);
            samples.iter_mut().for_each(|sample| sample.node = nodes[sample.row as usize].into());
        }
        (nodes, orders)
    }
}
