//! A trial's folds as jobs of their own. They need not meet until early stopping could next end the trial.

use std::{iter::successors, sync::Arc};

use super::{Plan, Replica, Trial};
use crate::{Result, math::vector::Lanes, network::Network, parallel::Stop, spec::Mode};

/// A stretch holds a network and its outputs for each block, so it is limited in both.
const MOST_BLOCKS: usize = 9;
const MOST_BYTES: usize = 4 << 20;

/// Some blocks of one fold's training.
pub struct Stretch {
    plan: Arc<Plan>,
    replica: Replica,
    /// The epoch at which each block ends.
    ends: Vec<u32>,
    /// After each block so far: the network, and its outputs for the held-out rows.
    measured: Vec<(Network, Vec<f32>)>,
}

impl Stretch {
    pub fn train(&mut self, stop: &Stop) -> Result<()> {
        let (plan, fold) = (&*self.plan, self.replica.fold);
        let mut scratch = plan.scratch(fold);
        for &end in &self.ends {
            self.replica.advance(plan, end.into(), &mut scratch, stop)?;
            let network = plan.finished(std::slice::from_ref(&self.replica));
            let outputs = plan.problem.outputs(fold, network.view(), &plan.problem.folds[fold].held_out);
            self.measured.push((network, outputs));
        }
        Ok(())
    }
}

impl Trial {
    pub fn can_split(&self) -> bool {
        self.plan.folds.len() > 1 && self.training().mode == Mode::Sync && !self.has_finished()
    }

    /// One stretch for each fold. The trial lacks its replicas until they are joined again.
    pub fn split(&mut self) -> Vec<Stretch> {
        let problem = &self.plan.problem;
        let outputs = problem.folds[0].held_out.len() * problem.task.scored_outputs();
        let bytes = self.plan.folds[0].architecture.lanes() * size_of::<Lanes>() + outputs * size_of::<f32>();
        let next = |&epoch: &u32| (!self.ends_at(epoch)).then(|| self.goal_after(epoch));
        let ends = Vec::from_iter(successors(Some(self.goal()), next).take((MOST_BYTES / bytes).clamp(1, MOST_BLOCKS)));
        let stretch =
            |replica| Stretch { plan: Arc::clone(&self.plan), replica, ends: ends.clone(), measured: Vec::new() };
        self.state.replicas.drain(..).map(stretch).collect()
    }

    /// Records each block of the trained `stretches`, as if they had been measured together. They may be in any order.
    pub fn join(&mut self, mut stretches: Vec<Stretch>) {
        stretches.sort_by_key(|stretch| stretch.replica.fold);
        let (replicas, mut measured): (_, Vec<_>) =
            stretches.into_iter().map(|it| (it.replica, it.measured.into_iter())).unzip();
        self.state.replicas = replicas;
        while !self.has_finished()
            && let Some((networks, outputs)) = measured.iter_mut().map(Iterator::next).collect::<Option<(_, Vec<_>)>>()
        {
            self.state.epoch = self.goal();
            self.record(networks, &outputs.concat());
        }
    }
}
