//! What all commands share: help, exit statuses, and care for files.

use crate::support::{Folder, QUICK, Ran};

#[test]
fn every_help_opens_with_examples() {
    let folder = Folder::new();
    for command in [
        "",
        "scan",
        "train",
        "predict",
        "evaluate",
        "calibrate",
        "inspect",
        "merge",
        "export",
        "bbtools",
        "completions",
    ] {
        assert!(folder.ok(&format!("{command} --help")).out.starts_with("Examples:\n  seedscan "), "{command}");
    }
    assert!(folder.ok("completions bash").out.contains("--candidates"));
    assert!(folder.ok("--version").out.contains("vector instructions"));
}

#[test]
fn the_short_help_of_a_scan_fits_a_screen() {
    let help = Folder::new().ok("scan -h").out;
    assert!(help.lines().count() <= 45 && help.contains("--fpr") && !help.contains("--lasso"), "{help}");
}

#[test]
fn the_defaults_in_the_help_are_the_real_ones() {
    let folder = Folder::new();
    let help = folder.ok("scan --help").out.split_whitespace().collect::<Vec<_>>().join(" ");
    let flags = ["layers", "width", "activations", "density", "bins", "learning-rate", "weight-decay", "lasso"];
    let given = flags.map(|flag| {
        let after = help.split(&format!(" --{flag} <")).nth(1).unwrap();
        format!("--{flag} {}", after.split("[default: ").nth(1).unwrap().split(']').next().unwrap())
    });
    let scan = "scan s.csv --epochs 1 --validation-fraction 0.5 --keep 100";
    assert_eq!(folder.ok(&format!("{scan} {}", given.join(" "))).out, folder.ok(scan).out);
}

#[test]
fn outputs_are_checked_before_the_work() {
    let folder = Folder::with_model();
    let samples = folder.read("s.csv");
    folder.fails("scan s.csv -o ./s.csv", 1, "also an input");
    folder.fails("scan s.csv --test new.csv --report new.csv", 1, "also an input");
    folder.fails("scan s.csv --model nowhere/m.json", 1, "cannot create nowhere/m.json");
    folder.fails("scan s.csv -o x --scores x", 2, "two outputs");
    folder.fails("scan s.csv --scores -", 2, "two outputs go to stdout");
    folder.fails("scan s.csv --model net.onnx", 2, "seedscan export");
    folder.fails("train s.csv --init m.json --model m.json", 1, "also an input");
    folder.fails("calibrate m.json new.csv --model m.json", 1, "also an input");
    folder.fails("merge r.csv -o r.csv", 1, "also an input");
    assert_eq!(folder.read("s.csv"), samples);
}

#[cfg(unix)]
#[test]
fn a_failed_write_fails_the_run_and_leaves_the_earlier_file_whole() {
    let folder = Folder::with_model();
    let before = folder.read("m.json");
    for command in ["train s.csv --save-every 1", "scan s.csv --candidates 3", "scan s.csv --checkpoint work"] {
        let script = format!("trap \"\" XFSZ; ulimit -f 1; exec \"$0\" {command} {QUICK} --model m.json");
        let mut limited = folder.program("sh", &format!("-c '{script}'"));
        Ran::from(limited.arg(crate::support::PROGRAM).output().unwrap()).ends_with(1).says("cannot write");
        assert!(folder.read("m.json") == before);
    }
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_refuses_a_launcher() {
    let folder = Folder::new();
    Ran::from(folder.command("scan s.csv").env("OMPI_COMM_WORLD_SIZE", "4").output().unwrap())
        .ends_with(2)
        .says("--features mpi");
}
