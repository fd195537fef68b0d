//! The ramps of one column, as two layers of ReLUs.
//!
//! `relu(top − edge − relu(top − x))` is how far `x` has come from `edge` towards `top`. It stays bounded however large
//! `x` is, so the difference of two of them loses little to rounding. Neighbouring bins share one `top`, which keeps
//! the first layer narrow.

use super::sum::Sum;
use crate::{math::Activation::Relu, store::bbnet::Cell};

/// Bins share a top while it is at most this many of their widths away. Rounding errors grow by as much.
const FURTHEST_TOP: f64 = 8.0;

pub struct Ramps {
    /// Rising.
    edges: Vec<f32>,
    /// For each bin between two edges, the length of it that lies below the input.
    covered: Vec<Sum>,
}

impl Ramps {
    pub fn new(input: &Sum, mut edges: Vec<f32>, [first, second]: &mut [Vec<Cell>; 2]) -> Self {
        edges.sort_unstable_by(f32::total_cmp);
        edges.dedup();
        let wide: Vec<f64> = edges.iter().copied().map(f64::from).collect();
        let (mut rest, mut covered) = (&wide[..], Vec::new());
        while let [.., _, top] = *rest {
            let is_near = |bin: &&[f64]| top - bin[0] <= FURTHEST_TOP * (bin[1] - bin[0]);
            let bins: Vec<&[f64]> = rest.windows(2).rev().take_while(is_near).collect();
            // The ReLU is approximate near zero, so it works in bin widths: a power of two, which adds no rounding.
            let narrowest = bins.iter().map(|bin| bin[1] - bin[0]).fold(f64::INFINITY, f64::min);
            let unit = libm::scalbn(1.0, libm::ilogb(narrowest));
            let to_go = input.plus(-top).times(-1.0 / unit).through(Relu, first);
            let mut above = Sum::default();
            for bin in &bins {
                let come = to_go.times(-1.0).plus((top - bin[0]) / unit).through(Relu, second);
                covered.push(Sum::weighted([(unit, &come), (-unit, &above)]));
                above = come;
            }
            rest = &rest[..rest.len() - bins.len()];
        }
        covered.reverse();
        Self { edges, covered }
    }

    /// From 0 to 1 between two of the edges.
    pub fn between(&self, [from, to]: [f32; 2]) -> Sum {
        let [low, high] = [from, to].map(|end| self.edges.partition_point(|&edge| edge < end));
        let covered = Sum::weighted(self.covered[low..high].iter().map(|length| (1.0, length)));
        covered.times(1.0 / (f64::from(to) - f64::from(from)))
    }
}

/// Where a ramp starts and ends. It knows only its slope, which rounding keeps from leading exactly to a knot.
pub fn ends(from: f32, slope: f32, knots: &[f32]) -> [f32; 2] {
    let mut candidates = [from.next_up()].into_iter().chain(knots.iter().copied());
    [from, candidates.find(|&to| to > from && 1.0 / (to - from) <= slope).unwrap_or(from.next_up())]
}
