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
    for (four, [a, b, c, d]) in fours.iter().enumerate() {
        four_lines(simd, [&a.0, &b.0, &c.0, &d.0], four, to);
    }
    for (line, source) in (fours.len() * 4..).zip(rest) {
        to.iter_mut().zip(source.0).for_each(|(to, value)| to.0[line] = value);
    }
}

/// `to[column][4 × four + line] = lines[line][column]`, for as many columns as `to` has.
#[inline(always)]
pub fn four_lines<S: Simd>(simd: S, lines: [&[f32]; 4], four: usize, to: &mut [Lanes]) {
    let (columns, lanes) = (to.len(), 4 * four..4 * four + 4);
    let (blocks, rest) = to.as_chunks_mut::<4>();
    for (block, to) in blocks.iter_mut().enumerate() {
        let mut values = [f32x4::splat(simd, 0.0); 4];
        for (values, line) in values.iter_mut().zip(lines) {
            *values = f32x4::from_slice(simd, &line[4 * block..4 * block + 4]);
        }
        for (to, values) in to.iter_mut().zip(riffle(riffle(values))) {
            values.store_slice(&mut to.0[lanes.clone()]);
        }
    }
    for (column, to) in (columns - rest.len()..).zip(rest) {
        to.0[lanes.clone()].iter_mut().zip(lines).for_each(|(to, line)| *to = line[column]);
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
