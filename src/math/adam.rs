//! One fused pass of AdamW, with a lasso and a running average of the weights.

use fearless_simd::{f32x16, prelude::*, u32x16};
use serde::{Deserialize, Serialize};

use super::vector::{Fused, Lanes, vectorised};

const MEAN_KEPT: f32 = 0.9;
const SQUARE_KEPT: f32 = 0.99;
/// The average covers about the last twelfth of the steps, however many there have been.
const AVERAGE_PACE: f32 = 12.0;

/// After so many steps, the average is long enough to take only every few.
const DENSE_STEPS: u64 = 512;

/// What the optimiser remembers about 16 parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    pub mean: Lanes,
    pub square: Lanes,
}

/// The scalars of one step.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub size: f32,
    pub average_rate: f32,
    /// The share of a weight that decay leaves.
    pub kept: f32,
    /// How far the lasso moves a weight towards zero.
    pub shrink: f32,
}

impl Step {
    /// Step `number`, from 1, with no decay or lasso.
    pub fn new(number: u64, learning_rate: f64) -> Self {
        // The moments start at zero; after a few thousand steps that no longer shows in an `f32`.
        let warmed =
            |kept: f32| if number > 4096 { 1.0 } else { 1.0 - libm::exp(number as f64 * libm::log(kept.into())) };
        let size = learning_rate * warmed(SQUARE_KEPT).sqrt() / warmed(MEAN_KEPT);
        Self {
            size: size as f32,
            average_rate: AVERAGE_PACE / ((number - 1) as f32 + AVERAGE_PACE),
            kept: 1.0,
            shrink: 0.0,
        }
    }

    /// The same step `number`, if only one in each `period` goes into the average, which is slow to fetch.
    pub fn averaging_every(self, period: u64, number: u64) -> Self {
        let times = match number {
            ..=DENSE_STEPS => 1,
            _ if number.is_multiple_of(period) => period,
            _ => 0,
        };
        Self { average_rate: self.average_rate * times as f32, ..self }
    }
}

pub fn update(step: Step, gradient: &[Lanes], moments: &mut [Moments], weights: &mut [Lanes], average: &mut [Lanes]) {
    vectorised!(simd => update_with(simd, step, gradient, moments, weights, average));
}

#[inline(always)]
fn update_with<S: Simd>(
    simd: S,
    step: Step,
    gradient: &[Lanes],
    moments: &mut [Moments],
    weights: &mut [Lanes],
    average: &mut [Lanes],
) {
    for (((gradient, moments), weights), average) in gradient.iter().zip(moments).zip(weights).zip(average) {
        // The floors and flushes keep every value clear of the denormal range, which is slow.
        let gradient = gradient.load(simd);
        let mean = flush(moments.mean.load(simd).fma(MEAN_KEPT, gradient * (1.0 - MEAN_KEPT)), 1e-20);
        let news = (gradient * (1.0 - SQUARE_KEPT)).fma(gradient, 1e-18);
        let square = moments.square.load(simd).fma(SQUARE_KEPT, news);
        let moved = (mean * -step.size).fma(rough_inverse_root(square), weights.load(simd) * step.kept);
        let size = moved.abs() - step.shrink;
        let weight = size.simd_lt(1e-12).select(f32x16::splat(simd, 0.0), size.copysign(moved));
        if step.average_rate > 0.0 {
            let past = average.load(simd);
            average.store(flush((weight - past).fma(step.average_rate, past), 1e-12));
        }
        weights.store(weight);
        moments.mean.store(mean);
        moments.square.store(square);
    }
}

#[inline(always)]
pub(super) fn flush<S: Simd>(value: f32x16<S>, below: f32) -> f32x16<S> {
    value.abs().simd_lt(below).select(f32x16::splat(value.simd, 0.0), value)
}

/// `1 / √x` within 0.2%, which is plenty for a step size. A true root and division take longer than all the rest of the
/// update, and the processors' own estimates differ from each other.
#[inline(always)]
fn rough_inverse_root<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let guess: f32x16<S> = (u32x16::splat(x.simd, 0x5f37_5a86) - (x.bitcast::<u32x16<S>>() >> 1)).bitcast();
    guess * (x * guess).fma(guess * -0.5, 1.5)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{
        random::{Purpose, Stream},
        vector::LANES,
    };

    #[test]
    fn an_average_of_every_fourth_step_lags_as_that_of_all_does() {
        let lag = |period| {
            let (mut moments, mut weights, mut average) =
                ([Moments::default()], [Lanes::default()], [Lanes::default()]);
            for number in 1..=4_000 {
                let step = Step::new(number, 0.001).averaging_every(period, number);
                update(step, &[Lanes([-1.0; LANES])], &mut moments, &mut weights, &mut average);
            }
            weights[0].0[0] - average[0].0[0]
        };
        // The weight rises evenly to 4, and the average is a thirteenth of the way behind.
        assert!((lag(1) - 4.0 / 13.0).abs() < 0.01 && (lag(4) - lag(1)).abs() < 0.005, "{} {}", lag(1), lag(4));
    }

    #[test]
    fn the_kernel_follows_plain_adamw() {
        let (rate, kept, shrink) = (0.01, 0.999, 1e-4);
        let mut stream = Stream::new(1, Purpose::Weights);
        let (mut moments, mut weights, mut average) = ([Moments::default()], [Lanes([1.0; LANES])], [Lanes::default()]);
        let (mut mean, mut square, mut weight, mut plain_average) = (0.0, 0.0, 1.0f64, 0.0);
        for number in 1..=50 {
            let gradient = stream.unit() - 0.3;
            let step = Step { kept: kept as f32, shrink: shrink as f32, ..Step::new(number, rate) };
            update(step, &[Lanes([gradient as f32; LANES])], &mut moments, &mut weights, &mut average);

            let (mean_kept, square_kept, steps) = (f64::from(MEAN_KEPT), f64::from(SQUARE_KEPT), number as f64);
            mean = mean_kept * mean + (1.0 - mean_kept) * gradient;
            square = square_kept * square + (1.0 - square_kept) * gradient * gradient;
            let direction =
                mean / (1.0 - libm::pow(mean_kept, steps)) / (square / (1.0 - libm::pow(square_kept, steps))).sqrt();
            weight = weight * kept - rate * direction - shrink;
            plain_average += (weight - plain_average) * 12.0 / (steps + 11.0);
        }
        assert!(weight < 0.8);
        assert!((f64::from(weights[0].0[3]) - weight).abs() < 0.002 * (1.0 - weight));
        assert!((f64::from(average[0].0[3]) - plain_average).abs() < 0.002 * (1.0 - weight));
    }
}
