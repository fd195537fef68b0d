//! BBTools networks wherever a model is read.

use std::{fs, path::Path};

use serde_json::Value;

use crate::support::{Folder, SHARED_NETS};

/// Its output rises with the first input, and it has no cutoff.
const NET: &str = "##bbnet\n#dims 2 2 1\n##platform 7\nC3 TANH 0 1 0.2\nC4 SIG 0 0.5 -0.1\nC5 RSLOG 0.3 2 1\n";

fn folder() -> Folder {
    let folder = Folder::new();
    let row = |row: i32| format!("{}\t{}\t{}\n", f64::from(row % 41 - 20) / 10.0, row % 7, u8::from(row % 41 > 24));
    folder.write("samples.tsv", "#dims\t2\t1\n".to_owned() + &(0..400).map(row).collect::<String>());
    folder.write("net.bbnet", NET);
    folder
}

fn outline(folder: &Folder, model: &str) -> Value {
    serde_json::from_str(&folder.ok(&format!("inspect {model} --json")).out).unwrap()
}

#[test]
fn without_a_cutoff_predicted_is_empty_until_calibrate_chooses_one() {
    let folder = folder();
    let before = folder.ok("predict net.bbnet samples.tsv").says("calibrate").out.clone();
    assert!(before.lines().skip(1).all(|line| line.ends_with(',')));

    folder.ok("calibrate net.bbnet samples.tsv --model calibrated.json");
    folder.ok("export calibrated.json -o calibrated.bbnet");
    let after = folder.ok("predict calibrated.bbnet samples.tsv").out;
    assert_eq!(after, folder.ok("predict calibrated.json samples.tsv").out);
    assert!(after.contains(",1\n") && after.replace(",1\n", ",\n").replace(",0\n", ",\n") == before);
}

#[test]
fn training_goes_on_with_a_log_odds_output_and_keeps_the_tags() {
    let folder = folder();
    assert_eq!(outline(&folder, "net.bbnet")["scale"], "raw");
    folder.ok("train samples.tsv --init net.bbnet --epochs 3 --validation-fraction 0.2 --model trained.json");
    assert_eq!(outline(&folder, "trained.json")["scale"], "log_odds");
    folder.ok("export trained.json -o trained.bbnet");
    let exported = outline(&folder, "trained.bbnet");
    assert_eq!((&exported["networks"][0]["dims"], &exported["tags"]["platform"]), (&"2x2x1".into(), &"7".into()));
}

#[test]
fn damage_is_reported_with_the_file_and_line() {
    let folder = folder();
    folder.write("net.bbnet", NET.replace("0.5", "O.5"));
    let error = folder.run("predict net.bbnet samples.tsv").ends_with(1).err;
    assert!(error.starts_with("error: net.bbnet: line 5: C4: \"O.5\""), "{error}");
}

#[test]
#[ignore = "needs ../shared"]
fn every_shared_network_gives_its_expected_outputs() {
    let names = fs::read_dir(SHARED_NETS).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let nets: Vec<String> = names.filter(|name| name.contains(".bbnet")).collect();
    assert!(nets.len() >= 7);
    let folder = Folder::new();
    for net in nets {
        let table = format!("{}.expected.tsv", net.split('.').next().unwrap());
        for name in [&net, &table] {
            fs::copy(Path::new(SHARED_NETS).join(name), folder.path(name)).unwrap();
        }
        let predictions = folder.ok(&format!("predict {net} {table}")).out;
        let expected = folder.read(&table);
        assert_eq!(predictions.lines().count(), expected.lines().count());
        for (found, expected) in predictions.lines().zip(expected.lines()).skip(1) {
            let mut scores: Vec<&str> = found.split(',').collect();
            scores.remove(1);
            for (score, output) in scores.iter().rev().zip(expected.rsplit('\t')) {
                let (score, output): (f64, f64) = (score.parse().unwrap(), output.parse().unwrap());
                assert!((score - output).abs() <= 1e-5 * output.abs().max(1.0), "{net}: {score} for {output}");
            }
        }
        folder.ok(&format!("export {net} -o copy.bbnet"));
        assert_eq!(folder.ok(&format!("predict copy.bbnet {table}")).out, predictions);
        assert_eq!(outline(&folder, "copy.bbnet"), outline(&folder, &net));
    }
}
