//! One candidate in training: its replicas for each fold, and the best epoch so far.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Executor, Plan, Replica, Row, Trained, fit::fit};
use crate::{
    Result,
    math::vector::Lanes,
    network::{Network, average},
    parallel::Stop,
    spec::{EarlyStopping, Training},
    task::{Figure, Figures},
};

/// A network has stalled once it has gone without gain for these epochs and half of those that led to its best.
const STALL_EPOCHS: u32 = 5;

#[derive(Clone)]
pub struct Trial {
    pub plan: Arc<Plan>,
    /// The most that it trains for.
    pub epochs: u32,
    pub state: TrialState,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TrialState {
    /// Fold after fold, each with all its replicas.
    pub replicas: Vec<Replica>,
    pub epoch: u32,
    /// `None` before the first measurement.
    pub latest: Option<Figures>,
    pub best: Option<BestEpoch>,
    /// Whether a weight or an output has stopped being a number.
    pub has_diverged: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BestEpoch {
    pub epoch: u32,
    pub figures: Figures,
    /// For each fold.
    pub parameters: Vec<Vec<Lanes>>,
}

impl TrialState {
    /// All that a row and its networks are made from.
    pub(super) fn without_replicas(&self) -> Self {
        Self { replicas: Vec::new(), best: self.best.clone(), ..*self }
    }
}

impl Trial {
    pub fn new(plan: Arc<Plan>, epochs: u32) -> Self {
        let first_weights = (0..plan.problem.folds.len()).map(|fold| plan.first_weights(fold)).collect();
        Self::starting_from(plan, first_weights, epochs)
    }

    /// With fresh optimisers, from one set of weights for each fold.
    pub fn starting_from(plan: Arc<Plan>, weights: Vec<Vec<Lanes>>, epochs: u32) -> Self {
        let copies = plan.problem.spec.training.mode.replicas();
        let replicas = (weights.iter().enumerate())
            .flat_map(|(fold, weights)| (0..copies).map(move |number| Replica::new(weights.clone(), fold, number)));
        Self { state: TrialState { replicas: replicas.collect(), ..TrialState::default() }, plan, epochs }
    }

    /// About how long its epochs take, beside those of others.
    pub fn work(&self) -> u64 {
        let rows = self.plan.problem.folds[0].training.len() as u64;
        self.plan.folds[0].architecture.cost().saturating_mul(rows.saturating_mul(self.epochs.into()))
    }

    pub fn training(&self) -> Training {
        self.plan.problem.spec.training
    }

    /// Whether a stored state has the shape of this trial's, so that training on from it stays in bounds.
    pub fn could_reach(&self, state: &TrialState) -> bool {
        let (lanes, problem) = (|fold: usize| self.plan.folds[fold].architecture.lanes(), &self.plan.problem);
        let fits = |(ours, it): (&Replica, &Replica)| {
            (it.fold, it.number, it.epoch, it.rows_done) == (ours.fold, ours.number, state.epoch, 0)
                && [it.weights.len(), it.average.len(), it.moments.len()] == [lanes(ours.fold); 3]
                && it.hard_rows.iter().all(|&row| (row as usize) < problem.loss_weights.len())
        };
        let is_whole = |best: &BestEpoch| {
            best.epoch <= state.epoch && best.parameters.iter().map(Vec::len).eq((0..problem.folds.len()).map(lanes))
        };
        state.replicas.len() == self.state.replicas.len()
            && self.state.replicas.iter().zip(&state.replicas).all(fits)
            && state.best.as_ref().map_or(state.epoch == 0, is_whole)
    }

    /// Trains on this thread.
    pub fn train_until(&mut self, epochs: u32, stop: &Stop) -> Result<()> {
        self.epochs = epochs;
        fit(std::slice::from_mut(self), Executor::Thread(stop), |_| Ok(())).map(drop)
    }

    pub fn has_finished(&self) -> bool {
        self.ends_at(self.state.epoch)
    }

    /// Whether it would end at this epoch, if it gained nothing before.
    pub(super) fn ends_at(&self, epoch: u32) -> bool {
        let Training { block, early_stopping: EarlyStopping { error, patience, .. }, .. } = self.training();
        let Some(best) = &self.state.best else { return true };
        self.state.has_diverged
            || epoch >= self.epochs
            || self.stalls_at(epoch)
            || error.is_some_and(|enough| best.figures.value(Figure::Error) <= enough)
            || patience.is_some_and(|blocks| (epoch - best.epoch) / block >= blocks)
    }

    pub fn has_stalled(&self) -> bool {
        self.stalls_at(self.state.epoch)
    }

    fn stalls_at(&self, epoch: u32) -> bool {
        let is_past = |best: &BestEpoch| epoch >= best.epoch.saturating_add(best.epoch / 2 + STALL_EPOCHS);
        self.training().early_stopping.when_stalled && self.state.best.as_ref().is_some_and(is_past)
    }

    /// The epoch at which its next block ends.
    pub(super) fn goal(&self) -> u32 {
        self.goal_after(self.state.epoch)
    }

    pub(super) fn goal_after(&self, epoch: u32) -> u32 {
        epoch.saturating_add(self.training().block).min(self.epochs)
    }

    /// Each fold's network as it would be saved now.
    pub(super) fn networks(&self) -> Vec<Network> {
        self.state
            .replicas
            .chunks(self.training().mode.replicas())
            .map(|replicas| self.plan.finished(replicas))
            .collect()
    }

    /// Scores [`Trial::networks`] by their outputs for the held-out rows, and keeps them if they are the best yet.
    pub(super) fn record(&mut self, networks: Vec<Network>, outputs: &[f32]) {
        let (problem, state) = (&self.plan.problem, &mut self.state);
        let figures = problem.figures(outputs);
        let Some(figures) = figures.filter(|_| networks.iter().all(Network::is_finite)) else {
            state.has_diverged = true;
            return;
        };
        state.latest = Some(figures);
        if state.best.as_ref().is_none_or(|best| figures.compare(&best.figures, problem.rank_by).is_lt()) {
            let parameters = networks.into_iter().map(|network| network.parameters).collect();
            state.best = Some(BestEpoch { epoch: state.epoch, figures, parameters });
        }
    }

    /// At the best epoch so far. `None` if there is none, or if its outputs for the test rows are not numbers.
    pub fn row(&self) -> Option<Row> {
        let (best, problem) = (self.state.best.as_ref()?, &self.plan.problem);
        let test = match &problem.dataset.split.test {
            Some(test) => {
                let folds = self
                    .plan
                    .folds
                    .iter()
                    .zip(&best.parameters)
                    .map(|(fold, it)| problem.outputs(0, fold.view(it), &test.rows));
                Some(problem.task.figures(&average(folds), &problem.truth_of(test), Some(&best.figures))?)
            }
            None => None,
        };
        Some(Row {
            candidate: self.plan.candidate.clone(),
            weights: self.plan.weights(),
            epochs: if self.has_stalled() { self.epochs } else { self.state.epoch },
            best_epoch: best.epoch,
            figures: best.figures,
            test: test.map(|figures| figures.only(problem.task.columns().test)),
        })
    }

    pub fn trained(&self) -> Option<Trained> {
        Some(self.plan.trained(self.row()?, self.state.best.as_ref()?.parameters.clone()))
    }
}
