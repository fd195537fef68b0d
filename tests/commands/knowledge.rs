//! What a modeller says of the label: monotone columns, exposure, the loss, and quantiles.

use crate::support::{Folder, QUICK, Row, edited, labelled, normal, number, samples, uniform};

/// Of each sweep of one column, from far below its training range to far above.
const STEPS: [f64; 15] = [-1e9, -1e4, -30.0, -2.0, -1.1, -0.6, -0.2, 0.0, 0.3, 0.7, 1.3, 2.0, 25.0, 1e4, 1e9];

fn column(rows: &[Row], name: &str) -> Vec<f64> {
    rows.iter().map(|row| number(row, name)).collect()
}

/// How many sweeps of `a` fall somewhere or of `b` rise somewhere, and how many move at all.
fn violations(folder: &Folder, model: &str, output: &str) -> (usize, usize) {
    let (mut draw, mut table) = (uniform(7), "a,b,c,colour\n".to_owned());
    for sweep in 0..120 {
        let [other, c] = [(); 2].map(|()| (draw() * 4.0 - 2.0) * if draw() < 0.3 { 1e3 } else { 1.0 });
        let (c, colour) =
            (if sweep % 7 == 0 { String::new() } else { c.to_string() }, ["red", "blue", "new"][sweep % 3]);
        for step in STEPS {
            let (a, b) = if sweep % 2 == 0 { (step, other) } else { (other, -step) };
            table += &format!("{a},{b},{c},{colour}\n");
        }
    }
    folder.write("sweeps.csv", table);
    let outputs = column(&folder.ok(&format!("predict {model} sweeps.csv --allow-mismatch")).rows(), output);
    let count = |test: fn(&&[f64]) -> bool| outputs.chunks(STEPS.len()).filter(test).count();
    (count(|sweep| !sweep.is_sorted()), count(|sweep| sweep[0] != sweep[STEPS.len() - 1]))
}

#[test]
fn a_monotone_column_never_moves_the_output_the_other_way() {
    let designs = [
        "",
        "--architectures residual --layers 3 --features arithmetic+crosses --trees 40",
        "--optimizers muon --bins 16 --trees 40",
        "--activations tanh --bins 0",
    ];
    for (seed, design) in designs.into_iter().enumerate() {
        for (task, output) in [("", "score"), ("--loss squared", "predicted"), ("--loss poisson", "predicted")] {
            // The label goes both ways with each column.
            let amount = |line: usize, cells: &mut Vec<String>| {
                if let (true, Ok(a), Ok(b)) =
                    (line > 0 && !task.is_empty(), cells[0].parse::<f64>(), cells[1].parse::<f64>())
                {
                    cells[4] = format!("{:.3}", 12.0 + a - b + a * b + 2.0 * libm::sin(3.0 * a));
                }
            };
            let folder = Folder::new();
            folder.write("s.csv", edited(&samples(600, seed as u64), amount));
            let scan = format!("scan s.csv {QUICK} --candidates 4 --ensemble 3 --seed {seed} {task} {design}");
            folder.ok(&format!("{scan} --increasing a --decreasing b --model m.json"));
            let bits = [8, 32][seed % 2];
            folder.ok(&format!("shrink m.json s.csv --max-weights 60 --bits {bits} --model small.json"));
            for model in ["m.json", "small.json"] {
                let (wrong, moving) = violations(&folder, model, output);
                assert!(wrong == 0 && moving > 30, "{model} {task} {design}: {wrong} {moving}");
            }
            folder.ok(&format!("{scan} --model free.json"));
            assert!(violations(&folder, "free.json", output).0 > 0);
        }
    }
}

#[test]
fn a_constraint_that_cannot_hold_is_a_usage_error() {
    let folder = Folder::new();
    for (flags, message) in [
        ("--increasing colour", "categor"),
        ("--increasing shade", "shade"),
        ("--increasing a --decreasing a", "only one of"),
        ("--label colour --decreasing a", "class"),
        ("--label a --increasing b --quantiles 0.5", "--loss absolute"),
        ("--label a --exposure b --loss huber", "log link"),
        ("--label a --tweedie-power 2", "between 1 and 2"),
        ("--label a --quantiles 0.5,1", "between 0 and 1"),
        ("--task binary --quantiles 0.5", "--quantiles"),
    ] {
        folder.fails(&format!("scan s.csv {QUICK} {flags}"), 2, message);
    }
}

/// Policies whose claims come at a known rate and cost 100 on average, with the expected total.
fn claims(rows: usize, seed: u64) -> (String, f64) {
    let (mut draw, mut table, mut total) = (uniform(seed), "a,b,years,label\n".to_owned(), 0.0);
    for _ in 0..rows {
        let (a, b, years) = (draw(), draw(), 0.05 + (draw() * 300.0).round() / 100.0);
        let (mean, mut time, mut cost) = (years * libm::exp(1.5 * a - b), 0.0, 0.0);
        while {
            time -= libm::log(draw());
            time < mean
        } {
            cost += 50.0 + 100.0 * draw();
        }
        total += 100.0 * mean;
        table += &format!("{a:.4},{b:.4},{years:.2},{cost:.0}\n");
    }
    (table, total)
}

#[test]
fn a_prediction_is_proportional_to_its_exposure_and_the_total_is_right() {
    let (folder, (new, total)) = (Folder::new(), claims(4000, 2));
    folder.write("s.csv", claims(8000, 1).0);
    folder.write("new.csv", new);
    folder.write("years.csv", "a,b,years\n0.5,0.5,1\n0.5,0.5,0.001\n0.5,0.5,1000\n");
    for loss in ["", "--loss tweedie", "--tweedie-power 1.2"] {
        let scan = folder.ok(&format!("scan s.csv {QUICK} --candidates 4 --exposure years {loss} --model m.json"));
        assert_eq!(scan.row().contains_key("tweedie_power"), !loss.is_empty());
        folder.ok("shrink m.json s.csv --max-weights 30 --model small.json");
        for model in ["m.json", "small.json"] {
            let predicted = |file| column(&folder.ok(&format!("predict {model} {file}")).rows(), "predicted");
            let (by_years, sum) = (predicted("years.csv"), predicted("new.csv").iter().sum::<f64>());
            assert!([by_years[1] * 1e3, by_years[2] / 1e3].iter().all(|it| (it / by_years[0] - 1.0).abs() < 1e-5));
            assert!((sum / total - 1.0).abs() < 0.02, "{model} {loss}: {sum} {total}");
        }
        assert!(number(&folder.ok("evaluate m.json new.csv --report page.html").row(), "deviance") > 0.0);
        assert!(folder.read("page.html").contains("Totals by decile"));
    }
    for cell in ["0", "-1", ""] {
        let spoil =
            |line: usize, cells: &mut Vec<String>| cells[2] = if line == 41 { cell.into() } else { cells[2].clone() };
        folder.write("bad.csv", edited(&folder.read("new.csv"), spoil));
        for command in ["scan bad.csv --exposure years", "evaluate m.json bad.csv", "predict m.json bad.csv -o out.csv"]
        {
            folder.fails(command, 1, "line 42");
        }
    }
}

#[test]
fn the_deviance_is_that_of_the_loss() {
    let folder = Folder::new();
    folder.write("s.csv", labelled(600, 1, |_, [a, _, noise]| format!("{:.2}", 500.0 * libm::exp(a + noise))));
    let labels = column(&crate::support::rows(&folder.read("s.csv")), "label");
    type Half = fn(f64, f64) -> f64;
    let deviances: [(&str, Half); 3] = [
        ("--loss poisson", |y, mean| y * libm::log(y / mean) - y + mean),
        ("--loss gamma", |y, mean| y / mean - libm::log(y / mean) - 1.0),
        ("--tweedie-power 1.5", |y, mean| 2.0 * (y / mean.sqrt() + mean.sqrt()) - 4.0 * y.sqrt()),
    ];
    for (flag, half) in deviances {
        folder.ok(&format!("scan s.csv {QUICK} --candidates 2 {flag} --model m.json"));
        let means = column(&folder.ok("predict m.json s.csv").rows(), "predicted");
        let expected = labels.iter().zip(means).map(|(&y, mean)| half(y, mean)).sum::<f64>() / 300.0;
        assert!(
            (number(&folder.ok("evaluate m.json s.csv").row(), "deviance") / expected - 1.0).abs() < 1e-4,
            "{flag}"
        );
    }
    folder.write("s.csv", claims(600, 1).0);
    folder.fails("scan s.csv --loss gamma", 1, "tweedie");
}

/// Log-normal labels, in `s.csv` and `new.csv`.
fn skewed() -> Folder {
    let folder = Folder::new();
    for (name, seed) in [("s.csv", 1), ("new.csv", 2)] {
        let noise = Vec::from_iter(std::iter::repeat_with(normal(seed + 10)).take(8000));
        folder
            .write(name, labelled(8000, seed, |row, [a, ..]| format!("{:.3}", libm::exp(3.0 + a + 0.7 * noise[row]))));
    }
    folder
}

#[test]
fn quantiles_never_cross_and_each_has_its_share_below_it() {
    let folder = skewed();
    folder.ok(&format!("scan s.csv {QUICK} --candidates 4 --quantiles 0.9,0.1,50% --model m.json"));
    folder.ok("shrink m.json s.csv --max-weights 40 --model small.json");
    let labels = column(&crate::support::rows(&folder.read("new.csv")), "label");
    for model in ["m.json", "small.json"] {
        let [predicted, figures] = ["predict", "evaluate"].map(|it| folder.ok(&format!("{it} {model} new.csv")).rows());
        assert!(predicted.iter().all(|row| ["q0.1", "q0.5", "q0.9"].map(|it| number(row, it)).is_sorted()));
        let mut pinball = 0.0;
        for level in [0.1, 0.5, 0.9] {
            let misses =
                Vec::from_iter(labels.iter().zip(column(&predicted, &format!("q{level}"))).map(|it| it.0 - it.1));
            let below = misses.iter().filter(|&&miss| miss < 0.0).count() as f64 / 8000.0;
            assert!((below - level).abs() < 0.025, "{model} {level}: {below}");
            assert!((number(&figures[0], &format!("below_q{level}")) - below).abs() < 1e-3);
            pinball += misses.iter().map(|miss| (level * miss).max((level - 1.0) * miss)).sum::<f64>() / 24_000.0;
        }
        assert!((number(&figures[0], "pinball") / pinball - 1.0).abs() < 1e-4);
    }
    folder.ok("calibrate m.json new.csv --quantiles 0.75 --model other.json");
    assert!((number(&folder.ok("evaluate other.json new.csv").row(), "below_q0.75") - 0.75).abs() < 1e-3);
}

#[test]
fn intervals_of_a_skewed_label_miss_about_equally_on_each_side() {
    let folder = skewed();
    folder.ok(&format!("scan s.csv {QUICK} --candidates 4 --coverage 0.9 --model m.json"));
    let (labels, rows) = (crate::support::rows(&folder.read("new.csv")), folder.ok("predict m.json new.csv").rows());
    for (end, sign) in [("low", -1.0), ("high", 1.0)] {
        let misses = labels.iter().zip(&rows).filter(|it| sign * (number(it.0, "label") - number(it.1, end)) > 0.0);
        assert!((280..520).contains(&misses.clone().count()), "{end}: {}", misses.count());
    }
}

#[test]
fn adverse_reasons_are_those_that_raised_the_output() {
    let folder = Folder::with_model();
    let reasons = |flags: &str, count: usize| {
        let of = |row: &Row| {
            let filled = (1..=count).filter(|place| !row[&format!("reason_{place}")].is_empty());
            Vec::from_iter(
                filled.map(|it| (row[&format!("reason_{it}")].clone(), number(row, &format!("effect_{it}")))),
            )
        };
        Vec::from_iter(folder.ok(&format!("predict m.json new.csv --reasons {count} {flags}")).rows().iter().map(of))
    };
    let (all, adverse) = (reasons("", 4), reasons("--adverse", 2));
    assert!(adverse.iter().any(Vec::is_empty) && adverse.iter().any(|it| it.len() == 2));
    for (all, adverse) in all.into_iter().zip(adverse) {
        assert_eq!(Vec::from_iter(all.into_iter().filter(|it| it.1 > 0.0).take(2)), adverse);
    }
    folder.fails("predict m.json new.csv --adverse", 2, "--reasons");
}

#[test]
fn segments_of_several_columns_compare_their_positive_rates() {
    let folder = Folder::with_model();
    let sex =
        |line: usize, cells: &mut Vec<String>| cells.push(if line == 0 { "sex" } else { ["f", "m"][line % 2] }.into());
    folder.write("new.csv", edited(&folder.read("new.csv"), sex));
    let rows = folder.ok("evaluate m.json new.csv --by colour,sex").rows();
    assert!(rows.len() == 6 && rows[0]["segment"] == "blue & f");
    let highest = column(&rows, "positive_rate").into_iter().fold(0.0, f64::max);
    for row in &rows {
        let rate = (number(row, "tp") + number(row, "fp")) / number(row, "rows");
        assert!(
            (number(row, "positive_rate") - rate).abs() < 1e-6
                && (number(row, "rate_ratio") - rate / highest).abs() < 1e-5
        );
    }
}
