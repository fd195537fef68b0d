//! Columns of thousands of values keep their signal, and leak no label.

use crate::support::{Folder, edited, labelled, number, rows, samples, uniform};

const TRAIN: &str = "--width 16 --epochs 9 --model m.json";

/// With a first column of random codes.
fn coded(table: &str, values: f64, seed: u64) -> String {
    let mut draw = uniform(seed);
    edited(table, |line, cells| {
        cells.insert(0, if line == 0 { "code".into() } else { format!("k{}", (draw() * values) as u32) })
    })
}

fn coins(count: usize, seed: u64) -> String {
    coded(&labelled(count, seed, |_, [.., noise]| u8::from(noise > 0.0).to_string()), 5000.0, seed + 100)
}

#[test]
fn thousands_of_categories_keep_their_signal_in_every_task() {
    type Label = fn(f64) -> String;
    let tasks: [(Label, &str, f64); 3] = [
        (|it| u8::from(it > 0.0).to_string(), "auc", 0.95),
        (|it| ["low", "mid", "high"][((it + 1.5) as usize).min(2)].to_owned(), "accuracy", 0.75),
        (|it| format!("{it:.3}"), "r2", 0.85),
    ];
    for (label, figure, least) in tasks {
        let folder = Folder::new();
        for (name, seed) in [("s.csv", 1), ("new.csv", 2)] {
            let table = coded(&labelled(20_000, seed, |_, _| String::new()), 2000.0, seed + 100);
            folder.write(
                name,
                edited(&table, |line, cells| {
                    if line > 0 {
                        let effect = f64::from(cells[0][1..].parse::<u32>().unwrap() * 37 % 101) / 50.0 - 1.0;
                        cells[3] = label(effect + cells[1].parse::<f64>().unwrap() / 4.0);
                    }
                }),
            );
        }
        let ran = folder.ok(&format!("train s.csv {TRAIN}"));
        let figures = folder.ok("evaluate m.json new.csv");
        assert!(
            number(&figures.row(), figure) > least && number(&ran.row(), "weights") < 1000.0,
            "{}{}",
            figures.out,
            ran.out
        );
    }
}

#[test]
fn random_labels_stay_unpredictable_on_every_side() {
    let folder = Folder::new();
    folder.write("s.csv", coins(15_000, 1));
    for split in ["--validation-fraction 0.2", "--folds 3", "--validation-fraction 0.2 --refit"] {
        let row = folder.ok(&format!("train s.csv {TRAIN} {split} --test-fraction 0.2")).row();
        let model = folder.json("m.json")["history"]["figures"]["test"]["auc"].as_f64().unwrap();
        assert!(
            [number(&row, "auc"), number(&row, "test_auc"), model].iter().all(|auc| (auc - 0.5).abs() < 0.035),
            "{row:?}"
        );
    }
}

#[test]
fn a_confidence_still_holds_its_rate() {
    let folder = Folder::new();
    folder.write("new.csv", coins(20_000, 99));
    let holds = |&seed: &u64| {
        folder.write("s.csv", coins(8000, seed));
        folder.ok("train s.csv --width 8 --epochs 3 --folds 2 --fpr 0.1 --confidence 0.95 --model m.json");
        number(&folder.ok("evaluate m.json new.csv").row(), "fpr") <= 0.1
    };
    assert!((0..20).filter(holds).count() >= 17);
}

#[test]
fn a_column_of_random_categories_costs_under_three_percent() {
    let folder = Folder::new();
    let error = |values: Option<f64>| {
        for (name, seed) in [("s.csv", 1), ("new.csv", 2)] {
            let table = samples(12_000, seed);
            folder.write(name, values.map_or(table.clone(), |values| coded(&table, values, seed + 100)));
        }
        folder.ok(&format!("train s.csv {TRAIN} --ensemble 3"));
        1.0 - number(&folder.ok("evaluate m.json new.csv").row(), "auc")
    };
    assert!(error(Some(5000.0)) < 1.03 * error(None));
}

/// Each group has one label and one code of its own, so its means would give the label away within the group.
#[test]
fn means_do_not_cross_a_group() {
    let folder = Folder::new();
    let table = labelled(6000, 1, |row, _| u8::from(uniform(row as u64 / 10)() > 0.5).to_string());
    let grouped = |line: usize, cells: &mut Vec<String>| {
        let names = ["code", "family"]
            .map(|name| if line == 0 { name.to_owned() } else { format!("{name}{}", (line - 1) / 10) });
        cells.splice(..0, names);
    };
    folder.write("s.csv", edited(&table, grouped));
    folder.ok(&format!("train s.csv {TRAIN} --group family --validation-fraction 0.3 --rank-by loss --scores t.csv"));
    // A network that had seen its groups' own means would be sure of its training rows.
    let training = rows(&folder.read("t.csv")).into_iter().filter(|row| row["split"] == "training");
    assert!(training.map(|row| (number(&row, "score") - 0.5).abs()).all(|sureness| sureness < 0.35));
}

#[test]
fn a_validation_rows_label_changes_no_score() {
    let folder = Folder::new();
    let table = coded(&labelled(3000, 1, |_, _| String::new()), 100.0, 2);
    let scores = |last: &str| {
        let label = |line: usize, cells: &mut Vec<String>| match line {
            0 => {}
            3000 => cells[3] = last.to_owned(),
            _ => cells[3] = format!("{}.5", &cells[0][1..]),
        };
        folder.write("s.csv", edited(&table, label));
        folder.ok("train s.csv --width 8 --epochs 2 --split ordered --test-fraction 0.2 --model m.json --scores t.csv");
        rows(&folder.read("t.csv")).into_iter().map(|row| row["predicted"].clone()).collect::<Vec<_>>()
    };
    assert!(scores("0.5") == scores("99.5"));
}
