//! Gradient-boosted oblivious trees. They find the sharp thresholds that networks smooth over, so a model averages the
//! two, and their gains choose generated features.

mod binning;
mod boosting;
mod monotone;
mod splitting;

use std::ops::Range;

pub use binning::Binned;
pub use boosting::{Booster, Growth};
use fearless_simd::Simd;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::{
    graph::{Element, Reduction, Value},
    math::vector::{LANES, Lanes, vectorised},
    task::{Link, Task},
};

pub const MOST_DEPTH: usize = 8;

/// Rows that go through each tree together, by column.
pub struct Block(Vec<[f32; Self::ROWS]>);

impl Block {
    pub const ROWS: usize = 64;

    pub fn all(columns: &Array2<f32>) -> impl Iterator<Item = Self> {
        columns.axis_chunks_iter(ndarray::Axis(0), Self::ROWS).map(|rows| {
            let mut block = vec![[0.0; Self::ROWS]; rows.ncols()];
            for (row, cells) in rows.outer_iter().enumerate() {
                block.iter_mut().zip(cells).for_each(|(column, &cell)| column[row] = cell);
            }
            Self(block)
        })
    }
}

/// A question about one column, to which a missing value answers no.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Split {
    pub column: usize,
    pub value: f32,
    /// Whether a cell must be the value, and not just reach it.
    pub is_category: bool,
}

/// All the nodes at one depth of a tree ask the same question, so the answers are the bits of a leaf's number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forest {
    /// From 1 to [`MOST_DEPTH`].
    pub depth: usize,
    /// (trees, depth), the lowest bit first.
    pub splits: Vec<Split>,
    /// (trees, leaves, outputs that stand for the label). An output is the sum of a leaf from each tree.
    pub leaves: Vec<f32>,
    pub link: Option<Link>,
}

impl Forest {
    pub fn trees(&self) -> usize {
        self.splits.len() / self.depth
    }

    /// How many outputs it has.
    pub fn width(&self) -> usize {
        self.leaves.len() / (self.trees() << self.depth)
    }

    /// The leaves, and a column and a value for each split.
    pub fn numbers(&self) -> usize {
        self.leaves.len() + 2 * self.splits.len()
    }

    /// (rows, its width), row-major.
    pub fn outputs(&self, columns: &Array2<f32>) -> Vec<f32> {
        let mut sums = vec![0.0; columns.nrows() * self.width()];
        for (block, sums) in Block::all(columns).zip(sums.chunks_mut(Block::ROWS * self.width())) {
            self.add_trees(0..self.trees(), &block, sums);
        }
        self.linked(sums, columns)
    }

    /// Adds the leaves of some trees to the sums of a block's rows.
    pub fn add_trees(&self, trees: Range<usize>, Block(block): &Block, sums: &mut [f32]) {
        let width = self.width();
        let splits = self.splits[trees.start * self.depth..trees.end * self.depth].chunks(self.depth);
        vectorised!(_simd => for (splits, leaves) in splits.zip(self.leaves[(trees.start * width) << self.depth..].chunks(width << self.depth)) {
            let mut numbers = [0; Block::ROWS];
            for (bit, split) in splits.iter().enumerate() {
                let most = if split.is_category { split.value } else { f32::INFINITY };
                for (number, &cell) in numbers.iter_mut().zip(&block[split.column]) {
                    *number |= u32::from((cell >= split.value) & (cell <= most)) << bit;
                }
            }
            if width == 1 {
                sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += leaves[number as usize]);
                continue;
            }
            for (sums, number) in sums.chunks_exact_mut(width).zip(numbers) {
                sums.iter_mut().zip(&leaves[number as usize * width..]).for_each(|(sum, leaf)| *sum += leaf);
            }
        });
    }

    pub fn linked(&self, mut outputs: Vec<f32>, columns: &Array2<f32>) -> Vec<f32> {
        if let Some(link) = self.link {
            for (group, values) in outputs.chunks_mut(LANES).enumerate() {
                let mut linked = [Lanes::default(); 2];
                linked[0].0[..values.len()].copy_from_slice(values);
                link.apply(&mut linked, &[link.levels(columns, (group * LANES..).take(values.len()))]);
                values.copy_from_slice(&linked[0].0[..values.len()]);
            }
        }
        outputs
    }

    /// The same for one row.
    pub fn graph<'g>(&self, columns: Value<'g>) -> Value<'g> {
        let (graph, width) = (columns.graph, self.width());
        let mut numbers = graph.vector(Element::F32, (0..self.trees()).map(|tree| (tree << self.depth) as f64));
        for bit in 0..self.depth {
            let splits = || self.splits.iter().skip(bit).step_by(self.depth);
            let (cells, values) =
                (columns.gather(splits().map(|it| it.column)), graph.vector(Element::F32, splits().map(|it| it.value)));
            let mut answers = cells.at_least(values).cast(Element::F32);
            if splits().any(|split| split.is_category) {
                let most = graph
                    .vector(Element::F32, splits().map(|it| if it.is_category { it.value } else { f32::INFINITY }));
                answers = answers.when(most.at_least(cells), 0.0);
            }
            numbers = numbers + answers * f64::from(1 << bit);
        }
        let sum = |output: usize| {
            let leaves = graph.vector(Element::F32, self.leaves.iter().copied().skip(output).step_by(width));
            leaves.look_up(numbers.cast(Element::Integer)).reduce(Reduction::Sum)
        };
        let outputs = Value::concatenate(&Vec::from_iter((0..width).map(sum)));
        self.link.map_or(outputs, |link| link.graph(outputs.gather([0, 0]), columns).gather([0]))
    }

    /// Whether one that was read from a file can be used with so many `columns`.
    pub fn suits(&self, task: &Task, columns: usize) -> bool {
        (1..=MOST_DEPTH).contains(&self.depth)
            && !self.splits.is_empty()
            && self.splits.len() == self.trees() * self.depth
            && self.leaves.len() == (self.trees() << self.depth) * task.label_outputs()
            && self.splits.iter().all(|split| split.column < columns && split.value.is_finite())
            && self.leaves.iter().all(|leaf| leaf.is_finite())
            && self.link.is_none_or(|link| link.suits(task, columns))
    }
}
