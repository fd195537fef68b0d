//! Growing a forest a tree at a time, each by a Newton step on a random part of the rows and the columns.

use ndarray::Array2;

use super::{
    Binned, Forest, monotone,
    splitting::{Sample, Splitter},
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
    priors: Vec<f32>,
}

impl<'a> Booster<'a> {
    /// The `columns` have a bin for each of the `rows`, and at least one varies.
    pub fn new(columns: &'a [Binned], task: &'a Task, rows: LossRows<'a>, growth: Growth, stream: Stream) -> Self {
        let (groups, priors) = (rows.rows.len().div_ceil(LANES), task.priors(rows));
        Self {
            forest: Forest { depth: growth.depth, splits: Vec::new(), leaves: Vec::new(), link: None },
            gains: vec![0.0; columns.len()],
            sums: Vec::from_iter(priors.iter().map(|&prior| Lanes([prior; LANES]))).repeat(groups),
            levels: vec![Default::default(); groups],
            splitter: Splitter::new(LEAF_PENALTY),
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

    /// The slope and the curvature of each row's loss: (outputs that stand for the label, rows).
    fn slopes(&self) -> Vec<Vec<[f32; 2]>> {
        let (mut outputs, mut deltas, all) = (self.sums.clone(), self.sums.clone(), self.task.outputs());
        self.forest.link.inspect(|link| link.apply(&mut outputs, &self.levels));
        self.task.deltas(self.rows, &outputs, &mut deltas);
        self.forest.link.inspect(|link| link.backward(&mut deltas, &self.levels));
        let is_factor = self.forest.link.and_then(|link| link.level).is_some_and(|level| level.is_factor);
        let of_row = |output: usize, place: usize, row: u32| {
            let (slope, weight) =
                (deltas[place / LANES * all + output].0[place % LANES], self.rows.weights[row as usize]);
            let curvature = match self.task {
                Task::Regression(task) if task.loss == Loss::Gamma => weight.max(weight - slope),
                Task::Regression(task) if task.loss.is_logarithmic() => {
                    // The expected curvature, or more where the label is far above the value.
                    let value = outputs[place / LANES * all].0[place % LANES].min(Regression::LARGEST_LOG);
                    (weight * libm::expf((2.0 - task.power as f32) * value)).max(slope.abs() / 4.0)
                }
                Task::Regression(_) if is_factor => {
                    weight * libm::expf(2.0 * self.levels[place / LANES][0].0[place % LANES])
                }
                Task::Regression(_) => weight,
                // p (1 − p), where the slope is the weight times p or p − 1.
                _ => slope.abs() * (1.0 - slope.abs() / weight).max(0.0),
            };
            [slope, curvature]
        };
        let rows = || self.rows.rows.iter().enumerate();
        (0..self.task.label_outputs())
            .map(|output| rows().map(|(place, &row)| of_row(output, place, row)).collect())
            .collect()
    }

    pub fn grow(&mut self) {
        let slopes = self.slopes();
        let (nodes, signs) = self.choose_splits(&slopes);
        let (width, all, first) = (slopes.len(), self.task.outputs(), self.forest.leaves.len());
        self.forest.leaves.resize(first + (width << self.growth.depth), 0.0);
        for (output, slopes) in slopes.iter().enumerate() {
            let mut totals = vec![[0.0, self.splitter.penalty]; 1 << self.growth.depth];
            for (&node, [slope, curvature]) in nodes.iter().zip(slopes) {
                let total = &mut totals[usize::from(node)];
                *total = [total[0] + slope, total[1] + curvature];
            }
            let mut steps =
                Vec::from_iter(totals.iter().map(|[slope, curvature]| -self.growth.learning_rate * slope / curvature));
            monotone::order(&mut steps, &totals, &signs);
            for (sums, nodes) in self.sums.iter_mut().skip(output).step_by(all).zip(nodes.chunks(LANES)) {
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

    /// Adds a tree's questions to the forest, and gives each row's leaf, and the sign of each question's column.
    fn choose_splits(&mut self, slopes: &[Vec<[f32; 2]>]) -> (Vec<u8>, Vec<f32>) {
        let (rows, key) = (self.rows.rows.len(), self.stream.word());
        // Many classes choose by a sum of their slopes with random signs (Iosipoi and Vakhrushev, 2022).
        let signs = Vec::from_iter(slopes.iter().map(|_| if self.stream.below(2) == 0 { 1.0 } else { -1.0 }));
        let summed = |row: usize| {
            slopes
                .iter()
                .zip(&signs)
                .fold([0.0; 2], |sum, (it, sign)| [sum[0] + sign * it[row][0], sum[1] + it[row][1]])
        };
        let bound = (self.growth.rows * u64::MAX as f64) as u64;
        let drawn = (0..rows).filter(|&row| mix(key ^ row as u64) <= bound);
        let mut samples = Vec::from_iter(drawn.map(|row| Sample { row: row as u32, node: 0, slopes: summed(row) }));
        let (mut nodes, mut order) = (vec![0; rows], Vec::from_iter(0..self.columns.len()));
        let mut orders = Vec::new();
        for bit in 0..self.growth.depth {
            // A depth that no column divides asks whether a cell is there at all.
            let mut best = (f32::MIN, 0, 1);
            for turn in 0..self.growth.columns.min(order.len()) {
                let drawn = turn + self.stream.below(order.len() - turn);
                order.swap(turn, drawn);
                let found = self.splitter.best(&self.columns[order[turn]], &samples, 1 << bit, &mut self.stream);
                best = found.filter(|&(gain, _)| gain > best.0).map_or(best, |(gain, bin)| (gain, order[turn], bin));
            }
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
