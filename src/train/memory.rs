//! How much memory networks take while they train and are saved, so that too many are refused before any is built.

use super::{Candidate, Problem};
use crate::{
    Result,
    math::vector::Lanes,
    parallel::{Machine, times_in_memory},
    text::{count, counted},
};

/// Weights, their running average, and two moments.
const COPIES_IN_REPLICA: f64 = 4.0;
/// The best epoch, and the one being measured.
const COPIES_IN_FOLD: f64 = 2.0;
/// The winner, the model's member, and its stored form.
const COPIES_IN_MODEL: f64 = 3.0;
/// A gradient, a slice's, and the weights that a server's worker pulled.
const COPIES_IN_THREAD: f64 = 3.0;
/// A network of up to this many weights is not what makes a run too large.
const ORDINARY_WEIGHTS: f64 = 20_000.0;

/// In bytes, as floats, since the counts multiply.
pub struct Footprint<'a> {
    problem: &'a Problem,
    /// One network of each candidate, the largest first.
    networks: Vec<f64>,
}

impl<'a> Footprint<'a> {
    pub fn of<'b>(problem: &'a Problem, candidates: impl Iterator<Item = &'b Candidate>) -> Self {
        let bytes = |it: &Candidate| (it.architecture(problem, 0).lanes() * size_of::<Lanes>()) as f64;
        let mut networks: Vec<f64> = candidates.map(bytes).collect();
        networks.sort_by(|a, b| b.total_cmp(a));
        Self { problem, networks }
    }

    /// A run keeps its last whole block beside the one in training, and a third copy to write a checkpoint.
    pub fn check_run(&self, machine: &Machine) -> Result<()> {
        let members = self.networks.len();
        let outputs = (members * self.problem.truth.targets.len() * self.problem.task.scored_outputs()) as f64;
        let bytes = 3.0 * self.training() + self.model(members) + self.threads(machine) + 8.0 * outputs;
        self.times_in_memory(bytes, ("--ensemble", members)).map(drop)
    }

    /// How many such brackets fit in memory at once.
    pub fn brackets(&self, machine: &Machine) -> Result<usize> {
        let members = self.problem.spec.search.ensemble;
        self.times_in_memory(self.model(members), ("--ensemble", members))?;
        let bytes = self.training() + self.model(members) / COPIES_IN_MODEL + self.threads(machine);
        self.times_in_memory(bytes, ("--candidates", self.networks.len()))
    }

    /// Of all the candidates at once.
    pub fn training(&self) -> f64 {
        let (folds, replicas) = (&self.problem.folds, self.problem.spec.training.mode.replicas() as f64);
        let row_order = (folds[0].training.len() * size_of::<u32>()) as f64;
        let trial = |network: &f64| replicas * (COPIES_IN_REPLICA * network + row_order) + COPIES_IN_FOLD * network;
        folds.len() as f64 * self.networks.iter().map(trial).sum::<f64>()
    }

    fn model(&self, members: usize) -> f64 {
        let members = members.min(self.problem.spec.search.seeds.count().max(self.networks.len() as u64) as usize);
        COPIES_IN_MODEL * self.problem.folds.len() as f64 * self.networks.iter().cycle().take(members).sum::<f64>()
    }

    fn threads(&self, machine: &Machine) -> f64 {
        COPIES_IN_THREAD * self.networks[0] * machine.workers.threads() as f64
    }

    /// `many` is the flag that sets the number of candidates, with that number.
    fn times_in_memory(&self, bytes: f64, many: (&str, usize)) -> Result<usize> {
        let counts =
            [many, ("--folds", self.problem.folds.len()), ("--replicas", self.problem.spec.training.mode.replicas())];
        let weights = self.networks[0] / size_of::<f32>() as f64;
        let mut causes: Vec<(f64, String)> = (counts.iter().filter(|&&(_, count)| count > 1))
            .map(|&(flag, count)| (count as f64, format!("{flag} (now {})", self::count(count))))
            .chain([(weights / ORDINARY_WEIGHTS, "--width and --layers".to_owned())])
            .collect();
        causes.sort_by(|a, b| b.0.total_cmp(&a.0));
        let networks =
            counted(counts.iter().fold(1u64, |all, &(_, count)| all.saturating_mul(count as u64)), "network");
        let flags: Vec<String> = causes.into_iter().map(|(_, flag)| flag).collect();
        times_in_memory(&format!("holding {networks} of up to {} weights", count(weights as u64)), bytes as u64)
            .map_err(|error| error.cure(format!("Lower {}.", flags.join(", or "))))
    }
}
