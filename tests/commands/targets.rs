//! The target and training flags, checked against the scores behind a model.

use crate::support::{Folder, Row, edited, number, rows, samples};

const TRAIN: &str = "train s.csv --width 12 --epochs 20 --validation-fraction 0.4 --model m.json --scores s.out";

/// False positives, false negatives, negatives and positives among the validation rows.
fn counts(scores: &[Row], cutoff: f64) -> [f64; 4] {
    let count = |label: &str, keep: &dyn Fn(f64) -> bool| {
        let rows = scores.iter().filter(|row| row["split"] == "validation" && row["label"] == label);
        rows.filter(|row| keep(number(row, "score"))).count() as f64
    };
    [
        count("0", &|score| score >= cutoff),
        count("1", &|score| score < cutoff),
        count("0", &|_| true),
        count("1", &|_| true),
    ]
}

#[test]
fn every_target_prints_the_rates_achieved_and_the_least_error() {
    type Error = fn(f64, f64, [f64; 4]) -> f64;
    let targets: [(&str, Error); 5] = [
        ("--fpr 3%", |fpr, fnr, _| if fpr <= 0.03 { fnr } else { f64::INFINITY }),
        ("--fnr 0.05", |fpr, fnr, _| if fnr <= 0.05 { fpr } else { f64::INFINITY }),
        ("--crossover 3", |fpr, fnr, _| fpr.max(3.0 * fnr)),
        ("--cost 4", |_, _, [fp, missed, negatives, positives]| (fp + 4.0 * missed) / (negatives + positives)),
        ("--cutoff 0.3", |fpr, fnr, _| fpr + fnr),
    ];
    let folder = Folder::new();
    for ((target, error), rates) in targets.into_iter().flat_map(|target| [(target, "class"), (target, "all")]) {
        let row = folder.ok(&format!("{TRAIN} {target} --rates {rates}")).row();
        let scores = rows(&folder.read("s.out"));
        let at = |cutoff| {
            let counts @ [fp, missed, negatives, positives] = counts(&scores, cutoff);
            let all = negatives + positives;
            let (fpr, fnr) =
                if rates == "all" { (fp / all, missed / all) } else { (fp / negatives, missed / positives) };
            [fpr, fnr, error(fpr, fnr, counts)]
        };
        assert_eq!(at(number(&row, "cutoff")), ["fpr", "fnr", "error"].map(|column| number(&row, column)), "{target}");
        if target.starts_with("--cutoff") {
            assert_eq!(row["cutoff"], "0.3");
        } else {
            assert!(
                scores.iter().all(|other| at(number(other, "score"))[2] >= number(&row, "error") - 1e-12),
                "{target}"
            );
        }
    }
}

fn mean_score_on_new_rows(folder: &Folder, flags: &str) -> f64 {
    folder.ok(&format!(
        "train rare.csv --width 12 --epochs 40 --validation-fraction 0.2 --rank-by loss --model m.json {flags}"
    ));
    let scores = folder.ok("predict m.json rare.csv").rows();
    scores.iter().map(|row| number(row, "score")).sum::<f64>() / scores.len() as f64
}

#[test]
fn scores_keep_the_share_of_positives_through_thinning_and_not_through_balance() {
    let (folder, all) = (Folder::new(), samples(9000, 4));
    let rare = all.lines().enumerate().filter(|(number, line)| !line.ends_with("yes") || number % 10 == 0);
    let rare: String = rare.map(|(_, line)| format!("{line}\n")).collect();
    let share = rare.matches("yes").count() as f64 / rare.lines().count() as f64;
    folder.write("rare.csv", rare);
    for flags in ["", "--max-samples 600"] {
        assert!((mean_score_on_new_rows(&folder, flags) / share - 1.0).abs() < 0.25, "{flags}");
    }
    assert!(mean_score_on_new_rows(&folder, "--balance") > 2.0 * share);
}

#[test]
fn weights_weigh_the_loss_and_the_rates() {
    let folder = Folder::new();
    // Rows that are wrongly labelled, and nearly weightless.
    folder.write(
        "s.csv",
        edited(&samples(1500, 6), |line, cells| {
            let is_wrong = line % 3 > 0;
            if is_wrong {
                cells[4] = if cells[4] == "yes" { "no" } else { "yes" }.into();
            }
            cells.push(
                if line == 0 {
                    "w"
                } else if is_wrong {
                    "0.001"
                } else {
                    "5"
                }
                .into(),
            );
        }),
    );
    assert!(number(&folder.ok(&format!("{TRAIN} --weight w")).row(), "auc") > 0.9);
    let evaluation = folder.ok("evaluate m.json s.csv").row();
    assert!(number(&evaluation, "auc") > 0.9 && evaluation["fpr_low"].is_empty());
}

#[test]
fn focus_trains_on_fewer_rows_between_full_passes() {
    let folder = Folder::new();
    // 360 training rows: a full pass, three of a quarter or of one batch, and a full pass.
    for (share, rows) in [(0.25, "990 rows"), (0.01, "912 rows")] {
        let ran = folder
            .ok(&format!("train s.csv --epochs 5 --validation-fraction 0.4 --batch 64 --focus {share} --model m.json"));
        assert!(ran.err.lines().any(|line| line.starts_with("block 5") && line.contains(rows)), "{}", ran.err);
    }
}

#[test]
fn a_cutoff_whose_score_rounds_to_one_is_shown_as_log_odds() {
    let folder = Folder::with_model();
    let mut model = folder.json("m.json");
    model["cutoff"] = serde_json::json!({"output": 41.25, "score": 1.0});
    folder.write("m.json", model.to_string());
    assert!(folder.ok("inspect m.json").out.contains("cutoff      log-odds 41.25, for --crossover 1"));
}
