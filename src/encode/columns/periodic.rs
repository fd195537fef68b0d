//! A periodic embedding of a number: a Fourier basis over its scaled value (after Gorishniy et al., 2022).

use fearless_simd::{f32x16, prelude::*};

use crate::{
    encode::Feature,
    graph::{Unary, Value},
};

/// The length of the longest wave, in standard deviations.
const PERIOD: f32 = 8.0;
/// Of the longest wave. Shorter ones are lower, so that a network learns the smooth part first.
const HEIGHT: f32 = 0.5;

/// A cosine and a sine for each harmonic. `scaled` is the place of the column's scaled feature.
pub fn features(column: usize, scaled: usize, waves: usize) -> impl Iterator<Item = Feature> {
    (0..waves).map(move |wave| {
        let harmonic = (wave / 2 + 1) as f32;
        let height = HEIGHT / harmonic.sqrt();
        Feature::Periodic { column, scaled, frequency: harmonic / PERIOD, phase: (wave % 2) as f32 / 4.0, height }
    })
}

/// A cubic of a triangle wave. It is within 2% of a cosine, and needs no library in an export.
#[inline(always)]
pub fn wave<S: Simd>(x: f32x16<S>, frequency: f32, phase: f32, height: f32) -> f32x16<S> {
    let turns = x * frequency + phase;
    let triangle = (turns - turns.floor() - 0.5).abs() * 4.0 - 1.0;
    (triangle * triangle * -0.5 + 1.5) * triangle * height
}

pub fn wave_graph<'g>(x: Value<'g>, [frequency, phase, height]: [Value<'g>; 3]) -> Value<'g> {
    let turns = x * frequency + phase;
    let triangle = (turns - turns.floor() - 0.5).unary(Unary::Abs) * 4.0 - 1.0;
    (triangle * triangle * -0.5 + 1.5) * triangle * height
}
