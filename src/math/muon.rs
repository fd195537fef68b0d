//! Muon: a matrix moves by its momentum, with all singular values brought near 1 (Jordan et al., 2024).

use fearless_simd::{f32x16, prelude::*};

use super::{
    adam::{Moments, Step, flush},
    products::{self, LayerSize},
    vector::{self, Fused, LANES, Lanes, vectorised},
};

const MOMENTUM: f32 = 0.95;
/// Each Newton-Schulz iteration takes a singular value s to `a s + b s³ + c s⁵`.
const POLYNOMIAL: [f32; 3] = [3.4445, -4.775, 2.0315];
const ITERATIONS: usize = 4;
/// The root mean square of an AdamW step, in learning rates. With it, one learning rate suits both.
const ADAM_STEP: f32 = 0.2;

/// Matrices to work in, so that a step allocates nothing.
#[derive(Clone, Default)]
pub struct Room([Vec<Lanes>; 4]);

impl Room {
    /// Updates the momentum, and gives the direction to move in. All are laid out as a layer's weights.
    pub fn direction(&mut self, size: LayerSize, gradient: &[Lanes], moments: &mut [Moments]) -> &mut [Lanes] {
        // The products take panels in pairs, and biases after the weights, which here stay zero.
        let (units, [x, next, gram, square]) = (size.units.next_multiple_of(2 * LANES), &mut self.0);
        let (wide, tall) = (LayerSize { units, ..size }, LayerSize { inputs: units, units });
        for (matrix, size) in [(&mut *x, wide), (&mut *next, wide), (&mut *gram, tall), (&mut *square, tall)] {
            matrix.clear();
            matrix.resize(size.weight_lanes() + size.panels(), Lanes::default());
        }
        vectorised!(simd => normalised_momentum(simd, gradient, moments, x));
        let [a, b, c] = POLYNOMIAL;
        for _ in 0..ITERATIONS {
            times_transpose(wide, x, gram);
            times_transpose(tall, gram, square);
            vectorised!(simd => for (square, gram) in square.iter_mut().zip(&*gram) {
                square.store(square.load(simd).fma(c, gram.load(simd) * b));
            });
            (0..units).for_each(|unit| square[unit / LANES * units + unit].0[unit % LANES] += a);
            next[..wide.weight_lanes()].fill(Lanes([1.0; LANES]));
            products::backward(wide, x, &square[..tall.weight_lanes()], next);
            std::mem::swap(x, next);
        }
        &mut x[..size.weight_lanes()]
    }
}

fn times_transpose(size: LayerSize, matrix: &[Lanes], product: &mut [Lanes]) {
    products::forward(size, matrix, &matrix[..size.weight_lanes()], product);
}

/// Nesterov's momentum, with a Frobenius norm of 1.
#[inline(always)]
fn normalised_momentum<S: Simd>(simd: S, gradient: &[Lanes], moments: &mut [Moments], x: &mut [Lanes]) {
    let (mut squares, mut total) = (f32x16::splat(simd, 0.0), Lanes::default());
    for ((gradient, moments), x) in gradient.iter().zip(moments).zip(&mut *x) {
        let momentum = flush(moments.mean.load(simd).fma(MOMENTUM, gradient.load(simd)), 1e-15);
        let ahead = flush(momentum.fma(MOMENTUM, gradient.load(simd)), 1e-15);
        moments.mean.store(momentum);
        x.store(ahead);
        squares = ahead.fma(ahead, squares);
    }
    total.store(squares);
    let scale = 1.0 / (total.0.iter().sum::<f32>().sqrt() + 1e-12);
    // The floor keeps the fourth powers of the products clear of the slow denormal range.
    for x in x {
        x.store(flush(x.load(simd) * scale, 1e-5));
    }
}

/// Moves the weights, and their running average. Weights that the `mask` lacks stay at zero.
pub fn update(
    step: Step,
    size: LayerSize,
    direction: &mut [Lanes],
    mask: Option<&[Lanes]>,
    weights: &mut [Lanes],
    average: &mut [Lanes],
) {
    mask.inspect(|mask| vector::multiply(direction, mask));
    let length = -step.size * ADAM_STEP * (size.units.max(size.inputs) as f32).sqrt();
    vectorised!(simd => for ((direction, weight), average) in direction.iter().zip(weights).zip(average) {
        let (moved, past) = (flush(direction.load(simd).fma(length, weight.load(simd) * step.kept), 1e-12), average.load(simd));
        average.store(flush((moved - past).fma(step.average_rate, past), 1e-12));
        weight.store(moved);
    });
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::math::random::{Purpose, Stream};

    #[test]
    fn the_direction_is_that_of_plain_newton_schulz_steps() {
        let mut room = Room::default();
        for (units, inputs) in [(5, 9), (33, 16), (48, 70)] {
            let (size, mut stream) = (LayerSize { inputs, units }, Stream::new(0, Purpose::Weights));
            let plain = Array2::from_shape_simple_fn((units, inputs), || stream.unit() - 0.5);
            let mut gradient = Lanes::zeros(size.weight_lanes());
            plain
                .indexed_iter()
                .for_each(|((unit, input), &it)| gradient[unit / LANES * inputs + input].0[unit % LANES] = it as f32);

            let ([a, b, c], mut expected) = (POLYNOMIAL.map(f64::from), &plain / (&plain * &plain).sum().sqrt());
            for _ in 0..ITERATIONS {
                let gram = expected.dot(&expected.t());
                expected = &expected * a + (&gram * b + gram.dot(&gram) * c).dot(&expected);
            }
            let found = room.direction(size, &gradient, &mut vec![Moments::default(); gradient.len()]);
            let gap = |((unit, input), expected): ((usize, usize), &f64)| {
                (f64::from(found[unit / LANES * inputs + input].0[unit % LANES]) - expected).abs()
            };
            assert!(expected.indexed_iter().map(gap).all(|gap| gap < 5e-3), "{units} by {inputs}");
        }
    }
}
