//! One input of a network's first layer, computed from one column.

use fearless_simd::{f32x16, prelude::*};

use super::columns::{category, number, periodic};
use crate::math::vector::Lanes;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    Raw {
        column: usize,
    },
    /// `(signed_log((x - median) × scale) - mean) × gain`
    Scaled {
        column: usize,
        median: f32,
        scale: f32,
        mean: f32,
        gain: f32,
    },
    /// One bin: `clamp((x - from) × slope, 0, 1) - at_median`: zero for a typical or a missing value.
    PiecewiseLinear {
        column: usize,
        from: f32,
        slope: f32,
        at_median: f32,
    },
    /// A wave of the column's `Scaled` feature, which is at the place `scaled`.
    Periodic {
        column: usize,
        scaled: usize,
        frequency: f32,
        phase: f32,
        height: f32,
    },
    /// 1 where the cell is missing.
    Missing {
        column: usize,
    },
    /// 1 where the column has this code.
    Category {
        column: usize,
        code: u32,
    },
    /// 1 where the cell is neither missing nor one of the `named` categories just before this feature.
    OtherCategory {
        column: usize,
        named: usize,
    },
}

impl Feature {
    pub fn column(self) -> usize {
        let (Self::Raw { column }
        | Self::Scaled { column, .. }
        | Self::PiecewiseLinear { column, .. }
        | Self::Periodic { column, .. }
        | Self::Missing { column }
        | Self::Category { column, .. }
        | Self::OtherCategory { column, .. }) = self;
        column
    }

    pub fn is_embedding(self) -> bool {
        matches!(self, Self::PiecewiseLinear { .. } | Self::Periodic { .. })
    }

    /// This feature for 16 rows, given their columns and the features before it.
    #[inline(always)]
    pub fn compute<S: Simd>(self, simd: S, columns: &[Lanes], earlier: &[Lanes]) -> f32x16<S> {
        match self {
            Self::Raw { column } => columns[column].load(simd),
            Self::Scaled { column, median, scale, mean, gain } => {
                number::scaled(simd, columns[column].load(simd), median, scale, mean, gain)
            }
            Self::PiecewiseLinear { column, from, slope, at_median } => {
                number::ramp(simd, columns[column].load(simd), from, slope, at_median)
            }
            Self::Periodic { scaled, frequency, phase, height, .. } => {
                periodic::wave(earlier[scaled].load(simd), frequency, phase, height)
            }
            Self::Missing { column } => {
                let x = columns[column].load(simd);
                x.simd_eq(x).select(f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0))
            }
            Self::Category { column, code } => category::named(simd, columns[column].load(simd), code),
            Self::OtherCategory { column, named } => {
                category::other(simd, columns[column].load(simd), &earlier[earlier.len() - named..])
            }
        }
    }
}
