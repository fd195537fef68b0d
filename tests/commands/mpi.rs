//! Real `mpirun`, on loopback only.

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use crate::support::{Folder, PROGRAM, QUICK, Ran, samples};

/// A job that hangs is ended by the launcher, with a status that no test expects.
const LAUNCH: &str = "--allow-run-as-root --oversubscribe --bind-to none --timeout 120 \
                      --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1";

/// Each part is a number of ranks and their command line.
fn mpirun(folder: &Folder, parts: &[(usize, &str)]) -> Command {
    let parts: Vec<String> = parts.iter().map(|(ranks, line)| format!("-n {ranks} '{PROGRAM}' {line}")).collect();
    let mut command = folder.program("mpirun", &format!("{LAUNCH} {}", parts.join(" : ")));
    command.stdin(Stdio::null());
    command
}

fn run(folder: &Folder, parts: &[(usize, &str)]) -> Ran {
    mpirun(folder, parts).output().unwrap().into()
}

#[test]
fn any_number_of_ranks_gives_the_bytes_of_one_process() {
    let folder = Folder::new();
    folder.write("long.csv", samples(9000, 3));
    let train = "train long.csv --width 12 --epochs 2 --validation-fraction 0.2 --model out";
    for line in [
        &format!("scan s.csv {QUICK} --candidates 250 --keep 30 --model out"),
        &format!("scan s.csv {QUICK} --candidates 450 --report out"),
        &format!("{train} --mode average --replicas 3 --sync-every 0.4"),
        &format!("{train} --batch 900"),
        "evaluate model.json long.csv --curve out",
    ] {
        if line.starts_with("evaluate") {
            fs::copy(folder.path("out"), folder.path("model.json")).unwrap();
        }
        let expected = (folder.ok(line).out, folder.read("out"));
        for ranks in [1, 2, 3, 5] {
            fs::remove_file(folder.path("out")).unwrap();
            let ran = run(&folder, &[(ranks, &format!("{line} --threads 1"))]).ends_with(0);
            assert!((ran.out, folder.read("out")) == expected, "{ranks} ranks: {line}");
        }
    }
}

#[test]
fn so_do_the_other_tasks() {
    for (task, folder) in crate::tasks::folders() {
        for line in [
            "scan s.csv --width 4 --epochs 2 --folds 2 --candidates 220 --coverage 0.9 --model out",
            "train s.csv --width 8 --epochs 2 --batch 600 --validation-fraction 0.1 --model out",
        ] {
            let expected = (folder.ok(line).out, folder.read("out"));
            let ran = run(&folder, &[(3, &format!("{line} --threads 1"))]).ends_with(0);
            assert!((ran.out, folder.read("out")) == expected, "{task}: {line}");
        }
        assert_eq!(
            run(&folder, &[(2, "evaluate out new.csv")]).ends_with(0).out,
            folder.ok("evaluate out new.csv").out
        );
    }
}

#[test]
fn so_do_trees_and_backtests() {
    let folder = Folder::new();
    folder.write("s.csv", crate::timeline::series(0..400, 1, crate::timeline::line));
    for flags in ["", "--time-column day"] {
        let line = format!("scan s.csv --epochs 2 --candidates 6 --coverage 0.9 --model out {flags}");
        let expected = (folder.ok(&line).says("on later rows").out.clone(), folder.read("out"));
        let ran = run(&folder, &[(3, &format!("{line} --threads 1"))]).ends_with(0);
        assert!((ran.out, folder.read("out")) == expected, "{line}");
    }
}

#[test]
fn ranks_share_one_bracket_and_hand_its_networks_on() {
    let folder = Folder::new();
    let line = "scan s.csv --width 8..16 --epochs 27 --folds 2 --keep 24 --learning-rate 0.01..1e6 --model out";
    let expected = (folder.ok(line).out, folder.read("out"));
    let ran = run(&folder, &[(2, &format!("{line} --threads 2 --checkpoint work"))]).ends_with(0);
    assert!((ran.out, folder.read("out")) == expected);
    assert!((0..2).all(|rank| folder.read(&format!("work/seedscan-{rank}.log")).lines().count() > 10));
}

#[test]
fn ranks_may_have_different_numbers_of_threads() {
    let folder = Folder::new();
    let train = "train s.csv --width 8 --epochs 2 --folds 3 --batch 1024 --model m.json";
    let ran = run(&folder, &[(1, &format!("{train} --threads 1")), (1, &format!("{train} --threads 3"))]);
    assert_eq!(ran.ends_with(0).out, folder.ok(train).out);
}

#[test]
fn a_checkpoint_goes_on_at_another_rank_count() {
    for (command, less, more) in [
        (&*format!("scan s.csv {QUICK}"), "--candidates 250", "--candidates 400"),
        ("train s.csv --width 8 --mode average", "--epochs 2", "--epochs 5"),
    ] {
        let folder = Folder::new();
        let expected = (folder.ok(&format!("{command} {more} --model m.json")).out, folder.read("m.json"));
        run(&folder, &[(3, &format!("{command} {less} --checkpoint work --model less.json"))]).ends_with(0);
        let ran = run(&folder, &[(2, &format!("{command} {more} --checkpoint work --model more.json"))]).ends_with(0);
        assert!((ran.says("resumed").out.clone(), folder.read("more.json")) == expected);
    }
}

#[test]
fn idle_ranks_are_warned_of_and_what_cannot_be_shared_is_refused() {
    let folder = Folder::new();
    let scan = "scan s.csv --validation-fraction 0.2 --width 2 --bins 0 --features none";
    run(&folder, &[(2, &format!("{scan} --candidates 5 --threads 10"))])
        .ends_with(0)
        .says("--candidates 400 would fill");
    run(&folder, &[(10, &format!("{scan} --candidates 801 --epochs 1 --threads 1"))])
        .ends_with(0)
        .says("10 ranks share 9 brackets, so some have no work");
    for (line, reason) in [
        ("train s.csv --mode server --model m.json", "--mode sync or --mode average"),
        ("scan s.csv --time 1s", "--time cannot be used"),
        ("scan -", "stdin"),
        ("inspect s.csv", "without the launcher"),
    ] {
        run(&folder, &[(2, line)]).ends_with(2).says(reason);
    }
}

#[test]
fn a_rank_with_other_data_or_none_ends_the_job() {
    let folder = Folder::with_model();
    folder.write("out", "earlier");
    for command in [
        "scan FILE -o out",
        "train FILE --model out",
        "train FILE --init m.json --model out",
        "evaluate m.json FILE -o out",
    ] {
        for (file, reason) in [("new.csv", "ranks 0 and 1 differ"), ("absent.csv", "cannot read absent.csv")] {
            run(&folder, &[(1, &command.replace("FILE", "s.csv")), (1, &command.replace("FILE", file))])
                .ends_with(1)
                .says(reason);
            assert_eq!(folder.read("out"), "earlier");
        }
    }
}

#[test]
fn a_killed_rank_ends_the_job() {
    let folder = Folder::new();
    folder.write("out", "earlier");
    let scan = format!("scan s.csv {QUICK} --candidates 100m --threads 1 --checkpoint work -o out");
    folder.write("rank.sh", format!("echo $$ > pid; exec '{PROGRAM}' {scan}"));
    let mut job = mpirun(&folder, &[(1, &scan)]);
    let mut job =
        job.args([":", "-n", "1", "sh", "rank.sh"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !folder.path("work/seedscan-1.log").exists() && job.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(10));
    }
    assert!(folder.program("sh", "-c 'kill -KILL $(cat pid)'").status().unwrap().success());
    Ran::from(job.wait_with_output().unwrap()).ends_with(137).says("signal 9");
    assert_eq!(folder.read("out"), "earlier");
}
