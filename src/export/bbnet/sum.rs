//! Linear steps cost no cells: they are carried along as sums until an activation needs one.

use crate::{
    math::Activation,
    store::bbnet::{Cell, relu},
};

/// A constant plus some cells of one layer, each times a weight.
#[derive(Clone, Default)]
pub struct Sum {
    constant: f64,
    /// By rising place.
    terms: Vec<(u32, f64)>,
}

impl Sum {
    pub fn of_cell(place: usize) -> Self {
        Self { constant: 0.0, terms: vec![(place as u32, 1.0)] }
    }

    pub fn weighted<'a>(parts: impl IntoIterator<Item = (f64, &'a Self)>) -> Self {
        let (mut constant, mut terms) = (0.0, Vec::new());
        for (factor, part) in parts {
            constant += factor * part.constant;
            terms.extend(part.terms.iter().map(|&(place, weight)| (place, factor * weight)));
        }
        terms.sort_by_key(|&(place, _)| place);
        let merged = terms.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|term| term.1).sum()));
        Self { constant, terms: merged.filter(|&(_, weight)| weight != 0.0).collect() }
    }

    pub fn times(&self, factor: f64) -> Self {
        Self::weighted([(factor, self)])
    }

    pub fn plus(&self, constant: f64) -> Self {
        Self { constant: self.constant + constant, terms: self.terms.clone() }
    }

    /// Adds a cell to the next layer, and gives the activation of this sum in terms of that layer.
    pub fn through(&self, activation: Activation, layer: &mut Vec<Cell>) -> Self {
        if activation == Activation::Relu {
            let gain = f64::from(relu::GAIN);
            return self.times(gain).through(Activation::Swish, layer).times(1.0 / gain);
        }
        let edges = self.terms.iter().map(|&(place, weight)| (place, weight as f32));
        layer.push(Cell { activation, bias: self.constant as f32, edges: edges.collect() });
        Self::of_cell(layer.len() - 1)
    }
}
