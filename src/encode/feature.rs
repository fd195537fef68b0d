//! One input of a network's first layer, computed from one column.

use fearless_simd::{f32x16, prelude::*};

use crate::math::{
    elementary::signed_log,
    vector::{Lanes, clamp},
};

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
    /// `clamp((x - from) × slope, 0, 1) - at_median`: zero for a typical or a missing value.
    Ramp {
        column: usize,
        from: f32,
        slope: f32,
        at_median: f32,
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
    /// Keeps a scaled value finite, however far it lies from the training rows.
    pub const LARGEST_SCALED: f32 = 1e30;

    /// This feature for 16 rows, given their columns and the features before it.
    #[inline(always)]
    pub fn compute<S: Simd>(self, simd: S, columns: &[Lanes], earlier: &[Lanes]) -> f32x16<S> {
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        match self {
            Self::Raw { column } => columns[column].load(simd),
            Self::Scaled { column, median, scale, mean, gain } => {
                let x = columns[column].load(simd);
                let centred = clamp((x - median) * scale, -Self::LARGEST_SCALED, Self::LARGEST_SCALED);
                (signed_log(x.simd_eq(x).select(centred, zero)) - mean) * gain
            }
            Self::Ramp { column, from, slope, at_median } => {
                let x = columns[column].load(simd);
                x.simd_eq(x).select(clamp((x - from) * slope, 0.0, 1.0) - at_median, zero)
            }
            Self::Missing { column } => {
                let x = columns[column].load(simd);
                x.simd_eq(x).select(zero, one)
            }
            Self::Category { column, code } => columns[column].load(simd).simd_eq(code as f32).select(one, zero),
            Self::OtherCategory { column, named } => {
                let x = columns[column].load(simd);
                let mut other = x.simd_eq(x).select(one, zero);
                for category in &earlier[earlier.len() - named..] {
                    other -= category.load(simd);
                }
                other
            }
        }
    }
}
