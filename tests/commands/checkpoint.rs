//! Runs that are killed, interrupted or grown.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    process::{Child, Stdio},
    thread,
    time::{Duration, Instant},
};

use crate::support::{Folder, QUICK, Ran};

const ENDLESS_SCAN: &str = "scan s.csv --width 4..12 --epochs 9 --validation-fraction 0.25 --candidates 100m -o r.csv";

fn spawn(folder: &Folder, line: &str) -> Child {
    folder.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

fn wait_for_results(folder: &Folder) {
    let lines = || fs::read_to_string(folder.path("work/seedscan-0.log")).map_or(0, |log| log.lines().count());
    let started = Instant::now();
    // The first snapshot is of the untrained networks.
    while lines() < 3 && !folder.path("work/seedscan-1.snapshot").exists() {
        assert!(started.elapsed() < Duration::from_secs(120), "the run never stored a result");
        thread::sleep(Duration::from_millis(2));
    }
}

fn signal(folder: &Folder, name: &str, child: &Child) {
    assert!(folder.program("sh", &format!("-c 'kill -{name} {}'", child.id())).status().unwrap().success());
}

#[test]
fn a_run_killed_at_any_of_twenty_moments_ends_with_the_same_bytes() {
    let folder = Folder::new();
    let scan = format!("scan s.csv {QUICK} --candidates 250 --keep 40");
    let train =
        "train s.csv --width 48 --epochs 250 --folds 2 --focus 0.7 --mode average --replicas 2 --sync-every 0.7";
    for command in [&scan, train] {
        let started = Instant::now();
        let expected = (folder.ok(&format!("{command} --model m.json")).out, folder.read("m.json"));
        let (duration, line) = (started.elapsed(), format!("{command} --model again.json --checkpoint work"));
        for moment in 0..20 {
            let (mut child, started) = (spawn(&folder, &format!("{line} -q")), Instant::now());
            // However fast the machine, half the moments must leave work to take up.
            let must_resume = moment >= 10;
            if must_resume {
                wait_for_results(&folder);
            }
            thread::sleep((duration * moment / 20).saturating_sub(started.elapsed()));
            child.kill().and_then(|()| child.wait()).unwrap();
            let ran = folder.ok(&line);
            assert!(!must_resume || ran.err.contains("resumed"), "{command} at {moment}");
            assert!((ran.out, folder.read("again.json")) == expected, "{command} at {moment}");
            fs::remove_dir_all(folder.path("work")).unwrap();
        }
    }
}

#[test]
fn a_scan_grows_from_its_checkpoint_and_training_goes_on_from_its() {
    let folder = Folder::new();
    for (command, less, more, reused) in [
        (format!("scan s.csv {QUICK}"), "--candidates 150", "--candidates 200", "199 results"),
        ("train s.csv --width 8 --ensemble 2".to_owned(), "--epochs 4", "--epochs 9", "after 4 epochs"),
    ] {
        let expected = (folder.ok(&format!("{command} {more} --model m.json")).out, folder.read("m.json"));
        folder.ok(&format!("{command} {less} --model less.json --checkpoint work"));
        let grown = folder.ok(&format!("{command} {more} --model more.json --checkpoint work"));
        assert!((grown.says(reused).out.clone(), folder.read("more.json")) == expected);
        fs::remove_dir_all(folder.path("work")).unwrap();
    }
}

#[test]
fn a_log_cut_short_at_any_byte_loses_only_the_unfinished_work() {
    let folder = Folder::new();
    folder.write("s.csv", crate::support::samples(60, 1));
    let scan = "scan s.csv --width 2 --epochs 1 --validation-fraction 0.5 --candidates 2 --threads 1 --checkpoint work";
    let expected = folder.ok(scan).out;
    let log = folder.read("work/seedscan-0.log");
    for length in 0..log.len() {
        folder.write("work/seedscan-0.log", &log[..length]);
        let ran = folder.ok(scan);
        assert_eq!(ran.out, expected);
        assert_eq!(ran.err.contains("resumed"), log[..=length].matches('\n').count() > 1, "{length}");
        assert_eq!(folder.read("work/seedscan-0.log").matches("\"score\":{\"weights\"").count().min(2), 2);
    }
}

#[test]
fn a_damaged_snapshot_gives_way_to_the_one_before() {
    let folder = Folder::new();
    let train =
        |epochs| folder.ok(&format!("train s.csv --width 4 --epochs {epochs} --model m.json --checkpoint work"));
    let expected = folder.ok("train s.csv --width 4 --epochs 6 --model m.json").out;
    let (older, newer) = ("work/seedscan-0.snapshot", "work/seedscan-1.snapshot");
    let number = |snapshot: &Vec<u8>| {
        let header = snapshot.split(|&byte| byte == b'\n').next().unwrap();
        serde_json::from_slice::<serde_json::Value>(&header[17..]).unwrap()["number"].as_u64()
    };
    // The files take turns, and how many snapshots a run writes depends on its speed.
    let [at_two, whole] = [2, 4].map(|epochs| {
        train(epochs);
        [older, newer].map(|name| fs::read(folder.path(name)).unwrap()).into_iter().max_by_key(number).unwrap()
    });
    let resume = |newest: &[u8], message| {
        folder.write(older, &at_two);
        folder.write(newer, newest);
        assert_eq!(train(6).says(message).out, expected);
    };
    resume(&whole, "after 4 epochs");
    for cut in [0, 10, 400, whole.len() - 1] {
        resume(&whole[..cut], "after 2 epochs");
    }
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    resume(&flipped, "after 2 epochs");
}

#[test]
fn a_checkpoint_of_other_work_is_refused_with_the_reason() {
    let folder = Folder::new();
    folder.ok(&format!("scan s.csv {QUICK} --candidates 2 --checkpoint work"));
    for (line, reason) in [
        ("scan new.csv", "its samples"),
        ("scan s.csv --fpr 0.1", "its settings"),
        ("scan s.csv --layers 1", "its space"),
        ("scan s.csv --seed 4", "its seeds"),
        ("train s.csv --model m.json", "its command"),
    ] {
        folder.fails(&format!("{line} {QUICK} --checkpoint work"), 1, reason);
    }
    folder.ok("train s.csv --epochs 3 --model m.json --checkpoint other");
    folder.fails("train s.csv --epochs 3 --seed 1 --model m.json --checkpoint other", 1, "its networks");
    folder.fails("train s.csv --epochs 2 --model m.json --checkpoint other", 1, "is at epoch 3");
}

#[test]
fn an_interrupted_scan_shows_its_best_writes_no_ranking_and_frees_its_checkpoint() {
    for (name, status) in [("INT", 130), ("TERM", 143)] {
        let folder = Folder::new();
        let child = spawn(&folder, &format!("{ENDLESS_SCAN} --checkpoint work"));
        wait_for_results(&folder);
        let brief = format!("scan s.csv {QUICK} --candidates 3 --checkpoint work");
        let refused = folder.run(&brief);
        signal(&folder, name, &child);
        refused.ends_with(1).says("in use");
        Ran::from(child.wait_with_output().unwrap()).ends_with(status).says("best so far").says("Run the same command");
        assert!(!folder.path("r.csv").exists());
        folder.ok(&brief).says("resumed");
    }
}

#[test]
fn an_interrupted_scan_saves_what_has_finished() {
    let folder = Folder::new();
    let child = spawn(&folder, &format!("{ENDLESS_SCAN} --checkpoint work --model m.json --ensemble 2"));
    wait_for_results(&folder);
    signal(&folder, "INT", &child);
    Ran::from(child.wait_with_output().unwrap()).ends_with(130).says("in r.csv.partial and m.json.partial");
    assert!(!folder.path("r.csv").exists() && !folder.path("m.json").exists());
    assert_eq!(folder.ok("predict m.json.partial new.csv").rows().len(), 600);
    assert!(!folder.ok("train s.csv --from r.csv.partial --model n.json").err.contains("did not repeat"));
}

#[test]
fn interrupted_training_saves_its_best_model() {
    let folder = Folder::new();
    let mut child = spawn(&folder, "train s.csv --epochs 100m --save-every 100m --model m.json -o r.csv");
    let mut log = BufReader::new(child.stderr.take().unwrap());
    assert!(log.by_ref().lines().any(|line| line.unwrap().starts_with("block 3")));
    signal(&folder, "TERM", &child);
    let mut rest = String::new();
    log.read_to_string(&mut rest).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(143));
    assert!(rest.contains("is saved in m.json") && !folder.path("r.csv").exists(), "{rest}");
    assert_eq!(folder.ok("predict m.json new.csv").rows().len(), 600);
}

#[test]
fn interrupted_shrinking_goes_on_to_the_same_bytes() {
    let folder = Folder::with_model();
    let line = "shrink m.json s.csv --max-weights 1000 --model small.json";
    let child = spawn(&folder, &format!("{line} --threads 1 --checkpoint work"));
    wait_for_results(&folder);
    signal(&folder, "INT", &child);
    Ran::from(child.wait_with_output().unwrap()).ends_with(130).says("Run the same command");
    assert!(!folder.path("small.json").exists());
    let resumed = folder.ok(&format!("{line} --checkpoint work")).says("resumed").out.clone();
    assert!((resumed, folder.read("small.json")) == (folder.ok(line).out, folder.read("small.json")));
}

/// Written out again, since stored checkpoints depend on it.
fn checksum(bytes: &[u8]) -> u64 {
    let mix = |word: u64| {
        let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ (word >> 31)
    };
    let word = |chunk: &[u8]| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    bytes.chunks(8).fold(mix(bytes.len() as u64 + 1), |hash, chunk| mix(hash ^ word(chunk)))
}

#[test]
fn what_is_whole_but_cannot_be_read_is_refused_and_kept() {
    let folder = Folder::new();
    let refuses = |line: &str, file: &str, bytes: Vec<u8>| {
        folder.write(file, &bytes);
        folder.fails(line, 1, &format!("{file} is whole, but this seedscan cannot read it"));
        assert!(fs::read(folder.path(file)).unwrap() == bytes);
    };
    let line = |json: &str| format!("{:016x} {json}\n", checksum(json.as_bytes()));

    let scan = format!("scan s.csv {QUICK} --candidates 2 --checkpoint scan");
    folder.ok(&scan);
    let log = folder.read("scan/seedscan-0.log");
    refuses(&scan, "scan/seedscan-0.log", (log + &line(r#"{"seed":"seven"}"#)).into());
    refuses(&scan, "scan/seedscan-0.log", line(r#"{"format":1}"#).into());

    let train = |width, work| format!("train s.csv --width {width} --epochs 2 --model m.json --checkpoint {work}");
    let [(header, state), (_, wider)] = [(4, "work"), (40, "wide")].map(|(width, work)| {
        folder.ok(&train(width, work));
        fs::remove_file(folder.path(&format!("{work}/seedscan-0.snapshot"))).unwrap();
        let mut header = fs::read(folder.path(&format!("{work}/seedscan-1.snapshot"))).unwrap();
        let body = header.split_off(header.iter().position(|&byte| byte == b'\n').unwrap() + 1);
        (header, body[8..].to_vec())
    });
    for state in [&state[..100], &[&state[..], &[0]].concat(), &wider, &[0]] {
        let bytes = [&header, &checksum(state).to_le_bytes()[..], state].concat();
        refuses(&train(4, "work"), "work/seedscan-1.snapshot", bytes);
    }
}

#[test]
fn members_that_lag_behind_skip_no_averaging() {
    let folder = Folder::new();
    folder.ok(&format!("scan s.csv {QUICK} --candidates 12 --keep 12 -o r.csv"));
    let train =
        "train s.csv --from r.csv --rank 10 --ensemble 2 --mode average --replicas 2 --sync-every 0.7 --model m.json";
    let first = folder.ok(&format!("{train} --checkpoint work")).rows();
    assert_eq!([&first[0]["epochs"], &first[1]["epochs"]], ["9", "3"]);
    let [resumed, whole] = ["--checkpoint work", ""]
        .map(|flag| (folder.ok(&format!("{train} --epochs 14 {flag}")).out, folder.read("m.json")));
    assert!(resumed == whole);
}

#[test]
fn a_default_run_is_extended_by_more_epochs() {
    let folder = Folder::new();
    let train = "train s.csv --width 4 --validation-fraction 0.25 --model m.json";
    let whole = folder.ok(&format!("{train} --epochs 100")).out;
    folder.ok(&format!("{train} --checkpoint work"));
    assert_eq!(folder.ok(&format!("{train} --checkpoint work --epochs 100")).says("resumed").out, whole);
}
