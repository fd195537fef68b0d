//! Turning a saved or imported model back into trials.

use std::sync::Arc;

use super::{Member, Model, Origin};
use crate::{
    Result,
    encode::FeatureSpec,
    math::Activation,
    network::{Network, Slopes, Unit},
    parallel::Machine,
    spec::{Choices, Embedding, LabelTransform, Optimizer, Units},
    train::{Candidate, Design, FoldPlan, Plan, Problem, Run, Trial},
};

/// An imported network has raw inputs and settled weights, so it takes small steps.
const IMPORTED: Origin = Origin {
    seed: 0,
    density: 1.0,
    learning_rate: 0.001,
    weight_decay: 0.0,
    lasso: 0.0,
    optimizer: Optimizer::AdamW,
    best_epoch: 0,
};

impl Model {
    /// A candidate's networks go back to their folds if there are as many; any other network starts every fold.
    /// `choices` may change how each goes on learning.
    pub fn restart(&self, problem: &Arc<Problem>, choices: &Choices, machine: &Machine) -> Result<Run> {
        let folds = problem.folds.len();
        let siblings = self.members.chunk_by(|a, b| a.origin.is_some() && a.origin == b.origin && shape(a) == shape(b));
        let groups = siblings.flat_map(|siblings| siblings.chunks(if siblings.len() == folds { folds } else { 1 }));
        let plan = |group: &[Member]| {
            let networks: Vec<Network> =
                group.iter().map(|member| self.trainable(&member.network).with_gain(1.0 / member.gain)).collect();
            let origin = group[0].origin.unwrap_or(IMPORTED);
            let candidate = describe(&networks[0], &group[0], origin, problem).adjusted(choices);
            let of_fold = |(Member { spec, .. }, network @ Network { architecture, .. }): (&Member, &Network)| {
                let alike = networks.iter().filter(|it| it.architecture == *architecture);
                let mask =
                    (group[0].origin.is_none() || origin.density < 1.0).then(|| present_edges(&Vec::from_iter(alike)));
                let bounds = problem
                    .slopes(&architecture.features)
                    .map(|features| Slopes::of(features, network).bounds(architecture));
                FoldPlan::new(*spec, Arc::clone(architecture), (mask, bounds), origin.optimizer)
            };
            let folds = group.iter().zip(&networks).cycle().take(folds).map(of_fold).collect();
            (Arc::new(Plan { problem: Arc::clone(problem), task: problem.task.clone(), candidate, folds }), networks)
        };
        let plans: Vec<_> = groups.map(plan).collect();
        Run::check(problem, plans.iter().map(|(plan, _)| &plan.candidate), machine)?;

        let trial = |(plan, networks): (Arc<Plan>, Vec<Network>)| {
            let weights = networks.into_iter().cycle().take(folds).map(|mut network| {
                network.shift_outputs(problem.thinning_shift.iter().map(|shift| -shift));
                network.parameters
            });
            Trial::starting_from(plan, weights.collect(), problem.epochs)
        };
        Ok(Run { problem: Arc::clone(problem), trials: plans.into_iter().map(trial).collect() })
    }

    fn trainable(&self, network: &Network) -> Network {
        if self.task.is_imported() { with_log_odds(network) } else { network.clone() }
    }
}

/// All that the folds of one candidate share.
fn shape(Member { spec, network, .. }: &Member) -> impl PartialEq {
    (
        FeatureSpec { fold: 0, ..*spec },
        network.architecture.kind,
        Vec::from_iter(network.architecture.layers.iter().map(|it| &it.activations)),
    )
}

fn describe(network: &Network, &Member { spec, .. }: &Member, origin: Origin, problem: &Problem) -> Candidate {
    let (Origin { seed, density, learning_rate, weight_decay, lasso, optimizer, .. }, architecture) =
        (origin, &network.architecture);
    let design = Design {
        architecture: architecture.kind,
        embedding: if spec.is_periodic { Embedding::Periodic } else { Embedding::Bins },
        features: spec.generated,
        text_encoding: spec.text,
        tweedie_power: problem.tweedie_power(),
        optimizer,
        label_transform: if architecture.has_log_link() && problem.task.takes_log_link() {
            LabelTransform::Log
        } else {
            LabelTransform::None
        },
    };
    let (dims, bins) = (problem.dims(architecture.hidden_widths()), spec.bins);
    let activation = architecture.hidden_activation().map_or(Units::Mixed, Units::All);
    Candidate {
        seed,
        design: design.with_bins(bins),
        dims,
        activation,
        density,
        learning_rate,
        weight_decay,
        bins,
        lasso,
    }
}

/// Keeps the order of the outputs: a rising activation is dropped, and any other gets a linear layer after it.
fn with_log_odds(network: &Network) -> Network {
    use Activation::{Esig, Linear, Rslog, Sigmoid, Tanh};
    let mut layers = network.units();
    let (last, outputs) = (layers.len() - 1, network.architecture.outputs());
    if layers[last].iter().all(|unit| matches!(unit.activation, Sigmoid | Tanh | Rslog | Esig | Linear)) {
        layers[last].iter_mut().for_each(|unit| unit.activation = Linear);
    } else {
        // Near one half, log-odds are 4 × (score − ½).
        let weights = |output| (0..outputs).map(|input| if input == output { 4.0 } else { 0.0 }).collect();
        layers.push(
            (0..outputs).map(|output| Unit { activation: Linear, bias: -2.0, weights: weights(output) }).collect(),
        );
    }
    Network::from_units(network.architecture.features.clone(), network.architecture.kind, &layers)
}

/// 1 for every bias, and for every edge that any of the networks has.
fn present_edges(networks: &[&Network]) -> Network {
    let mut mask = Network::zeros(Arc::clone(&networks[0].architecture));
    for network in networks {
        for (present, weights) in mask.parameters.iter_mut().zip(&network.parameters) {
            present
                .0
                .iter_mut()
                .zip(weights.0)
                .filter(|&(_, weight)| weight != 0.0)
                .for_each(|(present, _)| *present = 1.0);
        }
    }
    for layer in &networks[0].architecture.layers {
        mask.parameters[layer.biases()].iter_mut().for_each(|biases| biases.0.fill(1.0));
    }
    mask
}
