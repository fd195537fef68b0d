//! The flags of the space group.

use crate::support::{Folder, Row, number, uniform};

fn field(flags: &str) -> Vec<Row> {
    Folder::new()
        .ok(&format!("scan s.csv --validation-fraction 0.2 --epochs 1 --candidates 60 --keep 60 {flags}"))
        .rows()
}

fn hidden(row: &Row) -> Vec<usize> {
    let dims: Vec<usize> = row["dims"].split('x').map(|width| width.parse().unwrap()).collect();
    assert_eq!((dims[0], dims[dims.len() - 1]), (4, 1));
    dims[1..dims.len() - 1].to_vec()
}

#[test]
fn draws_fill_their_ranges_and_stay_inside() {
    let rows = field("--layers 0..2 --width 3..5 --activations tanh,mixed --learning-rate 0.01..0.02 --weight-decay 0");
    let sorted = |mut values: Vec<usize>| {
        values.sort_unstable();
        values.dedup();
        values
    };
    assert_eq!(sorted(rows.iter().map(|row| hidden(row).len()).collect()), [0, 1, 2]);
    assert_eq!(sorted(rows.iter().flat_map(hidden).collect()), [3, 4, 5]);
    for row in &rows {
        assert!(["tanh", "mixed"].contains(&&*row["activation"]) && row["weight_decay"] == "0");
        assert!((0.01..=0.02).contains(&number(row, "learning_rate")) && row["learning_rate"].len() <= "0.0123".len());
    }
}

#[test]
fn dims_fix_or_bound_the_layers() {
    assert!(field("--dims 4x7x3x1").iter().all(|row| hidden(row) == [7, 3]));
    for layers in field("--min-dims 4x4x1 --max-dims 4x9x6x1").iter().map(hidden) {
        assert!(matches!(layers[..], [4..=9] | [4..=9, 4..=6]), "{layers:?}");
    }
}

#[test]
fn a_new_range_shifts_no_other_draw() {
    let shapes = |flags| {
        let mut rows: Vec<_> = field(flags)
            .iter()
            .map(|row| [row["seed"].clone(), row["dims"].clone(), row["weight_decay"].clone()])
            .collect();
        rows.sort();
        rows
    };
    assert_eq!(
        shapes("--width 4..30"),
        shapes("--width 4..30 --density 0.2..1 --learning-rate 0.01 --activations bell")
    );
}

#[test]
fn a_sparse_network_has_the_weights_that_its_row_says() {
    let folder = Folder::new();
    let flags = "--dims 4x10x20x1 --density 0.5 --bins 0 --lasso 0 --activations tanh --validation-fraction 0.2";
    let row = folder.ok(&format!("train s.csv {flags} --epochs 3 --model m.json")).row();
    // Three numbers, a mark for missing ones, three colours and their "other" are 8 features.
    assert_eq!(row["weights"], (10 * (4 + 1) + 20 * (5 + 1) + 21).to_string());
    let outline: serde_json::Value = serde_json::from_str(&folder.ok("inspect m.json --json").out).unwrap();
    assert_eq!(outline["networks"][0]["weights"].to_string(), row["weights"]);
}

#[test]
fn max_weights_bounds_every_network_and_the_model() {
    assert!(field("--max-weights 150").iter().all(|row| number(row, "weights") <= 150.0));
    let folder = Folder::new();
    folder.ok("scan s.csv --max-weights 150 --validation-fraction 0.2 --epochs 1 --model m.json").says("1 network,");
}

#[test]
fn an_impossible_space_is_refused_with_the_reason() {
    let folder = Folder::new();
    for (flags, status, reason) in [
        ("--width 9..3", 2, "lower end first"),
        ("--width 0..3", 2, "--width must be at least 1"),
        ("--layers 65", 2, "at most 64 hidden layers"),
        ("--width 20000 --layers 2", 2, "beyond the limit of 100,000,000"),
        ("--dims 4x20000x20000x1", 2, "a network of 4x20000x20000x1 has"),
        ("--width 18446744073709551615", 2, "beyond the limit"),
        ("--width 9000 --layers 2 --folds 100", 1, "of memory"),
        ("--dims 5x8x1", 1, "use dims 4x8x1"),
        ("--dims 4x8x1 --layers 2", 2, "cannot be used with"),
        ("--min-dims 4x9x1 --max-dims 4x8x1", 2, "no network fits"),
        ("--min-dims 4x8x8x1 --max-dims 4x8x1", 2, "no network fits"),
        ("--width 64 --max-weights 100", 2, "no network fits --max-weights 100"),
        ("--activations gelu", 2, "not one of the activations"),
        ("--density 0..1", 2, "--density 0 is out of range"),
        ("--learning-rate 0", 2, "--learning-rate 0 is out of range"),
        ("--lasso=-1", 2, "--lasso -1 is out of range"),
        ("--bins 1000", 2, "--bins 1000 is out of range"),
    ] {
        folder.fails(&format!("scan s.csv {flags}"), status, reason);
    }
}

#[test]
fn a_ranking_names_each_design_and_an_old_one_is_plain() {
    let folder = Folder::new();
    let scan = "scan s.csv --candidates 1 --epochs 1 --width 4 --validation-fraction 0.25";
    let row = folder.ok(&format!("{scan} --plain")).row();
    assert_eq!((&*row["architecture"], &*row["features"]), ("plain", "none"));
    assert!(!folder.ok(&format!("{scan} --recipe 2")).row().contains_key("architecture"));
    folder.fails("scan s.csv --architectures round", 2, "plain");
    folder.fails("scan s.csv --features more", 2, "none");
}

#[test]
fn residual_networks_train_and_are_stored_rebuilt_explained_and_shrunk() {
    let folder = Folder::new();
    let scan = "scan s.csv --layers 3 --width 6..12 --epochs 9 --validation-fraction 0.25 --candidates 6";
    let ranking = folder.ok(&format!("{scan} --architectures plain,residual")).rows();
    assert!(["plain", "residual"].iter().all(|name| ranking.iter().any(|row| row["architecture"] == *name)));

    folder.ok(&format!("{scan} --architectures residual --ensemble 2 --model m.json -o r.csv"));
    assert!(number(&folder.ok("evaluate m.json new.csv").row(), "auc") > 0.9);
    assert!(folder.ok("inspect m.json").out.contains(" residual"));
    folder.ok("train s.csv --from r.csv --ensemble 2 --model again.json");
    assert_eq!(folder.read("again.json"), folder.read("m.json"));
    assert_eq!(folder.ok("train s.csv --init m.json --epochs 1 --model on.json").row()["architecture"], "residual");
    assert_eq!(folder.ok("explain m.json new.csv").row()["column"], "a");
    folder.ok("shrink m.json s.csv --max-weights 150 --model small.json");
    assert!(number(&folder.ok("evaluate small.json new.csv").row(), "auc") > 0.9);
    folder
        .ok(&format!("{scan} --architectures residual --features none --embeddings bins --inputs a,b --model m.json"));
    folder.fails("export m.json -o m.bbnet", 1, "cannot hold residual layers");
    folder.fails("scan s.csv --plain --architectures residual", 2, "--plain cannot be used with");
}

/// `label` gets the debt over the income, and noise.
fn loans(seed: u64, label: fn(f64, f64) -> String) -> String {
    let mut draw = uniform(seed);
    let row = |_| {
        let (age, income) = (20.0 + 50.0 * draw(), 1.0 + 99.0 * draw());
        let debt = 100.0 * draw();
        format!("{age:.0},{income:.1},{debt:.1},{}\n", label(debt / income, draw()))
    };
    format!("age,income,debt,label\n{}", (0..800).map(row).collect::<String>())
}

#[test]
fn a_ratio_is_found_stored_rebuilt_explained_and_shrunk() {
    let (folder, label) = (Folder::new(), |ratio, noise| u8::from(ratio > 1.8 + 0.4 * noise).to_string());
    folder.write("s.csv", loans(1, label));
    folder.write("new.csv", loans(2, label));
    let scan = "scan s.csv --layers 0 --epochs 9 --validation-fraction 0.25";
    let features = |model: &str| {
        serde_json::from_str::<serde_json::Value>(&folder.ok(&format!("inspect {model} --json")).out).unwrap()["generated_features"].clone()
    };
    folder.ok(&format!("{scan} --candidates 8 --features none,arithmetic --ensemble 4 --model m.json -o r.csv"));
    assert_eq!(features("m.json"), serde_json::json!(["debt / income"]));
    assert!(folder.ok("inspect m.json").out.contains("debt / income"));
    assert!(number(&folder.ok("evaluate m.json new.csv").row(), "auc") > 0.99);
    folder.ok("train s.csv --from r.csv --ensemble 4 --model again.json");
    assert_eq!(folder.read("again.json"), folder.read("m.json"));

    // A candidate without them is what it would be in a scan without them.
    let plain = folder.ok(&format!("{scan} --candidates 8 --features none")).rows();
    let mixed = crate::support::rows(&folder.read("r.csv"));
    let without = mixed.iter().find(|row| row["features"] == "none").unwrap();
    assert!(plain.iter().any(|row| row["seed"] == without["seed"] && row["loss"] == without["loss"]));

    folder.write("odd.csv", "age,income,debt\n30,0,5\n30,0,0\n30,,5\n");
    assert!(folder.ok("predict m.json odd.csv").rows().iter().all(|row| (0.0..=1.0).contains(&number(row, "score"))));
    let explained = folder.ok("explain m.json new.csv").rows();
    assert!(explained.len() == 3 && explained[2]["column"] == "age");
    folder.ok("shrink m.json s.csv --max-weights 40 --model small.json");
    assert_eq!(features("small.json"), features("m.json"));
    assert!(number(&folder.ok("evaluate small.json new.csv").row(), "auc") > 0.99);
    folder.fails("export m.json -o m.bbnet", 1, "generated features: \"debt / income\"");

    folder.write("s.csv", loans(3, |_, noise| u8::from(noise > 0.5).to_string()));
    folder.ok(&format!("{scan} --candidates 1 --features arithmetic --model noise.json"));
    assert_eq!(features("noise.json"), serde_json::json!([]));
}
