//! Architectures, their weights, and the forward and backward passes.

mod architecture;
mod passes;
pub mod reference;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use architecture::{Architecture, Layer};
pub use passes::{PASS_ROWS, View, Workspace};

use crate::{
    encode::Feature,
    graph::Value,
    math::{
        Activation,
        vector::{LANES, Lanes},
    },
};

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub architecture: Arc<Architecture>,
    /// Layer after layer, as `math::products` lays them out. Lanes past a layer's last unit stay zero.
    pub parameters: Vec<Lanes>,
}

/// One unit, spelled out for files and for the plain reference.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub activation: Activation,
    pub bias: f32,
    /// One for each unit or feature of the layer before; 0 is an absent edge.
    pub weights: Vec<f32>,
}

impl Network {
    pub fn zeros(architecture: Arc<Architecture>) -> Self {
        Self { parameters: Lanes::zeros(architecture.lanes()), architecture }
    }

    pub fn view(&self) -> View<'_> {
        View { architecture: &self.architecture, parameters: &self.parameters }
    }

    /// Each unit must have one weight for each unit or feature of the layer before.
    pub fn from_units(features: Vec<Feature>, layers: &[Vec<Unit>]) -> Self {
        let activations = layers.iter().map(|units| units.iter().map(|unit| unit.activation).collect());
        let architecture = Arc::new(Architecture::new(features, activations));
        let mut network = Self::zeros(Arc::clone(&architecture));
        for (layer, units) in architecture.layers.iter().zip(layers) {
            for (index, unit) in units.iter().enumerate() {
                *network.bias_mut(layer, index) = unit.bias;
                for (input, &weight) in unit.weights.iter().enumerate() {
                    *network.weight_mut(layer, index, input) = weight;
                }
            }
        }
        network
    }

    pub fn units(&self) -> Vec<Vec<Unit>> {
        let unit = |layer: &Layer, index: usize| Unit {
            activation: layer.activations[index],
            bias: self.parameters[layer.bias_place(index)].0[index % LANES],
            weights: (0..layer.size.inputs)
                .map(|input| self.parameters[layer.weight_place(index, input)].0[index % LANES])
                .collect(),
        };
        let layers = self.architecture.layers.iter();
        layers.map(|layer| (0..layer.size.units).map(|index| unit(layer, index)).collect()).collect()
    }

    /// The outputs for the encoder's `columns`.
    pub fn graph<'g>(&self, columns: Value<'g>) -> Value<'g> {
        self.units().iter().fold(Feature::graph(&self.architecture.features, columns), |values, units| {
            let (biases, activations): (Vec<_>, Vec<_>) = units.iter().map(|unit| (unit.bias, unit.activation)).unzip();
            values.dense(|input, unit| units[unit].weights[input], &biases).activate_each(&activations)
        })
    }

    pub fn weight_mut(&mut self, layer: &Layer, unit: usize, input: usize) -> &mut f32 {
        &mut self.parameters[layer.weight_place(unit, input)].0[unit % LANES]
    }

    pub fn bias_mut(&mut self, layer: &Layer, unit: usize) -> &mut f32 {
        &mut self.parameters[layer.bias_place(unit)].0[unit % LANES]
    }

    /// Adds to the leading outputs.
    pub fn shift_outputs(&mut self, shifts: impl IntoIterator<Item = f32>) {
        for (output, shift) in shifts.into_iter().enumerate() {
            self.parameters[self.architecture.output_layer().bias_place(output)].0[output % LANES] += shift;
        }
    }

    /// With its outputs, which must be linear unless `gain` is 1, multiplied by that.
    pub fn with_gain(mut self, gain: f32) -> Self {
        let last = &mut self.parameters[self.architecture.output_layer().parameters()];
        last.iter_mut().flat_map(|lanes| &mut lanes.0).for_each(|weight| *weight *= gain);
        self
    }

    /// Biases, and edges that are not zero.
    pub fn weights(&self) -> u64 {
        let in_layer = |layer: &Layer| {
            let edges = self.parameters[layer.weights()].iter().flat_map(|lanes| lanes.0);
            (edges.filter(|&weight| weight != 0.0).count() + layer.size.units) as u64
        };
        self.architecture.layers.iter().map(in_layer).sum()
    }

    pub fn is_finite(&self) -> bool {
        // Without an early exit inside a line of lanes, this vectorises.
        self.parameters.iter().all(|lanes| lanes.0.iter().fold(true, |all, value| all & value.is_finite()))
    }
}

/// The outputs of an ensemble: added in order, divided once.
pub fn average(members: impl IntoIterator<Item = Vec<f32>>) -> Vec<f32> {
    let mut members = members.into_iter();
    let mut total = members.next().unwrap_or_default();
    let mut count = 1.0;
    for outputs in members {
        total.iter_mut().zip(outputs).for_each(|(total, output)| *total += output);
        count += 1.0;
    }
    total.iter_mut().for_each(|total| *total /= count);
    total
}
