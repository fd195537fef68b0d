//! Candidates of unlike designs, and the boosted trees that join them.

use crate::support::{Folder, labelled, normal, number, rows, uniform};

const SMALL: &str = "--layers 3 --width 8..40 --epochs 9 --candidates 2 --folds 2";
const DESIGNS: [(&str, &str, &str); 6] = [
    ("architectures", "architecture", "residual"),
    ("embeddings", "embedding", "periodic"),
    ("features", "features", "arithmetic"),
    ("features", "features", "crosses"),
    ("optimizers", "optimizer", "muon"),
    ("label-transforms", "label_transform", "log"),
];

/// A skewed price, from two numbers and two categories that matter together.
fn prices(count: usize, seed: u64) -> String {
    let (mut draw, mut noise) = (uniform(seed), normal(seed + 1));
    let row = |_| {
        let (area, age, town, kind) =
            (1.0 + draw(), 1.0 + 3.0 * draw(), (draw() * 5.99) as usize, (draw() * 3.99) as usize);
        let price = area / age * (1.0 + ((town * 3 + kind * kind) % 4) as f64) * (1.0 + 0.05 * noise());
        format!("{area:.3},{age:.3},t{town},k{kind},{price:.3}\n")
    };
    format!("area,age,town,kind,label\n{}", (0..count).map(row).collect::<String>())
}

fn with_prices() -> Folder {
    let folder = Folder::new();
    folder.write("s.csv", prices(1_200, 1));
    folder.write("new.csv", prices(600, 3));
    folder
}

#[test]
fn each_design_learns_and_is_rebuilt_from_its_row_at_any_thread_count_and_vector_level() {
    let folder = with_prices();
    for (flag, column, word) in DESIGNS {
        let scan = format!("scan s.csv {SMALL} --bins 8 --{flag} {word} --trees 20 --model m.json -o r.csv");
        folder.ok(&format!("{scan} --threads 3"));
        let (model, ranking) = (folder.read("m.json"), folder.read("r.csv"));
        assert!(rows(&ranking).iter().all(|row| row[column] == word), "{ranking}");
        assert!(number(&folder.ok("evaluate m.json new.csv").row(), "r2") > 0.7, "{word}");

        let again = "train s.csv --from r.csv --ensemble 2 --threads 1 --model again.json";
        assert!(folder.command(again).env("SEEDSCAN_SIMD", "scalar").output().unwrap().status.success());
        assert!(folder.read("again.json") == model, "{word}");
        assert_eq!(folder.ok("train s.csv --init m.json --epochs 1 --model on.json").row()[column], word);
    }
}

#[test]
fn a_model_of_all_designs_at_once_teaches_a_student_and_is_no_bbnet() {
    let folder = with_prices();
    let flags = "--architectures residual --embeddings periodic --features arithmetic+crosses --optimizers muon --label-transforms log";
    folder.ok(&format!("scan s.csv --layers 3 --bins 8 --candidates 2 --epochs 27 --trees 100 {flags} --model m.json"));
    let inspected = folder.ok("inspect m.json").out;
    assert!(inspected.contains("mean label by town and kind") && inspected.contains("log link"), "{inspected}");
    let figures = folder.ok("evaluate m.json new.csv").row();
    // The prediction is the mean, and not the median that a network of logarithms would give.
    assert!(number(&figures, "r2") > 0.97 && number(&figures, "bias").abs() < 0.02, "{figures:?}");
    folder.ok("shrink m.json s.csv --max-weights 400 --model small.json");
    assert!(number(&folder.ok("evaluate small.json new.csv").row(), "r2") > 0.95);

    for flag in ["--embeddings periodic --bins 8", "--label-transforms log", "--trees 50"] {
        folder.ok(&format!(
            "scan s.csv --inputs area,age --candidates 2 --epochs 1 --features none {flag} --model n.json"
        ));
        folder.fails("export n.json -o n.bbnet", 1, "train again with --plain");
    }
}

#[test]
fn a_log_link_is_only_for_labels_that_are_never_negative() {
    let folder = Folder::new();
    folder.write("s.csv", labelled(300, 1, |_, [a, b, noise]| format!("{:.3}", a + b + noise)));
    folder.fails("scan s.csv --label-transforms log", 2, "never negative");
    let ranking = folder.ok("scan s.csv --label-transforms none,log --candidates 8 --epochs 1").rows();
    assert!(ranking.iter().all(|row| row["label_transform"] == "none"));
}

#[test]
fn trees_find_sharp_thresholds_and_a_plain_scan_has_none() {
    let folder = Folder::new();
    let label = |_, [a, b, _]: [f64; 3]| u8::from((0.31..0.42).contains(&a) && b > -0.2).to_string();
    folder.write("s.csv", labelled(1_500, 1, label));
    folder.write("new.csv", labelled(4_000, 2, label));
    let loss = |flags: &str| {
        folder.ok(&format!("scan s.csv --candidates 3 --epochs 9 --model m.json {flags}"));
        (folder.json("m.json")["trees"].is_object(), number(&folder.ok("evaluate m.json new.csv").row(), "loss"))
    };
    let (with, without) = (loss(""), loss("--trees 0"));
    assert!(with.0 && !without.0 && with.1 < 0.8 * without.1, "{with:?} {without:?}");
    assert!(!loss("--ensemble 1").0 && !loss("--layers 1").0 && !loss("--plain").0);
    folder.ok("export m.json -o m.bbnet");
    folder.fails("scan s.csv --plain --trees 10", 2, "--plain cannot be used with --trees");
}

#[test]
fn damaged_trees_are_refused() {
    let folder = with_prices();
    folder.ok("scan s.csv --candidates 2 --epochs 1 --trees 30 --model m.json");
    for (key, value) in [("depth", 0), ("depth", 64), ("share", 2), ("leaves", 1), ("columns", 9_999)] {
        let mut model = folder.json("m.json");
        match model["trees"][key].as_array_mut() {
            _ if key == "leaves" => model["trees"][key] = vec![0.5; value].into(),
            Some(items) => items[0] = value.into(),
            None => model["trees"][key] = value.into(),
        }
        folder.write("bad.json", model.to_string());
        folder.fails("predict bad.json new.csv", 1, "its trees do not fit");
    }
}

#[test]
fn a_table_too_large_for_folds_is_learned_whole() {
    let folder = Folder::new();
    folder.write("s.csv", labelled(10_500, 1, |_, [a, b, noise]| format!("{:.3}", a * b + 0.1 * noise)));
    let scan = "scan s.csv --candidates 2 --epochs 2 --width 8";
    let (refitted, plain) =
        (folder.ok(&format!("{scan} --model m.json")), folder.ok(&format!("{scan} --no-refit --model n.json")));
    assert!(refitted.row()["settings"].contains("refit") && refitted.row()["loss"] == plain.row()["loss"]);
    assert_ne!(folder.json("m.json")["networks"], folder.json("n.json")["networks"]);
    folder.write("r.csv", &refitted.out);
    folder.write("plain.csv", &plain.out);
    folder.ok("merge r.csv plain.csv");
    folder.ok("train s.csv --from r.csv --ensemble 2 --model again.json");
    assert_eq!(folder.read("again.json"), folder.read("m.json"));
}

#[test]
fn the_report_compares_designs_and_draws_the_winner() {
    let folder = Folder::new();
    folder.ok("scan s.csv --candidates 12 --epochs 3 --layers 2 --architectures plain,residual --report r.html");
    let page = folder.read("r.html");
    assert!(page.contains("<td>architecture</td><td>residual</td>") && page.contains("plain layer of "));
}
