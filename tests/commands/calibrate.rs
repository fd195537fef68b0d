use crate::support::{Folder, QUICK, number, rows, samples};

/// A file with exactly this many negatives, and some positives.
fn with_negatives(folder: &Folder, negatives: usize) {
    let table = samples(4 * negatives, 11);
    let class = |label: &'static str, rows| table.lines().filter(move |line| line.ends_with(label)).take(rows);
    let lines = table.lines().take(1).chain(class("no", negatives)).chain(class("yes", 100));
    folder.write("fresh.csv", lines.collect::<Vec<_>>().join("\n"));
}

#[test]
fn calibrate_changes_only_the_cutoff_and_prints_what_evaluate_would() {
    let folder = Folder::with_model();
    with_negatives(&folder, 1000);
    let ran = folder.ok("calibrate m.json fresh.csv --fpr 1% --model c.json");
    assert_eq!(ran.says("--confidence").row()["fp"], "10");
    let evaluated = folder.ok("evaluate c.json fresh.csv");
    assert_eq!(evaluated.says("cutoff was chosen on these samples").out, ran.out);
    assert!(folder.json("c.json")["networks"] == folder.json("m.json")["networks"]);
}

#[test]
fn confidence_allows_fewer_errors_or_names_the_rows_needed() {
    let folder = Folder::with_model();
    let calibrate = "calibrate m.json fresh.csv --fpr 0.01 --confidence 0.95 --model c.json";
    with_negatives(&folder, 1000);
    assert_eq!(folder.ok(calibrate).row()["fp"], "4");
    with_negatives(&folder, 298);
    folder.fails(calibrate, 1, "at least 299 negative calibration rows, and there are 298");
}

#[test]
fn scan_chooses_a_guaranteed_cutoff_on_rows_set_aside() {
    let folder = Folder::new();
    folder.ok(&format!("scan s.csv {QUICK} --candidates 4 --fpr 0.05 --confidence 0.95 --model m.json --scores s.out"));
    let (cutoff, mut negatives) =
        (folder.json("m.json")["cutoff"]["score"].as_f64().unwrap(), rows(&folder.read("s.out")));
    negatives.retain(|row| row["split"] == "calibration" && row["label"] == "0");
    // From 59 to 92 negatives, not one may be wrong.
    assert!((59..=92).contains(&negatives.len()) && negatives.iter().all(|row| number(row, "score") < cutoff));
}

#[test]
fn confidence_is_refused_where_its_proof_fails() {
    let folder = Folder::new();
    folder.write(
        "w.csv",
        crate::support::edited(&folder.read("s.csv"), |line, cells| {
            cells.push(if line == 0 { "w" } else { "2" }.into())
        }),
    );
    for (flags, reason) in [
        ("--fpr 0.2 --weight w", "with --weight"),
        ("--fpr 0.2 --rates all", "with --rates all"),
        ("--crossover 1", "cannot guarantee"),
    ] {
        folder.fails(&format!("train w.csv --confidence 0.9 {flags} --model m.json"), 2, reason);
    }
    folder.fails("scan s.csv --fpr 0.001 --confidence 0.95", 1, "at least 2,995 negative");
}
