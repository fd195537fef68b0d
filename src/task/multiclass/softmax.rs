//! From one output for each class to scores that add up to 1.

use fearless_simd::{f32x16, prelude::*};

use crate::{
    math::{
        elementary,
        vector::{LANES, Lanes, vectorised},
    },
    task::LossRows,
};

/// The first of the largest.
pub fn best(outputs: &[f32]) -> usize {
    (1..outputs.len()).fold(0, |best, class| if outputs[class] > outputs[best] { class } else { best })
}

pub fn scores(outputs: &[f32]) -> Vec<f64> {
    let largest = f64::from(outputs[best(outputs)]);
    let mut scores: Vec<f64> = outputs.iter().map(|&output| libm::exp(f64::from(output) - largest)).collect();
    let sum: f64 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= sum);
    scores
}

/// Of each class against all the others. They stay finite where scores round to 0 or 1.
pub fn log_odds(outputs: &[f32]) -> Vec<f64> {
    let (first, scores) = (best(outputs), scores(outputs));
    let others =
        || outputs.iter().enumerate().filter(|&(class, _)| class != first).map(|(_, &output)| f64::from(output));
    let second = others().fold(f64::MIN, f64::max);
    let rest = second + libm::log(others().map(|output| libm::exp(output - second)).sum());
    let all = f64::from(outputs[first]) - libm::log(scores[first]);
    let odds = |(class, &output): (usize, &f32)| {
        f64::from(output) - if class == first { rest } else { all + libm::log1p(-scores[class]) }
    };
    outputs.iter().enumerate().map(odds).collect()
}

/// The logarithm of every score of rows of `width` outputs, quickly enough to take after each epoch.
pub fn log_scores(outputs: &[f32], width: usize) -> Vec<f32> {
    let mut logs = outputs.to_vec();
    for row in logs.chunks_exact_mut(width) {
        let largest = row.iter().fold(row[0], |largest, &output| if output > largest { output } else { largest });
        row.iter_mut().for_each(|output| *output = (*output - largest).max(f32::MIN));
    }
    let mut powers = logs.clone();
    powers.resize(logs.len().next_multiple_of(LANES), 0.0);
    vectorised!(simd => for lanes in powers.as_chunks_mut::<LANES>().0 {
        elementary::exp(f32x16::load_array_ref(simd, lanes)).store_array(lanes);
    });
    for (row, powers) in logs.chunks_exact_mut(width).zip(powers.chunks_exact(width)) {
        let log_sum = libm::log(powers.iter().map(|&power| f64::from(power)).sum()) as f32;
        row.iter_mut().for_each(|output| *output -= log_sum);
    }
    logs
}

/// Rows are the lanes, so each sum over the classes is taken in the same order on every instruction set.
#[inline(always)]
pub fn cross_entropy<S: Simd>(simd: S, width: usize, rows: LossRows<'_>, outputs: &[Lanes], deltas: &mut [Lanes]) {
    for (group, (outputs, deltas)) in outputs.chunks_exact(width).zip(deltas.chunks_exact_mut(width)).enumerate() {
        let (targets, weights) = rows.group(simd, group, 0);
        let (mut largest, mut sum) = (outputs[0].load(simd), f32x16::splat(simd, 0.0));
        for output in &outputs[1..] {
            largest = output.load(simd).simd_gt(largest).select(output.load(simd), largest);
        }
        for (output, delta) in outputs.iter().zip(deltas.iter_mut()) {
            let power = elementary::exp(output.load(simd) - largest);
            sum += power;
            delta.store(power);
        }
        let (share, mut class) = (f32x16::splat(simd, 1.0) / sum, f32x16::splat(simd, 0.0));
        if rows.are_soft() {
            for (class, delta) in deltas.iter_mut().enumerate() {
                delta.store(rows.delta(delta.load(simd) * share - rows.group(simd, group, class).0, weights));
            }
            continue;
        }
        for delta in deltas {
            let score = delta.load(simd) * share;
            delta.store(rows.delta(targets.simd_eq(class).select(score - 1.0, score), weights));
            class += 1.0;
        }
    }
}
