//! One network in training: its weights, its optimiser, and its place in its rows.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Plan, shard::Shard};
use crate::{
    Result,
    math::{
        adam::{Moments, Step},
        muon,
        random::{Purpose, Stream},
        vector::{self, Lanes},
    },
    network::{Architecture, Bounds, Layer, Network, Workspace},
    parallel::Stop,
};

/// Slices have a fixed size, so the order of addition does not depend on the thread or rank count.
pub const SLICE_ROWS: usize = 256;
/// With `--focus`, one epoch in this many is a full pass.
const FOCUS_PERIOD: u32 = 4;

/// What the training loop needs to know of a network: a candidate's [`Plan`], or a student's schedule.
pub trait Learner {
    /// Writes the gradient of one slice of a batch.
    fn gradient(&self, weights: &[Lanes], fold: usize, rows: &[u32], room: &mut Workspace, gradient: &mut [Lanes]);

    /// 1 for each parameter that may change, and 0 elsewhere; `None` if all may.
    fn mask(&self, _fold: usize) -> Option<&Network> {
        None
    }

    fn bounds(&self, _fold: usize) -> Option<&Bounds> {
        None
    }

    /// What step `number`, from 1, does to each run of parameters.
    fn steps(&self, fold: usize, number: u64) -> impl Iterator<Item = (Range<usize>, Step)>;

    /// The same for the layers whose weights Muon moves, which no run holds.
    fn muon_steps(&self, _fold: usize, _number: u64) -> impl Iterator<Item = (&Layer, Step)> {
        std::iter::empty()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Replica {
    pub fold: usize,
    /// Among the replicas of its fold.
    pub number: usize,
    pub weights: Vec<Lanes>,
    /// The running average of the weights, which is what is scored and saved.
    pub average: Vec<Lanes>,
    pub moments: Vec<Moments>,
    pub steps: u64,
    pub rows_seen: u64,
    pub epoch: u32,
    pub rows_done: usize,
    pub hard_rows: Vec<u32>,
    /// This epoch's rows. Empty between epochs, and drawn again when it is needed.
    #[serde(skip)]
    pub order: Vec<u32>,
    #[serde(skip)]
    pub muon: muon::Room,
}

#[derive(Clone, Default)]
pub struct Batch {
    pub rows: Vec<u32>,
    pub fold: usize,
}

/// Room for the gradient of a batch.
pub struct Scratch {
    room: Workspace,
    pub gradient: Vec<Lanes>,
    slice: Vec<Lanes>,
}

impl Replica {
    pub fn new(weights: Vec<Lanes>, fold: usize, number: usize) -> Self {
        let (average, moments) = (weights.clone(), vec![Moments::default(); weights.len()]);
        Self { fold, number, weights, average, moments, ..Self::default() }
    }

    /// Trains on this thread, up to the first end of a batch that is `goal` epochs from the start.
    pub fn advance(&mut self, plan: &Plan, goal: f64, scratch: &mut Scratch, stop: &Stop) -> Result<()> {
        self.train(plan, scratch, stop, |replica, batch| replica.next_batch(plan, goal, batch))
    }

    /// Takes a step for each batch, until `next_batch` fills no more.
    pub fn train(
        &mut self,
        learner: &impl Learner,
        scratch: &mut Scratch,
        stop: &Stop,
        mut next_batch: impl FnMut(&mut Self, &mut Batch) -> bool,
    ) -> Result<()> {
        let mut batch = Batch::default();
        while next_batch(self, &mut batch) {
            scratch.compute(learner, &self.weights, &batch, stop)?;
            self.apply(learner, &mut scratch.gradient);
        }
        self.muon = Default::default();
        Ok(())
    }

    /// Fills `batch`, unless the goal has been reached.
    pub fn next_batch(&mut self, plan: &Plan, goal: f64, batch: &mut Batch) -> bool {
        let left = goal - f64::from(self.epoch);
        if left > 0.0 && self.order.is_empty() {
            self.order = self.draw_order(plan);
        }
        if self.rows_done as f64 >= left * self.order.len() as f64 {
            return false;
        }
        batch.fold = self.fold;
        batch.rows.clear();
        batch.rows.extend(self.order[self.rows_done..].iter().take(plan.problem.batch));
        self.rows_done += batch.rows.len();
        self.rows_seen += batch.rows.len() as u64;
        if self.rows_done == self.order.len() {
            (self.epoch, self.rows_done, self.order) = (self.epoch + 1, 0, Vec::new());
        }
        true
    }

    pub fn apply(&mut self, learner: &impl Learner, gradient: &mut [Lanes]) {
        self.steps += 1;
        let Self { weights, average, moments, muon, .. } = self;
        Shard { range: 0..weights.len(), weights, average, moments }.step(
            learner,
            (self.fold, self.steps),
            gradient,
            muon,
        );
    }

    fn draw_order(&mut self, plan: &Plan) -> Vec<u32> {
        let training = &plan.problem.folds[self.fold].training;
        let mut order = match (plan.problem.spec.training.focus, self.epoch % FOCUS_PERIOD) {
            (None, _) | (_, 0) => training.clone(),
            (Some(share), phase) => {
                if phase == 1 && self.rows_done == 0 {
                    self.hard_rows = self.hardest(plan, training, share);
                }
                self.hard_rows.clone()
            }
        };
        let place = [((self.number as u64) << 32) | self.fold as u64, self.epoch.into()];
        Stream::at(plan.candidate.seed, Purpose::RowOrder, place).shuffle(&mut order);
        order
    }

    /// The share of `rows` with the largest errors, and at least a batch.
    fn hardest(&self, plan: &Plan, rows: &[u32], share: f64) -> Vec<u32> {
        let problem = &plan.problem;
        let outputs = problem.outputs(self.fold, plan.folds[self.fold].view(&self.average), rows);
        let error = |(&row, outputs): (&u32, &[f32])| {
            let miss = problem.task.miss(outputs, problem.dataset.samples.targets[[row as usize, 0]]);
            (miss * f64::from(problem.loss_weights[row as usize]), row)
        };
        let mut errors: Vec<_> = rows.iter().zip(outputs.chunks(problem.task.scored_outputs())).map(error).collect();
        errors.sort_by(|a, b| b.0.total_cmp(&a.0));
        let kept = ((rows.len() as f64 * share).round() as usize).max(plan.problem.batch);
        errors.into_iter().take(kept).map(|(_, row)| row).collect()
    }
}

impl Batch {
    pub fn slices(&self) -> usize {
        self.rows.len().div_ceil(SLICE_ROWS)
    }

    fn slice(&self, number: usize) -> &[u32] {
        &self.rows[number * SLICE_ROWS..self.rows.len().min((number + 1) * SLICE_ROWS)]
    }
}

impl Scratch {
    pub fn new(architecture: &Architecture, columns: usize) -> Self {
        Self {
            room: Workspace::new(architecture, columns),
            gradient: Lanes::zeros(architecture.lanes()),
            slice: Vec::new(),
        }
    }

    /// The gradient of a whole batch: that of its first slice, plus the others in order.
    pub fn compute(&mut self, learner: &impl Learner, weights: &[Lanes], batch: &Batch, stop: &Stop) -> Result<()> {
        stop.check()?;
        self.compute_slice(learner, weights, batch, 0);
        for number in 1..batch.slices() {
            stop.check()?;
            self.slice.resize(self.gradient.len(), Lanes::default());
            learner.gradient(weights, batch.fold, batch.slice(number), &mut self.room, &mut self.slice);
            vector::add(&mut self.gradient, &self.slice);
        }
        Ok(())
    }

    pub fn compute_slice(&mut self, learner: &impl Learner, weights: &[Lanes], batch: &Batch, number: usize) {
        learner.gradient(weights, batch.fold, batch.slice(number), &mut self.room, &mut self.gradient);
    }
}
