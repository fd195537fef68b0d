//! The same network in plain `ndarray`: what the kernels are tested and timed against.

use ndarray::{Array1, Array2, Axis, NdFloat, Zip};

use super::Network;
use crate::math::Activation;

pub struct PlainLayer<F> {
    /// (inputs, units)
    pub weights: Array2<F>,
    pub biases: Array1<F>,
}

pub struct Plain<F> {
    pub layers: Vec<PlainLayer<F>>,
    activations: Vec<Vec<Activation>>,
}

fn float<F: NdFloat>(value: f32) -> F {
    F::from(value).unwrap_or_else(F::nan)
}

fn sigmoid<F: NdFloat>(x: F) -> F {
    ((-x).exp() + F::one()).recip()
}

/// The value and the slope.
fn activate<F: NdFloat>(activation: Activation, x: F) -> (F, F) {
    let [zero, one, two, five] = [0.0, 1.0, 2.0, 5.0].map(float::<F>);
    let peak = || {
        let gate = sigmoid(five - two * x.abs());
        (gate / sigmoid(five), -two * x.signum() * gate * (one - gate) / sigmoid(five))
    };
    match activation {
        Activation::Relu => (x.max(zero), if x > zero { one } else { zero }),
        Activation::Swish => (x * sigmoid(x), sigmoid(x) * (one + x * (one - sigmoid(x)))),
        Activation::Tanh => (x.tanh(), one - x.tanh() * x.tanh()),
        Activation::Sigmoid => (sigmoid(x), sigmoid(x) * (one - sigmoid(x))),
        Activation::Rslog => (x.signum() * x.abs().ln_1p(), (one + x.abs()).recip()),
        Activation::Esig => (two * sigmoid(x) - one, two * sigmoid(x) * (one - sigmoid(x))),
        Activation::Msig => peak(),
        Activation::Emsig => (two * peak().0 - one, two * peak().1),
        Activation::Bell => ((-x * x).exp(), -two * x * (-x * x).exp()),
        Activation::Linear => (x, one),
    }
}

impl<F: NdFloat> Plain<F> {
    pub fn new(network: &Network) -> Self {
        let layers = network.units().into_iter().map(|units| PlainLayer {
            weights: Array2::from_shape_fn((units[0].weights.len(), units.len()), |(input, unit)| {
                float(units[unit].weights[input])
            }),
            biases: units.iter().map(|unit| float(unit.bias)).collect(),
        });
        let activations = network.architecture.layers.iter().map(|layer| layer.activations.clone());
        Self { layers: layers.collect(), activations: activations.collect() }
    }

    /// The features and each layer's values, then each layer's slopes.
    fn forward(&self, features: &Array2<F>) -> (Vec<Array2<F>>, Vec<Array2<F>>) {
        let (mut values, mut slopes) = (vec![features.clone()], Vec::new());
        for (depth, (layer, activations)) in self.layers.iter().zip(&self.activations).enumerate() {
            // (rows, inputs) × (inputs, units)
            let mut value = values[depth].dot(&layer.weights) + &layer.biases;
            let mut slope = Array2::zeros(value.dim());
            if activations.iter().all(|&activation| activation == Activation::Relu) {
                // Spelled out so that it vectorises: the benchmark must not flatter the kernels.
                slope = value.mapv(|x| if x > F::zero() { F::one() } else { F::zero() });
                value *= &slope;
            } else {
                Zip::indexed(&mut value).and(&mut slope).for_each(|(_, unit), value, slope| {
                    (*value, *slope) = activate(activations[unit], *value);
                });
            }
            values.push(value);
            slopes.push(slope);
        }
        (values, slopes)
    }

    #[cfg(test)]
    pub fn outputs(&self, features: &Array2<F>) -> Array2<F> {
        self.forward(features).0.swap_remove(self.layers.len())
    }

    /// The gradient of the summed cross-entropy; `weights` is (rows, 1).
    pub fn gradient(&self, features: &Array2<F>, targets: &Array2<F>, weights: &Array2<F>) -> Vec<PlainLayer<F>> {
        let (values, slopes) = self.forward(features);
        let mut deltas = (values[self.layers.len()].mapv(sigmoid) - targets) * weights;
        let mut gradient = Vec::new();
        for (depth, layer) in self.layers.iter().enumerate().rev() {
            // (inputs, rows) × (rows, units)
            gradient.push(PlainLayer { weights: values[depth].t().dot(&deltas), biases: deltas.sum_axis(Axis(0)) });
            if depth > 0 {
                // (rows, units) × (units, inputs)
                deltas = deltas.dot(&layer.weights.t()) * &slopes[depth - 1];
            }
        }
        gradient.reverse();
        gradient
    }
}
