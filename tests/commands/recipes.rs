//! What the second recipe adds to training, and how a recipe is passed on.

use crate::support::{Folder, QUICK, labelled, number};

#[test]
fn a_recipe_is_inherited() {
    let folder = Folder::new();
    for (flag, recipe) in [("", "recipe=3 "), ("--recipe 1", "recipe=1 ")] {
        folder.ok(&format!("scan s.csv {QUICK} --candidates 3 {flag} --model m.json -o r.csv"));
        for start in ["--from r.csv", "--init m.json --epochs 1"] {
            assert!(folder.ok(&format!("train s.csv {start} --model n.json")).row()["settings"].starts_with(recipe));
        }
    }
    folder.fails("scan s.csv --recipe 4", 2, "from 1 to 3");
}

#[test]
fn the_first_seeds_are_the_portfolio_whatever_the_first_one_is() {
    let folder = Folder::new();
    let lassos = |seed: u64| {
        let rows =
            folder.ok(&format!("scan s.csv --epochs 1 --folds 2 --candidates 13 --keep 13 --seed {seed}")).rows();
        let mut lassos: Vec<String> =
            rows.iter().map(|row| format!("{} {}", row["lasso"], row["learning_rate"])).collect();
        lassos.sort();
        lassos.dedup();
        lassos
    };
    let (usual, own, other) = (lassos(0), lassos(2), lassos(42));
    assert_eq!([usual.len(), own.len(), other.len()], [13; 3]);
    assert_eq!(usual.iter().filter(|lasso| own.contains(lasso) && other.contains(lasso)).count(), 12);
}

#[test]
fn a_network_that_only_gets_worse_is_stopped_unless_its_epochs_are_given() {
    let folder = Folder::new();
    folder.write("s.csv", labelled(400, 1, |_, [a, _, noise]| u8::from(a + 2.0 * noise > 0.0).to_string()));
    let blocks = |flags: &str| folder.ok(&format!("train s.csv {flags} --model m.json")).err.matches("\nblock").count();
    assert!(blocks("-o r.csv") < 40 && blocks("--from r.csv") < 40 && blocks("--epochs 81 --early-stopping") < 40);
    assert!(blocks("--epochs 81") > 80 && blocks("--from r.csv --epochs 81") > 80 && blocks("--recipe 1") > 80);
}

#[test]
fn a_member_that_is_far_worse_counts_for_little() {
    let folder = Folder::new();
    let scan =
        format!("scan s.csv {QUICK} --layers 0..1 --candidates 8 --rounds 1 --ensemble 8 --learning-rate 1e-5..0.03");
    let loss = |flags: &str| {
        folder.ok(&format!("{scan} {flags} --model m.json"));
        number(&folder.ok("evaluate m.json new.csv").row(), "loss")
    };
    assert!(loss("") < 0.9 * loss("--recipe 1"));
}

#[test]
fn refitting_learns_from_the_validation_rows() {
    refit(1_000);
}

#[test]
fn so_does_the_refit_of_a_large_table() {
    refit(8_000);
}

fn refit(training_rows: usize) {
    let folder = Folder::new();
    // Only the validation rows have a `b` that matters, and it is large.
    folder.write("s.csv", labelled(training_rows, 1, |_, [a, ..]| format!("{a:.3}")));
    let large = |line: usize, cells: &mut Vec<String>| {
        if line > 0 && line.is_multiple_of(10) {
            cells[2] = format!("{:.3}", -cells[0].parse::<f64>().unwrap());
            cells[1] = "5".to_owned();
        }
    };
    folder.write("v.csv", crate::support::edited(&labelled(2000, 2, |_, [a, ..]| format!("{a:.3}")), large));
    let run = |flags: &str| {
        let ranking = folder
            .ok(&format!("train s.csv --width 32 --bins 8 --epochs 20 --validation v.csv {flags} --model m.json"))
            .out;
        (ranking, number(&folder.ok("evaluate m.json v.csv").row(), "rmse"))
    };
    let (plain, refitted) = (run(""), run("--refit"));
    assert!(refitted.0.replace(" refit", "") == plain.0 && refitted.1 < 0.5 * plain.1, "{plain:?} {refitted:?}");
    folder
        .ok("train s.csv --init m.json --validation v.csv --epochs 1 --model n.json")
        .says("were used to train or select the model");
    folder.ok("train s.csv --epochs 1 --folds 2 --refit --model m.json").says("--refit does nothing");
}
