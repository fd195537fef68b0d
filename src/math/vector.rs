//! Sixteen floats at a time, and the choice of instructions for them.

use std::{env, sync::LazyLock};

use fearless_simd::{Level, f32x16, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

pub const LANES: usize = 16;

/// One cache line of floats: a unit's values for 16 rows, or an input's weights to 16 units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub fn zeros(count: usize) -> Vec<Self> {
        vec![Self::default(); count]
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x16<S>) {
        value.store_array(&mut self.0);
    }
}

/// Runs an expression with the instruction set in use, or the one given.
///
/// Levels without a fused multiply-add all take the scalar arm: each arm is another copy of every kernel to compile.
macro_rules! vectorised {
    ($simd:ident => $work:expr) => {
        $crate::math::vector::vectorised!($crate::math::vector::level(), $simd => $work)
    };
    ($level:expr, $simd:ident => $work:expr) => {
        match $level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx512($simd) => $simd.vectorize(#[inline(always)] || $work),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx2($simd) => $simd.vectorize(#[inline(always)] || $work),
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::Neon($simd) => $simd.vectorize(#[inline(always)] || $work),
            _ => {
                let $simd = fearless_simd::Fallback::new();
                $crate::math::vector::apart(|| $work)
            }
        }
    };
}
pub(crate) use vectorised;

/// Keeps the scalar arm, and its large stack frame, out of the caller.
#[inline(never)]
pub fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[inline(always)]
pub fn is_scalar<S: Simd>(simd: S) -> bool {
    matches!(simd.level(), Level::Fallback(_))
}

/// A multiply-add that rounds once on every instruction set.
pub trait Fused<S: Simd> {
    /// `self × factor + addend`
    fn fma(self, factor: impl SimdInto<f32x16<S>, S>, addend: impl SimdInto<f32x16<S>, S>) -> Self;
}

impl<S: Simd> Fused<S> for f32x16<S> {
    #[inline(always)]
    fn fma(self, factor: impl SimdInto<Self, S>, addend: impl SimdInto<Self, S>) -> Self {
        let (factor, addend) = (factor.simd_into(self.simd), addend.simd_into(self.simd));
        if is_scalar(self.simd) { emulated_fma(self, factor, addend) } else { self.mul_add_precise(factor, addend) }
    }
}

/// Inlined, the emulation is long enough to make the kernels take minutes to compile.
#[inline(never)]
fn emulated_fma<S: Simd>(value: f32x16<S>, factor: f32x16<S>, addend: f32x16<S>) -> f32x16<S> {
    value.mul_add_precise(factor, addend)
}

/// Whether a register holds all 16 lanes, which leaves room for larger blocks of sums.
#[inline(always)]
pub fn is_wide<S: Simd>() -> bool {
    S::f32s::LEN >= LANES
}

/// Limits `value` to a range, and keeps a NaN.
#[inline(always)]
pub fn clamp<S: Simd>(value: f32x16<S>, low: f32, high: f32) -> f32x16<S> {
    let (low, high) = (f32x16::splat(value.simd, low), f32x16::splat(value.simd, high));
    if is_scalar(value.simd) {
        return value.simd_lt(low).select(low, value.simd_gt(high).select(high, value));
    }
    // The order matters: x86 passes on a NaN only as the second operand, and NEON as either.
    high.min(low.max(value))
}

/// `total += part`, lane by lane.
pub fn add(total: &mut [Lanes], part: &[Lanes]) {
    vectorised!(simd => for (total, part) in total.iter_mut().zip(part) {
        total.store(total.load(simd) + part.load(simd));
    });
}

/// `values *= factors`, lane by lane.
pub fn multiply(values: &mut [Lanes], factors: &[Lanes]) {
    vectorised!(simd => for (value, factor) in values.iter_mut().zip(factors) {
        value.store(value.load(simd) * factor.load(simd));
    });
}

/// The mean of equally long arrays: added in order, divided once.
pub fn mean<'a>(parts: impl IntoIterator<Item = &'a [Lanes]>) -> Vec<Lanes> {
    let mut parts = parts.into_iter();
    let mut total = parts.next().unwrap_or_default().to_vec();
    let count = 1 + parts.map(|part| add(&mut total, part)).count();
    if count > 1 {
        total.iter_mut().flat_map(|lanes| &mut lanes.0).for_each(|value| *value /= count as f32);
    }
    total
}

/// The levels that this processor has, fastest first.
pub fn available_levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let levels = [
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", best.as_avx512().map(Level::Avx512)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", best.as_avx2().map(Level::Avx2)),
        #[cfg(target_arch = "aarch64")]
        ("neon", best.as_neon().map(Level::Neon)),
        ("scalar", Some(Level::fallback())),
    ];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

static CHOSEN: LazyLock<Result<(&str, Level)>> = LazyLock::new(|| {
    let available = available_levels();
    let wanted = env::var("SEEDSCAN_SIMD").unwrap_or_default();
    let chosen = available.iter().find(|(name, _)| wanted.is_empty() || wanted.eq_ignore_ascii_case(name));
    chosen.copied().ok_or_else(|| {
        let names: Vec<_> = available.iter().map(|(name, _)| *name).collect();
        Error::usage(format!("SEEDSCAN_SIMD is {wanted:?}, which this processor does not have"))
            .cure(format!("Unset it, or use one of {}.", names.join(", ")))
    })
});

/// The name of the level in use, or why the one that `SEEDSCAN_SIMD` asks for cannot be.
pub fn level_name() -> Result<&'static str> {
    CHOSEN.clone().map(|(name, _)| name)
}

#[inline]
pub fn level() -> Level {
    CHOSEN.as_ref().map_or_else(|_| Level::new(), |(_, level)| *level)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn averaging_known_weights_gives_their_mean() {
        let parts = [1.0, 2.0, 6.0].map(|value| [Lanes([value; LANES]), Lanes([-2.0 * value; LANES])]);
        assert_eq!(mean(parts.iter().map(|part| &part[..])), [Lanes([3.0; LANES]), Lanes([-6.0; LANES])]);
    }
}
