//! The three modes of `train`.

use crate::support::{Folder, number, samples};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("s.csv", samples(3000, 1));
    folder
}

const TRAIN: &str = "train s.csv --seed 3 --width 20 --epochs 4 --validation-fraction 0.2 --model m.json";

#[test]
fn sync_and_average_do_not_depend_on_the_threads() {
    let folder = folder();
    for flags in
        ["--batch 1100", "--batch 700 --ensemble 2", "--mode average --replicas 3 --sync-every 0.3 --batch 300"]
    {
        let outputs = [1, 2, 3, 7]
            .map(|threads| (folder.ok(&format!("{TRAIN} {flags} --threads {threads}")).out, folder.read("m.json")));
        assert!(outputs.iter().all(|output| *output == outputs[0]), "{flags}");
    }
}

#[test]
fn threads_that_each_step_a_range_of_the_weights_change_nothing() {
    let (folder, wide) =
        (folder(), TRAIN.replace("--width 20 --epochs 4", "--width 112 --layers 3 --epochs 2 --batch 800"));
    for flags in ["", "--optimizers muon --density 0.6", "--increasing a"] {
        let outputs = [1, 3]
            .map(|threads| (folder.ok(&format!("{wide} {flags} --threads {threads}")).out, folder.read("m.json")));
        assert!(outputs[0] == outputs[1], "{flags}");
    }
}

#[test]
fn a_shared_batch_trains_as_it_does_in_a_scan() {
    let folder = folder();
    let scanned = folder.ok(&format!("{} --batch 900 --candidates 1", TRAIN.replace("train", "scan"))).out;
    assert_eq!(folder.ok(&format!("{TRAIN} --batch 900 --threads 3")).out, scanned);
}

#[test]
fn a_batch_too_small_to_share_names_one_that_is_not() {
    folder().ok(&format!("{TRAIN} --threads 4")).says("--batch 1024");
}

#[test]
fn one_replica_or_one_worker_is_plain_training_and_more_replicas_are_not() {
    let folder = folder();
    let networks = |flags: &str| {
        folder.ok(&format!("{TRAIN} {flags}"));
        folder.json("m.json")["networks"].clone()
    };
    let plain = networks("");
    assert!(networks("--mode average --replicas 1 --sync-every 0.37") == plain);
    assert!(networks("--mode server --threads 1") == plain);
    assert!(networks("--mode average --replicas 2") != plain);
    assert!(networks("--mode average --replicas 2") != networks("--mode average --replicas 2 --sync-every 2"));
}

#[test]
fn average_counts_the_rows_of_every_replica_and_can_be_repeated_from_its_row() {
    let folder = folder();
    folder.ok(&format!("{TRAIN} --mode average --replicas 3 -o r.csv")).says("28,800 rows");
    assert_eq!(folder.ok("train s.csv --from r.csv --model again.json").out, folder.read("r.csv"));
}

#[test]
fn under_contention_the_server_loses_no_update() {
    let folder = folder();
    for staleness in [0, 1000] {
        let ran =
            folder.ok(&format!("{TRAIN} --mode server --threads 7 --batch 8 --ensemble 2 --staleness {staleness}"));
        ran.says("not reproducible").says("lock wait");
        let line = ran.err.lines().find(|line| line.starts_with("server")).unwrap().replace(',', "");
        let counts: Vec<u64> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
        let [pushed, steps, dropped] = counts[..] else { panic!("{line}") };
        assert_eq!((pushed, steps + dropped), (2 * 4 * 2400 / 8, pushed));
        assert!(number(&ran.row(), "auc") > 0.85);
    }
}

#[test]
fn a_flag_of_another_mode_is_refused() {
    folder().fails(&format!("{TRAIN} --replicas 2"), 2, "need --mode average");
    folder().fails(&format!("{TRAIN} --mode average --sync-every 0"), 2, "--sync-every must be");
}
