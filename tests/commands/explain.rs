//! `seedscan explain` and `predict --reasons`, against known answers.

use serde_json::json;

use crate::support::{Folder, QUICK, Row, edited, labelled, number, rows, uniform};

/// Columns `x1`, `x2`… from -1 to 1, and a label.
fn table(rows: usize, columns: usize, seed: u64, label: impl Fn(&[f64], f64) -> String) -> String {
    let mut draw = uniform(seed);
    let line = |_| {
        let cells: Vec<f64> = (0..columns).map(|_| (draw() * 2e3).round() / 1e3 - 1.0).collect();
        cells.iter().map(|cell| format!("{cell:.3},")).collect::<String>() + &label(&cells, draw()) + "\n"
    };
    [(1..=columns).map(|column| format!("x{column},")).collect::<String>() + "y\n"]
        .into_iter()
        .chain((0..rows).map(line))
        .collect()
}

fn linear(x: &[f64]) -> f64 {
    4.0 * x[0] - 2.0 * x[1] + x[2]
}

fn drawn(x: &[f64], chance: f64) -> String {
    u8::from(libm::log(chance / (1.0 - chance)) < linear(x)).to_string()
}

/// Its log-odds are [`linear`], and a little of the fourth column, which the labels do not follow.
fn with_linear_model() -> Folder {
    let (folder, names) = (Folder::new(), ["x1", "x2", "x3", "x4"]);
    let model = json!({
        "format": 1, "scale": "log_odds", "cutoff": {"output": 0.0, "score": 0.5}, "aim": null,
        "history": {"trained_on": [], "figures": {}}, "tags": {}, "encoding": names.map(|_| json!({"kind": "raw"})),
        "schema": {
            "inputs": names.map(|name| json!({"name": name, "kind": "number", "offset": 0})),
            "label": {"kind": "targets", "columns": ["y"]}, "missing": [], "columns": ["x1", "x2", "x3", "x4", "y"], "matching": "name",
        },
        "networks": [{"bins": 0, "layers": [{"activations": ["linear"], "biases": [0], "weights": [[4, -2, 1, 0.05]]}]}],
    });
    folder.write("m.json", model.to_string());
    folder.write("n.bbnet", "##bbnet\n#dims 4 1\nC5 SIG 0 4 -2 1 0.05\n");
    folder.write("new.csv", table(3000, 4, 1, drawn));
    folder
}

fn columns(rows: &[Row]) -> Vec<&str> {
    rows.iter().map(|row| &*row["column"]).collect()
}

#[test]
fn importance_orders_the_columns_for_every_task() {
    let folder = with_linear_model();
    let classes = |x: &[f64], chance: f64| {
        ["low", "mid", "high"][(linear(x) / 2.0 + chance + 1.0).clamp(0.0, 2.0) as usize].to_owned()
    };
    let amount = |x: &[f64], chance: f64| format!("{:.3}", linear(x) + chance);
    for (name, label) in [("classes", &classes as &dyn Fn(&[f64], f64) -> String), ("amount", &amount)] {
        folder.write("s.csv", table(3000, 4, 2, label));
        folder.write(&format!("{name}.csv"), table(3000, 4, 3, label));
        folder.ok(&format!("scan s.csv {QUICK} --candidates 2 --model {name}.json"));
    }
    for line in ["m.json new.csv", "n.bbnet new.csv", "classes.json classes.csv", "amount.json amount.csv"] {
        let ran = folder.ok(&format!("explain {line} --threads 1 --effects one.csv"));
        let found = ran.says("share their importance").rows();
        assert_eq!(columns(&found).concat().replace("column", "x"), "x1x2x3x4", "{line}");
        assert!(number(&found[2], "importance_low") > 0.0, "{line}");
        assert!(number(&found[3], "importance_low") <= 0.0 && number(&found[3], "importance_high") >= 0.0, "{line}");
        assert_eq!(folder.ok(&format!("explain {line} --threads 3 --effects three.csv")).out, ran.out);
        assert_eq!(folder.read("one.csv"), folder.read("three.csv"));
    }
}

#[test]
fn the_interval_of_a_noise_column_holds_zero_nineteen_times_in_twenty() {
    let folder = with_linear_model();
    let holds = |&seed: &u64| {
        folder.write("new.csv", table(400, 4, seed, drawn));
        let row = folder.ok("explain m.json new.csv").rows().into_iter().find(|row| row["column"] == "x4").unwrap();
        number(&row, "importance_low") <= 0.0 && number(&row, "importance_high") >= 0.0
    };
    assert!((0..100).filter(holds).count() >= 90);
}

#[test]
fn importance_is_the_rise_in_the_loss_that_evaluate_shows() {
    let folder = with_linear_model();
    let others: Vec<String> = rows(&table(3000, 4, 9, drawn)).iter().map(|row| row["x1"].clone()).collect();
    folder.write(
        "mixed.csv",
        edited(&folder.read("new.csv"), |line, cells| {
            if line > 0 {
                cells[0] = others[line - 1].clone()
            }
        }),
    );
    for (model, figure, sign) in [("m.json", "loss", 1.0), ("n.bbnet", "auc", -1.0)] {
        let value = |file: &str| number(&folder.ok(&format!("evaluate {model} {file}")).row(), figure);
        let found = number(&folder.ok(&format!("explain {model} new.csv")).row(), "importance");
        assert!((sign * (value("mixed.csv") - value("new.csv")) / found - 1.0).abs() < 0.08);
    }
}

#[test]
fn the_effects_and_reasons_of_a_linear_model_are_its_terms() {
    let folder = with_linear_model();
    let slope = |column: &str| [4.0, -2.0, 1.0, 0.05][column[1..].parse::<usize>().unwrap() - 1];
    folder.ok("explain m.json new.csv --effects effects.csv");
    for curve in rows(&folder.read("effects.csv")).chunk_by(|a, b| a["column"] == b["column"]) {
        let rest = |row: &Row| number(row, "effect") / slope(&row["column"]) - number(row, "value");
        assert!(
            curve.len() == 21
                && curve.iter().all(|row| (rest(row) - rest(&curve[0])).abs() < 1e-4 && rest(row).abs() < 0.12)
        );
    }

    folder.write("typical.csv", "x1,x2,x3,x4\n-1,0,0,0\n0.5,0,0,0\n1,0,0,0\n");
    for row in folder.ok("predict m.json new.csv --reasons 9 --reference typical.csv --copy x1..x4").rows() {
        let effects =
            [1, 2, 3, 4].map(|place| (&row[&format!("reason_{place}")], number(&row, &format!("effect_{place}"))));
        let term = |column: &str| slope(column) * (number(&row, column) - if column == "x1" { 0.5 } else { 0.0 });
        assert!(effects.iter().all(|(column, effect)| (effect - term(column)).abs() < 1e-5), "{row:?}");
        assert!(effects.is_sorted_by(|a, b| a.1.abs() >= b.1.abs()) && !row.contains_key("reason_5"));
    }
    folder.ok("predict n.bbnet new.csv --reasons 1").says("--reference FILE");
}

/// From the model's own predictions for every mixture of a row with a row of zeros.
fn shapley_values(folder: &Folder, row: &[String]) -> Vec<f64> {
    let columns = row.len();
    let mixture = |set: usize| {
        (0..columns).map(|bit| if set >> bit & 1 == 1 { &*row[bit] } else { "0" }).collect::<Vec<_>>().join(",") + "\n"
    };
    folder.write("mixtures.csv", (0..1 << columns).map(mixture).collect::<String>());
    let values: Vec<f64> = folder
        .ok("predict m.json mixtures.csv --no-header")
        .rows()
        .iter()
        .map(|row| number(row, "predicted"))
        .collect();
    let factorial = |count: usize| (1..=count).product::<usize>() as f64;
    let share = |set: usize| {
        factorial(set.count_ones() as usize) * factorial(columns - 1 - set.count_ones() as usize) / factorial(columns)
    };
    let value = |bit: usize| {
        (0..values.len())
            .filter(|set| set >> bit & 1 == 0)
            .map(|set| share(set) * (values[set | 1 << bit] - values[set]))
            .sum()
    };
    (0..columns).map(value).collect()
}

#[test]
fn reasons_add_up_and_are_the_shapley_values_of_interacting_columns() {
    let label = |x: &[f64], _| {
        format!("{:.3}", x[0] * x[1] * x[2] * 3.0 + x[3] * x[4] + (x[5] + x[6]).max(x[7]) + x[8..].iter().sum::<f64>())
    };
    for (columns, allowed) in [(8, 1e-4), (13, 0.05)] {
        let folder = Folder::new();
        folder.write("s.csv", table(4000, columns, 1, label));
        folder.write("new.csv", table(6, columns, 2, label));
        folder.write("zeros.csv", vec!["0"; columns].join(",") + "\n");
        folder.ok("scan s.csv --candidates 4 --epochs 20 --validation-fraction 0.2 --model m.json");
        let line = format!("predict m.json new.csv --reasons {columns} --reference zeros.csv --copy 1..{columns}");
        let (ran, mut missed, mut all) = (folder.ok(&line), 0.0, 0.0);
        assert_eq!(folder.ok(&format!("{line} --threads 3")).out, ran.out);
        for row in ran.rows() {
            let exact = shapley_values(
                &folder,
                &Vec::from_iter((1..=columns).map(|column| row[&format!("x{column}")].clone())),
            );
            let effects = (1..=columns).map(|place| {
                (
                    row[&format!("reason_{place}")][1..].parse::<usize>().unwrap(),
                    number(&row, &format!("effect_{place}")),
                )
            });
            assert!((effects.clone().map(|it| it.1).sum::<f64>() - exact.iter().sum::<f64>()).abs() < 1e-9);
            missed += effects.map(|(column, effect)| (effect - exact[column - 1]).abs()).sum::<f64>();
            all += exact.iter().map(|value| value.abs()).sum::<f64>();
        }
        assert!(missed < allowed * all, "{columns}: {missed} of {all}");
    }
}

#[test]
fn reasons_for_many_classes_add_up_in_the_log_odds_of_the_predicted_one() {
    let folder = Folder::new();
    folder.write(
        "s.csv",
        labelled(900, 1, |_, [a, b, noise]| ["x", "y", "z"][(a + b + noise + 1.5).clamp(0.0, 2.0) as usize].to_owned()),
    );
    folder.write("new.csv", "a,b\n0,0\n0.9,0.8\n-1,-0.7\n");
    folder.write("zeros.csv", "a,b\n0,0\n");
    folder.ok(&format!("scan s.csv {QUICK} --candidates 2 --model m.json"));
    let found = folder.ok("predict m.json new.csv --reasons 2 --reference zeros.csv").rows();
    for row in &found[1..] {
        let odds = |of: &Row| libm::log(1.0 / (1.0 / number(of, &format!("score_{}", row["predicted"])) - 1.0));
        assert!((number(row, "effect_1") + number(row, "effect_2") - odds(row) + odds(&found[0])).abs() < 1e-9);
    }
}

#[test]
fn names_and_categories_stay_text_in_tables_and_pages() {
    let folder = Folder::new();
    let dress = |line: usize, cells: &mut Vec<String>| match line {
        0 => [cells[0], cells[3]] = ["=a<b>".to_owned(), "@<i>".to_owned()],
        _ => cells[3] = format!("=<u>{}", cells[3]),
    };
    folder.write("s.csv", edited(&folder.read("s.csv"), dress));
    folder.ok(&format!("scan s.csv {QUICK} --candidates 2 --model m.json --report scan.html"));
    let tables = [
        "explain m.json s.csv -o /dev/null --effects -",
        "explain m.json s.csv",
        "drift m.json s.csv",
        "predict m.json s.csv --reasons 4",
        "evaluate m.json s.csv --by 4 --report page.html",
    ];
    for table in tables.map(|line| folder.ok(line).rows()) {
        let cells = || table.iter().flat_map(Row::values);
        assert!(cells().any(|cell| cell.starts_with("'=")) && !cells().any(|cell| cell.starts_with(['=', '@'])));
    }
    for page in ["scan.html", "page.html"].map(|name| folder.read(name)) {
        assert!(page.contains("=a&lt;b&gt;") && !["a<b>", "<i>", "<u>"].iter().any(|tag| page.contains(tag)));
    }
}
