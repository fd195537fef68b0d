//! Turning rows into lanes, and lanes into rows.

use fearless_simd::{f32x4, f32x16, prelude::*};

use super::vector::{LANES, Lanes, is_wide};

/// `to[lane][line] = from[line][lane]` for up to 16 lines; the lanes of absent lines become zero.
#[inline(always)]
pub fn square<S: Simd>(simd: S, from: &[Lanes], to: &mut [Lanes; LANES]) {
    if is_wide::<S>() {
        let mut lines = [f32x16::splat(simd, 0.0); LANES];
        for (place, line) in lines.iter_mut().enumerate() {
            if let Some(source) = from.get(place) {
                *line = source.load(simd);
            }
        }
        let lines = riffle(riffle(riffle(riffle(lines))));
        for (to, line) in to.iter_mut().zip(lines) {
            to.store(line);
        }
        return;
    }
    let (fours, rest) = from.as_chunks::<4>();
    if from.len() < LANES {
        to.fill(Lanes::default());
    }
    for (four, lines) in fours.iter().enumerate() {
        for (block, to) in to.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let mut values = [f32x4::splat(simd, 0.0); 4];
            for (values, line) in values.iter_mut().zip(lines) {
                *values = f32x4::from_slice(simd, &line.0[4 * block..4 * block + 4]);
            }
            for (to, values) in to.iter_mut().zip(riffle(riffle(values))) {
                values.store_slice(&mut to.0[4 * four..4 * four + 4]);
            }
        }
    }
    for (line, source) in (fours.len() * 4..).zip(rest) {
        to.iter_mut().zip(source.0).for_each(|(to, value)| to.0[line] = value);
    }
}

/// `to[column][line] = lines[line][first + column]`
#[inline(always)]
pub fn four_columns<S: Simd>(simd: S, lines: &[&[f32]; LANES], first: usize, to: &mut [Lanes; 4]) {
    let mut fours = [f32x16::splat(simd, 0.0); 4];
    for (four, lines) in fours.iter_mut().zip(lines.as_chunks::<4>().0) {
        let mut parts = [f32x4::splat(simd, 0.0); 4];
        for (part, line) in parts.iter_mut().zip(lines) {
            *part = f32x4::from_slice(simd, &line[first..first + 4]);
        }
        *four = parts[0].combine(parts[1]).combine(parts[2].combine(parts[3]));
    }
    let (low, high) = (fours[0].deinterleave(fours[1]), fours[2].deinterleave(fours[3]));
    let (even, odd) = (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
    for (to, column) in to.iter_mut().zip([even.0, odd.0, even.1, odd.1]) {
        to.store(column);
    }
}

/// One perfect shuffle of N vectors of N lanes; log2(N) of them transpose.
#[inline(always)]
fn riffle<S: Simd, V: SimdBase<S>, const N: usize>(lines: [V; N]) -> [V; N] {
    let mut shuffled = lines;
    for line in 0..N / 2 {
        (shuffled[2 * line], shuffled[2 * line + 1]) = lines[line].interleave(lines[line + N / 2]);
    }
    shuffled
}
