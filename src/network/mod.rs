//! Architectures, their weights, and the forward and backward passes.

mod architecture;
mod layers;
mod lookups;
mod monotone;
mod passes;
pub mod reference;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use architecture::{Architecture, Layer};
pub use layers::Kind;
pub use monotone::{Bounds, Slopes, monotone_units};
pub use passes::{PASS_ROWS, View, Workspace};

use crate::{
    encode::Feature,
    graph::Value,
    math::{
        Activation, Octets, halves,
        random::Stream,
        vector::{LANES, Lanes},
    },
    task::Link,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub architecture: Arc<Architecture>,
    /// Layer after layer, as `math::products` lays them out. Lanes past a layer's last unit stay zero.
    pub parameters: Vec<Lanes>,
}

/// What the weights of hidden layers are rounded to, so that a file holds them in less room. All others have 16 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    Halves,
    Octets,
}

/// One unit, spelled out for files, for pruning and for the plain reference.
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

    /// Uniform weights within the `bound` for a layer and its number of inputs. For the first layer that is the number
    /// of `columns`, since only one of a category's features is on. The features of an embedding start at zero, so that a
    /// network bends a column only where the loss asks for it.
    pub fn random(
        architecture: Arc<Architecture>,
        columns: usize,
        stream: &mut Stream,
        bound: impl Fn(&Layer, usize) -> f64,
    ) -> Self {
        let mut network = Self::zeros(Arc::clone(&architecture));
        for (depth, layer) in architecture.layers.iter().enumerate() {
            let (inputs, bound) = match depth {
                0 => (architecture.plain_features(), bound(layer, columns)),
                _ => (layer.size.inputs, bound(layer, layer.size.inputs)),
            };
            for (unit, input) in (0..layer.size.units).flat_map(|unit| (0..inputs).map(move |input| (unit, input))) {
                *network.weight_mut(layer, unit, input) = (bound * (2.0 * stream.unit() - 1.0)) as f32;
            }
        }
        network
    }

    pub fn view(&self) -> View<'_> {
        View { architecture: &self.architecture, parameters: &self.parameters }
    }

    /// Each unit must have one weight for each unit or feature of the layer before.
    pub fn from_units(features: Vec<Feature>, kind: Kind, layers: &[Vec<Unit>]) -> Self {
        let activations = layers.iter().map(|units| units.iter().map(|unit| unit.activation).collect());
        let architecture = Arc::new(Architecture::new(features, kind, activations.collect()));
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

    /// The same network, on as many other features.
    pub fn with_features(&self, features: Vec<Feature>) -> Self {
        self.with_units(features, &self.units())
    }

    /// One of the same kind, and with the same link.
    pub fn with_units(&self, features: Vec<Feature>, layers: &[Vec<Unit>]) -> Self {
        let Architecture { kind, link, has_lookups, .. } = *self.architecture;
        Self::from_units(features, kind, layers).with_link(link).with_lookups(has_lookups)
    }

    pub fn with_lookups(mut self, has_lookups: bool) -> Self {
        Arc::make_mut(&mut self.architecture).has_lookups = has_lookups;
        self
    }

    pub fn with_link(mut self, link: Option<Link>) -> Self {
        Arc::make_mut(&mut self.architecture).link = link;
        self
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
        let layers = self.architecture.layers.iter().zip(self.units());
        let outputs = layers.fold(Feature::graph(&self.architecture.features, columns), |inputs, (layer, units)| {
            let biases: Vec<f32> = units.iter().map(|unit| unit.bias).collect();
            let sums = inputs.dense(|input, unit| units[unit].weights[input], &biases);
            layer.kind.graph(inputs, sums.activate_each(&layer.activations))
        });
        self.architecture.link.map_or(outputs, |link| link.graph(outputs, columns))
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
        if let Some(link) = self.architecture.link {
            return self.with_link(Some(Link { gain: link.gain * gain, ..link }));
        }
        let last = &mut self.parameters[self.architecture.output_layer().parameters()];
        last.iter_mut().flat_map(|lanes| &mut lanes.0).for_each(|weight| *weight *= gain);
        self
    }

    pub fn rounded(&self, precision: Precision) -> Self {
        let mut layers = self.units();
        for (layer, units) in self.architecture.layers.iter().zip(&mut layers) {
            let biases = halves::rounded(&Vec::from_iter(units.iter().map(|unit| unit.bias)));
            let weights = halves::rounded(&Vec::from_iter(units.iter().flat_map(|unit| &unit.weights).copied()));
            for ((unit, bias), weights) in units.iter_mut().zip(biases).zip(weights.chunks(layer.size.inputs)) {
                let has_octets = precision == Precision::Octets && !layer.is_output;
                (unit.bias, unit.weights) =
                    (bias, if has_octets { Octets::nearest(weights).values() } else { weights.to_vec() });
            }
        }
        self.with_units(self.architecture.features.clone(), &layers)
    }

    /// Biases, and edges that are not zero.
    pub fn weights(&self) -> u64 {
        let edges = self.architecture.layers.iter().flat_map(|layer| &self.parameters[layer.weights()]);
        let biases: usize = self.architecture.layers.iter().map(|layer| layer.size.units).sum();
        (biases + edges.flat_map(|lanes| lanes.0).filter(|&weight| weight != 0.0).count()) as u64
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
