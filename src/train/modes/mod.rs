//! The three ways to spread the training of a block over threads and ranks.

mod average;
mod server;
mod sync;

use std::fmt;

pub use server::Traffic;

use super::Trainee;
use crate::{Error, Result, parallel::Machine, text::exact};

const MOST_REPLICAS: usize = 65_536;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    /// Every batch has one gradient, whoever computes it.
    #[default]
    Sync,
    /// Copies train apart, and are averaged every so many epochs.
    Average { replicas: usize, sync_every: f64 },
    /// Workers push gradients without waiting for each other; one that is too many steps old is dropped.
    Server { staleness: u64 },
}

impl Mode {
    pub fn check(self, machine: &Machine) -> Result<()> {
        match self {
            Self::Average { replicas, .. } if !(1..=MOST_REPLICAS).contains(&replicas) => {
                Err(Error::usage(format!("--replicas must be from 1 to {MOST_REPLICAS}")))
            }
            Self::Average { sync_every, .. } if !(1e-4..=1e9).contains(&sync_every) => {
                Err(Error::usage("--sync-every must be a number of epochs from 0.0001 up"))
            }
            Self::Server { .. } if machine.cluster.ranks() > 1 => {
                Err(Error::usage("--mode server shares memory, so it cannot run under MPI")
                    .cure("Use --mode sync or --mode average."))
            }
            _ => Ok(()),
        }
    }

    pub fn replicas(self) -> usize {
        if let Self::Average { replicas, .. } = self { replicas } else { 1 }
    }

    /// Takes each trainee from its own epoch to the one paired with it. After an error they are of no further use.
    pub(super) fn train(self, trainees: &mut [(&mut Trainee, u32)], machine: &Machine) -> Result<Traffic> {
        let mut traffic = Traffic::default();
        match self {
            Self::Sync => sync::advance(trainees, f64::INFINITY, machine)?,
            Self::Average { sync_every, .. } => average::advance(trainees, sync_every, machine)?,
            Self::Server { staleness } => traffic = server::advance(trainees, staleness, machine)?,
        }
        trainees.iter_mut().for_each(|(trainee, goal)| trainee.state.epoch = *goal);
        Ok(traffic)
    }
}

/// As words of the `settings` column, each after a space.
impl fmt::Display for Mode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Sync => Ok(()),
            Self::Average { replicas, sync_every } => {
                write!(out, " mode=average replicas={replicas} sync-every={}", exact(sync_every))
            }
            Self::Server { .. } => write!(out, " mode=server"),
        }
    }
}
