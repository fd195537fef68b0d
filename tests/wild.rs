//! Public sample files with their original quirks, which are kept outside the repository.

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared");

/// The file; its rows, columns, text inputs and missing cells; the positive label and its rows.
const WILD: [(&str, [u64; 4], &str, u64); 9] = [
    // 92 cells hold `?`, and one holds `NA`.
    ("bank.csv", [4_521, 17, 9, 93], "yes", 521),
    ("horse-colic.csv", [300, 28, 0, 1_605], "2", 201),
    ("german.csv", [1_000, 21, 13, 0], "2", 300),
    ("oil-spill.csv", [937, 50, 0, 0], "1", 41),
    ("htru2-cr-line-ends.csv", [2_983, 9, 0, 0], "1", 272),
    ("magic04.data", [2_378, 11, 0, 0], "h", 836),
    ("mammography-quoted-labels.csv", [3_728, 7, 0, 0], "'1'", 85),
    ("adult.data", [3_000, 15, 8, 442], ">50K", 734),
    ("adult.test", [1_000, 15, 8, 131], ">50K.", 240),
];

fn inspect(file: &str) -> Value {
    let run = cargo_bin_cmd!().current_dir(SHARED).args(["inspect", "--json", file]).assert().success();
    serde_json::from_slice(&run.get_output().stdout).unwrap()
}

#[test]
#[ignore = "needs ../shared/wild"]
fn every_wild_file_is_read_without_flags() {
    for (file, counts, positive, positives) in WILD {
        let profile = inspect(&format!("wild/{file}"));
        let columns = profile["columns"].as_array().unwrap();
        let with_role = |role: &'static str| columns.iter().filter(move |column| column["role"] == role);
        let missing = columns.iter().map(|column| column["missing"].as_u64().unwrap()).sum();
        let rows = profile["rows"].as_u64().unwrap();
        assert_eq!([rows, columns.len() as u64, with_role("category").count() as u64, missing], counts, "{file}");
        assert_eq!((&profile["positive"], &profile["positives"]), (&positive.into(), &positives.into()), "{file}");
        let ignored: Vec<&Value> = with_role("ignored").map(|column| &column["name"]).collect();
        assert_eq!(ignored, Vec::from_iter((file == "oil-spill.csv").then_some("column23")), "{file}");
    }
}

#[test]
#[ignore = "needs ../shared/wild"]
fn labels_that_end_in_a_full_stop_are_not_counted_as_negative() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("model.json");
    let run = |command: &str, flags: &[&str]| {
        let model = model.to_str().unwrap();
        let arguments = command.split(' ').map(|word| if word == "MODEL" { model } else { word });
        cargo_bin_cmd!().current_dir(SHARED).args(arguments).args(flags).output().unwrap()
    };
    assert!(run("train wild/adult.data --epochs 1 --model MODEL", &[]).status.success());
    let refused = run("evaluate MODEL wild/adult.test", &[]);
    assert_eq!(refused.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("--positive '>50K.'"));
    let cured = run("evaluate MODEL wild/adult.test", &["--positive", ">50K."]);
    assert!(String::from_utf8_lossy(&cured.stdout).contains("\n1000,240,"));
}

#[test]
#[ignore = "needs ../shared/bbtools"]
fn vectors_written_for_bbtools_are_read() {
    let profile = inspect("bbtools/phoneme.vectors.tsv");
    assert_eq!(profile["files"][0]["format"], "bbtools_vectors");
    assert_eq!([&profile["rows"], &profile["positives"]], [1_500, 450]);
}
