//! What SLURM and limits on memory do to a run.

use crate::support::{Folder, QUICK, Ran};

fn under(variables: &str, folder: &Folder, line: &str) -> Ran {
    folder.command(line).envs(variables.split(' ').filter_map(|it| it.split_once('='))).output().unwrap().into()
}

#[test]
fn a_batch_script_and_an_srun_of_one_task_run_alone() {
    let (folder, scan) = (Folder::new(), format!("scan s.csv {QUICK} --candidates 2"));
    let expected = folder.ok(&scan).out;
    for variables in ["SLURM_NTASKS=4 SLURM_PROCID=0", "PMIX_RANK=0 SLURM_STEP_NUM_TASKS=1"] {
        assert_eq!(under(variables, &folder, &scan).ends_with(0).out, expected);
    }
}

#[test]
fn the_tasks_of_an_srun_may_not_each_run_the_whole_scan() {
    let (folder, scan) = (Folder::with_model(), "scan s.csv --width 4 --epochs 1 --folds 2 --candidates 101");
    for tasks in [
        "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1",
        #[cfg(not(feature = "mpi"))]
        "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1 PMIX_RANK=1",
    ] {
        under(tasks, &folder, scan).ends_with(2).says("2 tasks").says("--shard").says("SEEDSCAN_ALONE=1");
        for line in [&format!("{scan} --shard 2/2"), "predict m.json new.csv"] {
            let ran = under(tasks, &folder, line).ends_with(0);
            assert!(ran.out == folder.ok(line).out && !ran.err.contains("srun"), "{line}");
        }
        under(tasks, &folder, "train s.csv --epochs 1 --model t.json -q").ends_with(0).says("2 tasks");
        assert!(!under(&format!("{tasks} SEEDSCAN_ALONE=1"), &folder, scan).ends_with(0).err.contains("srun"));
    }
}

#[cfg(target_os = "linux")]
mod memory {
    use super::*;
    use crate::support::PROGRAM;

    const LARGE: &str = "train s.csv --layers 2 --width 4000 --epochs 1 --threads 1 --model m.json";
    const SMALL: &str = "train s.csv --width 8 --epochs 1 --threads 1 --model m.json";

    /// In MiB, as a refusal gives it.
    fn left(ran: Ran, limit: &str) -> f64 {
        let ran = ran.ends_with(1);
        let (_, rest) = ran.says(limit).err.split_once(" leaves ").unwrap();
        rest.split_once(" MiB").unwrap().0.parse().unwrap()
    }

    #[test]
    fn networks_must_fit_in_what_a_ulimit_leaves() {
        let folder = Folder::new();
        for limit in ["ulimit -v", "ulimit -d"] {
            let run = |line| {
                let script = format!("{limit} {}; exec \"$0\" {line}", 600 * 1024);
                Ran::from(folder.program("sh", "-ec").args([&script, PROGRAM]).output().unwrap())
            };
            assert!((300.0..599.0).contains(&left(run(LARGE), limit)));
            run(SMALL).ends_with(0);
        }
    }

    /// The program sees a made-up tree of groups, in which the job has a limit and neither its step nor the root has.
    #[test]
    #[ignore = "needs unshare, to mount in a namespace of its own"]
    fn networks_must_fit_in_the_control_group_of_the_job() {
        let folder = Folder::new();
        for (member, kind, limit, usage, none) in [
            ("0:", "cgroup2 cgroup2 rw", "memory.max", "memory.current", "max"),
            (
                "4:memory",
                "cgroup cgroup rw,memory",
                "memory.limit_in_bytes",
                "memory.usage_in_bytes",
                "9223372036854771712",
            ),
        ] {
            std::fs::create_dir_all(folder.path("groups/job/step")).unwrap();
            for (group, most) in [("groups", none), ("groups/job", "629145600"), ("groups/job/step", none)] {
                folder.write(&format!("{group}/{limit}"), most);
                folder.write(&format!("{group}/{usage}"), "0");
                folder.write(&format!("{group}/memory.stat"), "anon 0\ntotal_rss 0\n");
            }
            folder.write("cgroup", format!("{member}:/job/step\n"));
            folder.write("mountinfo", format!("2 1 0:2 / {} rw - {kind}\n", folder.path("groups").display()));
            let run = |line| {
                let mounts = "mount --bind cgroup /proc/$$/cgroup; mount --bind mountinfo /proc/$$/mountinfo";
                let mut private = folder.program("unshare", "--map-root-user --mount sh -ec");
                Ran::from(private.args([&format!("{mounts}; exec \"$0\" {line}"), PROGRAM]).output().unwrap())
            };
            assert!((500.0..599.0).contains(&left(run(LARGE), "this job's memory limit")));
            run(SMALL).ends_with(0);
        }
    }
}
