//! Elementary functions as polynomials, because those of `std` differ between platforms.
//! Each is within 5e-7 of the truth: relatively above 1, absolutely below.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

use super::vector::{Fused, clamp};

/// `e^x`, with `x` limited to ±40: far enough for every activation, and clear of the slow denormal range.
#[inline(always)]
pub fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Adding 1.5 × 2^23 rounds to an integer, and leaves it in the low bits, here with an exponent's bias.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    const LN_2_REMAINDER: f32 = (std::f64::consts::LN_2 - LN_2 as f64) as f32;
    let x = clamp(x, -40.0, 40.0);
    let rounded = x.fma(LOG2_E, ROUNDER);
    let twos = rounded - ROUNDER;
    let rest = twos.fma(-LN_2_REMAINDER, twos.fma(-LN_2, x));
    let series = polynomial(rest, [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]);
    let power: f32x16<S> = (rounded.bitcast::<u32x16<S>>() << 23).bitcast();
    series * power
}

#[inline(always)]
pub fn sigmoid<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    f32x16::splat(x.simd, 1.0) / (exp(-x) + 1.0)
}

/// `sign(x) · ln(1 + |x|)`.
#[inline(always)]
pub fn signed_log<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let bits: i32x16<S> = (x.abs() + 1.0).bitcast();
    let twos = (bits - FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa: f32x16<S> = (bits - (twos << 23)).bitcast(); // in √½..√2
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let series = ratio * polynomial(ratio * ratio, [2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0]);
    let log = twos.to_float::<f32x16<S>>().fma(LN_2, series);
    // The sign goes on last: for AVX-512, LLVM 22 miscompiles a choice between `log.copysign(x)` and `x`.
    x.abs().simd_le(f32::MAX).select(log, x).copysign(x)
}

/// Horner's rule, highest power first.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: f32x16<S>, coefficients: [f32; N]) -> f32x16<S> {
    let mut sum = f32x16::splat(x.simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.fma(x, coefficient);
    }
    sum
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::math::vector::{LANES, Lanes, available_levels, vectorised};

    fn evaluate(level: Level, x: Lanes) -> [[f32; LANES]; 3] {
        vectorised!(level, simd => {
            let x = x.load(simd);
            [*exp(x), *sigmoid(x), *signed_log(x * 1e3)]
        })
    }

    #[test]
    fn every_level_gives_the_same_bits_within_the_stated_error() {
        let levels = available_levels();
        for start in 0..2_500 {
            let steps: [f32; LANES] = std::array::from_fn(|lane| (start + 2_500 * lane) as f32 - 20_000.0);
            let xs = Lanes(steps.map(|step| step * step.abs() * 1e-7));
            let found = evaluate(levels[0].1, xs);
            for (lane, x) in xs.0.into_iter().enumerate() {
                let (wide, large) = (f64::from(x), f64::from(x * 1e3));
                let log = libm::log1p(large.abs()).copysign(large);
                let truth = [libm::exp(wide), crate::math::sigmoid(wide), log];
                for (found, truth) in found.iter().map(|lanes| f64::from(lanes[lane])).zip(truth) {
                    assert!((found - truth).abs() <= 5e-7 * truth.abs().max(1.0), "{found} for {truth} at {x}");
                }
            }
            let bits = |values: [[f32; LANES]; 3]| values.map(|lanes| lanes.map(f32::to_bits));
            for (name, level) in &levels[1..] {
                assert_eq!(bits(evaluate(*level, xs)), bits(found), "{name} at {xs:?}");
            }
        }
    }

    #[test]
    fn nan_stays_nan() {
        for (name, level) in available_levels() {
            let values = evaluate(level, Lanes([f32::NAN; LANES]));
            assert!(values.as_flattened().iter().all(|value| value.is_nan()), "{name}");
        }
    }
}
