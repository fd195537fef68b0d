use crate::support::{Folder, QUICK};

fn shards(flags: &str) -> (Folder, String) {
    let (folder, scan) = (Folder::new(), format!("scan s.csv {QUICK} --candidates 340 {flags}"));
    (1..=3).for_each(|part| drop(folder.ok(&format!("{scan} --shard {part}/3 -o {part}.csv"))));
    let whole = folder.ok(&scan).out;
    (folder, whole)
}

#[test]
fn all_the_shards_in_any_order_give_the_single_scan() {
    for flags in ["", "--keep 150 --fpr 0.1 --test-fraction 0.1"] {
        let (folder, whole) = shards(flags);
        assert!(folder.read("2.csv").lines().next().unwrap().ends_with(",data,candidates,trees,shard"));
        for order in ["1.csv 2.csv 3.csv", "3.csv 1.csv 2.csv 1.csv"] {
            assert_eq!(folder.ok(&format!("merge {order}")).out, whole);
        }
    }
}

#[test]
fn missing_and_stray_parts_are_named() {
    let (folder, _) = shards("");
    folder.fails("merge 2.csv", 1, "missing shard 1/3, 3/3");
    assert_eq!(folder.ok("merge 1.csv 2.csv --partial").says("missing shard 3/3").rows().len(), 10);
    folder.ok(&format!("scan s.csv {QUICK} --candidates 340 --seed 1 --shard 3/3 -o stray.csv"));
    folder.fails("merge 1.csv 2.csv stray.csv", 1, "parts of different scans");
}

#[test]
fn other_rankings_lose_repeated_rows_and_must_be_comparable() {
    let folder = Folder::new();
    let scan = |flags: &str| folder.ok(&format!("scan {flags} {QUICK} --rounds 1")).out;
    folder.write("a.csv", scan("s.csv --seeds 1..4"));
    folder.write("b.csv", scan("s.csv --seeds 3..7"));
    assert_eq!(folder.ok("merge b.csv a.csv").out, scan("s.csv --seeds 1..7"));
    folder.write("b.csv", scan("new.csv --seeds 1"));
    folder.fails("merge a.csv b.csv", 1, "differ in their samples");
    folder.write("b.csv", scan("s.csv --seeds 1 --split-seed 1"));
    folder.fails("merge a.csv b.csv", 1, "differ in their settings");
}

#[test]
fn shards_that_could_not_work_are_refused() {
    let folder = Folder::new();
    folder.fails("scan s.csv --shard 1/2", 2, "--candidates 200");
    folder.fails("scan s.csv --shard 0/2", 2, "I from 1 to N");
    folder.fails("scan s.csv --candidates 200 --shard 1/2 --model m.json", 2, "cannot be used with");
}

#[test]
fn rows_that_trained_for_unlike_times_are_warned_of() {
    let folder = Folder::new();
    let run = |line: &str| folder.ok(&format!("{line} s.csv --width 4..12 --validation-fraction 0.25 --model m.json"));
    run("scan --epochs 9 --candidates 12 --keep 12 -o nine.csv");
    run("scan --epochs 9 --seed 1 --candidates 2 -o also-nine.csv");
    run("scan --epochs 3 --seed 2 --candidates 2 -o three.csv");
    run("train --epochs 60 --seed 3 -o sixty.csv");
    run("train --epochs 60 --seed 4 --patience 1 -o impatient.csv");
    assert_eq!(folder.ok("merge nine.csv also-nine.csv").err, "");
    folder.ok("merge three.csv nine.csv").says("nine.csv has a network that trained for 9 epochs, and three.csv one");
    folder.ok("merge sixty.csv impatient.csv").says("and impatient.csv one that stopped at").says("--patience");
}
