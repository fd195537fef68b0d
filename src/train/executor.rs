//! Where the jobs of one training loop run.

use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Result,
    parallel::{Machine, Stop},
};

/// The results are the same on either.
#[derive(Clone, Copy)]
pub enum Executor<'a> {
    /// This thread, as for a candidate of a scan, which is one job itself.
    Thread(&'a Stop),
    Machine(&'a Machine),
}

impl Executor<'_> {
    pub fn stop(self) -> Stop {
        match self {
            Self::Thread(stop) => stop.clone(),
            Self::Machine(machine) => machine.stop.clone(),
        }
    }

    pub fn cores(self) -> usize {
        match self {
            Self::Thread(_) => 1,
            Self::Machine(machine) => machine.cores(),
        }
    }

    pub fn map<T, R>(self, items: Vec<T>, job: impl Fn(T) -> Result<R> + Send + Sync + 'static) -> Result<Vec<R>>
    where
        T: Send + 'static,
        R: Serialize + DeserializeOwned + Send + 'static,
    {
        match self {
            Self::Thread(_) => items.into_iter().map(job).collect(),
            Self::Machine(machine) => machine.map(items, job),
        }
    }
}
