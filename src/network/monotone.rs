//! Networks that are monotone by construction (after Runje and Shankaranarayana, 2023).
//!
//! A unit rises with the constrained inputs, falls with them, or does not see them, and each weight keeps the sign that
//! this needs. Rising and falling ReLUs together make both convex and concave curves.

use std::sync::Arc;

use super::{Architecture, Network};
use crate::{
    encode::Slope,
    math::{
        Activation,
        vector::{Lanes, vectorised},
    },
    schema::Schema,
};

/// By a unit's place, so that a skip connection joins like with like.
const PATTERN: [Slope; 3] = [Slope::Rising, Slope::Falling, Slope::Flat];

/// Of the features, and then of each hidden layer's units.
pub struct Slopes(Vec<Vec<Slope>>);

/// The least and the greatest value of each parameter.
pub struct Bounds([Network; 2]);

/// A hidden layer's activations. If the schema has constraints, units that see them are ReLUs, which rounding cannot bend.
pub fn monotone_units(schema: &Schema, mut activations: Vec<Activation>) -> Vec<Activation> {
    let constrained = activations.iter_mut().zip(PATTERN.iter().cycle()).filter(|it| *it.1 != Slope::Flat);
    constrained.take_while(|_| schema.is_monotone()).for_each(|(activation, _)| *activation = Activation::Relu);
    activations
}

impl Slopes {
    /// For a new network of [`monotone_units`].
    pub fn drawn(features: Vec<Slope>, architecture: &Architecture) -> Self {
        let hidden =
            architecture.hidden_widths().into_iter().map(|width| PATTERN.into_iter().cycle().take(width).collect());
        Self([features].into_iter().chain(hidden).collect())
    }

    /// Those that a monotone network's weights show.
    pub fn of(features: Vec<Slope>, network: &Network) -> Self {
        let mut all = vec![features];
        for (layer, units) in network.architecture.layers.iter().zip(network.units()).filter(|it| !it.0.is_output) {
            let below = &all[all.len() - 1];
            let slope = |place: usize| {
                let inflow: f32 =
                    units[place].weights.iter().zip(below).map(|(weight, slope)| weight * slope.sign()).sum();
                match below.get(place).filter(|&&slope| layer.kind.has_skip() && slope != Slope::Flat) {
                    Some(&slope) => slope,
                    None if units[place].activation != Activation::Relu || inflow == 0.0 => Slope::Flat,
                    None if inflow > 0.0 => Slope::Rising,
                    None => Slope::Falling,
                }
            };
            all.push((0..units.len()).map(slope).collect());
        }
        Self(all)
    }

    /// For the network that is left with other `features`, and the units that are `kept` in each hidden layer.
    pub fn pruned(self, features: Vec<Slope>, kept: &[Vec<bool>]) -> Self {
        let left = |(slopes, kept): (&Vec<Slope>, &Vec<bool>)| {
            slopes.iter().zip(kept).filter(|it| *it.1).map(|it| *it.0).collect()
        };
        Self([features].into_iter().chain(self.0[1..].iter().zip(kept).map(left)).collect())
    }

    /// The first output must rise. Any other is free.
    pub fn bounds(&self, architecture: &Arc<Architecture>) -> Bounds {
        Bounds([f32::NEG_INFINITY, f32::INFINITY].map(|end| {
            let mut bound = Network {
                architecture: Arc::clone(architecture),
                parameters: vec![Lanes([end; _]); architecture.lanes()],
            };
            for (depth, layer) in architecture.layers.iter().enumerate() {
                for (unit, own) in self.0.get(depth + 1).map_or(&[Slope::Rising][..], |units| units).iter().enumerate()
                {
                    let constrained = self.0[depth].iter().enumerate().filter(|it| *it.1 != Slope::Flat);
                    for (input, _) in constrained.filter(|it| it.1.sign() * own.sign() != end.signum()) {
                        *bound.weight_mut(layer, unit, input) = 0.0;
                    }
                }
            }
            bound
        }))
    }
}

impl Bounds {
    /// Of the `parameters` from the place `first` on. A NaN stays, so that divergence shows.
    pub fn project(&self, first: usize, parameters: &mut [Lanes]) {
        use fearless_simd::prelude::*;
        let [low, high] = &self.0;
        vectorised!(simd => for ((own, low), high) in parameters.iter_mut().zip(&low.parameters[first..]).zip(&high.parameters[first..]) {
            let (value, low, high) = (own.load(simd), low.load(simd), high.load(simd));
            own.store(value.simd_lt(low).select(low, value.simd_gt(high).select(high, value)));
        });
    }

    /// For random weights: one of the wrong sign changes it, where projecting would leave it at 0.
    pub fn reflect(&self, parameters: &mut [Lanes]) {
        let mut projected = parameters.to_vec();
        self.project(0, &mut projected);
        let pairs = parameters.iter_mut().zip(projected).flat_map(|(own, projected)| own.0.iter_mut().zip(projected.0));
        pairs.filter(|(own, projected)| **own != *projected).for_each(|(own, _)| *own = -*own);
        self.project(0, parameters);
    }
}
