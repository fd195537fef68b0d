//! BBTools networks wherever a model is read.

use std::{fs, path::Path};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

const NETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/bbtools/nets");
/// Its output rises with the first input, and it has no cutoff.
const NET: &str = "##bbnet\n#dims 2 2 1\n##platform 7\nC3 TANH 0 1 0.2\nC4 SIG 0 0.5 -0.1\nC5 RSLOG 0.3 2 1\n";

/// Stdout and stderr.
fn run(folder: impl AsRef<Path>, words: &str, status: i32) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_seedscan"));
    let output = command.current_dir(folder).args(words.split(' ')).assert().code(status).get_output().clone();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let row = |row: i32| format!("{}\t{}\t{}\n", f64::from(row % 41 - 20) / 10.0, row % 7, u8::from(row % 41 > 24));
    fs::write(folder.path().join("samples.tsv"), "#dims\t2\t1\n".to_owned() + &(0..400).map(row).collect::<String>())
        .unwrap();
    fs::write(folder.path().join("net.bbnet"), NET).unwrap();
    folder
}

fn outline(folder: &TempDir, model: &str) -> Value {
    serde_json::from_str(&run(folder, &format!("inspect {model} --json"), 0).0).unwrap()
}

#[test]
fn without_a_cutoff_predicted_is_empty_until_calibrate_chooses_one() {
    let folder = folder();
    let (before, notices) = run(&folder, "predict net.bbnet samples.tsv", 0);
    assert!(before.lines().skip(1).all(|line| line.ends_with(',')) && notices.contains("calibrate"), "{notices}");

    run(&folder, "calibrate net.bbnet samples.tsv --model calibrated.json", 0);
    run(&folder, "export calibrated.json -o calibrated.bbnet", 0);
    let after = run(&folder, "predict calibrated.bbnet samples.tsv", 0).0;
    assert_eq!(after, run(&folder, "predict calibrated.json samples.tsv", 0).0);
    assert!(after.contains(",1\n") && after.replace(",1\n", ",\n").replace(",0\n", ",\n") == before);
}

#[test]
fn training_goes_on_with_a_log_odds_output_and_keeps_the_tags() {
    let folder = folder();
    assert_eq!(outline(&folder, "net.bbnet")["scale"], "raw");
    run(&folder, "train samples.tsv --init net.bbnet --epochs 3 --validation-fraction 0.2 --model trained.json", 0);
    assert_eq!(outline(&folder, "trained.json")["scale"], "log_odds");
    run(&folder, "export trained.json -o trained.bbnet", 0);
    let exported = outline(&folder, "trained.bbnet");
    assert_eq!((&exported["networks"][0]["dims"], &exported["tags"]["platform"]), (&"2x2x1".into(), &"7".into()));
}

#[test]
fn damage_is_reported_with_the_file_and_line() {
    let folder = folder();
    fs::write(folder.path().join("net.bbnet"), NET.replace("0.5", "O.5")).unwrap();
    let error = run(&folder, "predict net.bbnet samples.tsv", 1).1;
    assert!(error.starts_with("error: net.bbnet: line 5: C4: \"O.5\""), "{error}");
}

#[test]
#[ignore = "needs ../shared"]
fn every_shared_network_gives_its_expected_outputs() {
    let names = fs::read_dir(NETS).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let nets: Vec<String> = names.filter(|name| name.contains(".bbnet")).collect();
    assert!(nets.len() >= 7);
    let folder = TempDir::new().unwrap();
    for net in nets {
        let table = format!("{}.expected.tsv", net.split('.').next().unwrap());
        for name in [&net, &table] {
            fs::copy(Path::new(NETS).join(name), folder.path().join(name)).unwrap();
        }
        let predictions = run(&folder, &format!("predict {net} {table}"), 0).0;
        let expected = fs::read_to_string(folder.path().join(&table)).unwrap();
        assert_eq!(predictions.lines().count(), expected.lines().count());
        for (found, expected) in predictions.lines().zip(expected.lines()).skip(1) {
            let mut scores: Vec<&str> = found.split(',').collect();
            scores.remove(1);
            for (score, output) in scores.iter().rev().zip(expected.rsplit('\t')) {
                let (score, output): (f64, f64) = (score.parse().unwrap(), output.parse().unwrap());
                assert!((score - output).abs() <= 1e-5 * output.abs().max(1.0), "{net}: {score} for {output}");
            }
        }
        run(&folder, &format!("export {net} -o copy.bbnet"), 0);
        assert_eq!(run(&folder, &format!("predict copy.bbnet {table}"), 0).0, predictions);
        assert_eq!(outline(&folder, "copy.bbnet"), outline(&folder, &net));
    }
}
