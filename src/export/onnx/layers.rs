//! Layers and activations as ONNX operators.

use super::graph::{Graph, Value};
use crate::{math::Activation, network::Unit};

impl Graph {
    /// From (rows, inputs) to (rows, units).
    pub fn layer(&self, inputs: Value, units: &[Unit]) -> Value {
        let weights = units.iter().flat_map(|unit| unit.weights.iter().copied());
        let weights = self.floats(&[units.len(), units[0].weights.len()], weights);
        let biases = self.vector(units.iter().map(|unit| unit.bias));
        let sums = self.op_with("Gemm", &[inputs, weights, biases], "transB", 1);
        let part = |activation: Activation| {
            let places: Vec<usize> = (0..units.len()).filter(|&unit| units[unit].activation == activation).collect();
            let sums = match places.len() {
                0 => return None,
                all if all == units.len() => sums,
                _ => self.columns(sums, &places),
            };
            Some((self.activate(activation, sums), places))
        };
        self.interleave(Activation::ALL.into_iter().filter_map(part).collect())
    }

    pub fn activate(&self, activation: Activation, x: Value) -> Value {
        let times = |x, factor| self.op("Mul", &[x, self.scalar(factor)]);
        let plus = |x, term| self.op("Add", &[x, self.scalar(term)]);
        let size = || self.op("Abs", &[x]);
        match activation {
            Activation::Linear => x,
            Activation::Relu => self.op("Relu", &[x]),
            Activation::Tanh => self.op("Tanh", &[x]),
            // onnxruntime's own Sigmoid has no correct digits left in a score below 1e-7.
            Activation::Sigmoid => self.op("Reciprocal", &[plus(self.op("Exp", &[self.op("Neg", &[x])]), 1.0)]),
            Activation::Swish => self.op("Mul", &[x, self.activate(Activation::Sigmoid, x)]),
            Activation::Rslog => self.op("Mul", &[self.op("Sign", &[x]), self.op("Log", &[plus(size(), 1.0)])]),
            Activation::Esig => plus(times(self.activate(Activation::Sigmoid, x), 2.0), -1.0),
            Activation::Msig => {
                times(self.activate(Activation::Sigmoid, plus(times(size(), -2.0), 5.0)), Activation::MSIG_GAIN)
            }
            Activation::Emsig => plus(times(self.activate(Activation::Msig, x), 2.0), -1.0),
            Activation::Bell => self.op("Exp", &[self.op("Neg", &[self.op("Mul", &[x, x])])]),
        }
    }
}
