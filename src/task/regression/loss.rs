//! The losses of a regression, on the scaled label.

use fearless_simd::{f32x16, prelude::*};

use super::{OUTPUTS, Regression};
use crate::{
    math::{
        elementary::exp,
        vector::{Lanes, clamp},
    },
    spec::Loss,
    task::LossRows,
};

/// Where Huber's loss turns from squared to absolute, in standard deviations of the label.
const HUBER_BEND: f32 = 0.25;
/// The part that the error output has in training the hidden layers. It is small, because the value matters more.
pub const ERROR_SHARE: f32 = 0.25;
/// The same for a student, whose value has far less left to learn.
const SOFT_ERROR_SHARE: f32 = 0.002;

const LEAST: f64 = 1e-12;

/// Half the deviance, for a logarithmic loss of this `power`. Zero for a perfect value. The slope of each is that in [`deltas`], times 2 for the squared error.
pub fn of((loss, power): (Loss, f64), value: f64, target: f64) -> f64 {
    let (miss, bend) = ((value - target).abs(), f64::from(HUBER_BEND));
    match loss {
        Loss::Squared => miss * miss,
        Loss::Absolute => miss,
        Loss::Huber => miss.min(bend) * (miss - miss.min(bend) / 2.0),
        Loss::Poisson if target > 0.0 => (value - target + target * libm::log(target / value.max(LEAST))).max(0.0),
        Loss::Poisson => miss,
        Loss::Gamma => {
            let ratio = target.max(LEAST) / value.max(LEAST);
            (ratio - 1.0 - libm::log(ratio)).max(0.0)
        }
        Loss::Tweedie => {
            let (value, target, low, high) = (value.max(LEAST), target.max(0.0), 1.0 - power, 2.0 - power);
            (libm::pow(target, high) / (low * high) - target * libm::pow(value, low) / low
                + libm::pow(value, high) / high)
                .max(0.0)
        }
    }
}

/// The error output learns the absolute miss by Poisson's loss, whose slope is of the same size as the value's.
#[inline(always)]
pub fn deltas<S: Simd>(simd: S, task: &Regression, rows: LossRows<'_>, outputs: &[Lanes], deltas: &mut [Lanes]) {
    let (scale, zero) = (task.scale, f32x16::splat(simd, 0.0));
    let (centre, gain) = (scale.centre as f32, (1.0 / scale.unit) as f32);
    for (group, (outputs, deltas)) in outputs.chunks_exact(OUTPUTS).zip(deltas.chunks_exact_mut(OUTPUTS)).enumerate() {
        let (targets, weights) = rows.group(simd, group, 0);
        if rows.are_soft() {
            let (value, error) = (outputs[0].load(simd), outputs[1].load(simd) - rows.group(simd, group, 1).0);
            deltas[0].store(rows.delta(if task.loss.is_logarithmic() { exp(value) } else { value } - targets, weights));
            deltas[1].store(rows.delta(error * SOFT_ERROR_SHARE, weights));
            continue;
        }
        let targets = (clamp(targets, scale.low as f32, scale.high as f32) - centre) * gain;
        let value = outputs[0].load(simd);
        let miss = if task.loss.is_logarithmic() { exp(value) } else { value } - targets;
        let slope = match task.loss {
            Loss::Squared | Loss::Poisson => miss,
            Loss::Tweedie | Loss::Gamma => {
                miss * exp(clamp(value, -Regression::LARGEST_LOG, Regression::LARGEST_LOG) * (1.0 - task.power as f32))
            }
            Loss::Absolute => miss.simd_gt(zero).select(zero + 1.0, miss.simd_lt(zero).select(zero - 1.0, miss)),
            Loss::Huber => clamp(miss, -HUBER_BEND, HUBER_BEND),
        };
        deltas[0].store(rows.delta(slope, weights));
        deltas[1].store(rows.delta((exp(outputs[1].load(simd)) - miss.abs()) * ERROR_SHARE, weights));
    }
}
