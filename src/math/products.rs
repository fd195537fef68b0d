//! The three matrix products of a layer, in register blocks.
//!
//! Values are laid out `[group of 16 rows][unit]`, and weights `[panel of 16 units][input]`. Every sum runs in index
//! order, so the size of a block changes the speed and never the bits. The number of groups is always even.

use fearless_simd::{f32x16, prelude::*};

use super::{
    transpose,
    vector::{Fused, LANES, Lanes, is_scalar, is_wide, vectorised},
};

/// The sizes of a layer's weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LayerSize {
    pub inputs: usize,
    pub units: usize,
}

impl LayerSize {
    #[inline(always)]
    pub fn panels(self) -> usize {
        self.units.div_ceil(LANES)
    }

    /// The lanes of weights; one more for each panel follows them, with the biases.
    #[inline(always)]
    pub fn weight_lanes(self) -> usize {
        self.panels() * self.inputs
    }
}

/// A product whose results are computed in blocks of `N` scalars by `V` vectors.
trait Blocks<S> {
    fn block<const N: usize, const V: usize>(&mut self, simd: S, scalar: usize, vector: usize);
}

/// Covers the results with the largest blocks that fit in the registers.
#[inline(always)]
fn cover<S: Simd>(simd: S, product: &mut impl Blocks<S>, scalars: usize, vectors: usize) {
    let paired = if is_wide::<S>() { vectors / 2 * 2 } else { 0 };
    for vector in (0..paired).step_by(2) {
        cover_strip::<S, 8, 2>(simd, product, scalars, vector);
    }
    for vector in paired..vectors {
        if is_wide::<S>() {
            cover_strip::<S, 8, 1>(simd, product, scalars, vector);
        } else if is_scalar(simd) {
            (0..scalars).for_each(|scalar| product.block::<1, 1>(simd, scalar, vector));
        } else {
            cover_strip::<S, 6, 1>(simd, product, scalars, vector);
        }
    }
}

#[inline(always)]
fn cover_strip<S: Simd, const N: usize, const V: usize>(
    simd: S,
    product: &mut impl Blocks<S>,
    scalars: usize,
    vector: usize,
) {
    let mut done = 0;
    while done + N <= scalars {
        product.block::<N, V>(simd, done, vector);
        done += N;
    }
    if done + 4 <= scalars {
        product.block::<4, V>(simd, done, vector);
        done += 4;
    }
    if done + 2 <= scalars {
        product.block::<2, V>(simd, done, vector);
        done += 2;
    }
    if done < scalars {
        product.block::<1, V>(simd, done, vector);
    }
}

/// `sums[n][v] += scalars[n] × vectors[v]`
#[inline(always)]
fn multiply_add<S: Simd, const N: usize, const V: usize>(
    simd: S,
    sums: &mut [[f32x16<S>; V]; N],
    scalar: impl Fn(usize) -> f32,
    vectors: &[&[Lanes]; V],
    depth: usize,
) {
    for (n, sums) in sums.iter_mut().enumerate() {
        let scalar = f32x16::splat(simd, scalar(n));
        for (sum, vector) in sums.iter_mut().zip(vectors) {
            *sum = scalar.fma(vector[depth].load(simd), *sum);
        }
    }
}

/// `V` runs of `length` lanes, `stride` apart. Their known length frees the inner loops of bounds checks.
#[inline(always)]
fn runs<const V: usize>(lanes: &[Lanes], start: usize, stride: usize, length: usize) -> [&[Lanes]; V] {
    let mut runs = [&lanes[..0]; V];
    for (v, run) in runs.iter_mut().enumerate() {
        *run = &lanes[start + v * stride..][..length];
    }
    runs
}

/// (rows, inputs) × (inputs, units) + biases
pub fn forward(size: LayerSize, parameters: &[Lanes], inputs: &[Lanes], sums: &mut [Lanes]) {
    vectorised!(simd => forward_with(simd, size, parameters, inputs, sums));
}

#[inline(always)]
fn forward_with<S: Simd>(simd: S, size: LayerSize, parameters: &[Lanes], inputs: &[Lanes], sums: &mut [Lanes]) {
    let (weights, biases) = parameters.split_at(size.weight_lanes());
    let groups = inputs.len() / size.inputs;
    let together = if is_wide::<S>() { 2 } else { 1 };
    for group in (0..groups).step_by(together) {
        let inputs = &inputs[group * size.inputs..];
        for (panel, (weights, biases)) in weights.chunks_exact(size.inputs).zip(biases).enumerate() {
            let sums = &mut sums[group * size.units + panel * LANES..];
            let units = LANES.min(size.units - panel * LANES);
            cover(simd, &mut ForwardPanel { size, weights, biases, inputs, sums }, units, together);
        }
    }
}

struct ForwardPanel<'a> {
    size: LayerSize,
    weights: &'a [Lanes],
    biases: &'a Lanes,
    inputs: &'a [Lanes],
    sums: &'a mut [Lanes],
}

impl<S: Simd> Blocks<S> for ForwardPanel<'_> {
    #[inline(always)]
    fn block<const N: usize, const V: usize>(&mut self, simd: S, unit: usize, group: usize) {
        assert!(unit <= LANES - N);
        let LayerSize { inputs, units } = self.size;
        let mut sums = [[f32x16::splat(simd, 0.0); V]; N];
        for (n, sums) in sums.iter_mut().enumerate() {
            *sums = [f32x16::splat(simd, self.biases.0[unit + n]); V];
        }
        let values = runs::<V>(self.inputs, group * inputs, inputs, self.weights.len());
        for (input, weights) in self.weights.iter().enumerate() {
            multiply_add(simd, &mut sums, |n| weights.0[unit + n], &values, input);
        }
        for v in 0..V {
            for (to, sums) in self.sums[(group + v) * units + unit..][..N].iter_mut().zip(&sums) {
                to.store(sums[v]);
            }
        }
    }
}

/// Turns the slopes of the layer below into its deltas: slopes ⊙ ((rows, units) × (units, inputs)).
pub fn backward(size: LayerSize, parameters: &[Lanes], deltas: &[Lanes], slopes: &mut [Lanes]) {
    vectorised!(simd => backward_with(simd, size, parameters, deltas, slopes));
}

#[inline(always)]
fn backward_with<S: Simd>(simd: S, size: LayerSize, parameters: &[Lanes], deltas: &[Lanes], slopes: &mut [Lanes]) {
    let groups = deltas.len() / size.units;
    cover(simd, &mut Backward { size, weights: parameters, deltas, slopes }, size.inputs, groups);
}

struct Backward<'a> {
    size: LayerSize,
    weights: &'a [Lanes],
    deltas: &'a [Lanes],
    slopes: &'a mut [Lanes],
}

impl<S: Simd> Blocks<S> for Backward<'_> {
    #[inline(always)]
    fn block<const N: usize, const V: usize>(&mut self, simd: S, input: usize, group: usize) {
        let LayerSize { inputs, units } = self.size;
        let mut sums = [[f32x16::splat(simd, 0.0); V]; N];
        for panel in 0..self.size.panels() {
            let weights = &self.weights[panel * inputs + input..][..N];
            let width = LANES.min(units - panel * LANES);
            let deltas = runs::<V>(self.deltas, group * units + panel * LANES, units, width);
            for unit in 0..width {
                multiply_add(simd, &mut sums, |n| weights[n].0[unit], &deltas, unit);
            }
        }
        for v in 0..V {
            for (slope, sums) in self.slopes[(group + v) * inputs + input..][..N].iter_mut().zip(&sums) {
                slope.store(slope.load(simd) * sums[v]);
            }
        }
    }
}

/// Whether a product starts its sums or continues them.
#[derive(Clone, Copy, PartialEq)]
pub enum Sums {
    Start,
    Continue,
}

/// (inputs, rows) × (rows, units), and the column sums of the deltas for the biases.
/// `by_row` is room for the deltas as `[panel][row]`.
pub fn gradient(
    size: LayerSize,
    values: (&[Lanes], &[Lanes]),
    by_row: &mut [Lanes],
    gradient: &mut [Lanes],
    sums: Sums,
) {
    vectorised!(simd => gradient_with(simd, size, values, by_row, gradient, sums));
}

#[inline(always)]
fn gradient_with<S: Simd>(
    simd: S,
    size: LayerSize,
    (inputs, deltas): (&[Lanes], &[Lanes]),
    by_row: &mut [Lanes],
    gradient: &mut [Lanes],
    sums: Sums,
) {
    let rows = inputs.len() / size.inputs * LANES;
    let (gradient, biases) = gradient.split_at_mut(size.weight_lanes());
    for (panel, (by_row, bias)) in by_row.chunks_exact_mut(rows).zip(biases).enumerate() {
        let units = panel * LANES..size.units.min((panel + 1) * LANES);
        let mut sum = if sums == Sums::Start { f32x16::splat(simd, 0.0) } else { bias.load(simd) };
        for (deltas, by_row) in deltas.chunks_exact(size.units).zip(by_row.as_chunks_mut().0) {
            transpose::square(simd, &deltas[units.clone()], by_row);
            for row in by_row {
                sum += row.load(simd);
            }
        }
        bias.store(sum);
    }
    if is_wide::<S>() && size.units == 1 {
        return gradient_of_few::<S, 1>(simd, (inputs, deltas), gradient, sums);
    } else if is_wide::<S>() && size.units == 2 {
        return gradient_of_few::<S, 2>(simd, (inputs, deltas), gradient, sums);
    }
    cover(simd, &mut Gradient { size, rows, inputs, by_row, gradient, sums }, size.inputs, size.panels());
}

/// A layer of few units would leave most lanes of a panel idle, so here the lanes are 16 of its inputs.
#[inline(always)]
fn gradient_of_few<S: Simd, const UNITS: usize>(
    simd: S,
    (inputs, deltas): (&[Lanes], &[Lanes]),
    gradient: &mut [Lanes],
    sums: Sums,
) {
    let (width, mut turned) = (gradient.len(), [Lanes::default(); LANES]);
    for (block, gradient) in gradient.chunks_mut(LANES).enumerate() {
        let mut totals = [f32x16::splat(simd, 0.0); UNITS];
        if sums == Sums::Continue {
            transpose::square(simd, gradient, &mut turned);
            totals.iter_mut().zip(&turned).for_each(|(total, from)| *total = from.load(simd));
        }
        for (inputs, deltas) in inputs.chunks_exact(width).zip(deltas.as_chunks::<UNITS>().0) {
            transpose::square(simd, &inputs[block * LANES..][..gradient.len()], &mut turned);
            for (row, values) in turned.iter().enumerate() {
                for (total, deltas) in totals.iter_mut().zip(deltas) {
                    *total = values.load(simd).fma(deltas.0[row], *total);
                }
            }
        }
        let mut lines = [Lanes::default(); UNITS];
        lines.iter_mut().zip(totals).for_each(|(line, total)| line.store(total));
        transpose::square(simd, &lines, &mut turned);
        gradient.copy_from_slice(&turned[..gradient.len()]);
    }
}

struct Gradient<'a> {
    size: LayerSize,
    rows: usize,
    inputs: &'a [Lanes],
    by_row: &'a [Lanes],
    gradient: &'a mut [Lanes],
    sums: Sums,
}

impl<S: Simd> Blocks<S> for Gradient<'_> {
    #[inline(always)]
    fn block<const N: usize, const V: usize>(&mut self, simd: S, input: usize, panel: usize) {
        let inputs = self.size.inputs;
        let mut sums = [[f32x16::splat(simd, 0.0); V]; N];
        if self.sums == Sums::Continue {
            for v in 0..V {
                for (from, sums) in self.gradient[(panel + v) * inputs + input..][..N].iter().zip(&mut sums) {
                    sums[v] = from.load(simd);
                }
            }
        }
        for group in 0..self.rows / LANES {
            let values = &self.inputs[group * inputs + input..][..N];
            let deltas = runs::<V>(self.by_row, panel * self.rows + group * LANES, self.rows, LANES);
            for row in 0..LANES {
                multiply_add(simd, &mut sums, |n| values[n].0[row], &deltas, row);
            }
        }
        for v in 0..V {
            for (to, sums) in self.gradient[(panel + v) * inputs + input..][..N].iter_mut().zip(&sums) {
                to.store(sums[v]);
            }
        }
    }
}
