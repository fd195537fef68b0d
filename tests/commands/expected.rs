//! What a model expects on new rows, against what new rows give.

use serde_json::Value;

use crate::support::{Folder, QUICK, edited, labelled, normal, number};

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Two,
    Three,
    Number,
}

/// The inputs explain `strength` standard deviations of noise. `rule` decides how, and `seed` the rows.
fn table(label: Label, strength: f64, rule: u64, rows: usize, seed: u64) -> String {
    let (inputs, mut weight, mut draw) = (4 + rule as usize % 7, normal(rule), normal(seed + (1 << 32)));
    let weights = [(); 3].map(|()| [(); 4].map(|()| weight()));
    let line = |_| {
        let x = Vec::from_iter((0..inputs).map(|_| draw()));
        let scores = weights.map(|w| {
            let terms = [x[0], x[1], x[2] * x[3], x[0].abs() - 0.8];
            let size = w.iter().map(|it| it * it).sum::<f64>().sqrt();
            strength * terms.iter().zip(w).map(|(term, weight)| term * weight).sum::<f64>() / size + draw()
        });
        let cell = match label {
            Label::Two => u8::from(scores[0] > 0.3).to_string(),
            Label::Three => {
                ["p", "q", "r"][(0..3).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap()].to_owned()
            }
            Label::Number => format!("{:.3}", scores[0]),
        };
        x.iter().map(|it| format!("{it:.3},")).chain([cell + "\n"]).collect::<String>()
    };
    let header = (0..inputs).map(|it| format!("x{it},")).chain(["label\n".to_owned()]);
    header.chain((0..rows).map(line)).collect()
}

fn outline(folder: &Folder) -> Value {
    serde_json::from_str(&folder.ok("inspect m.json --json").out).unwrap()
}

/// For each of 50 tables, what the default scan's model expects, and its figures on 4,000 fresh rows.
fn simulated(label: Label, strengths: &[f64], rows: usize, flags: &str) -> Vec<(Value, crate::support::Row)> {
    let folder = Folder::new();
    let run = |rule: u64| {
        let strength = strengths[rule as usize % strengths.len()];
        folder.write("s.csv", table(label, strength, rule, rows, 2 * rule));
        folder.write("new.csv", table(label, strength, rule, 4_000, 2 * rule + 1));
        folder.ok(&format!("scan s.csv --threads 1 {flags} --model m.json"));
        (outline(&folder), folder.ok("evaluate m.json new.csv").row())
    };
    (0..50).map(run).collect()
}

fn mean(name: &str, values: impl Iterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    println!("{name}: {mean:.4}");
    mean
}

const STRENGTHS: [f64; 4] = [0.5, 0.8, 1.2, 2.5];

fn assert_unbiased(label: Label, figure: &str, fresh: impl Fn(&crate::support::Row) -> f64) {
    let runs = simulated(label, &STRENGTHS, 300, "");
    let expected = |run: &Value, end: &str| run["expected"][format!("{figure}{end}")].as_f64().unwrap();
    let gap =
        |(run, row): &(Value, _)| (expected(run, "") - fresh(row)) / if figure == "auc" { 1.0 } else { fresh(row) };
    let holds =
        |(run, row): &(Value, _)| f64::from((expected(run, "_low")..=expected(run, "_high")).contains(&fresh(row)));
    let (bias, held) = (mean("bias", runs.iter().map(gap)), mean("intervals that hold", runs.iter().map(holds)));
    assert!(bias.abs() <= if figure == "auc" { 0.01 } else { 0.03 } && held >= 0.88, "{bias} {held}");
}

#[test]
#[ignore = "simulates 50 default scans"]
fn simulated_auc_is_unbiased() {
    assert_unbiased(Label::Two, "auc", |row| number(row, "auc"));
}

#[test]
#[ignore = "simulates 50 default scans"]
fn simulated_error_of_many_classes_is_unbiased() {
    assert_unbiased(Label::Three, "error", |row| 1.0 - number(row, "accuracy"));
}

#[test]
#[ignore = "simulates 50 default scans"]
fn simulated_rmse_is_unbiased() {
    assert_unbiased(Label::Number, "error", |row| number(row, "rmse"));
}

#[test]
#[ignore = "simulates 50 default scans"]
fn simulated_noise_is_chance() {
    let runs = simulated(Label::Two, &[0.0], 300, "");
    let auc = mean("auc", runs.iter().map(|(run, _)| run["expected"]["auc"].as_f64().unwrap()));
    let told = mean(
        "taken for better than the baseline",
        runs.iter().map(|(run, _)| f64::from(run["beats_baseline"] == true)),
    );
    assert!(auc <= 0.51 && told <= 0.1);
}

#[test]
#[ignore = "simulates 50 default scans"]
fn simulated_false_positive_rate_is_held_on_average() {
    let runs = simulated(Label::Two, &STRENGTHS, 500, "--fpr 0.05");
    assert!((mean("fpr", runs.iter().map(|(_, row)| number(row, "fpr"))) - 0.05).abs() < 0.005);
}

#[test]
#[ignore = "simulates 20 scans and shrinks their models"]
fn simulated_student_holds_its_rate_on_the_rows_that_trained_its_teacher() {
    let folder = Folder::new();
    let fpr = |rule: u64| {
        folder.write("s.csv", table(Label::Two, STRENGTHS[rule as usize % 4], rule, 500, 2 * rule));
        folder.write("new.csv", table(Label::Two, STRENGTHS[rule as usize % 4], rule, 4_000, 2 * rule + 1));
        folder.ok("scan s.csv --threads 1 --candidates 2 --epochs 9 --fpr 0.05 --model m.json");
        folder.ok("shrink m.json s.csv --threads 1 --max-weights 400 --model small.json");
        number(&folder.ok("evaluate small.json new.csv").row(), "fpr")
    };
    assert!((mean("fpr of students", (0..20).map(fpr)) - 0.05).abs() < 0.015);
}

#[test]
fn the_fewest_rows_give_no_accuracy_below_nothing() {
    let folder = Folder::new();
    folder.write("s.csv", table(Label::Three, 0.0, 1, 14, 1));
    folder.ok("train s.csv --width 4 --epochs 2 --folds 2 --model m.json");
    assert!(outline(&folder)["expected"]["error_high"].as_f64().unwrap() <= 1.0);
}

#[test]
fn noise_is_said_to_be_noise_and_a_signal_is_not() {
    let folder = Folder::new();
    let scan = "scan s.csv --width 4..12 --epochs 9 --candidates 30 --model m.json --report r.html";
    folder.write("s.csv", table(Label::Two, 0.0, 1, 300, 1));
    assert!(number(&folder.ok(scan).says("is not significantly better than the baseline").row(), "auc") > 0.53);
    assert_eq!(outline(&folder)["expected"]["auc"], 0.5);

    folder.write("s.csv", table(Label::Two, 2.0, 1, 300, 1));
    let (ran, it) = (folder.ok(scan), outline(&folder));
    assert!(
        !ran.err.contains("not significantly better")
            && ran.err.find("\nexpected").unwrap() < ran.err.find("\nwinner").unwrap()
    );
    let [low, auc, high] = ["auc_low", "auc", "auc_high"].map(|name| it["expected"][name].as_f64().unwrap());
    assert!(0.6 < low && low < auc && auc < high && it["baseline"]["auc"] == 0.5 && it["known"].is_null(), "{it}");
    assert!(folder.read("r.html").contains(&format!("{auc:.4} ({low:.4} to {high:.4})")));
}

#[test]
fn a_ranking_counts_the_candidates_that_it_was_chosen_from() {
    let folder = Folder::new();
    let scan = format!("scan s.csv {QUICK} --candidates 6");
    assert_eq!(folder.ok(&scan).row()["candidates"], "6");
    folder.ok(&format!("{scan} -o a.csv"));
    folder.ok(&format!("{scan} --seed 77777 -o b.csv"));
    let merged = folder.ok("merge a.csv b.csv a.csv").rows();
    assert_eq!((merged[0]["candidates"].as_str(), merged.len()), ("12", 12));
    assert_eq!(folder.ok("train s.csv --from a.csv --model m.json").row()["candidates"], "6");
}

#[test]
fn a_tail_of_several_labels_is_learned_and_counted() {
    let folder = Folder::new();
    let claims = |seed| {
        labelled(3_000, seed, |row, [a, _, noise]| {
            format!("{:.0}", if a > 0.993 { 2e5 + row as f64 * 30.0 } else { 1e3 + 300.0 * noise })
        })
    };
    folder.write("s.csv", claims(1));
    folder.write("new.csv", claims(2));
    folder.ok("train s.csv --width 16 --bins 32 --epochs 20 --folds 2 --model m.json");
    let fresh = folder.ok("evaluate m.json new.csv").row();
    let (expected, rmse) = (outline(&folder)["expected"]["error"].as_f64().unwrap(), number(&fresh, "rmse"));
    // The mean claim is about 1,850, of which the tail is 850.
    assert!(number(&fresh, "bias").abs() < 400.0 && (0.6..1.6).contains(&(expected / rmse)), "{expected} {fresh:?}");
}

#[test]
fn figures_count_a_wild_label_as_it_is() {
    let folder = Folder::new();
    let table = labelled(400, 1, |_, [a, ..]| format!("{a:.3}"));
    folder.write(
        "s.csv",
        edited(&table, |line, cells| cells[2..].iter_mut().filter(|_| line == 9).for_each(|it| *it = "20000".into())),
    );
    let row = folder.ok("train s.csv --width 8 --epochs 9 --model m.json").row();
    assert!((number(&row, "error") - 1e3).abs() < 1.0 && number(&row, "loss") < 0.1, "{row:?}");
}

#[test]
fn importance_is_measured_on_rows_that_did_not_train_their_networks() {
    let folder = Folder::new();
    folder.write("s.csv", table(Label::Number, 2.0, 6, 250, 1));
    // In one block, the networks cannot stop before they know the noise by heart.
    let settings = crate::support::settings("--width 32 --lasso 0 --epochs 60 --block 60 --rank-by loss");
    let session = seedscan::Session::new(Some(1)).unwrap();
    let path = folder.path("s.csv");
    let found = session.train(&seedscan::Samples::from_files([&path]), &settings, seedscan::Start::Seed).unwrap();
    let noise: f64 = found.importances().unwrap()[4..].iter().sum();
    found.model.save(folder.path("m.json")).unwrap();
    let rows = folder.ok("explain m.json s.csv").rows();
    let learned: f64 =
        rows.iter().filter(|row| row["column"].as_str() >= "x4").map(|row| number(row, "importance")).sum();
    assert!(noise < 0.5 * learned, "{noise} {learned}");
}
