//! The best question about one column for all the nodes at one depth of a tree.

use super::{Binned, binning::MOST_BINS};
use crate::math::random::Stream;

/// A number's bins are merged into about this many, from a random start. Trees then differ more, and grow sooner.
const MERGED_BINS: usize = 32;

/// A row that a tree is grown on.
#[derive(Clone, Copy)]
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
    /// (bins, nodes)
    histogram: Vec<[f32; 2]>,
}

fn add(total: &mut [f32; 2], part: [f32; 2]) {
    *total = [total[0] + part[0], total[1] + part[1]];
}

impl Splitter {
    pub fn new(penalty: f32) -> Self {
        Self { penalty, histogram: Vec::new() }
    }

    /// The fall in loss, doubled, and the bin of the question. `None` if no question divides any node.
    pub fn best(
        &mut self,
        column: &Binned,
        samples: &[Sample],
        nodes: usize,
        stream: &mut Stream,
    ) -> Option<(f32, u8)> {
        let bins = column.values.len() + 1;
        let width = if column.is_category { 1 } else { bins.div_ceil(MERGED_BINS) };
        // Missing values keep a bin of their own.
        let start = stream.below(width);
        let mut merged = [0; 2 * MOST_BINS + 2];
        (1..bins).for_each(|bin| merged[bin] = (1 + (bin - 1 + start) / width) * nodes);
        self.histogram.clear();
        self.histogram.resize(merged[bins - 1] + nodes, [0.0; 2]);
        for sample in samples {
            let first = merged[usize::from(column.bins[sample.row as usize])];
            add(&mut self.histogram[first + sample.node as usize], sample.slopes);
        }

        let (mut all, mut yes, mut scores) = (vec![[0.0; 2]; nodes], vec![[0.0; 2]; nodes], vec![0.0; nodes]);
        self.histogram.chunks_exact(nodes).for_each(|bin| all.iter_mut().zip(bin).for_each(|(all, &it)| add(all, it)));
        let score = |[slope, curvature]: [f32; 2]| slope * slope / (curvature.max(0.0) + self.penalty);
        let (undivided, curvature) =
            (all.iter().map(|&it| score(it)).sum::<f32>(), all.iter().map(|it| it[1]).sum::<f32>());
        let mut best = None::<(f32, u8)>;
        for (place, bin) in self.histogram.chunks_exact(nodes).enumerate().skip(1).rev() {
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
