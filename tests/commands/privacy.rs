//! A model, its exports and its report give no one away.

use crate::support::{Folder, normal, number};

const SCAN: &str =
    "scan s.csv --candidates 2 --epochs 9 --width 12 --validation-fraction 0.25 --model m.json --report r.html";

/// The label follows `size`, and a `town` by as much as it `matters`. The town's effect is partly told by its `rent`.
fn table(rows: u64, seed: u64, matters: f64, town: impl Fn(u64) -> u64) -> String {
    let mut draw = normal(seed + (1 << 32));
    let line = |row| {
        let (town, size, mut own) = (town(row), draw(), normal(town(row)));
        let (rent, rest) = (own(), own());
        let label = size + matters * (rent + 0.5 * rest) + 0.3 * draw();
        format!("town{town}x,{:.2},{size:.3},{label:.3}\n", rent + 0.3 * draw())
    };
    ["town,rent,size,label\n".to_owned()].into_iter().chain((0..rows).map(line)).collect()
}

/// A third of the rows are of towns that come once or twice, from `first` on.
fn with_rare(first: u64) -> impl Fn(u64) -> u64 {
    move |row| if row % 3 == 0 { first + row / 5 } else { row / 3 % 40 }
}

fn all_that_is_written(folder: &Folder) -> Vec<String> {
    let export = |name: &str| {
        folder.ok(&format!("export m.json -o {name}"));
        String::from_utf8_lossy(&std::fs::read(folder.path(name)).unwrap()).into_owned()
    };
    vec![export("m.c"), export("m.onnx"), folder.read("r.html"), folder.read("m.json")]
}

#[test]
fn a_value_that_few_rows_share_is_in_nothing_under_any_recipe() {
    let folder = Folder::new();
    folder.write("s.csv", table(1_200, 1, 1.0, with_rare(7_000)));
    folder.write("new.csv", table(1_200, 2, 1.0, with_rare(8_000)));
    for recipe in 1..=3 {
        folder.ok(&format!("{SCAN} --task regression --recipe {recipe}"));
        let is_rare = |text: &String| (7_000..7_240).any(|town| text.contains(&format!("town{town}x")));
        assert!(!all_that_is_written(&folder).iter().any(is_rare) && folder.read("m.json").contains("town7x"));
        let fresh = folder.ok("evaluate m.json new.csv");
        assert!(number(&fresh.row(), "r2") > 0.7 && !fresh.err.contains("unseen"), "{recipe}: {}", fresh.err);
    }
    folder.write("new.csv", table(300, 2, 1.0, |row| 9_000 + row));
    folder.ok("predict m.json new.csv").says("rare or new");
}

#[test]
fn addresses_are_in_nothing_however_often_they_come() {
    let folder = Folder::new();
    folder.write("s.csv", table(600, 1, 1.0, |row| row % 30).replace("x,", "x@example.org,"));
    for recipe in 2..=3 {
        folder.ok(&format!("{SCAN} --recipe {recipe}"));
        assert!(!all_that_is_written(&folder).iter().any(|text| text.contains("example.org")), "{recipe}");
    }
}

#[test]
fn a_useless_column_exports_no_values_and_still_drifts() {
    let folder = Folder::new();
    folder.write("s.csv", table(4_500, 1, 0.0, |row| row % 25));
    folder.ok(SCAN);
    assert!(!all_that_is_written(&folder)[..2].iter().any(|export| export.contains("town7x")));
    folder.write("new.csv", table(300, 2, 0.0, |_| 7));
    let drift = folder.ok("drift m.json new.csv").rows();
    assert!(number(drift.iter().find(|row| row["column"] == "town").unwrap(), "drift") > 0.7);
}

#[test]
fn a_model_is_good_on_new_values_and_expects_its_share_of_them() {
    let folder = Folder::new();
    let rmse = |flags: &str| {
        folder.ok(&format!("train s.csv --width 24 --epochs 20 --validation-fraction 0.3 --model m.json {flags}"));
        number(&folder.ok("evaluate m.json new.csv").row(), "rmse")
    };
    folder.write("s.csv", table(3_000, 1, 1.0, |row| row % 150));
    folder.write("new.csv", table(1_000, 2, 1.0, |row| 9_000 + row));
    assert!(rmse("") < 1.1 * rmse("--ignore town"));

    folder.write("s.csv", table(3_000, 1, 1.0, with_rare(7_000)));
    folder.write("new.csv", table(3_000, 2, 1.0, with_rare(8_000)));
    let (fresh, it) = (rmse(""), folder.json("m.json")["history"]["expectation"].clone());
    let [expected, known] = ["expected", "known"].map(|name| it[name]["error"].as_f64().unwrap());
    assert!((expected / fresh - 1.0).abs() < 0.1 && known < 0.9 * expected, "{expected} {known} {fresh}");
}

#[test]
fn the_model_file_alone_tells_of_no_row_and_still_guards_calibration() {
    let folder = Folder::with_model();
    folder.write("alone.json", folder.read("m.json"));
    let table = folder.read("s.csv");
    let lines = Vec::from_iter(table.lines());
    for line in &lines[1..9] {
        folder.write("one.csv", [&lines[..1], &[*line; 40]].concat().join("\n"));
        assert!(!folder.ok("evaluate alone.json one.csv").err.contains("optimistic"));
    }
    folder.write("part.csv", lines[..500].join("\n"));
    folder.fails("calibrate alone.json part.csv --fpr 0.1 --model n.json", 1, "put its .seen file beside it");
    folder.fails("calibrate alone.json s.csv --fpr 0.1 --model n.json", 1, "trained or ranked on these samples");
    folder.ok("calibrate alone.json new.csv --fpr 0.1 --model n.json");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&folder.path("m.json.seen").metadata().unwrap()) & 0o777, 0o600);
}

#[test]
fn seen_rows_set_no_cutoff() {
    let folder = Folder::with_model();
    let cutoff =
        |files: &str| folder.ok(&format!("calibrate m.json {files} --fpr 0.05 --model n.json")).row()["cutoff"].clone();
    assert_eq!(cutoff("s.csv new.csv"), cutoff("new.csv"));
    folder.fails("calibrate m.json s.csv --fpr 0.05 --model n.json", 1, "fresh samples");
    folder.write("few.csv", crate::support::samples(20, 3));
    folder.fails(
        "calibrate m.json s.csv few.csv --fpr 0.05 --model n.json",
        1,
        "needs at least 30 fresh negative rows",
    );
}

#[test]
fn the_record_of_another_model_is_not_used() {
    let folder = Folder::with_model();
    folder.ok("train new.csv --width 4 --epochs 1 --model other.json");
    folder.write("m.json.seen", folder.read("other.json.seen"));
    assert!(!folder.ok("evaluate m.json new.csv").says(".seen file is not beside it").err.contains("optimistic"));
}
