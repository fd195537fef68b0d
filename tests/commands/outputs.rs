//! Finished work is written, whatever becomes of the other outputs.

use std::{fs, process::Stdio};

use crate::support::{Folder, QUICK, Ran, rows};

#[test]
fn a_reader_that_goes_away_costs_no_other_output() {
    let folder = Folder::with_model();
    for (line, files) in [
        (format!("scan s.csv {QUICK} --candidates 2 -o a --report b --model c --scores -"), "a b c"),
        (format!("scan s.csv {QUICK} --candidates 2 --scores a --model b"), "a b"),
        (format!("train s.csv {QUICK} -o a --model b --scores -"), "a b"),
        (format!("train s.csv {QUICK} -o a --scores b --model -"), "a b"),
        ("evaluate m.json new.csv -o a --curve -".to_owned(), "a"),
        ("calibrate m.json new.csv -o a --model -".to_owned(), "a"),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Ran::from(folder.command(&line).stdout(Stdio::from(writer)).output().unwrap()).ends_with(0);
        for file in files.split(' ') {
            assert!(folder.read(file).ends_with('\n'), "{line}");
            fs::remove_file(folder.path(file)).unwrap();
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_costs_only_what_is_on_it() {
    let folder = Folder::with_model();
    for command in ["scan --candidates 1 --report /dev/full", "train --save-every 1"] {
        let ran = folder.run(&format!("{command} s.csv {QUICK} --model /dev/full --scores scores.csv")).ends_with(1);
        assert_eq!((ran.rows().len(), rows(&folder.read("scores.csv")).len()), (1, 600));
        assert_eq!(ran.err.matches("cannot write /dev/full: No space left").count(), 2, "{}", ran.err);
        fs::remove_file(folder.path("scores.csv")).unwrap();
    }
    for command in ["evaluate m.json new.csv --curve /dev/full", "calibrate m.json new.csv --model /dev/full"] {
        assert_eq!(folder.run(command).ends_with(1).says("No space left").row()["rows"], "600");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn networks_that_do_not_fit_in_memory_are_refused_by_their_flag() {
    let folder = Folder::new();
    for (flags, cure) in [
        ("train --mode average --replicas 3000", "Lower --replicas"),
        ("train --folds 100 --ensemble 1000", "Lower --ensemble"),
        ("scan --folds 100 --ensemble 1000 --candidates 1000", "Lower --ensemble"),
        ("train --layers 2 --width 9700", "Lower --width"),
        ("scan --layers 2 --width 9700", "Lower --width"),
    ] {
        let line = format!("-c 'ulimit -v 3000000; exec \"$0\" {flags} s.csv --threads 2 --model m.json'");
        let ran = Ran::from(folder.program("sh", &line).arg(crate::support::PROGRAM).output().unwrap());
        ran.ends_with(1).says("of memory").says(cure);
    }
}

#[test]
fn a_suggested_command_works_for_files_named_like_flags() {
    let folder = Folder::new();
    folder.write("-a.csv", folder.read("s.csv"));
    let mut line = format!("scan {QUICK} --candidates 2 --missing=-9 --output=-r.csv -- -a.csv");
    for _ in 0..2 {
        let err = folder.ok(&line).err;
        line = err
            .lines()
            .find_map(|line| line.strip_prefix("next")?.trim().strip_prefix("seedscan "))
            .unwrap()
            .to_owned();
    }
    assert_eq!(line, "predict model.json NEW.csv > scores.csv");
}

#[test]
fn a_frontier_does_not_overwrite_its_teacher() {
    let folder = Folder::new();
    fs::create_dir(folder.path("sizes")).unwrap();
    folder.ok("train s.csv --width 4 --epochs 1 --validation-fraction 0.2 --model sizes/98.json");
    for line in ["sizes/98.json s.csv --frontier sizes", "./sizes/98.json s.csv --frontier sizes/../sizes"] {
        folder.fails(&format!("shrink {line}"), 1, "98.json may be overwritten by a small model");
    }
    // The teacher, and its record of seen rows.
    assert_eq!(fs::read_dir(folder.path("sizes")).unwrap().count(), 2);
}
