use crate::support::{Folder, QUICK, edited, number, rows};

#[test]
fn from_repeats_each_row_and_the_model_of_the_scan() {
    let folder = Folder::new();
    folder.write(
        "g.csv",
        edited(&folder.read("s.csv"), |line, cells| {
            cells.push(if line == 0 { "my site".into() } else { (line % 40).to_string() })
        }),
    );
    for (file, flags) in [
        ("s.csv", "--validation-fraction 0.3 --fpr 0.05 --rates all --batch 50 --density 0.4..1 --split-seed 3"),
        ("s.csv", "--folds 3 --balance --focus 0.5 --rank-by loss --test-fraction 0.1"),
        ("s.csv", "--max-samples 200 --split ordered --fnr 0.2 --confidence 0.9"),
        ("g.csv", "--group 'my site' --cost 2"),
    ] {
        folder.ok(&format!("scan {file} --width 4..12 --epochs 9 --candidates 14 --keep 14 --ensemble 12 {flags} --model scan.json -o r.csv"));
        let ranking = folder.read("r.csv");
        let trained = folder.ok(&format!("train {file} --from r.csv --ensemble 12 --model train.json"));
        assert!(ranking.starts_with(&trained.out) && trained.rows().len() == 12, "{flags}");
        assert!(folder.read("train.json") == folder.read("scan.json"), "{flags}");
        assert_eq!(folder.ok(&format!("train {file} --from r.csv --rank 13 --model m.json")).row(), rows(&ranking)[12]);
    }
}

#[test]
fn a_seed_names_the_same_network_in_scan_and_train() {
    let folder = Folder::new();
    for seed in [0, 5] {
        let scanned = folder.ok(&format!("scan s.csv --epochs 9 --seed {seed} --candidates 1 --model scan.json"));
        assert_eq!(folder.ok(&format!("train s.csv --epochs 9 --seed {seed} --model train.json")).out, scanned.out);
        assert!(folder.read("train.json") == folder.read("scan.json"));
    }
}

#[test]
fn a_ranking_that_went_through_a_spreadsheet_trains_the_same_network() {
    let folder = Folder::with_model();
    let saved = |line: &str| {
        let cell = |cell: &str| match cell.parse::<f64>() {
            Ok(value) if cell.contains('.') => format!("{value:.14E}").replace('.', ","),
            _ => cell.to_owned(),
        };
        line.split(',').rev().map(cell).collect::<Vec<_>>().join(";") + "\r\n"
    };
    let ranking = folder.read("r.csv");
    let mut lines: Vec<String> = ranking.lines().map(saved).collect();
    lines[1..].reverse();
    folder.write("sheet.csv", format!("\u{feff}{}", lines.concat()));
    let ran = folder.ok("train s.csv --from sheet.csv --ensemble 3 --model again.json -q");
    assert!(ranking.starts_with(&ran.out) && ran.err.is_empty(), "{}", ran.err);
    assert!(folder.read("again.json") == folder.read("m.json"));
}

#[test]
fn a_damaged_ranking_is_refused_or_noticed() {
    let folder = Folder::with_model();
    let with = |column: usize, cell: &str| {
        folder.write(
            "bad.csv",
            edited(&folder.read("r.csv"), |line, cells| {
                if line == 1 {
                    cells[column] = cell.into()
                }
            }),
        );
        "train s.csv --from bad.csv --model out.json"
    };
    folder.fails(with(1, "1.23457E+09"), 1, "line 2, column 2 (seed)");
    folder.fails(with(2, "9x8x1"), 1, "the samples have 4");
    folder.fails(with(2, "4x90000x90000x1"), 2, "beyond the limit");
    folder.fails(with(24, "recipe=3 batch=7"), 1, "from another scan");
    folder.ok(with(1, "12345")).says("did not repeat its metrics");
    for column in ["label_transform", "trees"] {
        folder.write("bad.csv", folder.read("r.csv").replacen(column, "other", 1));
        folder.fails("train s.csv --from bad.csv --model out.json", 1, &format!("has no column {column}"));
    }
    folder.fails("train s.csv --from s.csv --model out.json", 1, "has no column seed");
    folder.fails("train s.csv --from r.csv --rank 9 --ensemble 3 --model out.json", 1, "it has 10 rows");
    folder.fails("train s.csv --from r.csv --width 5 --model out.json", 2, "--width cannot be used with --from");
}

#[test]
fn from_says_what_differs_and_lets_flags_override() {
    let folder = Folder::with_model();
    folder.ok("train new.csv --from r.csv --model out.json").says("made from other samples");
    folder.write("old.csv", folder.read("r.csv").replace("recipe=3", "recipe=0"));
    folder.ok("train s.csv --from old.csv --model out.json").says("made by recipe 0");
    let row = folder.ok("train s.csv --from r.csv --epochs 12 --fpr 0.1 --learning-rate 0.02 --model out.json").row();
    assert_eq!((&*row["epochs"], &*row["learning_rate"]), ("12", "0.02"));
    assert_eq!(row["settings"], "recipe=3 fpr=0.1 rank-by=error batch=32 validation-fraction=0.25 split-seed=0");

    folder.ok("scan s.csv --validation new.csv --candidates 2 --epochs 2 -o v.csv");
    folder.fails("train s.csv --from v.csv --model out.json", 2, "Give --validation again");
    assert!(
        folder
            .read("v.csv")
            .starts_with(&folder.ok("train s.csv --from v.csv --validation new.csv --model out.json").out)
    );
}

#[test]
fn blocks_are_logged_from_the_untrained_network_on() {
    let ran = Folder::new().ok("train s.csv --validation-fraction 0.25 --epochs 7 --block 3 --model m.json");
    let blocks: Vec<Vec<&str>> = ran
        .err
        .lines()
        .filter(|line| line.starts_with("block"))
        .map(|line| line.split_whitespace().take(3).collect())
        .collect();
    assert_eq!(
        blocks,
        [["block", "0", "0"], ["block", "1", "1,350"], ["block", "2", "2,700"], ["block", "3", "3,150"]]
    );
    assert!(["3", "6", "7"].contains(&&*ran.row()["best_epoch"]) && ran.row()["settings"].ends_with("block=3"));
}

#[test]
fn training_ends_at_the_error_or_the_patience_given() {
    let folder = Folder::new();
    let train =
        |flags: &str| folder.ok(&format!("train s.csv --validation-fraction 0.25 --epochs 500 {flags} --model m.json"));
    let row = train("--stop-at 0.2").row();
    assert!(number(&row, "error") <= 0.2 && row["epochs"] == row["best_epoch"] && number(&row, "epochs") < 20.0);
    let patient = train("--patience 4 --ensemble 3 -o r.csv");
    assert!(
        rows(&folder.read("r.csv")).iter().all(|row| number(row, "epochs") == number(row, "best_epoch") + 4.0),
        "{}",
        patient.err
    );
    assert_eq!(folder.ok("train s.csv --from r.csv --ensemble 3 --model again.json").out, folder.read("r.csv"));
}

#[test]
fn init_goes_on_from_a_model_and_never_ends_worse() {
    let folder = Folder::new();
    for split in ["--validation-fraction 0.25 --max-samples 300", "--folds 3"] {
        let first = folder
            .ok(&format!("train s.csv --width 8 --density 0.6 --epochs 2 {split} --ensemble 2 --model m.json"))
            .rows();
        let ran = folder.ok("train s.csv --init m.json --epochs 20 --model more.json -o r.csv");
        for (before, after) in first.iter().zip(rows(&folder.read("r.csv"))) {
            assert!(number(&after, "auc") > number(before, "auc") && after["dims"] == before["dims"], "{split}");
            assert!(number(&after, "weights") <= number(before, "weights"));
        }
        let start = format!("now AUC {:.4}", number(&first[0], "auc").midpoint(number(&first[1], "auc")));
        assert!(ran.err.lines().any(|line| line.starts_with("block 0") && line.contains(&start)), "{}", ran.err);
        assert!(!ran.err.contains("split differs"));
    }
    folder.fails("train s.csv --from r.csv --model out.json", 1, "Use --init");
    folder.ok("train s.csv --init m.json --epochs 1 --split-seed 9 --model out.json").says("split differs");
}

#[test]
fn a_run_that_diverges_at_once_leaves_the_earlier_model() {
    let folder = Folder::with_model();
    let before = folder.read("m.json");
    folder.fails(&format!("train s.csv {QUICK} --learning-rate 1e12 --model m.json"), 1, "diverged");
    assert!(folder.read("m.json") == before);
}

/// If this fails, seeds name other networks than they did: undo the change, or raise `RECIPE` and pin the new run.
#[test]
fn one_whole_run_is_pinned_bit_for_bit() {
    let folder = Folder::new();
    let ran = folder.ok("train s.csv --recipe 1 --seed 7 --ensemble 4 --density 0.6..1 --epochs 12 --model m.json");
    let pinned: Vec<String> = ran
        .rows()
        .iter()
        .map(|row| ["dims", "activation", "bins", "best_epoch", "loss"].map(|it| &*row[it]).join(" "))
        .collect();
    assert_eq!(ran.row()["settings"], "recipe=1 crossover=1 rank-by=auc batch=32 folds=5 split-seed=0");
    assert_eq!(
        pinned,
        [
            "4x16x48x1 mixed 6 10 0.24833010096990327",
            "4x48x80x1 relu 0 12 0.2666462486034442",
            "4x48x16x32x1 mixed 28 6 0.2678464636959861",
            "4x32x16x1 relu 23 3 0.2693990383803518"
        ]
    );
    assert_eq!(folder.ok("evaluate m.json new.csv").row()["loss"], "0.24914655972854954");
}

#[test]
fn going_on_from_a_calibrated_model_keeps_its_new_target() {
    let folder = Folder::with_model();
    folder.ok("calibrate m.json new.csv --cost 5 --rates all --model costly.json");
    let settings = &folder.ok("train s.csv --init costly.json --epochs 1 --model more.json").row()["settings"];
    assert!(settings.contains(" cost=5 rates=all rank-by=error "), "{settings}");
}

#[test]
fn an_inherited_balance_can_be_switched_off() {
    let folder = Folder::new();
    let train = |flags: &str| folder.ok(&format!("train s.csv --epochs 2 {flags}")).out;
    folder.write("r.csv", train("--width 4 --balance --model m.json"));
    assert_eq!(train("--from r.csv --no-balance --model other.json"), train("--width 4 --model other.json"));
    let is_balanced = |flags| train(&format!("--init m.json --model other.json {flags}")).contains(" balance ");
    assert_eq!(["", "--no-balance"].map(is_balanced), [true, false]);
}
