//! The few calls into MPI. All are made from the thread that called [`start`].

use std::cell::RefCell;

use mpi::{
    Threading,
    datatype::PartitionMut,
    environment::Universe,
    topology::SimpleCommunicator,
    traits::{Communicator, CommunicatorCollectives},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result};

thread_local! {
    static UNIVERSE: RefCell<Option<Universe>> = const { RefCell::new(None) };
}

/// This process's rank, and the number of ranks.
pub fn start() -> Result<(usize, usize)> {
    let (universe, _) =
        mpi::initialize_with_threading(Threading::Funneled).ok_or_else(|| Error::failure("MPI was already started"))?;
    let world = universe.world();
    UNIVERSE.set(Some(universe));
    Ok((world.rank() as usize, world.size() as usize))
}

pub fn all_gather<T: Serialize + DeserializeOwned>(ours: &T) -> Result<Vec<T>> {
    let garbled = |cause| Error::failure(format!("a message between ranks is garbled: {cause}"));
    let world = SimpleCommunicator::world();
    // Never empty: Open MPI takes an empty vector's address for `MPI_IN_PLACE`. Decoding ignores the extra byte.
    let message = postcard::to_stdvec(&(ours, 0u8)).map_err(garbled)?;
    let mut lengths = vec![0u64; world.size() as usize];
    world.all_gather_into(&(message.len() as u64), &mut lengths[..]);

    let total = i32::try_from(lengths.iter().sum::<u64>()).map_err(|_| {
        Error::failure("the ranks' messages come to more than the 2 GiB that MPI can count")
            .cure("Use a smaller network, --batch, --ensemble or --replicas.")
    })?;
    let counts: Vec<i32> = lengths.iter().map(|&length| length as i32).collect();
    let starts: Vec<i32> = counts.iter().scan(0, |next, count| Some(std::mem::replace(next, *next + count))).collect();
    let mut all = vec![0u8; total as usize];
    world.all_gather_varcount_into(&message[..], &mut PartitionMut::new(&mut all[..], &counts[..], &starts[..]));

    let parts = starts.iter().zip(&counts).map(|(&start, &count)| &all[start as usize..][..count as usize]);
    parts.map(|part| postcard::from_bytes(part).map_err(garbled)).collect()
}

pub fn finish(status: u8) {
    // Dropping the universe finalises MPI.
    if let Some(universe) = UNIVERSE.take()
        && status != 0
    {
        universe.world().abort(status.into());
    }
}

#[cfg(test)]
mod tests {
    use std::{env, process::Command};

    use crate::parallel::{Cluster, Machine, Stop};

    /// Starts itself under `mpirun`, where one rank's worker panics while the other ranks wait for its result.
    #[test]
    fn a_rank_that_panics_ends_the_job() {
        let cluster = Cluster::join().unwrap();
        if cluster.ranks() > 1 {
            let machine = Machine::new(crate::parallel::Workers::start(1).unwrap(), cluster, Stop::default()).unwrap();
            let failure = machine.map(vec![0, 1, 2], |job| if job == 1 { panic!("job {job}") } else { Ok(job) });
            eprintln!("{}", failure.unwrap_err());
            return Cluster::leave(7);
        }
        let loopback = "--allow-run-as-root --oversubscribe --bind-to none --timeout 60 --mca pml ob1 \
                        --mca btl self,vader --mca oob_tcp_if_include lo -n 3";
        let mut job = Command::new("mpirun");
        job.args(loopback.split_whitespace()).arg(env::current_exe().unwrap());
        let ended = job.args(["a_rank_that_panics_ends_the_job", "--nocapture"]).output().unwrap();
        assert!(String::from_utf8_lossy(&ended.stderr).contains("a thread panicked: job 1"));
        assert_eq!(ended.status.code(), Some(7));
    }
}
