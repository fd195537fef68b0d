//! Where work runs: the threads of this process, and the ranks of a cluster.

mod cluster;
mod launch;
mod memory;
#[cfg(feature = "mpi")]
mod mpi;
mod panics;
pub mod pool;
mod stop;
mod workers;

pub use cluster::Cluster;
pub use launch::is_output_relayed;
pub use memory::times_in_memory;
pub use panics::*;
use serde::{Serialize, de::DeserializeOwned};
pub use stop::Stop;
pub use workers::{Pending, Workers};

use crate::Result;

/// The settings of the machine. Nothing in here can change a result.
pub struct Machine {
    pub workers: Workers,
    pub cluster: Cluster,
    pub stop: Stop,
    cores: usize,
}

/// The cores that this process may use.
pub fn usable_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Machine {
    pub fn new(workers: Workers, cluster: Cluster, stop: Stop) -> Result<Self> {
        Ok(Self { cores: cluster.all_gather(workers.threads())?.into_iter().sum(), workers, cluster, stop })
    }

    /// Threads over all ranks. Every rank has the same number, so it may decide how they divide their work.
    pub fn cores(&self) -> usize {
        self.cores
    }

    /// Divides jobs among ranks and their threads. Every rank passes the same items, and gets all results in order.
    pub fn map<T, R>(&self, items: Vec<T>, job: impl Fn(T) -> Result<R> + Send + Sync + 'static) -> Result<Vec<R>>
    where
        T: Send + 'static,
        R: Serialize + DeserializeOwned + Send + 'static,
    {
        self.gather(self.submit(items, job))
    }

    /// The same for jobs of unequal `cost`, so that the threads and the ranks end together.
    pub fn map_longest_first<T, R>(
        &self,
        items: Vec<T>,
        cost: impl Fn(&T) -> u64,
        job: impl Fn(T) -> Result<R> + Send + Sync + 'static,
    ) -> Result<Vec<R>>
    where
        T: Send + 'static,
        R: Serialize + DeserializeOwned + Send + 'static,
    {
        let [ours, _] = self.cluster.divide(items.into_iter().enumerate().collect(), |(_, item)| cost(item));
        let mut results = self.gather(self.workers.submit(ours, move |(place, item)| Ok((place, job(item)?))))?;
        results.sort_by_key(|&(place, _)| place);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// The first half of [`Machine::map`], which returns while this rank's jobs run.
    pub fn submit<T: Send + 'static, R: Send + 'static>(
        &self,
        items: Vec<T>,
        job: impl Fn(T) -> Result<R> + Send + Sync + 'static,
    ) -> Pending<R> {
        let share = self.cluster.share(items.len());
        self.workers.submit(items.into_iter().skip(share.start).take(share.len()).collect(), job)
    }

    /// The second half.
    pub fn gather<R: Serialize + DeserializeOwned + Send + 'static>(&self, pending: Pending<R>) -> Result<Vec<R>> {
        Ok(self.cluster.all_gather(pending.gather(|_| Ok(()))?)?.into_iter().flatten().collect())
    }
}
