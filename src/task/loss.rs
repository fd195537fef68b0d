//! The rows that a loss is taken over.

use fearless_simd::{f32x16, prelude::*};
use ndarray::Array2;

use crate::math::vector::{LANES, Lanes};

#[derive(Clone, Copy)]
pub struct LossRows<'a> {
    /// (samples, label columns), row-major.
    pub targets: &'a Array2<f32>,
    /// The weight in the loss of every sample.
    pub weights: &'a [f32],
    pub rows: &'a [u32],
    /// Multiplies the whole loss: one over the rows of the batch.
    pub scale: f32,
}

impl LossRows<'_> {
    /// One column's targets for a group of 16 rows, and their weights. Lanes past the last row weigh nothing.
    #[inline(always)]
    pub(super) fn group<S: Simd>(self, simd: S, group: usize, column: usize) -> (f32x16<S>, f32x16<S>) {
        let (cells, width) = (self.targets.as_slice().expect("targets are row-major"), self.targets.ncols());
        // A whole group is gathered in registers: a vector cannot be loaded until its lanes' stores have ended.
        if let Some(rows) = self.rows.as_chunks::<LANES>().0.get(group) {
            return (
                f32x16::from_fn(simd, |lane| cells[rows[lane] as usize * width + column]),
                f32x16::from_fn(simd, |lane| self.weights[rows[lane] as usize]),
            );
        }
        let (mut targets, mut weights) = (Lanes::default(), Lanes::default());
        for (lane, &row) in self.rows.get(group * LANES..).unwrap_or_default().iter().take(LANES).enumerate() {
            targets.0[lane] = cells[row as usize * width + column];
            weights.0[lane] = self.weights[row as usize];
        }
        (targets.load(simd), weights.load(simd))
    }

    /// For a label of one column: whether the targets are a teacher's, with one for each output.
    #[inline(always)]
    pub(super) fn are_soft(self) -> bool {
        self.targets.ncols() > 1
    }

    /// An error this small teaches nothing, and its products would be slow denormals.
    #[inline(always)]
    pub(super) fn delta<S: Simd>(self, error: f32x16<S>, weights: f32x16<S>) -> f32x16<S> {
        error.abs().simd_lt(1e-8).select(f32x16::splat(error.simd, 0.0), error) * weights * self.scale
    }

    /// Each row's target in one column, with its weight.
    pub(super) fn column(self, column: usize) -> impl Iterator<Item = (f32, f32)> {
        self.rows.iter().map(move |&row| (self.targets[[row as usize, column]], self.weights[row as usize]))
    }
}
