//! A residual layer: `x + activation(W x + b)` (He et al., 2016). Where the widths differ, the skip joins as many units
//! as both have.

use super::{Buffers, Gradient, LayerKind, Pass};
use crate::{
    graph::Value,
    math::vector::{self, LANES, Lanes},
    network::Layer,
};

pub struct Residual;

impl LayerKind for Residual {
    fn name(&self) -> &'static str {
        "residual"
    }

    fn has_skip(&self) -> bool {
        true
    }

    /// Small, so that a deep network starts close to a shallow one.
    fn gain(&self) -> f64 {
        0.5
    }

    /// The activations' slopes, and the gradient at the inputs.
    fn scratch(&self, layer: &Layer) -> usize {
        layer.size.units + layer.size.inputs
    }

    /// Its own slopes are 1, so that they come back as the gradient at its values, which both paths need.
    fn forward(&self, pass: Pass<'_>, own: &mut Buffers) {
        let size = pass.layer.size;
        pass.activated_sums(&mut own.values, &mut own.scratch);
        add_by_group(&mut own.values, size.units, pass.inputs, size.inputs);
        own.slopes.fill(Lanes([1.0; LANES]));
    }

    fn backward(&self, pass: Pass<'_>, own: &mut Buffers, below: Option<&mut [Lanes]>, gradient: Gradient<'_>) {
        let size = pass.layer.size;
        let (deltas, at_inputs) = own.scratch.split_at_mut(own.slopes.len());
        vector::multiply(deltas, &own.slopes);
        pass.gradient(deltas, gradient);
        if let Some(below) = below {
            let at_inputs = &mut at_inputs[..pass.inputs.len()];
            at_inputs.fill(Lanes([1.0; LANES]));
            pass.backpropagate(deltas, at_inputs);
            add_by_group(at_inputs, size.inputs, &own.slopes, size.units);
            vector::multiply(below, at_inputs);
        }
    }

    fn graph<'g>(&self, inputs: Value<'g>, activated: Value<'g>) -> Value<'g> {
        let shared = inputs.width.min(activated.width);
        let joined = activated.gather(0..shared) + inputs.gather(0..shared);
        if shared < activated.width {
            Value::concatenate(&[joined, activated.gather(shared..activated.width)])
        } else {
            joined
        }
    }
}

fn add_by_group(totals: &mut [Lanes], width: usize, parts: &[Lanes], part_width: usize) {
    totals
        .chunks_exact_mut(width)
        .zip(parts.chunks_exact(part_width))
        .for_each(|(total, part)| vector::add(total, part));
}
