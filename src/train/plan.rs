//! The part of a candidate's training that never changes: its layers, its edges, and its first weights.

use std::{ops::Range, sync::Arc};

use super::{Candidate, Problem, Units, candidate::edges, knob};
use crate::{
    data::Feature,
    math::{
        adam::Step,
        random::{Purpose, Stream},
        vector::{LANES, Lanes},
    },
    network::{Activation, Architecture, Network, View},
};

pub struct Plan {
    pub problem: Arc<Problem>,
    pub candidate: Candidate,
    pub architecture: Arc<Architecture>,
    /// 1 for each bias and present edge, and 0 elsewhere; `None` if all are present.
    pub mask: Option<Network>,
    /// All the parameters, in runs that the optimiser treats alike.
    runs: Vec<(Range<usize>, Role)>,
    ramp_rate: f32,
    ramp_lasso: f32,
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
        let layers = hidden.chain([vec![Activation::Linear; candidate.dims.outputs]]);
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
                for panel in layer.weights().step_by(layer.dims.inputs) {
                    runs.push((panel..panel + plain, Role::Inputs));
                    runs.push((panel + plain..panel + layer.dims.inputs, Role::Ramps));
                }
            } else {
                runs.push((layer.weights(), Role::Inner));
            }
            runs.push((layer.biases(), Role::Biases));
        }
        runs.retain(|(run, _)| !run.is_empty());
        let (ramp_rate, ramp_lasso) = (knob("RAMP_RATE", 1.0) as f32, knob("RAMP_LASSO", 0.0) as f32);
        Arc::new(Self { problem: Arc::clone(problem), candidate, architecture, mask, runs, ramp_rate, ramp_lasso })
    }

    pub fn view<'a>(&'a self, parameters: &'a [Lanes]) -> View<'a> {
        View { architecture: &self.architecture, parameters }
    }

    pub fn network(&self, parameters: Vec<Lanes>) -> Network {
        Network { architecture: Arc::clone(&self.architecture), parameters }
    }

    /// Biases and present edges.
    pub fn weights(&self) -> u64 {
        let dense = || self.candidate.dims.weights(self.architecture.features.len(), 1.0);
        self.mask.as_ref().map_or_else(dense, Network::weights)
    }

    /// What step `number` does to each run of parameters. Biases do not decay.
    pub fn steps(&self, number: u64) -> impl Iterator<Item = (Range<usize>, Step)> {
        let Candidate { learning_rate, weight_decay, lasso, .. } = self.candidate;
        let plain = Step::new(number, learning_rate);
        let (kept, shrink) = ((1.0 - learning_rate * weight_decay) as f32, (learning_rate * lasso) as f32);
        self.runs.iter().map(move |(run, role)| {
            let mut step = plain;
            match role {
                Role::Inputs => (step.kept, step.shrink) = (kept, shrink),
                Role::Ramps => {
                    (step.kept, step.shrink) =
                        (kept, (shrink + self.ramp_lasso * learning_rate as f32) * self.ramp_rate);
                    step.size *= self.ramp_rate;
                }
                Role::Inner => step.kept = kept,
                Role::Biases => {}
            }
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
                0 => (plain_features(&self.architecture), self.candidate.dims.inputs),
                _ => (layer.dims.inputs, layer.dims.inputs),
            };
            let variance = match depth + 1 == layers.len() {
                true => knob("OUT_VAR", 0.5) / active as f64,
                false => {
                    (if depth == 0 { knob("IN_VAR", 2.0) } else { knob("HID_VAR", 2.0) })
                        / edges(active, self.candidate.density) as f64
                }
            };
            let bound = (3.0 * variance).sqrt();
            let bias = knob("BIAS", 0.0);
            for unit in 0..layer.dims.units {
                for input in 0..inputs {
                    *network.weight_mut(layer, unit, input) = (bound * (2.0 * stream.unit() - 1.0)) as f32;
                }
                if depth == 0 {
                    *network.bias_mut(layer, unit) = (bias * (2.0 * stream.unit() - 1.0)) as f32;
                }
            }
        }
        for (output, &prior) in self.problem.priors.iter().enumerate() {
            *network.bias_mut(self.architecture.output_layer(), output) = prior;
        }
        if let Some(mask) = &self.mask {
            crate::math::vector::multiply(&mut network.parameters, &mask.parameters);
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
        let mut inputs: Vec<usize> = (0..layer.dims.inputs).collect();
        for unit in 0..layer.dims.units {
            stream.shuffle(&mut inputs);
            inputs[..edges(inputs.len(), density)].iter().for_each(|&input| *mask.weight_mut(layer, unit, input) = 1.0);
        }
        mask.parameters[layer.biases()].fill(Lanes([1.0; LANES]));
    }
    mask
}
