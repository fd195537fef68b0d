//! The ranks of an MPI job, or one process standing alone.

use std::ops::Range;

use serde::{Serialize, de::DeserializeOwned};

use super::launch::{ALONE_VARIABLE, Launch};
use crate::{Error, Result, notice::Notice};

/// Only the thread that joined may send messages.
pub struct Cluster {
    rank: usize,
    ranks: usize,
    /// The tasks of an `srun` that did not join them. Each is alone, and they may all have the same command.
    tasks_apart: Option<u64>,
}

impl Cluster {
    pub fn alone() -> Self {
        Self { rank: 0, ranks: 1, tasks_apart: None }
    }

    /// Joins the job of the MPI launcher that started this process, if one did.
    pub fn join() -> Result<Self> {
        match Launch::of_this_process() {
            Launch::Alone => Ok(Self::alone()),
            Launch::Tasks(tasks) => Ok(Self { tasks_apart: Some(tasks), ..Self::alone() }),
            #[cfg(feature = "mpi")]
            Launch::Ranks => super::mpi::start().map(|(rank, ranks)| Self { rank, ranks, tasks_apart: None }),
            #[cfg(not(feature = "mpi"))]
            Launch::Ranks => Err(Error::usage(
                "an MPI launcher started this seedscan, which was built without MPI: every rank would repeat the work",
            )
            .cure(format!(
                "Build it with `--features mpi`, or give each rank a `scan --shard I/N` and set {ALONE_VARIABLE}=1."
            ))),
        }
    }

    /// Refuses a scan that is no shard, where every task of an `srun` would run all of it.
    pub fn check_whole_scan(&self) -> Result<()> {
        let Some(tasks) = self.tasks_apart else { return Ok(()) };
        Err(Error::usage(format!("srun started {tasks} tasks that MPI does not join: each would run the whole scan"))
            .cure(format!("Give each task its own --shard I/{tasks}, {}.", Self::other_cures())))
    }

    /// Warns where every task of an `srun` may be training the same networks. They may as well have a seed each.
    pub fn repeated_training(&self) -> Option<Notice> {
        let (tasks, cures) = (self.tasks_apart?, Self::other_cures());
        Some(Notice::Warning(format!(
            "srun started {tasks} tasks that MPI does not join, so each trains alone; {cures}"
        )))
    }

    fn other_cures() -> String {
        let build = if cfg!(feature = "mpi") { "" } else { " and a build with `--features mpi`" };
        format!(
            "use srun --ntasks=1, or use srun --mpi=pmix{build}. If the tasks' commands differ, set {ALONE_VARIABLE}=1"
        )
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    pub fn ranks(&self) -> usize {
        self.ranks
    }

    /// This rank's items and the others, the costliest first. Each goes to the rank with the least work so far.
    pub fn divide<T>(&self, mut items: Vec<T>, cost: impl Fn(&T) -> u64) -> [Vec<T>; 2] {
        items.sort_by_cached_key(|item| std::cmp::Reverse(cost(item)));
        let mut loads = Vec::from_iter((0..self.ranks()).map(|rank| (0_u128, rank)));
        let is_ours = |item: &T| {
            let (load, rank) = loads.iter_mut().min().expect("there is a rank");
            *load += u128::from(cost(item));
            *rank == self.rank()
        };
        items.into_iter().partition(is_ours).into()
    }

    /// Every rank works; the leader also writes.
    pub fn is_leader(&self) -> bool {
        self.rank == 0
    }

    /// This rank's run of `count` items. It may be empty.
    pub fn share(&self, count: usize) -> Range<usize> {
        (count * self.rank).div_ceil(self.ranks)..(count * (self.rank + 1)).div_ceil(self.ranks)
    }

    /// Every rank's value, in rank order. Floats are gathered and never reduced, since a reduction's order of addition
    /// depends on the rank count.
    pub fn all_gather<T: Serialize + DeserializeOwned>(&self, ours: T) -> Result<Vec<T>> {
        #[cfg(feature = "mpi")]
        if self.ranks > 1 {
            return super::mpi::all_gather(&ours);
        }
        Ok(vec![ours])
    }

    /// Fails unless all ranks hold the same `setup`.
    pub fn agree(&self, what: &str, setup: &str) -> Result<()> {
        let all = self.all_gather(setup.to_owned())?;
        match all.iter().position(|theirs| *theirs != all[0]) {
            None => Ok(()),
            Some(rank) => {
                Err(Error::failure(format!("ranks 0 and {rank} differ in {what}: {} against {}", all[0], all[rank]))
                    .cure("Give every rank the same files, flags and version of seedscan."))
            }
        }
    }

    /// Ends this rank's part. After a failure it ends the whole job, or the others would wait for this rank for ever.
    pub fn leave(_status: u8) {
        #[cfg(feature = "mpi")]
        super::mpi::finish(_status);
    }
}
