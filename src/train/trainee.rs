//! One candidate in training: a learner for each fold and replica, and the best epoch so far.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Learner, Plan, Row, Scratch, TestFigures, Trained};
use crate::{
    Result,
    math::vector::{self, Lanes},
    metrics::Figures,
    model::average,
    network::Network,
    parallel::Stop,
};

#[derive(Clone)]
pub struct Trainee {
    pub plan: Arc<Plan>,
    pub state: State,
}

/// Checkpoints store this, so its fields are part of their format.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    /// Fold after fold, each with all its replicas.
    pub learners: Vec<Learner>,
    pub epoch: u32,
    /// `None` before the first measurement.
    pub latest: Option<Figures>,
    pub best: Option<Best>,
    /// Whether a weight or an output has stopped being a number.
    pub has_diverged: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Best {
    pub epoch: u32,
    pub figures: Figures,
    /// For each fold.
    pub parameters: Vec<Vec<Lanes>>,
}

impl Trainee {
    pub fn new(plan: Arc<Plan>, replicas: usize) -> Self {
        let first_weights = (0..plan.problem.folds.len()).map(|fold| plan.first_weights(fold)).collect();
        Self::starting_from(plan, first_weights, replicas)
    }

    /// With fresh optimisers, from one set of weights for each fold.
    pub fn starting_from(plan: Arc<Plan>, weights: Vec<Vec<Lanes>>, replicas: usize) -> Self {
        let learners = (weights.iter().enumerate())
            .flat_map(|(fold, weights)| (0..replicas).map(move |replica| Learner::new(weights.clone(), fold, replica)));
        Self {
            state: State { learners: learners.collect(), epoch: 0, latest: None, best: None, has_diverged: false },
            plan,
        }
    }

    pub fn replicas(&self) -> usize {
        self.state.learners.len() / self.plan.problem.folds.len()
    }

    /// Trains on this thread, measuring after every epoch.
    pub fn train_until(&mut self, epochs: u32, stop: &Stop) -> Result<()> {
        let mut scratch = Scratch::new(&self.plan);
        if self.state.latest.is_none() {
            self.measure();
        }
        while self.state.epoch < epochs && !self.state.has_diverged {
            self.state.epoch += 1;
            for learner in &mut self.state.learners {
                learner.advance(&self.plan, self.state.epoch.into(), &mut scratch, stop)?;
            }
            self.measure();
        }
        Ok(())
    }

    fn measure(&mut self) {
        let (networks, problem) = (self.networks(), &self.plan.problem);
        let outputs = (networks.iter().zip(&problem.folds))
            .flat_map(|(network, fold)| network.view().first_outputs(&problem.dataset.samples.inputs, &fold.held_out));
        let outputs: Vec<f32> = outputs.collect();
        self.record(networks, &outputs);
    }

    /// Each fold's network as it would be saved now.
    pub fn networks(&self) -> Vec<Network> {
        let finished = |replicas: &[Learner]| {
            let mut network = self.plan.network(vector::mean(replicas.iter().map(|learner| &learner.average[..])));
            network.shift_output(self.plan.problem.thinning_shift);
            network
        };
        self.state.learners.chunks(self.replicas()).map(finished).collect()
    }

    /// Judges [`Trainee::networks`] by their outputs for the held-out rows, and keeps them if they are the best yet.
    pub fn record(&mut self, networks: Vec<Network>, outputs: &[f32]) {
        let (problem, state) = (&self.plan.problem, &mut self.state);
        let figures = problem.figures(outputs, &problem.truth, None);
        let Some(figures) = figures.filter(|_| networks.iter().all(Network::is_finite)) else {
            state.has_diverged = true;
            return;
        };
        state.latest = Some(figures);
        if state.best.as_ref().is_none_or(|best| problem.rank_by().compare(&figures, &best.figures).is_lt()) {
            let parameters = networks.into_iter().map(|network| network.parameters).collect();
            state.best = Some(Best { epoch: state.epoch, figures, parameters });
        }
    }

    /// At the best epoch so far. `None` if there is none, or if its outputs for the test rows are not numbers.
    pub fn row(&self) -> Option<Row> {
        let (best, problem) = (self.state.best.as_ref()?, &self.plan.problem);
        let mut row = Row {
            candidate: self.plan.candidate.clone(),
            weights: self.plan.weights(),
            epochs: self.state.epoch,
            best_epoch: best.epoch,
            figures: best.figures,
            test: None,
        };
        if let Some(test) = &problem.dataset.split.test {
            let inputs = &problem.dataset.samples.inputs;
            let outputs =
                average(best.parameters.iter().map(|fold| self.plan.view(fold).first_outputs(inputs, &test.rows)));
            let Figures { fpr, fnr, auc, .. } =
                problem.figures(&outputs, &problem.truth_of(test), Some(best.figures.cutoff))?;
            row.test = Some(TestFigures { fpr, fnr, auc });
        }
        Some(row)
    }

    pub fn trained(&self) -> Option<Trained> {
        let networks = self.state.best.as_ref()?.parameters.iter().map(|fold| self.plan.network(fold.clone()));
        Some(Trained { row: self.row()?, networks: networks.collect() })
    }
}
