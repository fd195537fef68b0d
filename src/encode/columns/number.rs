//! A column of numbers: one scaled feature, and a piecewise-linear encoding, which is a ramp from 0 to 1 across each
//! of its bins (Gorishniy et al., 2022).

use fearless_simd::{f32x16, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    encode::Feature,
    graph::{Unary, Value},
    math::{Spread, elementary::signed_log, vector::clamp},
};

/// The finest division of a column into bins. Coarser ones use some of its knots.
pub const MOST_BINS: usize = 64;
const FEWEST_BIN_ROWS: usize = 16;
/// Keeps a scaled value finite, however far it lies from the training rows.
const LARGEST_SCALED: f32 = 1e30;

/// A number `x` becomes `(signed_log((x - median) × scale) - mean) × gain`. A missing one counts as the median.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    pub median: f32,
    pub scale: f32,
    pub mean: f32,
    pub gain: f32,
    pub marks_missing: bool,
    /// Rising values that bound the column's bins; empty if it has too few values for bins.
    pub knots: Vec<f32>,
    /// The least and the greatest value that a regression learned from, beyond which its intervals widen.
    pub range: Option<[f32; 2]>,
}

impl Scaling {
    /// `values` are those that are not missing.
    pub fn fit(mut values: Vec<f32>, marks_missing: bool) -> Self {
        values.sort_unstable_by(f32::total_cmp);
        let median = values.get(values.len() / 2).copied().unwrap_or_default();
        let centred = |value: f32| f64::from(value) - f64::from(median);
        let scale = inverse(Spread::of(&values, |value| centred(value).abs()).mean());
        let logs =
            Spread::of(&values, |value| libm::log1p(centred(value).abs() * f64::from(scale)).copysign(centred(value)));
        Self {
            median,
            scale,
            mean: logs.mean() as f32,
            gain: inverse(logs.deviation()),
            marks_missing,
            knots: knots(&values),
            range: None,
        }
    }

    pub(super) fn feature(&self, column: usize) -> Feature {
        let Self { median, scale, mean, gain, .. } = *self;
        Feature::Scaled { column, median, scale, mean, gain }
    }

    pub(super) fn is_sound(&self) -> bool {
        [self.median, self.scale, self.mean, self.gain].iter().chain(&self.knots).all(|value| value.is_finite())
            && self.knots.is_sorted_by(|a, b| a < b)
            && self.range.is_none_or(|[low, high]| f32::MIN <= low && low < high && high <= f32::MAX)
    }

    /// The knots that bound up to so many bins.
    pub(super) fn edges(&self, bins: usize) -> impl Iterator<Item = f32> {
        let finest = self.knots.len().saturating_sub(1);
        let bins = bins.min(finest);
        (0..=bins).filter_map(move |edge| Some(self.knots[(edge * finest).checked_div(bins)?]))
    }

    pub(super) fn ramps(&self, column: usize, bins: usize) -> impl Iterator<Item = Feature> {
        self.edges(bins).zip(self.edges(bins).skip(1)).map(move |(from, to)| {
            let slope = (1.0 / (to - from)).min(f32::MAX);
            Feature::PiecewiseLinear { column, from, slope, at_median: ((self.median - from) * slope).clamp(0.0, 1.0) }
        })
    }
}

#[inline(always)]
pub fn scaled<S: Simd>(simd: S, x: f32x16<S>, median: f32, scale: f32, mean: f32, gain: f32) -> f32x16<S> {
    let centred = clamp((x - median) * scale, -LARGEST_SCALED, LARGEST_SCALED);
    (signed_log(x.simd_eq(x).select(centred, f32x16::splat(simd, 0.0))) - mean) * gain
}

pub fn scaled_graph<'g>(x: Value<'g>, [median, scale, mean, gain]: [Value<'g>; 4]) -> Value<'g> {
    let centred = ((x - median) * scale).clamp(f64::from(-LARGEST_SCALED), f64::from(LARGEST_SCALED));
    (centred.unless(x.is_nan(), 0.0).unary(Unary::SignedLog) - mean) * gain
}

#[inline(always)]
pub fn ramp<S: Simd>(simd: S, x: f32x16<S>, from: f32, slope: f32, at_median: f32) -> f32x16<S> {
    x.simd_eq(x).select(clamp((x - from) * slope, 0.0, 1.0) - at_median, f32x16::splat(simd, 0.0))
}

pub fn ramp_graph<'g>(x: Value<'g>, [from, slope, at_median]: [Value<'g>; 3]) -> Value<'g> {
    (((x - from) * slope).clamp(0.0, 1.0) - at_median).unless(x.is_nan(), 0.0)
}

/// Zero for a column that does not vary, which silences it: its weights have learned nothing.
fn inverse(size: f64) -> f32 {
    if size > 0.0 { ((1.0 / size) as f32).min(f32::MAX) } else { 0.0 }
}

/// Quantiles in which a value counts as the square root of its rows, so that a column that is mostly zero still gets
/// bins across its other values.
fn knots(sorted: &[f32]) -> Vec<f32> {
    let runs = || sorted.chunk_by(|a, b| a == b);
    let commonest = runs().map(<[f32]>::len).max().unwrap_or_default();
    let bins = MOST_BINS.min((sorted.len() - commonest) / FEWEST_BIN_ROWS);
    let mass = |run: &[f32]| (run.len() as f64).sqrt();
    let total: f64 = runs().map(mass).sum();
    let (mut knots, mut below, mut last_edge) = (Vec::new(), 0.0, None);
    for run in runs() {
        below += mass(run);
        let edge = Some((below / total * bins as f64) as usize);
        if edge != last_edge {
            knots.push(run[0]);
            last_edge = edge;
        }
    }
    // One ramp would only repeat the scaled value.
    if knots.len() > 2 { knots } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_of_mostly_zeros_gets_bins_across_the_rest() {
        let values: Vec<f32> = (0..20_000).map(|row| (row - 19_000).max(0) as f32).collect();
        let knots = knots(&values);
        assert!((50..=MOST_BINS + 1).contains(&knots.len()), "{knots:?}");
        assert_eq!((knots[0], knots[knots.len() - 1]), (0.0, 999.0));
    }

    #[test]
    fn empty_and_constant_columns_are_silenced() {
        for values in [vec![], vec![3.0; 10]] {
            let scaling = Scaling::fit(values, false);
            assert_eq!((scaling.gain, scaling.mean, scaling.knots.len()), (0.0, 0.0, 0));
        }
    }
}
