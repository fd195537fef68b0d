//! A network without its weights: features, layers and activations.

use std::ops::Range;

use super::{Kind, lookups::Lookups};
use crate::{
    encode::Feature,
    math::{Activation, products::LayerSize, vector::LANES},
    spec::edges,
    task::Link,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Architecture {
    pub features: Vec<Feature>,
    pub kind: Kind,
    /// The hidden layers, then the output layer.
    pub layers: Vec<Layer>,
    pub link: Option<Link>,
    /// Whether the first layer may look its bins and categories up, which is quicker and rounds otherwise.
    pub has_lookups: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub kind: Kind,
    /// Of its matrix, whose units are the sums.
    pub size: LayerSize,
    pub activations: Vec<Activation>,
    pub is_output: bool,
    start: usize,
}

impl Architecture {
    /// `layers` gives the activation of each sum of each layer; there is at least one of each.
    pub fn new(features: Vec<Feature>, kind: Kind, layers: Vec<Vec<Activation>>) -> Self {
        let (mut inputs, mut start, count) = (features.len(), 0, layers.len());
        let layers = layers.into_iter().enumerate().map(|(depth, activations)| {
            let (kind, size) = (kind.of_layer(depth, count), LayerSize { inputs, units: activations.len() });
            let layer = Layer { kind, size, activations, is_output: depth + 1 == count, start };
            (inputs, start) = (layer.width(), layer.parameters().end);
            layer
        });
        Self { layers: layers.collect(), kind, features, link: None, has_lookups: false }
    }

    pub fn has_log_link(&self) -> bool {
        self.link.is_some_and(|link| link.log_ceiling.is_some())
    }

    /// Its biases and edges, if each hidden unit has this share of its edges.
    pub fn weights(&self, density: f64) -> u64 {
        self.layers.iter().map(|it| (1 + it.edges(it.size.inputs, density) as u64) * it.size.units as u64).sum()
    }

    /// About how many multiply-adds a row takes.
    pub fn cost(&self) -> u64 {
        self.weights(1.0) - Lookups::of(self).map_or(0, |it| it.saved * self.layers[0].size.units) as u64
    }

    /// How many features come before those of the embedding, which are the last.
    pub fn plain_features(&self) -> usize {
        self.features.iter().take_while(|feature| !feature.is_embedding()).count()
    }

    pub fn hidden_widths(&self) -> Vec<usize> {
        self.layers.iter().filter(|layer| !layer.is_output).map(Layer::width).collect()
    }

    pub fn output_layer(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }

    pub fn outputs(&self) -> usize {
        self.output_layer().size.units
    }

    /// The activation that all hidden units share, if they do. With no hidden units it is linear.
    pub fn hidden_activation(&self) -> Option<Activation> {
        let mut hidden = self.layers[..self.layers.len() - 1].iter().flat_map(|layer| &layer.activations);
        let first = hidden.next().copied().unwrap_or(Activation::Linear);
        hidden.all(|&activation| activation == first).then_some(first)
    }

    /// The length of the parameter array.
    pub fn lanes(&self) -> usize {
        self.output_layer().parameters().end
    }
}

impl Layer {
    /// How many values it gives.
    pub fn width(&self) -> usize {
        self.size.units / self.kind.sums_per_unit()
    }

    /// How many of so many `inputs` a unit has an edge from. The output layer has them all.
    pub fn edges(&self, inputs: usize, density: f64) -> usize {
        if self.is_output { inputs } else { edges(inputs, density) }
    }

    /// The variance of its first weights, times its inputs.
    pub fn gain(&self) -> f64 {
        if self.is_output { 0.5 } else { self.kind.gain() }
    }

    #[inline]
    pub fn weights(&self) -> Range<usize> {
        self.start..self.start + self.size.weight_lanes()
    }

    #[inline]
    pub fn biases(&self) -> Range<usize> {
        self.weights().end..self.weights().end + self.size.panels()
    }

    #[inline]
    pub fn parameters(&self) -> Range<usize> {
        self.start..self.biases().end
    }

    pub(super) fn weight_place(&self, unit: usize, input: usize) -> usize {
        self.start + unit / LANES * self.size.inputs + input
    }

    pub(super) fn bias_place(&self, unit: usize) -> usize {
        self.biases().start + unit / LANES
    }
}
