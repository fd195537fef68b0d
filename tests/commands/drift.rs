//! `seedscan drift`, and the warning of `predict` and `evaluate`.

use std::{fs, path::Path};

use crate::support::{Folder, edited, number, samples, uniform};

const WARNING: &str = "drifted far";

fn changed(folder: &Folder, column: usize, change: impl Fn(&str) -> String) {
    folder.write(
        "odd.csv",
        edited(&folder.read("new.csv"), |line, cells| {
            if line > 0 {
                cells[column] = change(&cells[column])
            }
        }),
    );
}

#[test]
fn a_changed_column_comes_first_and_is_warned_of() {
    let folder = Folder::with_model();
    let times = |cell: &str| (cell.parse::<f64>().unwrap() * 100.0).to_string();
    let plus = |cell: &str| (cell.parse::<f64>().unwrap() + 3.0).to_string();
    let changes = [
        (0, &times as &dyn Fn(&str) -> String, "a", "spread differently"),
        (1, &plus, "b", "higher: the median is 2.9"),
        (2, &|_| String::new(), "c", "more missing: 100%"),
        (3, &|_| "blue".to_owned(), "colour", "more are \"blue\": 100%"),
    ];
    for (column, change, name, words) in changes {
        changed(&folder, column, change);
        let found = folder.ok("drift m.json odd.csv").rows();
        assert!(found[0]["column"] == name && found[0]["change"].starts_with(words), "{found:?}");
        assert!(number(&found[0], "drift") > 0.4 && number(&found[1], "drift") < 0.05);
        for command in ["predict", "evaluate"] {
            folder
                .ok(&format!("{command} m.json odd.csv"))
                .says(&format!("{WARNING} from the training rows in {name} ("));
        }
    }
}

#[test]
fn rows_like_the_training_ones_raise_no_alarm_however_few_or_sorted() {
    let folder = Folder::with_model();
    for (rows, seed) in [1, 10, 50, 20_000].into_iter().flat_map(|rows| (0..5).map(move |seed| (rows, seed))) {
        let table = samples(rows, 10 + seed);
        let mut lines: Vec<&str> = table.lines().collect();
        lines[1..].sort_unstable();
        folder.write("new.csv", lines.join("\n"));
        assert!(!folder.ok("predict m.json new.csv").err.contains(WARNING), "{rows}");
    }
    folder.write("new.csv", "a,b,c,colour\n");
    folder.ok("predict m.json new.csv --reasons 1");
    folder.fails("drift m.json new.csv", 1, "no rows");
}

/// A gain that is mostly 0, a date, and a rare label that goes with a high `a`.
fn ledger(rows: usize, year: u32, cents: f64) -> String {
    let mut draw = uniform(year.into());
    let line = |row: usize| {
        let (a, gain) = (draw(), if draw() < 0.9 { 0.0 } else { (1.0 + draw()) * cents });
        format!("{a:.3},{gain:.2},{year}-{:02}-{:02},{}\n", 1 + row % 12, 1 + row % 28, u8::from(a > 0.95))
    };
    ["a,gain,day,label\n".to_owned()].into_iter().chain((0..rows).map(line)).collect()
}

#[test]
fn later_dates_and_thinning_are_no_drift_but_cents_among_zeros_are() {
    let folder = Folder::new();
    folder.write("s.csv", ledger(20_000, 2020, 1.0));
    folder.ok("train s.csv --epochs 1 --max-samples 1600 --model m.json");
    let drift = |year, cents| {
        folder.write("new.csv", ledger(3000, year, cents));
        (folder.ok("predict m.json new.csv").err.contains(WARNING), folder.ok("drift m.json new.csv").rows())
    };
    let (warns, later) = drift(2023, 1.0);
    assert!(!warns && number(&later[0], "drift") < 0.06, "{later:?}");
    assert!(later.iter().any(|row| row["change"] == "100% are later than 2020-12-28"));
    for ((warns, found), column) in [(drift(2023, 100.0), "gain"), (drift(1970, 1.0), "day")] {
        assert!(warns && found[0]["column"] == column, "{found:?}");
    }
}

#[test]
fn an_older_model_takes_a_reference() {
    let folder = Folder::with_model();
    let mut model = folder.json("m.json");
    model["history"]["summary"]["columns"].as_array_mut().unwrap().pop();
    folder.write("cut.json", model.to_string());
    folder.fails("drift cut.json new.csv", 1, "summary does not fit");
    model["history"].as_object_mut().unwrap().remove("summary");
    folder.write("old.json", model.to_string());
    changed(&folder, 1, |_| "9".to_owned());
    folder.fails("drift old.json odd.csv", 1, "--reference FILE");
    assert_eq!(folder.ok("drift old.json odd.csv --reference s.csv").out, folder.ok("drift m.json odd.csv").out);
    folder.ok("predict old.json odd.csv --reference s.csv").says(WARNING);
}

#[test]
#[ignore = "needs ../shared"]
fn no_public_test_file_has_drifted() {
    let (folder, data) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data"));
    let files = ["", "business", "classes", "numbers"].into_iter().flat_map(|it| fs::read_dir(data.join(it)).unwrap());
    let names = files.map(|file| file.unwrap().path().display().to_string());
    let sets: Vec<String> = names.filter_map(|name| Some(name.strip_suffix(".train.csv.gz")?.to_owned())).collect();
    assert_eq!(sets.len(), 21);
    for set in sets {
        folder.ok(&format!("train {set}.train.csv.gz --epochs 1 --width 4 --model m.json"));
        assert!(!folder.ok(&format!("evaluate m.json {set}.test.csv.gz")).err.contains(WARNING), "{set}");
    }
}
