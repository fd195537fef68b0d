//! The part of a candidate's training that never changes: its layers, its edges, and its first weights.

use std::{ops::Range, sync::Arc};

use super::{Candidate, Learner, Problem, Replica, Row, Scratch, Trained};
use crate::{
    encode::FeatureSpec,
    math::{
        adam::Step,
        random::{Purpose, Stream},
        vector::{self, LANES, Lanes},
    },
    network::{Architecture, Bounds, Layer, Network, Slopes, View, Workspace},
    spec::Optimizer,
    task::{LossRows, Task},
};

/// An embedding has this much lasso beyond the candidate's, which keeps each column's curve simple.
const EMBEDDING_LASSO: f64 = 0.02;

pub struct Plan {
    pub problem: Arc<Problem>,
    pub candidate: Candidate,
    /// The problem's, with the loss that the candidate drew.
    pub task: Task,
    /// They differ only in their generated features.
    pub folds: Vec<FoldPlan>,
}

pub struct FoldPlan {
    pub spec: FeatureSpec,
    pub architecture: Arc<Architecture>,
    /// 1 for each bias and present edge, and 0 elsewhere; `None` if all are present.
    mask: Option<Network>,
    /// For monotone inputs.
    bounds: Option<Bounds>,
    /// The parameters that AdamW moves, in runs that it treats alike.
    runs: Vec<(Range<usize>, Role)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// First-layer weights of the plain features.
    Inputs,
    Embedding,
    Inner,
    Biases,
}

impl FoldPlan {
    pub fn new(
        spec: FeatureSpec,
        architecture: Arc<Architecture>,
        (mask, bounds): (Option<Network>, Option<Bounds>),
        optimizer: Optimizer,
    ) -> Self {
        let (plain, mut runs) = (architecture.plain_features(), Vec::new());
        for (depth, layer) in architecture.layers.iter().enumerate() {
            if depth == 0 {
                for panel in layer.weights().step_by(layer.size.inputs) {
                    runs.push((panel..panel + plain, Role::Inputs));
                    runs.push((panel + plain..panel + layer.size.inputs, Role::Embedding));
                }
            } else if layer.is_output || optimizer == Optimizer::AdamW {
                runs.push((layer.weights(), Role::Inner));
            }
            runs.push((layer.biases(), Role::Biases));
        }
        runs.retain(|(run, _)| !run.is_empty());
        Self { spec, architecture, mask, bounds, runs }
    }

    pub fn view<'a>(&'a self, parameters: &'a [Lanes]) -> View<'a> {
        View { architecture: &self.architecture, parameters }
    }

    pub fn network(&self, parameters: Vec<Lanes>) -> Network {
        Network { architecture: Arc::clone(&self.architecture), parameters }
    }
}

impl Plan {
    pub fn new(problem: &Arc<Problem>, candidate: Candidate) -> Arc<Self> {
        let of_fold = |fold: usize| {
            let architecture = Arc::new(candidate.architecture(problem, fold));
            let mask = (candidate.density < 1.0).then(|| draw_edges(&architecture, &candidate));
            let bounds =
                problem.slopes(&architecture.features).map(|it| Slopes::drawn(it, &architecture).bounds(&architecture));
            FoldPlan::new(candidate.feature_spec(fold), architecture, (mask, bounds), candidate.design.optimizer)
        };
        let mut task = problem.task.clone();
        if let (Task::Regression(task), Some(power)) = (&mut task, candidate.design.tweedie_power.0) {
            task.power = power;
        }
        Arc::new(Self {
            problem: Arc::clone(problem),
            task,
            folds: (0..problem.folds.len()).map(of_fold).collect(),
            candidate,
        })
    }

    /// From each fold's parameters.
    pub fn trained(&self, row: Row, parameters: Vec<Vec<Lanes>>) -> Trained {
        Trained {
            row,
            networks: self.folds.iter().zip(parameters).map(|(fold, it)| (fold.spec, fold.network(it))).collect(),
        }
    }

    /// The network that one fold's replicas would be saved as.
    pub(super) fn finished(&self, replicas: &[Replica]) -> Network {
        let mut network =
            self.folds[replicas[0].fold].network(vector::mean(replicas.iter().map(|replica| &replica.average[..])));
        network.shift_outputs(self.problem.thinning_shift.iter().copied());
        network
    }

    /// Biases and present edges.
    pub fn weights(&self) -> u64 {
        self.folds[0].mask.as_ref().map_or_else(|| self.folds[0].architecture.weights(1.0), Network::weights)
    }

    /// With no decay or lasso.
    fn step(&self, number: u64) -> Step {
        Step::new(number, self.candidate.learning_rate).averaging_every(self.problem.spec.recipe.average_period, number)
    }

    pub fn scratch(&self, fold: usize) -> Scratch {
        Scratch::new(&self.folds[fold].architecture, self.problem.encoder.columns.len())
    }

    pub fn first_weights(&self, fold: usize) -> Vec<Lanes> {
        let stream = &mut Stream::at(self.candidate.seed, Purpose::Weights, [fold as u64, 0]);
        let variance = |layer: &Layer, inputs| layer.gain() / layer.edges(inputs, self.candidate.density) as f64;
        let FoldPlan { spec, architecture, mask, bounds, .. } = &self.folds[fold];
        let columns = self.problem.encoder.columns_in(*spec).count();
        let mut network =
            Network::random(Arc::clone(architecture), columns, stream, |layer, it| (3.0 * variance(layer, it)).sqrt());
        for (output, &prior) in self.problem.priors.iter().enumerate() {
            *network.bias_mut(architecture.output_layer(), output) = prior;
        }
        bounds.iter().for_each(|bounds| bounds.reflect(&mut network.parameters));
        if let Some(mask) = mask {
            vector::multiply(&mut network.parameters, &mask.parameters);
        }
        network.parameters
    }
}

impl Learner for Plan {
    fn gradient(&self, weights: &[Lanes], fold: usize, rows: &[u32], room: &mut Workspace, gradient: &mut [Lanes]) {
        let problem = &self.problem;
        // The rows of an epoch's short last batch count no more than the others.
        let scale = 1.0 / problem.batch.min(problem.folds[0].training.len()) as f32;
        let rows = LossRows { targets: &problem.dataset.samples.targets, weights: &problem.loss_weights, rows, scale };
        self.folds[fold].view(weights).gradient(room, &*self.task, problem.columns(fold), rows, gradient);
    }

    fn mask(&self, fold: usize) -> Option<&Network> {
        self.folds[fold].mask.as_ref()
    }

    fn bounds(&self, fold: usize) -> Option<&Bounds> {
        self.folds[fold].bounds.as_ref()
    }

    fn muon_steps(&self, fold: usize, number: u64) -> impl Iterator<Item = (&Layer, Step)> {
        let Candidate { learning_rate, weight_decay, design, .. } = self.candidate;
        let inner = self.folds[fold].architecture.layers[1..]
            .iter()
            .filter(move |it| !it.is_output && design.optimizer == Optimizer::Muon);
        let kept = (1.0 - learning_rate * weight_decay) as f32;
        inner.map(move |layer| (layer, Step { size: learning_rate as f32, kept, ..self.step(number) }))
    }

    /// Biases do not decay.
    fn steps(&self, fold: usize, number: u64) -> impl Iterator<Item = (Range<usize>, Step)> {
        let Candidate { learning_rate, weight_decay, lasso, .. } = self.candidate;
        let plain = self.step(number);
        let decayed = |lasso: f64| Step {
            kept: (1.0 - learning_rate * weight_decay) as f32,
            shrink: (learning_rate * lasso) as f32,
            ..plain
        };
        let (inputs, embedding, inner) = (decayed(lasso), decayed(lasso + EMBEDDING_LASSO), decayed(0.0));
        self.folds[fold].runs.iter().map(move |(run, role)| {
            let step = match role {
                Role::Inputs => inputs,
                Role::Embedding => embedding,
                Role::Inner => inner,
                Role::Biases => plain,
            };
            (run.clone(), step)
        })
    }
}

fn draw_edges(architecture: &Arc<Architecture>, candidate: &Candidate) -> Network {
    let mut stream = Stream::new(candidate.seed, Purpose::Edges);
    let mut mask = Network::zeros(Arc::clone(architecture));
    for layer in &architecture.layers {
        let mut inputs: Vec<usize> = (0..layer.size.inputs).collect();
        for unit in 0..layer.size.units {
            stream.shuffle(&mut inputs);
            inputs[..layer.edges(inputs.len(), candidate.density)]
                .iter()
                .for_each(|&input| *mask.weight_mut(layer, unit, input) = 1.0);
        }
        mask.parameters[layer.biases()].fill(Lanes([1.0; LANES]));
    }
    mask
}
