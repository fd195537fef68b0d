//! Rows that a model has seen, and rows that a split has on both sides.

use crate::support::{Folder, edited, labelled, number, rows, samples};

const TRAIN: &str = "--width 8 --epochs 3 --validation-fraction 0.2";
const PROMISE: &str = "--fpr 0.2 --confidence 0.9";

fn body(csv: &str) -> &str {
    csv.split_once('\n').unwrap().1
}

/// Has `m.json`, from `s.csv`.
fn trained(table: impl Fn(usize, u64) -> String) -> Folder {
    let folder = Folder::new();
    folder.write("s.csv", table(2000, 1));
    folder.write("new.csv", table(1000, 2));
    folder.ok(&format!("train s.csv {TRAIN} --model m.json"));
    folder
}

/// Two in five of the negatives are one and the same row, and rounding repeats others.
fn repeating(count: usize, seed: u64) -> String {
    edited(&labelled(count, seed, |_, [a, _, noise]| u8::from(a + noise > 0.8).to_string()), |line, cells| {
        for place in (0..2).filter(|_| line > 0) {
            let is_common = cells[2] == "0" && line % 5 < 2;
            cells[place] =
                if is_common { "-1".into() } else { format!("{:.0}", cells[place].parse::<f64>().unwrap() * 60.0) };
        }
    })
}

#[test]
fn training_on_keeps_the_models_rows_out_of_calibration() {
    let folder = trained(samples);
    let ran =
        folder.ok(&format!("train s.csv new.csv --init m.json {PROMISE} --epochs 1 --model n.json --scores t.csv"));
    let calibration: Vec<f64> = rows(&folder.read("t.csv"))
        .iter()
        .filter(|row| row["split"] == "calibration")
        .map(|row| number(row, "row"))
        .collect();
    assert!(calibration.len() > 190 && calibration.iter().all(|&row| row > 2000.0));
    ran.says("calibration rows (66.").says("were kept out of calibration").says("validation rows (66.");

    // The rows of the first model count for the third too.
    folder.write("later.csv", samples(600, 3));
    folder.ok("train later.csv --init n.json --epochs 1 --model o.json");
    folder.write("part.csv", folder.read("s.csv").lines().take(501).collect::<Vec<_>>().join("\n"));
    folder.fails(&format!("calibrate o.json part.csv {PROMISE} --model p.json"), 1, "cannot hold");
    folder.fails(
        "train part.csv new.csv --init m.json --fpr 0.01 --confidence 0.95 --model p.json",
        1,
        "were kept out of calibration: --fpr",
    );
}

#[test]
fn calibrating_on_a_mixture_is_calibrating_on_its_fresh_rows() {
    let folder = trained(samples);
    folder.write("mixed.csv", folder.read("new.csv") + body(&samples(250, 1)));
    let fresh = folder.ok(&format!("calibrate m.json new.csv {PROMISE} --model n.json"));
    let mixed = folder.ok(&format!("calibrate m.json mixed.csv {PROMISE} --model n.json"));
    assert_eq!(
        mixed.says("250 of the 1,250 rows (20%) were used to train or select the model, and were left out").out,
        fresh.out
    );
    assert!(!fresh.err.contains("warning"));
    for (line, rows) in [("evaluate m.json mixed.csv", "1250"), ("calibrate m.json mixed.csv --model n.json", "1000")] {
        assert_eq!(folder.ok(line).says("250 of the 1,250 rows (20%)").row()["rows"], rows);
    }
    folder.fails(&format!("calibrate m.json s.csv {PROMISE} --model n.json"), 1, "--confidence cannot hold");
}

#[test]
fn rows_that_repeat_by_nature_are_fresh() {
    let folder = trained(repeating);
    for seed in 2..12 {
        folder.write("new.csv", repeating(1000, seed));
        let ran = folder.ok(&format!("calibrate m.json new.csv {PROMISE} --model n.json"));
        assert!(ran.row()["rows"] == "1000" && !ran.err.contains("warning"), "{}", ran.err);
    }
    // Mixed with the model's own rows, they keep their share of the fresh ones.
    let negatives =
        |line: &str| Some(folder.ok(line).row()).map(|row| number(&row, "rows") - number(&row, "positives")).unwrap();
    let [fresh, kept] = ["new.csv", "s.csv new.csv"]
        .map(|files| negatives(&format!("calibrate m.json {files} {PROMISE} --model n.json")));
    assert!((0.8..1.05).contains(&(kept / fresh)), "{kept} of {fresh}");
}

#[test]
fn a_model_that_cannot_know_says_so() {
    let folder = trained(samples);
    let mut model = folder.json("m.json");
    model["history"].as_object_mut().unwrap().remove("sketches").unwrap();
    std::fs::remove_file(folder.path("m.json.seen")).unwrap();
    folder.write("m.json", model.to_string());
    folder.ok("evaluate m.json new.csv").says("note: the model has no full record");
    folder
        .ok(&format!("calibrate m.json new.csv {PROMISE} --model n.json"))
        .says("warning: the model has no full record");
    folder.fails(&format!("calibrate m.json s.csv {PROMISE} --model n.json"), 1, "cannot hold");
    folder.fails(&format!("train s.csv --init m.json {PROMISE} --model n.json"), 1, "cannot hold");
    folder.ok(&format!("train new.csv --init m.json {PROMISE} --epochs 1 --model n.json")).says("no full record");
    folder.write("later.csv", samples(600, 3));
    folder.ok("calibrate n.json later.csv --model o.json").says("no full record");
}

#[test]
fn copies_across_a_split_are_counted_and_can_be_kept_together() {
    let folder = Folder::new();
    let table = labelled(200, 1, |_, [.., noise]| u8::from(noise > 0.0).to_string());
    let counted =
        |line: usize, cells: &mut Vec<String>| cells.insert(0, if line == 0 { "id".into() } else { line.to_string() });
    folder.write("s.csv", edited(&(table.clone() + &body(&table).repeat(3)), counted));
    for split in ["--folds 4", "--validation-fraction 0.2"] {
        let line = format!(
            "train s.csv --no-auto-group --width 4 --epochs 1 {split} --test-fraction 0.2 --model m.json --scores t.csv"
        );
        folder.ok(&line).says("have a copy on another side").says("--group-copies");
        let ran = folder.ok(&format!("{line} --group-copies"));
        let scores = rows(&folder.read("t.csv"));
        assert!(scores.iter().zip(&scores[200..]).all(|(a, b)| a["split"] == b["split"] && a["score"] == b["score"]));
        assert!(!ran.err.contains("have a copy") && ran.row()["settings"].contains("group-copies"), "{}", ran.err);
    }
    // Few different values repeat by chance, and will in new rows too.
    folder.write("s.csv", repeating(2000, 1));
    assert!(!folder.ok(&format!("train s.csv {TRAIN} --model m.json")).err.contains("have a copy"));
}

#[test]
fn one_row_that_outweighs_the_rest_is_told_of() {
    let folder = Folder::new();
    let weigh = |heavy: &'static str| {
        move |line: usize, cells: &mut Vec<String>| {
            cells.push(
                if line == 0 {
                    "w"
                } else if line == 9 {
                    heavy
                } else {
                    "1"
                }
                .into(),
            )
        }
    };
    folder.write("heavy.csv", edited(&samples(600, 1), weigh("1e6")));
    folder.write("even.csv", edited(&samples(600, 2), weigh("20")));
    folder.ok(&format!("train heavy.csv --weight w {TRAIN} --model m.json")).says("600 rows count as 1 effective row");
    assert!(!folder.ok(&format!("train even.csv --weight w {TRAIN} --model m.json")).err.contains("effective"));
    folder.ok("evaluate m.json heavy.csv").says("1 effective row");
}
