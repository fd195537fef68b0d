//! Least squares and singular vectors of a sparse matrix, for 16 problems at once: each lane is one.

use fearless_simd::{f32x16, prelude::*};

use super::{
    random::Stream,
    vector::{LANES, Lanes, vectorised},
};

/// Conjugate gradients stop when every lane's residual has fallen to this share, or after so many steps.
const TOLERANCE: f64 = 3e-3;
const MOST_STEPS: usize = 60;
const POWER_STEPS: usize = 5;

/// Some of one row's entries: `factor × values[k]` in the column `first + indices[k]`. With no values, each is 1.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub first: usize,
    pub indices: &'a [u32],
    pub values: &'a [f32],
    pub factor: f32,
}

/// Row-major, with as many runs for each row. It borrows its entries, which may be most of the memory in use.
pub struct Matrix<'a> {
    pub runs: Vec<Run<'a>>,
    pub runs_per_row: usize,
    pub columns: usize,
}

impl Run<'_> {
    pub fn entries(&self) -> impl Iterator<Item = (usize, f32)> {
        let value = |place: usize| self.factor * self.values.get(place).copied().unwrap_or(1.0);
        self.indices.iter().enumerate().map(move |(place, &index)| (self.first + index as usize, value(place)))
    }

    pub fn times(&self, vector: &[Lanes]) -> Lanes {
        let mut product = Lanes::default();
        vectorised!(simd => product.store(self.dot(simd, vector)));
        product
    }

    #[inline(always)]
    fn dot<S: Simd>(&self, simd: S, vector: &[Lanes]) -> f32x16<S> {
        let (vector, mut sums) = (&vector[self.first..], [f32x16::splat(simd, 0.0); 2]);
        if self.values.is_empty() {
            // Two sums, so that an addition need not wait for the last.
            let (pairs, rest) = self.indices.as_chunks::<2>();
            for &[one, other] in pairs {
                sums = [sums[0] + vector[one as usize].load(simd), sums[1] + vector[other as usize].load(simd)];
            }
            for &index in rest {
                sums[0] += vector[index as usize].load(simd);
            }
        }
        for (&index, &value) in self.indices.iter().zip(self.values) {
            sums[0] += vector[index as usize].load(simd) * value;
        }
        (sums[0] + sums[1]) * self.factor
    }

    #[inline(always)]
    fn add_to<S: Simd>(&self, simd: S, weight: f32x16<S>, vector: &mut [Lanes]) {
        let (vector, weight) = (&mut vector[self.first..], weight * self.factor);
        if self.values.is_empty() {
            for &index in self.indices {
                let sum = &mut vector[index as usize];
                sum.store(sum.load(simd) + weight);
            }
        }
        for (&index, &value) in self.indices.iter().zip(self.values) {
            let sum = &mut vector[index as usize];
            sum.store(sum.load(simd) + weight * value);
        }
    }
}

fn each(lane: impl FnMut(usize) -> f32) -> Lanes {
    Lanes(std::array::from_fn(lane))
}

fn dots(one: &[Lanes], other: &[Lanes]) -> [f64; LANES] {
    let mut sums = [0.0; LANES];
    for (one, other) in one.iter().zip(other) {
        (0..LANES).for_each(|lane| sums[lane] += f64::from(one.0[lane]) * f64::from(other.0[lane]));
    }
    sums
}

fn ratios(above: [f64; LANES], below: [f64; LANES]) -> Lanes {
    each(|lane| if below[lane] > 0.0 { (above[lane] / below[lane]) as f32 } else { 0.0 })
}

impl<'a> Matrix<'a> {
    pub fn rows(&self) -> std::slice::Chunks<'_, Run<'a>> {
        self.runs.chunks(self.runs_per_row)
    }

    /// `Xᵀ diag(weights) (X vector + shifts)`, with a weight and a shift for each row.
    fn gram(&self, vector: &[Lanes], weights: &[Lanes], shift: impl Fn(usize) -> Lanes) -> Vec<Lanes> {
        let mut product = Lanes::zeros(self.columns);
        vectorised!(simd => for (row, (runs, weight)) in self.rows().zip(weights).enumerate() {
            let mut sum = shift(row).load(simd);
            for run in runs {
                sum += run.dot(simd, vector);
            }
            for run in runs {
                run.add_to(simd, sum * weight.load(simd), &mut product);
            }
        });
        product
    }

    /// Ridge regression, by conjugate gradients. Rows have `targets` and `weights`; each column's coefficient has a
    /// prior variance above 0, which is one over its penalty.
    pub fn ridge(&self, targets: &[Lanes], weights: &[Lanes], variances: &[Lanes]) -> Vec<Lanes> {
        let (mut solution, mut squares) = (Lanes::zeros(self.columns), vec![0.0; self.columns]);
        self.runs.iter().flat_map(Run::entries).for_each(|(column, value)| squares[column] += value * value);
        // Between the prior, which suits more columns than rows, and Jacobi's preconditioner.
        let blend = |(variance, squares): (&Lanes, f32)| each(|lane| 1.0 / (1.0 / variance.0[lane] + 0.1 * squares));
        let preconditioner = Vec::from_iter(variances.iter().zip(squares).map(blend));
        let scaled = |residual: &[Lanes]| {
            Vec::from_iter(residual.iter().zip(&preconditioner).map(|(a, b)| each(|lane| a.0[lane] * b.0[lane])))
        };
        let mut residual = self.gram(&solution, weights, |row| targets[row]);
        let mut direction = scaled(&residual);
        let first = dots(&residual, &direction);
        let mut size = first;
        for _step in 0..MOST_STEPS {
            if size.iter().zip(first).all(|(&size, first)| size <= TOLERANCE * TOLERANCE * first) {
                break;
            }
            let mut product = self.gram(&direction, weights, |_| Lanes::default());
            for ((sum, along), variance) in product.iter_mut().zip(&direction).zip(variances) {
                *sum = each(|lane| sum.0[lane] + along.0[lane] / variance.0[lane]);
            }
            let step = ratios(size, dots(&direction, &product));
            for (((value, left), along), product) in
                solution.iter_mut().zip(&mut residual).zip(&direction).zip(&product)
            {
                *value = each(|lane| value.0[lane] + step.0[lane] * along.0[lane]);
                *left = each(|lane| left.0[lane] - step.0[lane] * product.0[lane]);
            }
            let steepest = scaled(&residual);
            let next = dots(&residual, &steepest);
            let kept = ratios(next, std::mem::replace(&mut size, next));
            for (along, steepest) in direction.iter_mut().zip(&steepest) {
                *along = each(|lane| steepest.0[lane] + kept.0[lane] * along.0[lane]);
            }
        }
        solution
    }

    /// About the first 16 principal axes of the columns times their `scales`, by subspace iteration, as weights for the
    /// unscaled columns. Those beyond the matrix's rank are zero.
    pub fn principal_axes(&self, scales: &[f32], stream: &mut Stream) -> Vec<Vec<f32>> {
        let (ones, mut means) = (vec![Lanes([1.0; LANES]); self.rows().len()], vec![0.0; self.columns]);
        self.runs.iter().flat_map(Run::entries).for_each(|(column, value)| means[column] += value / ones.len() as f32);
        let means = Vec::from_iter(means.into_iter().map(|mean| Lanes([mean; LANES])));
        let mut axes = Vec::from_iter(scales.iter().map(|scale| each(|_| scale * (stream.unit() as f32 - 0.5))));
        for _ in 0..POWER_STEPS {
            let centre = dots(&means, &axes);
            let product = self.gram(&axes, &ones, |_| each(|lane| -centre[lane] as f32));
            let mut basis = Vec::new();
            for lane in 0..LANES {
                let axis = product.iter().zip(scales).map(|(sum, scale)| f64::from(sum.0[lane] * scale));
                basis.push(orthonormal(axis.collect(), &basis));
            }
            axes = (0..self.columns).map(|column| each(|lane| basis[lane][column] as f32 * scales[column])).collect();
        }
        (0..LANES).map(|lane| axes.iter().map(|weights| weights.0[lane]).collect()).collect()
    }
}

/// By Gram and Schmidt. Zero if the `basis` leaves only rounding errors of it.
fn orthonormal(mut axis: Vec<f64>, basis: &[Vec<f64>]) -> Vec<f64> {
    let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
    let before = dot(&axis, &axis);
    for other in basis {
        let share = dot(&axis, other);
        axis.iter_mut().zip(other).for_each(|(value, other)| *value -= share * other);
    }
    let left = dot(&axis, &axis);
    axis.into_iter().map(|value| if left > 1e-9 * before { value / left.sqrt() } else { 0.0 }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Purpose;

    const ROWS: [(&[u32], &[f32]); 4] = [(&[0, 1], &[1.0, 2.0]), (&[1, 2], &[]), (&[0, 1, 2], &[]), (&[2], &[-3.0])];

    fn matrix() -> Matrix<'static> {
        let runs = ROWS.map(|(indices, values)| Run { first: 0, indices, values, factor: 0.5 });
        Matrix { runs: runs.to_vec(), runs_per_row: 1, columns: 3 }
    }

    #[test]
    fn each_lane_of_a_ridge_has_no_gradient_left() {
        let (matrix, variances) = (matrix(), vec![each(|lane| 0.1 + lane as f32); 3]);
        let targets = Vec::from_iter((0..4).map(|row| each(|lane| (row * row) as f32 - lane as f32)));
        let weights = Vec::from_iter((0..4).map(|row| each(|lane| f32::from(lane % 5 != row))));
        let solution = matrix.ridge(&targets, &weights, &variances);
        for lane in 0..LANES {
            let mut slopes = Vec::from_iter(solution.iter().map(|it| it.0[lane] / variances[0].0[lane]));
            for (row, run) in matrix.runs.iter().enumerate() {
                let fitted: f32 = run.entries().map(|(column, value)| value * solution[column].0[lane]).sum();
                let miss = weights[row].0[lane] * (fitted - targets[row].0[lane]);
                run.entries().for_each(|(column, value)| slopes[column] += miss * value);
            }
            assert!(slopes.iter().all(|slope| slope.abs() < 0.05), "{slopes:?}");
        }
    }

    #[test]
    fn the_first_axis_has_most_variance_and_none_exceeds_the_rank() {
        let matrix = matrix();
        let axes = matrix.principal_axes(&[1.0; 3], &mut Stream::new(0, Purpose::Components));
        let deviation = |axis: &[f32]| {
            let score = |run: &Run<'_>| run.entries().map(|(column, value)| f64::from(value * axis[column])).sum();
            crate::math::Spread::of_part(&Vec::from_iter(matrix.runs.iter().map(score))).deviation()
        };
        let others = [&axes[1][..], &[1.0, 0.0, 0.0], &[0.0, 1.0, 0.0], &[0.0, 0.0, 1.0]];
        assert!(others.iter().all(|other| deviation(other) < deviation(&axes[0])));
        assert!(axes[3..].concat().iter().all(|&weight| weight == 0.0));
    }
}
