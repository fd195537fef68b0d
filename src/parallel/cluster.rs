//! The ranks of an MPI job, or one process standing alone.

use std::{env, ops::Range};

use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result};

/// Only the thread that joined may send messages.
pub struct Cluster {
    rank: usize,
    ranks: usize,
}

/// What Open MPI, and the PMI of MPICH, Intel MPI and SLURM, tell the processes that they start.
const SIZE_VARIABLES: [&str; 2] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"];

impl Cluster {
    pub fn alone() -> Self {
        Self { rank: 0, ranks: 1 }
    }

    /// Joins the job of the MPI launcher that started this process, if one did.
    pub fn join() -> Result<Self> {
        let size = SIZE_VARIABLES.iter().find_map(|name| env::var(name).ok());
        let launched = size.as_ref().map_or_else(|| env::var_os("PMIX_RANK").is_some(), |size| size != "1");
        if !launched {
            return Ok(Self::alone());
        }
        #[cfg(feature = "mpi")]
        return super::mpi::start().map(|(rank, ranks)| Self { rank, ranks });
        #[cfg(not(feature = "mpi"))]
        Err(Error::usage(
            "an MPI launcher started this seedscan, which was built without MPI: every rank would repeat the work",
        )
        .cure("Build it with `--features mpi`, or run `scan --shard I/N` jobs without the launcher."))
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    pub fn ranks(&self) -> usize {
        self.ranks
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
