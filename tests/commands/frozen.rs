//! Files that users stored with format 1. They are never regenerated: if a test fails, mend the reader.

use std::{fs, path::Path};

use crate::support::{Folder, rows};

const SPACE: &str = "--layers 1..2 --width 3..5 --bins 2 --density 0.7..1 --folds 2 --test-fraction 0.2";

pub fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

fn stored() -> Folder {
    let folder = Folder::new();
    copy(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/1")), &folder.path("."));
    folder
}

/// Later versions may add columns.
#[track_caller]
fn assert_keeps_every_cell(found: &str, stored: &str) {
    assert_eq!(rows(found).len(), rows(stored).len());
    for (found, stored) in rows(found).iter().zip(rows(stored)) {
        stored.iter().for_each(|(column, cell)| assert_eq!(&found[column], cell, "{column}"));
    }
}

#[test]
fn the_model_predicts_and_measures_as_it_did() {
    let folder = stored();
    assert_keeps_every_cell(&folder.ok("predict model.json samples.csv").out, &folder.read("predictions.csv"));
    let measured = folder.ok("evaluate model.json samples.csv");
    assert_keeps_every_cell(&measured.says("on these samples").out, &folder.read("figures.csv"));
}

#[test]
fn the_ranking_merges_and_rebuilds_the_model() {
    let folder = stored();
    assert_keeps_every_cell(&folder.ok("merge ranking.csv").out, &folder.read("ranking.csv"));
    folder.ok("train samples.csv --from ranking.csv --ensemble 2 --model rebuilt.json");
    assert_keeps_every_cell(&folder.ok("predict rebuilt.json samples.csv").out, &folder.read("predictions.csv"));
}

#[test]
fn the_checkpoint_of_a_scan_is_resumed() {
    let folder = stored();
    let resumed = folder.ok(&format!("scan samples.csv {SPACE} --epochs 9 --candidates 4 --checkpoint scanning"));
    assert_keeps_every_cell(&resumed.says("8 results in the checkpoint").out, &folder.read("ranking.csv"));
}

#[test]
fn the_checkpoint_of_training_is_resumed() {
    let folder = stored();
    let resumed = folder.ok(&format!("train samples.csv {SPACE} --epochs 20 --model m.json --checkpoint training"));
    assert_keeps_every_cell(&resumed.says("after 5 epochs").out, &folder.read("trained.csv"));
}
