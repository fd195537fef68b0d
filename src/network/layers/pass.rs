//! What every kind of layer has to work with in one pass. Arrays are `[group of 16 rows][unit]`.

use fearless_simd::prelude::*;

use crate::{
    math::{
        Activation,
        products::{self, Sums},
        vector::{Lanes, vectorised},
    },
    network::Layer,
};

/// One layer, with its own parameters and its inputs for some groups of rows.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub layer: &'a Layer,
    pub parameters: &'a [Lanes],
    pub inputs: &'a [Lanes],
    pub groups: usize,
}

/// A layer's room, which may be longer than a pass needs.
pub struct Buffers {
    pub values: Vec<Lanes>,
    /// One for each value. The backward pass multiplies them in place.
    pub slopes: Vec<Lanes>,
    pub scratch: Vec<Lanes>,
}

/// Where the gradient of a layer's parameters goes.
pub struct Gradient<'a> {
    pub parameters: &'a mut [Lanes],
    pub sums: Sums,
    /// Room for the deltas, transposed.
    pub by_row: &'a mut [Lanes],
}

impl Pass<'_> {
    /// `activation(inputs × weights + biases)`, and its slopes.
    pub fn activated_sums(self, values: &mut [Lanes], slopes: &mut [Lanes]) {
        products::forward(self.layer.size, self.parameters, self.inputs, values);
        self.activate(values, slopes);
    }

    /// Replaces sums by their values.
    pub fn activate(self, values: &mut [Lanes], slopes: &mut [Lanes]) {
        let (layer, values) = (self.layer, &mut values[..self.groups * self.layer.size.units]);
        // The loss writes the output's deltas over its slopes.
        if !layer.is_output || layer.activations.iter().any(|&it| it != Activation::Linear) {
            vectorised!(simd => activate(simd, &layer.activations, values, slopes));
        }
    }

    /// `deltas` are the loss's gradient at the sums, here and below.
    pub fn gradient(self, deltas: &[Lanes], Gradient { parameters, sums, by_row }: Gradient<'_>) {
        let (size, deltas) = (self.layer.size, &deltas[..self.groups * self.layer.size.units]);
        products::gradient(size, (self.inputs, deltas), by_row, parameters, sums);
    }

    /// Multiplies `slopes`, one for each input, by the gradient that comes to it through the weights.
    pub fn backpropagate(self, deltas: &[Lanes], slopes: &mut [Lanes]) {
        let (size, deltas) = (self.layer.size, &deltas[..self.groups * self.layer.size.units]);
        products::backward(size, self.parameters, deltas, slopes);
    }
}

#[inline(always)]
fn activate<S: Simd>(simd: S, activations: &[Activation], values: &mut [Lanes], slopes: &mut [Lanes]) {
    // Naming the activation gives it loops of its own.
    let is_uniform = || activations.iter().all(|&other| other == activations[0]);
    match activations[0] {
        Activation::Swish if is_uniform() => return Activation::Swish.apply_to_all(simd, values, slopes),
        Activation::Tanh if is_uniform() => return Activation::Tanh.apply_to_all(simd, values, slopes),
        Activation::Relu if is_uniform() => {
            for (value, slope) in values.iter_mut().zip(slopes) {
                let applied = Activation::Relu.apply(value.load(simd));
                value.store(applied.0);
                slope.store(applied.1);
            }
            return;
        }
        _ => {}
    }
    let units = activations.len();
    for (values, slopes) in values.chunks_exact_mut(units).zip(slopes.chunks_exact_mut(units)) {
        for ((value, slope), activation) in values.iter_mut().zip(slopes).zip(activations) {
            let applied = activation.apply(value.load(simd));
            value.store(applied.0);
            slope.store(applied.1);
        }
    }
}
