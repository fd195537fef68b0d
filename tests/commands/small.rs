//! The size of the default model, limits in bytes, integer models, and wide tables.

use std::fs;

use crate::support::{Folder, QUICK, edited, labelled, number, samples, uniform};

#[test]
fn the_default_model_is_pruned_at_little_cost_and_an_ensemble_that_was_asked_for_is_not() {
    let amount = |_, [a, b, noise]: [f64; 3]| format!("{:.3}", a * b + a + noise / 4.0);
    let class =
        |_, [a, b, noise]: [f64; 3]| ["x", "y", "z"][(a * b + a + noise + 1.5).clamp(0.0, 2.0) as usize].to_owned();
    for (table, figure) in [
        (&(|rows, seed| samples(rows, seed)) as &dyn Fn(usize, u64) -> String, "loss"),
        (&|rows, seed| labelled(rows, seed, amount), "rmse"),
        (&|rows, seed| labelled(rows, seed, class), "loss"),
    ] {
        let folder = Folder::new();
        folder.write("s.csv", table(600, 1));
        folder.write("new.csv", table(5000, 2));
        let scan = |flags: &str| {
            folder.ok(&format!("scan s.csv --candidates 10 --epochs 12 --model m.json {flags}"));
            let error = number(&folder.ok("evaluate m.json new.csv").row(), figure);
            (fs::read(folder.path("m.json")).unwrap(), error)
        };
        let (whole, pruned) = (scan("--ensemble 10"), scan("--threads 1"));
        assert!(pruned.0.len() * 2 < whole.0.len(), "{} {}", pruned.0.len(), whole.0.len());
        assert!(pruned.1 < 1.03 * whole.1, "{} {}", pruned.1, whole.1);
        assert!(scan("--threads 3").0 == pruned.0);
    }
}

#[test]
fn a_student_keeps_to_its_bytes() {
    let folder = Folder::with_model();
    for flags in ["--model small.json", "--model small.json --bits 8", "--frontier sizes", "--frontier ints --bits 8"] {
        let rows = folder.ok(&format!("shrink m.json s.csv --max-bytes 900 {flags}")).rows();
        assert!(rows.iter().all(|row| number(row, "bytes") <= 900.0), "{flags}");
        assert!(
            number(rows.last().unwrap(), "bytes") > if flags.contains("--model") { 750.0 } else { 300.0 },
            "{flags}"
        );
    }
    folder.fails("shrink m.json s.csv --max-bytes 60 --model small.json", 1, "Raise --max-");
}

#[test]
fn an_integer_model_is_nearly_as_good_and_saturates() {
    let folder = Folder::with_model();
    folder.write("new.csv", samples(5000, 2));
    let loss = |bits: u8| {
        folder.ok(&format!("shrink m.json s.csv --max-weights 200 --bits {bits} --model small.json"));
        number(&folder.ok("evaluate small.json new.csv").row(), "loss")
    };
    assert!(loss(32) * 1.02 > loss(8));
    assert!(folder.ok("inspect small.json").out.contains("8-bit integer network"));
    folder.write("far.csv", "a,b,c,colour\n3,-3,0,red\n1e30,-1e30,0,red\n1,-1,0,red\n");
    let far = folder.ok("predict small.json far.csv --raw --allow-mismatch").rows();
    assert!(far[0] == far[1] && far[0] != far[2]);
    folder.fails("export small.json -o small.bbnet", 1, "without --bits");

    let mut model = folder.json("small.json");
    model["integer"]["layers"][0][0]["bias"] = i32::MAX.into();
    folder.write("damaged.json", model.to_string());
    folder.fails("predict damaged.json new.csv", 1, "could overflow");
}

#[test]
fn an_integer_model_says_which_columns_it_cannot_take() {
    let folder = Folder::new();
    let dated = |line: usize, cells: &mut Vec<String>| {
        cells[2] = if line == 0 { "day".into() } else { format!("2024-03-{:02}", 1 + line % 28) }
    };
    folder.write("s.csv", edited(&folder.read("s.csv"), dated));
    folder.ok(&format!("scan s.csv {QUICK} --candidates 2 --model m.json"));
    let shrink = "shrink m.json s.csv --max-weights 100 --bits 8 --model small.json";
    assert!(folder.ok(shrink).says("does without day").row()["dropped"].contains("day"));
    folder.ok(&format!("scan s.csv {QUICK} --candidates 2 --inputs day --model m.json"));
    folder.fails(shrink, 2, "nothing else");
}

#[test]
fn the_columns_that_matter_in_a_wide_table_are_found_singly() {
    let (folder, mut draw) = (Folder::new(), uniform(1));
    let mut table = String::from_iter((0..700).map(|column| format!("x{column},"))) + "label\n";
    for _ in 0..1500 {
        let cells = Vec::from_iter((0..700).map(|_| (draw() * 9.9) as u8));
        table.extend(
            cells
                .iter()
                .map(|cell| format!("{cell},"))
                .chain([format!("{}\n", 3 * cells[699] + 2 * cells[5] + cells[6])]),
        );
    }
    folder.write("s.csv", table);
    folder.ok(
        "train s.csv --task regression --plain --width 8 --bins 0 --epochs 30 --validation-fraction 0.1 --model m.json",
    );
    let rows = folder.ok("explain m.json s.csv --effects e.csv").rows();
    let mut drawn =
        Vec::from_iter(folder.read("e.csv").lines().skip(1).map(|it| it.split(',').next().unwrap().to_owned()));
    drawn.dedup();
    assert_eq!((drawn.len(), &*drawn[0]), (64, "x699"));
    assert_eq!((rows.len(), [0, 1, 2].map(|place| &*rows[place]["column"])), (700, ["x699", "x5", "x6"]));
    assert!(number(&rows[2], "importance_low") > 0.0);
}
