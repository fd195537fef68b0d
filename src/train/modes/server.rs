//! A parameter server: a locked entry for each network, and workers that never wait for each other's gradients.

use std::{
    ops::AddAssign,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    parallel::Stop,
    train::{Batch, Executor, Plan, Replica, Trial},
};

/// What the workers did. `pushed` is counted by them, and `steps` by the entries.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Traffic {
    pub pushed: u64,
    pub steps: u64,
    pub dropped: u64,
    pub lock_wait: Duration,
}

struct Entry {
    plan: Arc<Plan>,
    fold: usize,
    goal: f64,
    master: Mutex<Replica>,
}

pub fn advance(trials: &mut [&mut Trial], staleness: u64, executor: Executor<'_>) -> Result<Traffic> {
    let mut entries = Vec::new();
    for trial in trials.iter() {
        let entry = |replica: &Replica| Entry {
            plan: Arc::clone(&trial.plan),
            fold: replica.fold,
            goal: trial.goal().into(),
            master: Mutex::new(replica.clone()),
        };
        entries.extend(trial.state.replicas.iter().map(entry));
    }
    let entries = Arc::new(entries);
    let (pool, stop) = (Arc::clone(&entries), executor.stop());
    // Each worker starts at an entry of its own, and joins the others when that one is done.
    let shifts = executor.map((0..executor.cores()).collect(), move |worker: usize| {
        let mut traffic = Traffic::default();
        let mut turns = pool.iter().cycle().skip(worker % pool.len()).take(pool.len());
        turns.try_for_each(|entry| entry.serve(staleness, &stop, &mut traffic)).map(|()| traffic)
    })?;

    let mut traffic = Traffic::default();
    shifts.into_iter().for_each(|shift| traffic += shift);
    for (replica, entry) in trials.iter_mut().flat_map(|trial| &mut trial.state.replicas).zip(&*entries) {
        let master = entry.lock(&mut traffic)?;
        traffic.steps += master.steps - replica.steps;
        replica.clone_from(&master);
    }
    Ok(traffic)
}

impl Entry {
    fn lock(&self, traffic: &mut Traffic) -> Result<MutexGuard<'_, Replica>> {
        let asked = Instant::now();
        let master = self.master.lock().map_err(|_| Error::failure("a worker failed while it held a network"));
        traffic.lock_wait += asked.elapsed();
        master
    }

    /// One hold of the lock pushes a gradient, takes the next batch and pulls fresh weights.
    fn serve(&self, staleness: u64, stop: &Stop, traffic: &mut Traffic) -> Result<()> {
        let (mut scratch, mut batch, mut weights) = (self.plan.scratch(self.fold), Batch::default(), Vec::new());
        let mut master = self.lock(traffic)?;
        while master.next_batch(&self.plan, self.goal, &mut batch) {
            weights.clone_from(&master.weights);
            let pulled_at = master.steps;
            drop(master);

            scratch.compute(&*self.plan, &weights, &batch, stop)?;

            traffic.pushed += 1;
            master = self.lock(traffic)?;
            if master.steps - pulled_at > staleness {
                traffic.dropped += 1;
            } else {
                master.apply(&*self.plan, &mut scratch.gradient);
            }
        }
        Ok(())
    }
}

impl AddAssign for Traffic {
    fn add_assign(&mut self, other: Self) {
        self.pushed += other.pushed;
        self.steps += other.steps;
        self.dropped += other.dropped;
        self.lock_wait += other.lock_wait;
    }
}
