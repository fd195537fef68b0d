//! Runs that were stored in each format, those of format 1 by version 0.1. They are never regenerated: if a test fails, mend the program.
//!
//! A case is a folder that holds `commands.txt` and every file that those commands wrote. Its `work` is the checkpoint
//! of a run that went part of the way.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::{
    frozen::copy,
    support::{Folder, Ran},
};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen");
const OUTPUT_FLAGS: [&str; 5] = ["-o", "--model", "--scores", "--curve", "--confusion"];
const MIGRATED_KEYS: [&str; 3] = ["format", "rules", "rare"];

macro_rules! cases {
    ($($test:ident: $case:literal $(recipe $recipe:literal)? $(resumed $progress:literal)?,)*) => {
        const CASES: &[&str] = &[$($case),*];
        $(#[test]
        fn $test() {
            repeat($case, [$($recipe,)? 1][0]);
            $(resume($case, $progress);)?
        })*
    };
}

cases! {
    average: "average",
    calibrated: "calibrated",
    confidence: "confidence",
    continued: "continued",
    defaults: "defaults",
    focus: "focus",
    groups: "groups",
    held_out_files: "held-out-files",
    interrupted_average: "interrupted-average" resumed "after 6 epochs",
    interrupted_init: "interrupted-init" resumed "after 6 epochs",
    interrupted_scan: "interrupted-scan" resumed "13 results in the checkpoint",
    interrupted_sync: "interrupted-sync" resumed "after 6 epochs",
    ordered: "ordered",
    shards: "shards",
    sliced: "sliced",
    thinned: "thinned",
    thinned_large: "thinned-large",
    thinned_ordered: "thinned-ordered",
    vectors: "vectors",
    weights: "weights",
    second_classes: "2/classes" resumed "after 3 epochs",
    second_dates: "2/dates",
    second_numbers: "2/numbers" resumed "results in the checkpoint",
    second_pinned: "2/pinned" recipe 2,
    second_ranking_binary: "2/ranking-binary" recipe 2,
    second_ranking_classes: "2/ranking-classes" recipe 2,
    second_ranking_counts: "2/ranking-counts" recipe 2,
    second_ranking_numbers: "2/ranking-numbers" recipe 2,
    second_rare_values: "2/rare-values" recipe 2,
    second_resumed_scan: "2/resumed-scan" recipe 2 resumed "22 results in the checkpoint",
    second_resumed_shrink: "2/resumed-shrink" recipe 2 resumed "4 students in the checkpoint",
    second_resumed_train: "2/resumed-train" recipe 2 resumed "after 2 epochs",
    third_defaults: "3/defaults" recipe 3,
    third_designs: "3/designs" recipe 3,
    third_exposure: "3/exposure" recipe 3,
    third_quantiles: "3/quantiles" recipe 3,
    third_resumed_scan: "3/resumed-scan" recipe 3 resumed "17 results in the checkpoint",
    third_resumed_shrink: "3/resumed-shrink" recipe 3 resumed "3 students in the checkpoint",
    third_resumed_train: "3/resumed-train" recipe 3 resumed "after 4 epochs",
    third_sparse: "3/sparse" recipe 3,
    third_text: "3/text" recipe 3,
    third_timeline: "3/timeline" recipe 3,
    third_trees: "3/trees" recipe 3,
}

#[test]
fn every_stored_case_is_listed() {
    let cases =
        |format: &str| fs::read_dir(Path::new(STORED).join(format).join("cases")).unwrap().map(|it| it.unwrap().path());
    let mut found: Vec<_> = ["1", "2", "3"].into_iter().flat_map(cases).collect();
    found.sort();
    assert_eq!(found, CASES.iter().map(|case| place(case)).collect::<Vec<_>>());
}

/// A case is of format 1 unless its name starts with another.
fn place(case: &str) -> PathBuf {
    let (format, name) = case.split_once('/').unwrap_or(("1", case));
    Path::new(STORED).join(format).join("cases").join(name)
}

/// Runs each command from its beginning, on the files that were stored before it. A run that goes on from a stored file
/// inherits its recipe.
fn repeat(case: &str, recipe: u32) {
    for line in stored(case).read("commands.txt").lines() {
        let starts_afresh = (line.starts_with("scan") || line.starts_with("train"))
            && !["--from", "--init"].iter().any(|flag| line.contains(flag));
        let line = line.replace("--checkpoint work", "");
        check(case, &if starts_afresh { format!("{line} --recipe {recipe}") } else { line });
    }
}

/// Finishes the checkpoint with the very command that made it.
fn resume(case: &str, progress: &str) {
    let commands = stored(case).read("commands.txt");
    check(case, commands.lines().find(|line| line.contains("--checkpoint")).unwrap()).says(progress);
}

fn stored(case: &str) -> Folder {
    let folder = Folder::new();
    copy(&place(case).join("../../tables"), &folder.path("."));
    copy(&place(case), &folder.path("."));
    folder
}

fn check(case: &str, line: &str) -> Ran {
    let (folder, words) = (stored(case), line.split(' ').collect::<Vec<_>>());
    let outputs: Vec<&str> =
        words.windows(2).filter(|it| OUTPUT_FLAGS.contains(&it[0]) && it[1] != "/dev/null").map(|it| it[1]).collect();
    assert!(!outputs.is_empty(), "{line}");
    outputs.iter().for_each(|name| fs::remove_file(folder.path(name)).unwrap());
    let ran = folder.ok(line);
    for name in outputs {
        let found = fs::read(folder.path(name)).unwrap();
        let stored = fs::read(place(case).join(name)).unwrap();
        let place = format!("{name} of `{line}`");
        match name {
            "figures.csv" | "calibration.csv" => assert_keeps_columns(&found, &stored, &place),
            "sizes.csv" => assert_keeps_sizes(&found, &stored, &place),
            _ if name.ends_with(".c") => assert_keeps_functions(&found, &stored, &place),
            _ if name.ends_with(".onnx") => assert_keeps_metadata(&found, &stored, &place),
            _ if name.ends_with(".json") => {
                let (mut found, private) = (json(&found), fs::read(folder.path(&format!("{name}.seen"))));
                // Formats 1 and 2 held it in the model file.
                found["history"]["seen"] = private.map(|it| json(&it)["seen"].take()).unwrap_or_default();
                assert_keeps_keys(&found, &without_withheld(json(&stored), &found), &place);
            }
            _ => assert_same_bytes(&found, &stored, &place),
        }
    }
    ran
}

/// It ends the file. `tests/export/onnx.rs` runs the stored graphs beside new ones.
fn assert_keeps_metadata(found: &[u8], stored: &[u8], place: &str) {
    let metadata = &stored[stored.windows(7).position(|it| it == b"columns").unwrap()..];
    assert!(found.windows(metadata.len()).any(|it| it == metadata), "{place}");
}

/// Under every recipe, a new model holds no category that under five rows share. Its networks stay as they were.
fn without_withheld(mut stored: Value, found: &Value) -> Value {
    for input in 0..stored["schema"]["inputs"].as_array().unwrap().len() {
        let values = |model: &Value| model["schema"]["inputs"][input]["values"].as_array().cloned().unwrap_or_default();
        let (all, kept) = (values(&stored), values(found));
        if all.len() <= 20 || kept.len() == all.len() {
            continue;
        }
        assert!(kept.len() + 3 > all.len() && kept.iter().all(|value| all.contains(value)));
        for derived in stored["derived"].as_array_mut().unwrap().iter_mut().filter(|it| it["input"] == input) {
            let table = derived["rule"]["means"]["table"].as_array_mut().unwrap();
            let mut values = all.iter();
            table.retain(|_| kept.contains(values.next().unwrap()));
            table.push(0.0.into());
        }
        stored["schema"]["inputs"][input]["values"] = kept.into();
        // These go by the categories' codes.
        stored["history"].as_object_mut().unwrap().retain(|key, _| key != "seen" && key != "summary");
    }
    stored
}

fn json(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes).unwrap()
}

fn lines(bytes: &[u8]) -> Vec<String> {
    bytes.split(|&byte| byte == b'\n').map(|line| line.escape_ascii().to_string()).collect()
}

/// Line by line, to show the first that differs.
fn assert_same_bytes(found: &[u8], stored: &[u8], place: &str) {
    lines(found).iter().zip(lines(stored)).for_each(|(found, stored)| assert_eq!(*found, stored, "{place}"));
    assert_eq!(found.len(), stored.len(), "{place}");
}

/// Later versions may add functions, and compute faster. `tests/export/c.rs` runs the stored files beside new ones.
fn assert_keeps_functions(found: &[u8], stored: &[u8], place: &str) {
    let is_public = |line: &&String| {
        ["SEEDSCAN_API ", "#define SEEDSCAN_INPUTS", "#define SEEDSCAN_OUTPUTS", " * Cutoff"]
            .iter()
            .any(|it| line.starts_with(it))
    };
    let (found, stored) = (lines(found), lines(stored));
    let public: Vec<_> = stored.iter().filter(is_public).filter(|line| !line.ends_with('{')).collect();
    assert!(public.len() > 5 && public.iter().all(|line| found.contains(line)), "{place}");
}

/// The second column is the size of the C export, which later versions may make smaller.
fn assert_keeps_sizes(found: &[u8], stored: &[u8], place: &str) {
    let (found, stored) = (lines(found), lines(stored));
    assert_eq!(found.len(), stored.len(), "{place}");
    for lines in found.iter().zip(&stored).filter(|(found, stored)| found != stored) {
        let (mut found, mut stored) = (Vec::from_iter(lines.0.split(',')), Vec::from_iter(lines.1.split(',')));
        assert!(found.remove(1).parse::<u64>().unwrap() < stored.remove(1).parse().unwrap(), "{place}");
        assert_eq!(found, stored, "{place}");
    }
}

/// Later versions may add columns at the end.
fn assert_keeps_columns(found: &[u8], stored: &[u8], place: &str) {
    let (found, stored) = (lines(found), lines(stored));
    assert_eq!(found.len(), stored.len(), "{place}");
    for (found, stored) in found.iter().zip(stored) {
        assert!(format!("{found},").starts_with(&format!("{stored},")), "{place}:\n{found}\n{stored}");
    }
}

/// Later versions may add keys, and write those in [`MIGRATED_KEYS`] in another way.
fn assert_keeps_keys(found: &Value, stored: &Value, place: &str) {
    match (found, stored) {
        (Value::Object(found), Value::Object(stored)) => {
            stored.iter().filter(|(key, _)| !MIGRATED_KEYS.contains(&key.as_str())).for_each(|(key, stored)| {
                let found = found.get(key).unwrap_or_else(|| panic!("{place} has no {key}"));
                assert_keeps_keys(found, stored, &format!("{place}, {key}"));
            })
        }
        (Value::Array(found), Value::Array(stored)) => {
            assert_eq!(found.len(), stored.len(), "{place}");
            found.iter().zip(stored).for_each(|(found, stored)| assert_keeps_keys(found, stored, place));
        }
        _ => assert_eq!(found, stored, "{place}"),
    }
}
