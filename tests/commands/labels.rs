//! Labels as they really are, and the task that each makes.

use assert_cmd::Command;

use crate::{
    support::{Folder, PROGRAM, Ran, edited, labelled, number, rows},
    tasks::{classes, numbers},
};

const TRAIN: &str = "train s.csv --width 16 --epochs 20 --validation-fraction 0.2 --model m.json";

fn with(rows: usize, label: impl Fn(usize, [f64; 3]) -> String) -> Folder {
    let folder = Folder::new();
    folder.write("s.csv", labelled(rows, 1, &label));
    folder.write("new.csv", labelled(rows, 2, &label));
    folder
}

fn cycling(values: &[&str]) -> Folder {
    with(300, |row, _| values[row % values.len()].to_owned())
}

fn inspected(folder: &Folder, flags: &str) -> serde_json::Value {
    serde_json::from_str(&folder.ok(&format!("inspect s.csv --json {flags}")).out).unwrap()
}

#[test]
fn the_values_decide_the_task() {
    for (values, flags, task) in [
        (&["yes", "no", "Yes"][..], "", "binary"),
        (&["a", "b", "c"], "", "multiclass"),
        (&["a", "b", "c"], "--positive a", "binary"),
        (&["a", "b"], "--task multiclass", "multiclass"),
        (&["AA", "Aa", "aa"], "", "multiclass"),
        (&["0", "1", "2", "3+"], "", "multiclass"),
        (&["1", "2", "3"], "--task regression", "regression"),
        (&["1", "2.5", "3"], "", "regression"),
    ] {
        assert_eq!(inspected(&cycling(values), flags)["task"], task, "{values:?} {flags}");
    }
    with(300, |row, _| (row * 7 % 20).to_string()).ok("inspect s.csv").says("--task regression");
    assert_eq!(inspected(&with(300, |row, _| (row * 5 % 21).to_string()), "")["task"], "regression");
}

#[test]
fn the_label_is_of_two_values_or_else_the_one_so_named_or_else_the_last() {
    let label = |names: &str, last: fn(usize) -> usize| {
        let folder = Folder::new();
        let extend = |line: usize, cells: &mut Vec<String>| cells.push(last(line).to_string());
        folder.write("s.csv", edited(&classes(200, 1), extend).replacen(&format!("a,b,label,{}", last(0)), names, 1));
        (inspected(&folder, "")["label"].as_str().unwrap().to_owned(), folder.ok("inspect s.csv").err)
    };
    let (name, said) = label("a,b,target,d", |line| line % 2);
    assert!(name == "d" && said.contains("--label target"), "{said}");
    assert_eq!(label("a,b,target,d", |line| line % 5).0, "target");
    let (name, said) = label("x,y,c,d", |line| line % 5);
    assert!(name == "d" && said.contains("the last column"), "{said}");
}

#[test]
fn a_last_column_that_is_mostly_missing_is_not_taken_for_the_label() {
    let folder = Folder::new();
    let class_first = |line: usize, cells: &mut Vec<String>| {
        cells.rotate_right(1);
        cells.push(if line % 12 == 1 { format!("{line}.5") } else { String::new() });
    };
    folder.write("s.csv", edited(&classes(600, 1), class_first).split_once('\n').unwrap().1);
    folder.run("scan s.csv").ends_with(1).says("missing in 550 of 600 rows").says("--label; these are likely: column1");
    assert_eq!(inspected(&folder, "--label 4")["rows"], 50);

    for stray in [&["", "x", "y"], &["", "see", "see"]] {
        let padded = |line: usize, cells: &mut Vec<String>| cells.push(stray.get(line).unwrap_or(&"").to_string());
        folder.write("s.csv", edited(&numbers(300, 1).replacen("label", "price", 1), padded));
        folder.run("scan s.csv").ends_with(1).says("may not be the label").says("price");
    }
    assert_eq!(inspected(&with(300, |row, _| ["a", "b", "", "", ""][row % 5].to_owned()), "")["rows"], 120);
}

#[test]
fn a_sorted_file_is_read_again_and_a_pipe_asks_for_the_task() {
    let folder = with(3300, |row, _| ["c", "a", "b"][row / 1100].to_owned());
    assert_eq!(inspected(&folder, "")["classes"][2], serde_json::json!({"value": "c", "rows": 1100}));
    let piped = |flags: &[&str]| {
        Ran::from(
            Command::new(PROGRAM)
                .args(["inspect", "-"])
                .args(flags)
                .write_stdin(folder.read("s.csv"))
                .output()
                .unwrap(),
        )
    };
    piped(&[]).ends_with(1).says("give --task multiclass");
    piped(&["--task", "multiclass"]).ends_with(0);
}

#[test]
fn a_stray_value_does_not_change_the_task() {
    for (values, stray, task) in [
        (&["yes", "no"][..], "yse", "multiclass"),
        (&["0", "1"], "2", "multiclass"),
        (&["1", "2", "3"], "two", "multiclass"),
        (&["1", "2", "3"], "2.5", "regression"),
    ] {
        let folder = with(300, |row, _| if row == 40 { stray } else { values[row % values.len()] }.to_owned());
        folder.run("scan s.csv").ends_with(1).says("line 42").says(stray).says(&format!("--task {task}"));
        assert_eq!(inspected(&folder, &format!("--task {task}"))["task"], task);
    }
    let folder = with(3000, |row, [a, ..]| if row == 2500 { "tbd".to_owned() } else { a.to_string() });
    folder.fails("scan s.csv", 1, "line 2502");
    folder.fails("scan s.csv --task regression", 1, "line 2502");
}

#[test]
fn an_identifier_free_text_or_a_constant_is_refused_by_name() {
    for (folder, why) in [
        (with(5000, |row, _| format!("order {row}")), "identifier or free text"),
        (with(60, |row, _| format!("a remark on {row}")), "identifier or free text"),
        (with(300, |row, _| (row + 1).to_string()), "identifier"),
        (cycling(&["3.5"]), "only one value"),
    ] {
        folder.run("scan s.csv").ends_with(1).says("column \"label\"").says(why);
    }
    cycling(&["3.5"]).fails("scan s.csv --task regression", 1, "only one value");
}

#[test]
fn numbers_of_any_size_are_learned() {
    let labels: [fn(f64) -> f64; 4] =
        [|a| 1e9 + 100.0 * a, |a| -3e-7 * a.max(0.0), |a| libm::exp10(2.5 * (a + 1.0)), |a| 1e30 * a];
    for label in labels {
        let folder = with(1000, |_, [a, ..]| label(a).to_string());
        folder.ok(&format!("{TRAIN} --bins 16"));
        let figures = folder.ok("evaluate m.json new.csv");
        assert!(number(&figures.row(), "r2") > 0.97, "{}: {}", label(1.0), figures.out);
        let ends = [label(-1.0).min(label(1.0)), label(-1.0).max(label(1.0))];
        assert!(
            folder
                .ok("predict m.json new.csv")
                .rows()
                .iter()
                .all(|row| (ends[0]..=ends[1]).contains(&number(row, "predicted")))
        );
    }
}

#[test]
fn one_wild_label_spoils_nothing() {
    let folder = Folder::new();
    folder.write("new.csv", numbers(600, 2));
    folder.write(
        "s.csv",
        edited(&numbers(800, 1), |line, cells| {
            if line == 77 {
                cells[2] = "9999999".into()
            }
        }),
    );
    for seed in 0..5 {
        folder.ok(&format!("{TRAIN} --split-seed {seed}")).says("first of sample 77, lies far beyond");
        assert!(number(&folder.ok("evaluate m.json new.csv").row(), "r2") > 0.97);
    }
}

#[test]
fn classes_keep_their_spelling_and_stay_text() {
    let names = ["None", "007", "7", "\"a, \"\"b\"\"\"", "=1+1"];
    let folder = with(1000, |_, [a, ..]| names[((a + 1.0) * 2.499) as usize].to_owned());
    folder.ok(&format!("{TRAIN} --coverage 0.99"));
    let predicted = folder.ok("predict m.json new.csv --copy label");
    assert!(
        predicted
            .out
            .starts_with("label,predicted,score_007,score_7,score_=1+1,score_None,\"score_a, \"\"b\"\"\",set\n")
    );
    for class in ["None", "007", "7", "a, \"b\"", "'=1+1"] {
        let right = predicted
            .rows()
            .into_iter()
            .filter(|row| row["label"] == class && row["predicted"] == class && row["set"].starts_with(class));
        assert!(right.count() > 150, "{class}");
    }
    assert_eq!(folder.ok("evaluate m.json new.csv").row()["rows"], "1000");
}

#[test]
fn none_is_the_negative_class_beside_one_other() {
    let folder = cycling(&["None", "Severe", "Severe"]);
    assert_eq!(
        (&inspected(&folder, "")["positive"], &inspected(&folder, "--positive Severe")["rows"]),
        (&"Severe".into(), &300.into())
    );
    folder.ok(TRAIN);
    assert_eq!(folder.ok("evaluate m.json new.csv").row()["rows"], "300");
    assert_eq!(inspected(&cycling(&["None", "yes", "no"]), "")["rows"], 200);
}

#[test]
fn a_class_that_denies_the_other_is_negative_however_rare() {
    for (other, denial) in [
        ("sick", "notsick"),
        ("spam", "not spam"),
        ("spam", "non-spam"),
        ("fraud", "no_fraud"),
        ("x_positive", "x_negative"),
        ("ja", "nein"),
    ] {
        for values in [[other, other, denial], [denial, other, other], [other, denial, denial]] {
            let folder = cycling(&values);
            assert_eq!((&inspected(&folder, "")["positive"], &*folder.ok("inspect s.csv").err), (&other.into(), ""));
        }
    }
    assert_eq!(inspected(&cycling(&["south", "south", "north"]), "")["positive"], "north");
    let folder = cycling(&["sick", "sick", "notsick"]);
    assert_eq!(inspected(&folder, "--recipe 2")["positive"], "notsick");
    folder.ok("inspect s.csv --recipe 2").says("--positive sick");
}

/// A label of this `name` that has the values from `first` up in so many `rows` each.
fn histogram(name: &str, first: usize, rows: &[usize]) -> Folder {
    let values: Vec<usize> = rows.iter().zip(first..).flat_map(|(&rows, value)| vec![value; rows]).collect();
    let folder = with(values.len(), |row, _| values[row * 1_009 % values.len()].to_string());
    folder.write("s.csv", folder.read("s.csv").replacen("label", name, 1));
    folder
}

#[test]
fn whole_numbers_that_thin_out_into_a_tail_are_counts() {
    let visits = [900, 210, 120, 60, 41, 18, 21, 7, 3, 0, 2, 0, 1];
    for (name, first, rows, task) in [
        ("visits", 0, &visits[..], "regression"),
        ("class_size", 1, &visits, "regression"),
        ("claims", 0, &[1900, 120, 11, 2], "regression"),
        ("many_zeros", 0, &[500, 20, 60, 90, 85, 70, 40, 22, 9, 4, 1], "regression"),
        ("capped", 0, &[400, 200, 120, 80, 50, 30, 22, 15, 12, 9, 7, 5, 35], "regression"),
        ("class", 0, &visits, "multiclass"),
        ("Cover_Type", 0, &visits, "multiclass"),
        ("faultType", 0, &[9; 26], "multiclass"),
        ("stars", 1, &[500, 300, 100, 30, 5], "multiclass"),
        ("quality", 3, &[4, 33, 290, 440, 176, 35, 1], "multiclass"),
        ("label", 0, &[55, 48, 51, 60, 44, 50, 47, 52, 49, 45], "multiclass"),
        ("stage", 0, &[164, 55, 36, 35, 13], "multiclass"),
        ("fault", 0, &[300, 200, 15, 180, 10, 90, 8, 5], "multiclass"),
    ] {
        assert_eq!(inspected(&histogram(name, first, rows), "")["task"], task, "{name}");
    }
    let folder = histogram("visits", 0, &visits);
    folder.ok("inspect s.csv").says("--task multiclass");
    assert_eq!(inspected(&folder, "--recipe 2")["task"], "multiclass");
}

#[test]
fn classes_that_are_whole_numbers_have_a_mean() {
    let train = "train s.csv --width 4 --epochs 2 --validation-fraction 0.2 --model m.json";
    let folder = cycling(&["1", "2", "5"]);
    folder.ok(train);
    for row in folder.ok("predict m.json new.csv").rows() {
        let mean = number(&row, "score_1") + 2.0 * number(&row, "score_2") + 5.0 * number(&row, "score_5");
        assert!((number(&row, "mean") - mean).abs() < 1e-12);
    }
    for (folder, flags) in [(folder, "--recipe 2"), (cycling(&["01", "02", "05"]), "")] {
        folder.ok(&format!("{train} {flags}"));
        assert!(!folder.ok("predict m.json new.csv").row().contains_key("mean"));
    }
}

#[test]
fn a_class_of_two_rows_stays_in_training() {
    let folder = Folder::new();
    folder.write(
        "s.csv",
        edited(&classes(400, 1), |line, cells| {
            if line % 200 == 7 {
                cells[2] = "elk".into()
            }
        }),
    );
    for seed in 0..6 {
        let line = format!(
            "train s.csv --width 4 --epochs 1 --validation-fraction 0.4 --test-fraction 0.3 --split-seed {seed} --model m.json --scores t.csv"
        );
        folder.ok(&line).says("\"elk\" (2 rows)");
        let sides =
            rows(&folder.read("t.csv")).into_iter().filter(|row| row["label"] == "elk").map(|row| row["split"].clone());
        assert_eq!(sides.collect::<Vec<_>>(), ["training"; 2]);
    }
    folder.ok("train s.csv --width 4 --epochs 1 --model m.json").says("5 folds").says("\"elk\" (2 rows)");
}

#[test]
fn a_thousand_classes_are_the_limit() {
    let folder = with(5000, |row, _| format!("c{}", row % 1000));
    folder.ok("train s.csv --width 4 --epochs 1 --validation-fraction 0.2 --model m.json");
    assert_eq!(folder.ok("predict m.json new.csv").out.lines().next().unwrap().split(',').count(), 1001);
    with(5000, |row, _| format!("c{}", row % 1001)).fails("scan s.csv", 1, "over 1,000 values");
}

#[test]
fn a_class_that_the_model_lacks_counts_as_wrong() {
    let folder = Folder::new();
    folder.write("s.csv", classes(400, 1));
    folder.write("known.csv", classes(300, 2));
    folder.write("new.csv", classes(300, 2) + &"0.5,0.5,elk\n".repeat(100));
    folder.ok(&format!("{TRAIN} --test new.csv")).says("no class \"elk\"");
    let (known, all) =
        (folder.ok("evaluate m.json known.csv").row(), folder.ok("evaluate m.json new.csv --confusion c.csv"));
    let all = all.says("no class \"elk\" (100 rows)").row();
    assert!(
        (number(&all, "accuracy") - 0.75 * number(&known, "accuracy")).abs() < 1e-12 && all["loss"] == known["loss"]
    );
    assert_eq!(rows(&folder.read("c.csv"))[4]["label"], "elk");
    folder.fails(
        "calibrate m.json new.csv --coverage 0.9 --model n.json",
        1,
        "100 calibration rows of classes that the model lacks",
    );
    folder.fails("train new.csv --init m.json --model n.json", 1, "no output for the class \"elk\"");
}

#[test]
fn one_positive_row_gets_no_advice_that_cannot_work() {
    let folder = with(100, |row, _| u8::from(row == 7).to_string());
    for flags in ["", "--validation-fraction 0.9"] {
        let said = folder.run(&format!("scan s.csv {flags}")).ends_with(1).err;
        assert!(said.ends_with("Add samples of that class.\n"), "{said}");
    }
}
