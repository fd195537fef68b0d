//! `seedscan shrink`

use std::fs;

use serde_json::Value;

use crate::support::{Folder, QUICK, edited, labelled, number, rows, samples};

/// Counted from the file: its layers, scalings, codes and tables.
fn stored_numbers(model: &Value) -> usize {
    fn numbers(value: &Value) -> usize {
        match value {
            Value::Number(_) => 1,
            Value::Array(items) => items.iter().map(numbers).sum(),
            Value::Object(fields) => fields.values().map(numbers).sum(),
            _ => 0,
        }
    }
    let tables = model["derived"].as_array().into_iter().flatten().map(|it| {
        let rule = &it["rule"];
        [&rule["means"]["table"], &rule["cross"]["means"]["table"], &rule["deviation"]]
            .map(numbers)
            .iter()
            .sum::<usize>()
    });
    numbers(&model["networks"][0]["layers"]) + numbers(&model["encoding"]) + tables.sum::<usize>()
}

fn figure(folder: &Folder, model: &str, name: &str) -> f64 {
    number(&folder.ok(&format!("evaluate {model} new.csv")).row(), name)
}

#[test]
fn a_student_fits_its_limit_keeps_up_with_its_teacher_and_drops_a_useless_column() {
    let folder = Folder::new();
    folder.write("s.csv", samples(3000, 1));
    folder.ok("scan s.csv --candidates 4 --validation-fraction 0.2 --model m.json");
    let ran = folder.ok("shrink m.json s.csv --max-weights 60 --model small.json");
    let (row, small) = (ran.says("drops 1 of 4 inputs: c\n").row(), folder.json("small.json"));
    assert!((45..=60).contains(&stored_numbers(&small)) && small["networks"].as_array().unwrap().len() == 1);
    assert_eq!((number(&row, "model_weights") as usize, &*row["dropped"]), (stored_numbers(&small), "c"));
    assert!(figure(&folder, "small.json", "auc") > figure(&folder, "m.json", "auc") - 0.005);

    let scores = folder.ok("predict small.json new.csv").out;
    folder.write("less.csv", edited(&folder.read("new.csv"), |_, cells| drop(cells.remove(2))));
    assert_eq!(folder.ok("predict small.json less.csv").out, scores);
    folder.ok("train s.csv --init small.json --epochs 1 --model more.json");
    folder.ok("evaluate small.json s.csv").says("trained or ranked on these samples");
}

#[test]
fn many_classes_and_numbers_shrink_with_a_new_coverage() {
    let classes = |_, [a, b, noise]: [f64; 3]| {
        ["x", "y", "z"][((a * b + 1.0 + noise / 4.0) * 1.5).clamp(0.0, 2.0) as usize].to_owned()
    };
    let amount = |_, [a, b, noise]: [f64; 3]| format!("{:.3}", 1e6 + 10.0 * a * b + noise * (1.0 + a));
    for (label, name) in [(&classes as &dyn Fn(usize, [f64; 3]) -> String, "loss"), (&amount, "rmse")] {
        let folder = Folder::new();
        folder.write("s.csv", labelled(3000, 1, label));
        folder.write("new.csv", labelled(3000, 2, label));
        folder.ok("scan s.csv --candidates 4 --validation-fraction 0.2 --coverage 0.9 --model m.json");
        let ran = folder.ok("shrink m.json s.csv --max-weights 150 --model small.json");
        assert!(!ran.err.contains("calibration rows") && number(&ran.row(), "model_weights") <= 150.0, "{}", ran.err);
        assert!(figure(&folder, "small.json", name) < 1.06 * figure(&folder, "m.json", name));
        assert!((0.87..0.96).contains(&figure(&folder, "small.json", "coverage")));
        assert_ne!(folder.json("small.json")["task"], folder.json("m.json")["task"]);
    }
}

#[test]
fn the_frontier_is_the_same_at_any_thread_count_and_goes_on_from_a_checkpoint() {
    let folder = Folder::with_model();
    let run = |flags: &str| {
        folder.ok(&format!("shrink m.json s.csv --frontier sizes --max-weights 500 --test new.csv {flags}"))
    };
    let table = run("--threads 1 --checkpoint work --report f.html").out;
    let sizes: Vec<f64> = rows(&table).iter().map(|row| number(row, "model_weights")).collect();
    assert!(
        sizes.len() == 3
            && sizes.iter().zip([100.0, 200.0, 500.0]).all(|(size, most)| (0.8 * most..=most).contains(size))
    );
    for row in rows(&table) {
        assert_eq!(row["model"], format!("sizes/{}.json", row["model_weights"]));
        assert_eq!(number(&row, "test_auc"), figure(&folder, &row["model"], "auc"));
        assert!((4.0..8.0).contains(&(number(&row, "bytes") / number(&row, "model_weights"))));
    }
    assert_eq!(folder.read("f.html").matches("<circle").count(), 3 * 3);

    let smallest = || folder.read(&rows(&table)[0]["model"]);
    let (first, log) = (smallest(), folder.read("work/seedscan-0.log"));
    assert!(run("--threads 3").out == table && smallest() == first);
    // Cut short in its fifth student.
    let kept: usize = log.split_inclusive('\n').take(5).map(str::len).sum();
    folder.write("work/seedscan-0.log", &log[..kept + 30]);
    fs::remove_dir_all(folder.path("sizes")).unwrap();
    assert!(run("--checkpoint work").says("4 students in the checkpoint").out == table && smallest() == first);
    folder.fails("shrink m.json s.csv --frontier sizes --test new.csv --checkpoint work", 1, "differs in its sizes");
}

#[test]
fn figures_on_rows_that_the_teacher_has_seen_are_marked() {
    let folder = Folder::with_model();
    let shrink = |files: &str| folder.ok(&format!("shrink m.json {files} --frontier sizes --max-weights 100"));
    assert_eq!(shrink("s.csv").says("metrics are optimistic").row()["optimistic"], "1");
    for files in ["new.csv", "s.csv --validation new.csv"] {
        let ran = shrink(files);
        assert!(ran.row()["optimistic"] == "0" && !ran.err.contains("optimistic"), "{}", ran.err);
    }
    shrink("new.csv --test s.csv").says("test rows (100%) were used to train or select the model");
}

#[test]
fn a_guarantee_is_made_again_on_unseen_rows_or_dropped() {
    let folder = Folder::new();
    folder.write("s.csv", samples(2000, 1));
    folder.ok(&format!("scan s.csv {QUICK} --candidates 2 --fpr 10% --confidence 0.9 --model safe.json"));
    folder.ok(&format!("scan s.csv {QUICK} --candidates 2 --model plain.json"));
    folder.ok("calibrate plain.json new.csv --fpr 10% --confidence 0.9 --model later.json");
    let shrink = |line: &str| {
        let ran = folder.ok(&format!("shrink {line} --frontier sizes --max-weights 100"));
        (folder.json(&ran.row()["model"]), ran)
    };

    let (small, ran) = shrink("safe.json s.csv");
    assert!(small["aim"]["confidence"] == 0.9 && small["cutoff"] != folder.json("safe.json")["cutoff"]);
    assert!(small["history"]["figures"]["calibration"]["fpr"].as_f64().unwrap() < 0.085);
    folder.ok(&format!("calibrate {} s.csv --model again.json", ran.row()["model"])).says("were left out");

    let (small, ran) = shrink("later.json s.csv");
    ran.says("--fpr 0.1 --confidence 0.9 is dropped");
    assert!(small["aim"]["confidence"].is_null() && small["aim"]["target"]["fpr"] == 0.1);
    let (small, ran) = shrink("later.json s.csv new.csv");
    assert!(small["aim"]["confidence"] == 0.9 && ran.err.contains("kept out of calibration"));
    folder.fails(
        "shrink plain.json s.csv --fpr 10% --confidence 0.9 --max-weights 99 --model o.json",
        1,
        "used to train or select",
    );
}

#[test]
fn a_table_of_means_counts_and_goes_when_it_cannot_fit() {
    let folder = Folder::new();
    let table = |seed| {
        edited(
            &labelled(6000, seed, |row, [a, _, noise]| {
                u8::from(a + noise + (row * 7 % 300 % 3) as f64 > 1.0).to_string()
            }),
            |line, cells| {
                cells[1] = if line == 0 { "shop".to_owned() } else { format!("s{}", (line - 1) * 7 % 300) };
            },
        )
    };
    folder.write("s.csv", table(1));
    folder.ok(&format!("scan s.csv {QUICK} --candidates 2 --model m.json"));
    let rows = folder.ok("shrink m.json s.csv --frontier sizes --max-weights 500").rows();
    assert_eq!(rows.iter().map(|row| &*row["dropped"]).collect::<Vec<_>>().last(), Some(&""));
    assert_eq!(rows[0]["dropped"], "shop");
    rows.iter()
        .for_each(|row| assert_eq!(stored_numbers(&folder.json(&row["model"])) as f64, number(row, "model_weights")));
    assert!(number(&rows[rows.len() - 1], "auc") > number(&rows[0], "auc") + 0.1);
}

#[test]
fn an_imported_network_can_teach() {
    let folder = Folder::new();
    let label = |_, [a, b, _]: [f64; 3]| u8::from(a > b).to_string();
    folder.write("new.csv", labelled(500, 1, label));
    folder.write("n.bbnet", "##bbnet\n#dims 2 1\nC3 SIG 0 4 -4\n");
    let row = folder.ok("shrink n.bbnet new.csv --frontier sizes").row();
    assert!(figure(&folder, &row["model"], "auc") > 0.999);
}

#[test]
fn what_cannot_be_done_is_refused_at_once() {
    let folder = Folder::with_model();
    folder.fails("shrink m.json s.csv --max-weights 3 --model o.json", 2, "Give at least 11");
    folder.fails("shrink m.json s.csv --model o.json", 2, "--max-weights");
    folder.fails("shrink m.json s.csv --max-weights 99 --model m.json", 1, "is also an input");
    folder.fails("shrink m.json s.csv --max-weights 99 --model o.json --coverage 0.9", 2, "is for --task");
    folder.fails("shrink m.json s.csv --frontier s.csv", 1, "cannot create");
}

#[test]
fn a_small_model_expects_what_rows_that_its_teacher_has_not_seen_show() {
    let folder = Folder::with_model();
    let shrunk = |flags: &str| {
        let row = folder.ok(&format!("shrink m.json s.csv --max-weights 60 --model small.json {flags}")).row();
        (row, folder.json("small.json")["history"]["expectation"]["expected"]["auc"].as_f64())
    };
    let (row, expected) = shrunk("--test new.csv");
    assert_eq!((expected, shrunk("").1), (Some(number(&row, "test_auc")), None));
}
