//! A network without its weights: features, layers and activations.

use std::ops::Range;

use crate::{
    encode::Feature,
    math::{Activation, products::LayerSize, vector::LANES},
};

#[derive(Debug, PartialEq)]
pub struct Architecture {
    pub features: Vec<Feature>,
    /// The hidden layers, then the output layer.
    pub layers: Vec<Layer>,
}

#[derive(Debug, PartialEq)]
pub struct Layer {
    pub size: LayerSize,
    pub activations: Vec<Activation>,
    start: usize,
}

impl Architecture {
    /// `layers` gives the activation of each unit of each layer; there is at least one of each.
    pub fn new(features: Vec<Feature>, layers: impl IntoIterator<Item = Vec<Activation>>) -> Self {
        let (mut inputs, mut start) = (features.len(), 0);
        let layers = layers.into_iter().map(|activations| {
            let layer = Layer { size: LayerSize { inputs, units: activations.len() }, activations, start };
            (inputs, start) = (layer.size.units, layer.parameters().end);
            layer
        });
        Self { layers: layers.collect(), features }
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
