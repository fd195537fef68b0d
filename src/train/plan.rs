//! The part of a candidate's training that never changes: its layers, its edges, and its first weights.

use std::{ops::Range, sync::Arc};

use super::{Candidate, Problem};
use crate::{
    encode::Feature,
    math::{
        Activation,
        adam::Step,
        random::{Purpose, Stream},
        vector::{self, LANES, Lanes},
    },
    network::{Architecture, Network, View},
    spec::{Units, edges},
};

/// Ramps have this much lasso beyond the candidate's, which keeps each column's curve simple.
const RAMP_LASSO: f64 = 0.02;

pub struct Plan {
    pub problem: Arc<Problem>,
    pub candidate: Candidate,
    pub architecture: Arc<Architecture>,
    /// 1 for each bias and present edge, and 0 elsewhere; `None` if all are present.
    pub mask: Option<Network>,
    /// All the parameters, in runs that the optimiser treats alike.
    runs: Vec<(Range<usize>, Role)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// First-layer weights of the plain features.
    Inputs,
    Ramps,
    Inner,
    Biases,
}

impl Plan {
    pub fn new(problem: &Arc<Problem>, candidate: Candidate) -> Arc<Self> {
        let mut stream = Stream::new(candidate.seed, Purpose::UnitActivations);
        let mut unit = || match candidate.activation {
            Units::All(activation) => activation,
            Units::Mixed => Units::MIXTURE[stream.below(Units::MIXTURE.len())],
        };
        let hidden = candidate.dims.hidden.iter().map(|&width| (0..width).map(|_| unit()).collect());
        let layers = hidden.chain([vec![Activation::Linear; problem.task.outputs()]]);
        let architecture = Arc::new(Architecture::new(problem.encoder.features(candidate.bins), layers));
        let mask = (candidate.density < 1.0).then(|| draw_edges(&architecture, &candidate));
        Self::of_parts(problem, candidate, architecture, mask)
    }

    pub fn of_parts(
        problem: &Arc<Problem>,
        candidate: Candidate,
        architecture: Arc<Architecture>,
        mask: Option<Network>,
    ) -> Arc<Self> {
        let plain = plain_features(&architecture);
        let mut runs = Vec::new();
        for (depth, layer) in architecture.layers.iter().enumerate() {
            if depth == 0 {
                for panel in layer.weights().step_by(layer.size.inputs) {
                    runs.push((panel..panel + plain, Role::Inputs));
                    runs.push((panel + plain..panel + layer.size.inputs, Role::Ramps));
                }
            } else {
                runs.push((layer.weights(), Role::Inner));
            }
            runs.push((layer.biases(), Role::Biases));
        }
        runs.retain(|(run, _)| !run.is_empty());
        Arc::new(Self { problem: Arc::clone(problem), candidate, architecture, mask, runs })
    }

    pub fn view<'a>(&'a self, parameters: &'a [Lanes]) -> View<'a> {
        View { architecture: &self.architecture, parameters }
    }

    pub fn network(&self, parameters: Vec<Lanes>) -> Network {
        Network { architecture: Arc::clone(&self.architecture), parameters }
    }

    /// Biases and present edges.
    pub fn weights(&self) -> u64 {
        let dense = || self.problem.built(&self.candidate.dims).weights(self.architecture.features.len(), 1.0);
        self.mask.as_ref().map_or_else(dense, Network::weights)
    }

    /// What step `number` does to each run of parameters. Biases do not decay.
    pub fn steps(&self, number: u64) -> impl Iterator<Item = (Range<usize>, Step)> {
        let Candidate { learning_rate, weight_decay, lasso, .. } = self.candidate;
        let plain = Step::new(number, learning_rate);
        let decayed = |lasso: f64| Step {
            kept: (1.0 - learning_rate * weight_decay) as f32,
            shrink: (learning_rate * lasso) as f32,
            ..plain
        };
        let (inputs, ramps, inner) = (decayed(lasso), decayed(lasso + RAMP_LASSO), decayed(0.0));
        self.runs.iter().map(move |(run, role)| {
            let step = match role {
                Role::Inputs => inputs,
                Role::Ramps => ramps,
                Role::Inner => inner,
                Role::Biases => plain,
            };
            (run.clone(), step)
        })
    }

    /// He initialisation. Ramps start at zero, so that a network bends a column only where the loss asks for it.
    pub fn first_weights(&self, fold: usize) -> Vec<Lanes> {
        let mut stream = Stream::at(self.candidate.seed, Purpose::Weights, [fold as u64, 0]);
        let mut network = Network::zeros(Arc::clone(&self.architecture));
        let layers = &self.architecture.layers;
        for (depth, layer) in layers.iter().enumerate() {
            // However many features a text column has, only one of them is on.
            let (inputs, active) = match depth {
                0 => (plain_features(&self.architecture), self.problem.encoder.columns.len()),
                _ => (layer.size.inputs, layer.size.inputs),
            };
            let variance = match depth + 1 == layers.len() {
                true => 0.5 / active as f64,
                false => 2.0 / edges(active, self.candidate.density) as f64,
            };
            let bound = (3.0 * variance).sqrt();
            for unit in 0..layer.size.units {
                for input in 0..inputs {
                    *network.weight_mut(layer, unit, input) = (bound * (2.0 * stream.unit() - 1.0)) as f32;
                }
            }
        }
        for (output, &prior) in self.problem.priors.iter().enumerate() {
            *network.bias_mut(self.architecture.output_layer(), output) = prior;
        }
        if let Some(mask) = &self.mask {
            vector::multiply(&mut network.parameters, &mask.parameters);
        }
        network.parameters
    }
}

fn plain_features(architecture: &Architecture) -> usize {
    architecture.features.iter().take_while(|feature| !matches!(feature, Feature::Ramp { .. })).count()
}

fn draw_edges(architecture: &Arc<Architecture>, candidate: &Candidate) -> Network {
    let mut stream = Stream::new(candidate.seed, Purpose::Edges);
    let mut mask = Network::zeros(Arc::clone(architecture));
    for (depth, layer) in architecture.layers.iter().enumerate() {
        let density = if depth + 1 == architecture.layers.len() { 1.0 } else { candidate.density };
        let mut inputs: Vec<usize> = (0..layer.size.inputs).collect();
        for unit in 0..layer.size.units {
            stream.shuffle(&mut inputs);
            inputs[..edges(inputs.len(), density)].iter().for_each(|&input| *mask.weight_mut(layer, unit, input) = 1.0);
        }
        mask.parameters[layer.biases()].fill(Lanes([1.0; LANES]));
    }
    mask
}
