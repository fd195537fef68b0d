//! How a student trains: on batches drawn from the transfer set, at a rate that warms up and then falls to zero.

use std::ops::Range;

use super::{Student, TransferSet};
use crate::{
    Result,
    math::{adam::Step, random::Stream, vector::Lanes},
    network::{Architecture, Bounds, Network, Slopes, View, Workspace},
    parallel::Stop,
    train::{Batch, Learner, Replica, Scratch},
};

const BATCH: usize = 256;
const WEIGHT_DECAY: f64 = 0.01;
const WARM_STEPS: f64 = 16.0;

pub struct DistillSchedule<'a> {
    pub transfer: &'a TransferSet,
    pub steps: u64,
    pub rate: f64,
}

impl DistillSchedule<'_> {
    /// With a fresh optimiser. A student that diverges stays as it was.
    pub fn train(&self, student: &mut Student, stream: &mut Stream, stop: &Stop) -> Result<()> {
        let architecture = student.network.architecture.clone();
        let mut replica = Replica::new(student.network.parameters.clone(), 0, 0);
        let mut scratch = Scratch::new(&architecture, self.transfer.columns.ncols());
        let bounds =
            self.transfer.slopes(&architecture).map(|it| Slopes::of(it, &student.network).bounds(&architecture));
        replica.train(&(self, &*architecture, bounds), &mut scratch, stop, |replica, Batch { rows, .. }| {
            rows.resize(if replica.steps < self.steps { BATCH } else { 0 }, 0);
            self.transfer.draw(stream, rows);
            !rows.is_empty()
        })?;
        let trained = Network { architecture, parameters: replica.weights };
        if trained.is_finite() {
            student.network = trained;
        }
        Ok(())
    }
}

impl Learner for (&DistillSchedule<'_>, &Architecture, Option<Bounds>) {
    fn gradient(&self, parameters: &[Lanes], _: usize, rows: &[u32], room: &mut Workspace, gradient: &mut [Lanes]) {
        let (transfer, network) = (self.0.transfer, View { architecture: self.1, parameters });
        network.gradient(room, &*transfer.distillation.problem.task, &transfer.columns, transfer.of(rows), gradient);
    }

    fn bounds(&self, _: usize) -> Option<&Bounds> {
        self.2.as_ref()
    }

    fn steps(&self, _: usize, number: u64) -> impl Iterator<Item = (Range<usize>, Step)> {
        let DistillSchedule { steps, rate, .. } = *self.0;
        let rate = rate * (number as f64 / WARM_STEPS).min(1.0 - (number - 1) as f64 / steps as f64);
        [(0..self.1.lanes(), Step { kept: (1.0 - rate * WEIGHT_DECAY) as f32, ..Step::new(number, rate) })].into_iter()
    }
}
