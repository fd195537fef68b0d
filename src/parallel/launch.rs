//! What started this process, as its environment tells.

use std::env;

/// Says that this process has a command of its own, whatever started it.
pub const ALONE_VARIABLE: &str = "SEEDSCAN_ALONE";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Launch {
    Alone,
    /// One of several processes that MPI can join.
    Ranks,
    /// One of this many tasks of an `srun`, which cannot reach each other.
    Tasks(u64),
}

impl Launch {
    pub fn of_this_process() -> Self {
        Self::of(|name| env::var(name).ok(), cfg!(feature = "mpi"))
    }

    fn of(variable: impl Fn(&str) -> Option<String>, has_mpi: bool) -> Self {
        let number = |name| variable(name)?.parse::<u64>().ok();
        // A batch script, and so each job of an array, has `SLURM_NTASKS` but no step.
        let tasks = number("SLURM_STEP_NUM_TASKS");
        // The commands of an `srun --pty` are typed into one shell, however many tasks it asked for.
        let apart = |tasks| if variable("SLURM_PTY_PORT").is_some() { Self::Alone } else { Self::Tasks(tasks) };
        // `mpirun` starts its daemons with `srun`, so its own count comes first. PMIx gives a rank and no count.
        let open_mpi = number("OMPI_COMM_WORLD_SIZE");
        let pmix = number("PMIX_RANK").map(|rank| tasks.unwrap_or(u64::MAX).max(rank.saturating_add(1)));
        let ranks = open_mpi.or(number("PMI_SIZE")).or(pmix);
        match (ranks, tasks) {
            _ if variable(ALONE_VARIABLE).is_some_and(|value| !["", "0"].contains(&&*value)) => Self::Alone,
            (Some(..=1), _) | (None, None | Some(..=1)) => Self::Alone,
            (None, Some(tasks)) => apart(tasks),
            // Many sites set up PMI for every `srun`, wanted or not.
            (Some(_), Some(tasks)) if !has_mpi && open_mpi.is_none() && ranks == Some(tasks) => apart(tasks),
            (Some(_), _) => Self::Ranks,
        }
    }
}

/// `mpirun` and `srun --unbuffered` give a process a terminal even when their own output goes to a file.
pub fn is_output_relayed() -> bool {
    let has = |name| env::var_os(name).is_some();
    has("OMPI_COMM_WORLD_SIZE")
        || (["PMI_SIZE", "PMIX_RANK", "SLURM_STEP_NUM_TASKS"].into_iter().any(has) && !has("SLURM_PTY_PORT"))
}

#[cfg(test)]
mod tests {
    use super::{Launch::*, *};

    #[test]
    fn launchers_are_told_apart() {
        for (variables, plain, with_mpi) in [
            ("", Alone, Alone),
            ("SLURM_NTASKS=8 SLURM_PROCID=0 SLURM_ARRAY_TASK_ID=3", Alone, Alone),
            ("SLURM_STEP_NUM_TASKS=1 SLURM_NTASKS=8", Alone, Alone),
            ("SLURM_STEP_NUM_TASKS=1 PMIX_RANK=0", Alone, Alone),
            ("SLURM_STEP_NUM_TASKS=1 PMI_SIZE=1", Alone, Alone),
            ("SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=40000", Alone, Alone),
            ("SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=40000 PMIX_RANK=0", Alone, Ranks),
            ("SLURM_STEP_NUM_TASKS=4", Tasks(4), Tasks(4)),
            ("SLURM_STEP_NUM_TASKS=4 SEEDSCAN_ALONE=0", Tasks(4), Tasks(4)),
            ("SLURM_STEP_NUM_TASKS=4 PMIX_RANK=0", Tasks(4), Ranks),
            ("SLURM_STEP_NUM_TASKS=4 PMI_SIZE=4", Tasks(4), Ranks),
            ("SLURM_STEP_NUM_TASKS=4 PMI_SIZE=4 SEEDSCAN_ALONE=1", Alone, Alone),
            ("SLURM_STEP_NUM_TASKS=1 PMIX_RANK=2", Ranks, Ranks),
            ("SLURM_STEP_NUM_TASKS=1 PMIX_RANK=0 OMPI_COMM_WORLD_SIZE=2", Ranks, Ranks),
            ("SLURM_STEP_NUM_TASKS=4 PMIX_RANK=0 OMPI_COMM_WORLD_SIZE=1", Alone, Alone),
            ("PMIX_RANK=0", Ranks, Ranks),
            ("PMI_SIZE=2", Ranks, Ranks),
        ] {
            let variable = |name: &str| {
                variables.split(' ').find_map(|it| it.strip_prefix(name)?.strip_prefix('=')).map(String::from)
            };
            assert_eq!([false, true].map(|has_mpi| Launch::of(variable, has_mpi)), [plain, with_mpi], "{variables}");
        }
    }
}
