//! `evaluate --by`, `--against` and `--report`, and the figures for those who hand a model in.

use crate::support::{Folder, QUICK, edited, labelled, number, samples};

#[test]
fn each_segment_has_the_figures_of_its_own_rows() {
    let folder = Folder::with_model();
    let found = folder.ok("evaluate m.json new.csv --by colour").rows();
    assert_eq!(found.iter().map(|row| &*row["segment"]).collect::<Vec<_>>(), ["blue", "green", "red"]);
    for mut row in found {
        let (table, colour) = (folder.read("new.csv"), row.remove("segment").unwrap());
        let own = table.lines().filter(|line| line.contains("colour") || line.contains(&colour));
        folder.write("own.csv", own.collect::<Vec<_>>().join("\n"));
        assert!(row.remove("positive_rate").and(row.remove("rate_ratio")).is_some());
        assert_eq!(row, folder.ok("evaluate m.json own.csv").row());
    }
    folder.fails("evaluate m.json new.csv --by shade", 1, "no column \"shade\" for --by");
}

#[test]
fn numbers_and_dates_go_in_bands_whether_or_not_they_are_inputs() {
    let folder = Folder::with_model();
    let more = |line: usize, cells: &mut Vec<String>| match line {
        0 => cells.extend(["fee", "day", "zip"].map(String::from)),
        _ => cells.extend([
            format!("${}", line % 200),
            format!("{}/{}/2024", 1 + line % 25, 1 + line % 2),
            format!("00{}", line % 2),
        ]),
    };
    folder.write("new.csv", edited(&folder.read("new.csv"), more));
    let segments = |column: &str| {
        let rows = folder.ok(&format!("evaluate m.json new.csv --by {column}")).rows();
        assert_eq!(rows.iter().map(|row| number(row, "rows")).sum::<f64>(), 600.0);
        rows.iter().map(|row| row["segment"].clone()).collect::<Vec<_>>()
    };
    let (fees, days, gaps) = (segments("fee"), segments("day"), segments("c"));
    assert!(fees.len() == 8 && fees[0] == "0 to 24" && fees[7] == "175 to 199", "{fees:?}");
    assert!(days[0] == "2024-01-01 to 2024-01-07" && days[7].ends_with("2024-02-25"), "{days:?}");
    assert!(gaps.len() == 9 && gaps[8] == "(missing)" && segments("zip") == ["000", "001"]);
}

#[test]
fn a_model_differs_from_itself_by_nothing_and_from_a_poor_one_surely() {
    let classes = |_, [a, b, _]: [f64; 3]| ["x", "y", "z"][(a + b + 1.5).clamp(0.0, 2.0) as usize].to_owned();
    let amount = |_, [a, b, noise]: [f64; 3]| format!("{:.3}", 1e7 + 9.0 * (a + b) + noise);
    for (tables, figure) in [
        ([1, 2].map(|seed| samples(600, seed)), "loss"),
        ([1, 2].map(|seed| labelled(600, seed, classes)), "loss"),
        ([1, 2].map(|seed| labelled(600, seed, amount)), "rmse"),
    ] {
        let folder = Folder::new();
        folder.write("s.csv", &tables[0]);
        folder.write("new.csv", &tables[1]);
        folder.ok(&format!("scan s.csv {QUICK} --candidates 3 --model m.json"));
        folder.ok("train new.csv --inputs b --epochs 3 --model poor.json");
        let same = folder.ok("evaluate m.json new.csv --against m.json").rows();
        assert!(
            same.len() > 3 && same.iter().all(|row| ["difference", "low", "high"].iter().all(|it| row[*it] == "0"))
        );

        let ran = folder.ok("evaluate m.json new.csv --against poor.json --threads 1 --report page.html");
        let row = ran.rows().into_iter().find(|row| row["figure"] == figure).unwrap();
        let own = |model: &str| folder.ok(&format!("evaluate {model} new.csv")).row()[figure].clone();
        assert_eq!([&row["model"], &row["against"]], [&own("m.json"), &own("poor.json")]);
        assert!(["low", "difference", "high"].map(|it| number(&row, it)).is_sorted() && number(&row, "high") < 0.0);
        assert_eq!(folder.ok("evaluate m.json new.csv --against poor.json --threads 3").out, ran.out);
        assert!(
            ["Against the other model", "Permutation importance", "By a", "Effect of a"]
                .iter()
                .all(|it| folder.read("page.html").contains(it))
        );
    }
}

#[test]
fn models_that_read_other_labels_are_not_compared() {
    let folder = Folder::with_model();
    folder.ok("train s.csv --positive no --epochs 1 --model other.json");
    folder.fails("evaluate m.json new.csv --against other.json", 1, "do not read the same labels");
    folder.fails("evaluate m.json - --against m.json", 2, "twice");
}

#[test]
fn the_interval_of_the_auc_is_delongs() {
    let folder = Folder::new();
    folder.write("n.bbnet", "##bbnet\n#dims 1 1\nC2 LINEAR 0 1\n");
    let (positives, negatives) =
        ([3.0, 5.0, 2.0, 5.0, 1.0, 4.0, 2.0, 6.0], [1.0, 2.0, 0.0, 5.0, 3.0, 2.0, 4.0, 1.0, 3.0]);
    let lines = positives.map(|score| format!("{score},1\n")).concat()
        + &negatives.map(|score| format!("{score},0\n")).concat();
    folder.write("new.csv", lines.repeat(2));
    let win = |positive: f64, negative: f64| f64::from(positive > negative) + f64::from(positive == negative) / 2.0;
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let parts = [
        positives.map(|it| mean(&negatives.map(|other| win(it, other)))).repeat(2),
        negatives.map(|it| mean(&positives.map(|other| win(other, it)))).repeat(2),
    ];
    let auc = mean(&parts[0]);
    let variance = |parts: &Vec<f64>| {
        mean(&Vec::from_iter(parts.iter().map(|part| (part - auc) * (part - auc)))) / (parts.len() - 1) as f64
    };
    let (reach, row) = (
        1.959_964 * parts.iter().map(variance).sum::<f64>().sqrt(),
        folder.ok("evaluate n.bbnet new.csv --report page.html").row(),
    );
    assert!(
        (number(&row, "auc_low") - auc + reach).abs() < 1e-6 && (number(&row, "auc_high") - auc - reach).abs() < 1e-6
    );
    assert!(row["calibration_error"].is_empty() && !row.contains_key("cost"));
}

#[test]
fn the_cost_and_the_calibration_are_shown() {
    let folder = Folder::new();
    folder.write("new.csv", samples(5000, 2));
    folder.ok("scan s.csv --candidates 4 --cost 5 --model m.json --report scan.html").says(", cost 0.");
    for flag in ["--cutoff 0.9", "--report page.html"] {
        let row = folder.ok(&format!("evaluate m.json new.csv {flag}")).row();
        assert_eq!(number(&row, "cost"), (number(&row, "fp") + 5.0 * number(&row, "fn")) / 5000.0);
        assert!(number(&row, "calibration_error") < 0.04);
    }
    let flipped = folder.ok("evaluate m.json new.csv --positive no").row();
    assert!(number(&flipped, "calibration_error") > 0.6);
    for page in ["scan.html", "page.html"].map(|name| folder.read(name)) {
        assert!(
            [
                "Confusion matrix",
                "Precision and recall",
                "Calibration",
                "Cost by cutoff",
                "Lift",
                "Permutation importance"
            ]
            .iter()
            .all(|it| page.contains(it))
        );
    }
}

#[test]
fn a_guarantee_that_costs_much_says_so() {
    let folder = Folder::new();
    let label = |_, [a, _, noise]: [f64; 3]| u8::from(a + noise > 0.0).to_string();
    let scan = |rows| {
        folder.write("s.csv", labelled(rows, 1, label));
        folder.ok(&format!("scan s.csv {QUICK} --candidates 2 --fpr 5% --confidence 0.99 --model m.json")).err
    };
    assert!(scan(1100).contains("a larger --calibration-fraction") && !scan(40_000).contains("costs much"));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs `script`, from util-linux, for a terminal"]
fn a_terminal_gets_a_table_unless_it_asks_for_csv() {
    let folder = Folder::with_model();
    let shown = |variables: &str, line: &str| {
        let command = format!("stty cols 60 rows 40; {variables} {} {line} -q", crate::support::PROGRAM);
        String::from_utf8(folder.program("script", "-qe /dev/null -c").arg(command).output().unwrap().stdout)
            .unwrap()
            .replace('\r', "")
    };
    for line in [
        "evaluate m.json new.csv",
        "merge r.csv",
        "evaluate m.json new.csv --by colour",
        "predict m.json new.csv --reasons 1",
    ] {
        let table = shown("", line);
        assert!(
            !table.contains(',') && table.lines().all(|line| line.len() <= 60 || line.starts_with("settings")),
            "{table}"
        );
        assert_eq!(shown("", &format!("{line} --csv")), folder.ok(line).out);
    }
    // A launcher's terminal may lead to a file, unless it is that of `srun --pty`.
    let table = shown("", "merge r.csv");
    for launcher in ["OMPI_COMM_WORLD_SIZE=1 SLURM_PTY_PORT=1", "PMI_SIZE=1", "SLURM_STEP_NUM_TASKS=1"] {
        assert_eq!(shown(launcher, "merge r.csv"), folder.ok("merge r.csv").out, "{launcher}");
    }
    assert_eq!(shown("SLURM_STEP_NUM_TASKS=1 SLURM_PTY_PORT=1", "merge r.csv"), table);
}
