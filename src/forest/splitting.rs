//! The best question about each of some columns, for all the nodes at one depth of a tree.

use std::{
    array::from_fn,
    iter::{once, repeat_n},
};

use super::{Binned, MOST_DEPTH, binning::MOST_BINS};
use crate::math::random::Stream;

/// A number's bins are merged into about this many, from a random start. Trees then differ more, and grow sooner.
const MERGED_BINS: usize = 32;

/// So many columns are counted in one pass over the rows, since additions to a common bin wait for each other.
pub const TOGETHER: usize = 8;
/// Room for their histograms. As a mask, it frees the pass of a bounds check.
const CELLS: usize = (TOGETHER * (MOST_BINS + 1)) << (MOST_DEPTH - 1);

/// A row that a tree is grown on.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub row: u32,
    /// Its node at the depth reached so far.
    pub node: u32,
    /// The slope and the curvature of its loss.
    pub slopes: [f32; 2],
}

pub struct Splitter {
    /// Added to the curvature of each leaf.
    pub penalty: f32,
    /// For each column in turn, (bins, nodes).
    histograms: Box<[[f32; 2]; CELLS]>,
}

/// A column, and how its bins are merged for one question.
pub struct Merged<'a> {
    column: &'a Binned,
    width: usize,
    /// How many bins the first of a number's lacks.
    start: usize,
}

impl<'a> Merged<'a> {
    pub fn draw(column: &'a Binned, stream: &mut Stream) -> Self {
        let width = if column.is_category { 1 } else { (column.values.len() + 1).div_ceil(MERGED_BINS) };
        Self { column, width, start: stream.below(width) }
    }

    /// The merged bin of each of the column's. Missing values keep one of their own.
    fn bins(&self) -> impl Iterator<Item = usize> {
        once(0).chain((1..).flat_map(|bin| repeat_n(bin, self.width)).skip(self.start).take(self.column.values.len()))
    }
}

fn add(total: &mut [f32; 2], part: [f32; 2]) {
    *total = [total[0] + part[0], total[1] + part[1]];
}

/// Each of the `N` `tables` has a column's bin for each row, and each bin's first cell.
fn count<const N: usize>(tables: &[(&[u8], [u32; 256])], samples: &[Sample], histograms: &mut [[f32; 2]; CELLS]) {
    let (tables, rows) = (&tables[..N], tables[0].0.len());
    let bins: [&[u8]; N] = from_fn(|it| &tables[it].0[..rows]);
    for &Sample { row, node, slopes } in samples {
        for it in 0..N {
            add(
                &mut histograms[tables[it].1[usize::from(bins[it][row as usize])].wrapping_add(node) as usize % CELLS],
                slopes,
            );
        }
    }
}

impl Splitter {
    pub fn new(penalty: f32) -> Self {
        Self { penalty, histograms: vec![[0.0; 2]; CELLS].try_into().expect("it has that length") }
    }

    /// For up to [`TOGETHER`] columns: the fall in loss, doubled, and the bin of the question. `None` if no question
    /// divides any node.
    pub fn best(&mut self, columns: &[Merged<'_>], samples: &[Sample], nodes: usize) -> Vec<Option<(f32, u8)>> {
        let (mut ends, mut tables) = (vec![0], Vec::with_capacity(columns.len()));
        for it in columns {
            let (first, mut cells) = (ends[tables.len()], [0; 256]);
            cells.iter_mut().zip(it.bins()).for_each(|(cell, bin)| *cell = (first + bin * nodes) as u32);
            ends.push(cells[it.column.values.len()] as usize + nodes);
            tables.push((&it.column.bins[..], cells));
        }
        let histograms = &mut *self.histograms;
        histograms[..ends[columns.len()]].fill([0.0; 2]);
        let passes: [_; TOGETHER] =
            [count::<1>, count::<2>, count::<3>, count::<4>, count::<5>, count::<6>, count::<7>, count::<8>];
        passes[columns.len() - 1](&tables, samples, histograms);
        columns
            .iter()
            .zip(ends.windows(2))
            .map(|(it, ends)| self.best_of(it, &self.histograms[ends[0]..ends[1]], nodes))
            .collect()
    }

    fn best_of(
        &self,
        &Merged { column, width, start }: &Merged<'_>,
        histogram: &[[f32; 2]],
        nodes: usize,
    ) -> Option<(f32, u8)> {
        let (mut all, mut yes, mut scores) = (vec![[0.0; 2]; nodes], vec![[0.0; 2]; nodes], vec![0.0; nodes]);
        histogram.chunks_exact(nodes).for_each(|bin| all.iter_mut().zip(bin).for_each(|(all, &it)| add(all, it)));
        let score = |[slope, curvature]: [f32; 2]| slope * slope / (curvature.max(0.0) + self.penalty);
        let (undivided, curvature) =
            (all.iter().map(|&it| score(it)).sum::<f32>(), all.iter().map(|it| it[1]).sum::<f32>());
        let mut best = None::<(f32, u8)>;
        for (place, bin) in histogram.chunks_exact(nodes).enumerate().skip(1).rev() {
            if column.is_category {
                yes.fill([0.0; 2]);
            }
            for (((yes, &own), all), both) in yes.iter_mut().zip(bin).zip(&all).zip(&mut scores) {
                add(yes, own);
                *both = score(*yes) + score([all[0] - yes[0], all[1] - yes[1]]);
            }
            let gain = scores.iter().sum::<f32>() - undivided;
            let divides = || (1e-4..1.0 - 1e-4).contains(&(yes.iter().map(|it| it[1]).sum::<f32>() / curvature));
            if best.is_none_or(|(most, _)| gain > most) && divides() {
                best = Some((gain, (((place - 1) * width).saturating_sub(start) + 1) as u8));
            }
        }
        best
    }
}
