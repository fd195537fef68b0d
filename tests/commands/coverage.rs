//! Sets and intervals hold their share, overall and where the noise is large.

use seedscan::{Column, Model, Samples, Session, Settings};

use crate::{
    support::{Folder, QUICK, edited, labelled, number, rows, settings, uniform},
    tasks::folders,
};

const REPEATS: u64 = 200;
const CLASSES: f64 = 30.0;

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Classes,
    Number,
}

/// The label is `a` plus noise, which grows fourfold with `b`. Classes are steps of it.
fn table(task: Task, rows: usize, seed: u64, b: std::ops::Range<f64>) -> Samples<'static> {
    let mut draw = uniform(seed);
    let mut row = |_| {
        let (a, b, noise) = (draw(), b.start + draw() * (b.end - b.start), draw() + draw() + draw() - 1.5);
        [a, b, a + noise * (0.08 + 0.24 * b)]
    };
    let rows: Vec<[f64; 3]> = (0..rows).map(&mut row).collect();
    let column = |place: usize| rows.iter().map(move |row| row[place]);
    let label = match task {
        Task::Classes => Column::categories(column(2).map(|it| format!("c{}", (it.rem_euclid(1.0) * CLASSES) as u8))),
        Task::Number => Column::numbers(column(2)),
    };
    Samples::from_columns([("a", Column::numbers(column(0))), ("b", Column::numbers(column(1))), ("label", label)])
}

fn model(task: Task) -> Model {
    let settings = settings("--layers 2 --width 32 --epochs 30 --validation-fraction 0.2");
    table(task, 12_000, 0, 0.0..1.0).train(&settings).unwrap().model
}

/// For each repeat: the coverage and the size, of the quiet half and of the noisy one.
fn repeats(task: Task, settings: &Settings, test_rows: usize) -> Vec<[(f64, f64); 2]> {
    let (model, session) = (model(task), Session::new(Some(1)).unwrap());
    let repeat = |repeat: u64| {
        let (model, _) = session.calibrate(&model, &table(task, 500, 1000 + repeat, 0.0..1.0), settings).unwrap();
        [(2000, 0.0..0.5), (3000, 0.5..1.0)].map(|(seed, b)| {
            let half = table(task, test_rows, seed + repeat, b);
            let figures = session.evaluate(&model, &half, &Settings::default()).unwrap().figures;
            (figures.coverage.unwrap(), figures.set_size.or(figures.width).unwrap())
        })
    };
    (0..REPEATS).map(repeat).collect()
}

#[test]
fn the_coverage_holds_on_average_and_in_each_half() {
    for task in [Task::Classes, Task::Number] {
        let repeats = repeats(task, &settings("--coverage 0.9"), 250);
        let mean = |half: usize| {
            repeats.iter().fold((0.0, 0.0), |sums, it| (sums.0 + it[half].0 / REPEATS as f64, sums.1 + it[half].1))
        };
        let ((quiet, narrow), (noisy, wide)) = (mean(0), mean(1));
        println!("quiet {quiet:.4}, noisy {noisy:.4}, {:.2} times as wide", wide / narrow);
        assert!((quiet.midpoint(noisy) - 0.9).abs() < 0.01 && (quiet - noisy).abs() < 0.05 && wide > 1.3 * narrow);
    }
}

#[test]
fn with_a_confidence_it_holds_nearly_every_time() {
    for task in [Task::Classes, Task::Number] {
        let repeats = repeats(task, &settings("--coverage 0.9 --confidence 0.95"), 2000);
        let held = repeats.iter().filter(|[quiet, noisy]| quiet.0.midpoint(noisy.0) >= 0.9).count();
        // The test rows add noise of their own. Without the confidence, it would be half.
        assert!(held >= 180, "{held} of {REPEATS}");
    }
}

#[test]
fn predict_and_evaluate_agree_on_what_is_covered() {
    for (task, folder) in folders() {
        folder.ok(&format!("scan s.csv {QUICK} --candidates 3 --coverage 0.95 --model m.json"));
        let predicted = folder.ok("predict m.json new.csv --copy label").rows();
        let covers = |row: &&std::collections::HashMap<String, String>| match row.get("set") {
            Some(set) => set.starts_with(&row["predicted"]) && set.split('|').any(|class| class == row["label"]),
            None => (number(row, "low")..=number(row, "high")).contains(&number(row, "label")),
        };
        let coverage = predicted.iter().filter(covers).count() as f64 / 600.0;
        assert_eq!(number(&folder.ok("evaluate m.json new.csv").row(), "coverage"), coverage, "{task}");
        assert!((0.9..0.99).contains(&coverage), "{task}: {coverage}");
        folder.fails("scan s.csv --coverage 0.999", 1, "at least 999 calibration rows, and there are 160");
        folder.write(
            "w.csv",
            edited(&folder.read("s.csv"), |line, cells| cells.push(if line == 0 { "w" } else { "2" }.into())),
        );
        folder.fails("scan w.csv --coverage 0.9 --weight w", 2, "--coverage cannot be used with --weight");
        folder
            .ok(&format!("train s.csv {QUICK} --coverage 0.9 --split ordered --model m.json"))
            .says("do not change over time");
    }
}

#[test]
fn calibration_rows_are_thinned_alike_in_every_class() {
    let folder = Folder::new();
    folder.write("s.csv", labelled(30_000, 1, |row, _| ["b", "c"].get(row % 20).unwrap_or(&"a").to_string()));
    folder.ok("train s.csv --layers 0 --epochs 1 --max-samples 900 --coverage 0.9 --model m.json --scores t.csv");
    let calibration: Vec<_> =
        rows(&folder.read("t.csv")).into_iter().filter(|row| row["split"] == "calibration").collect();
    let common = calibration.iter().filter(|row| row["label"] == "a").count();
    assert!(calibration.len() == 900 && (780..840).contains(&common), "{common} of {}", calibration.len());
}

/// `load` runs from `from` to 10 further, and the label is 0 at a load of 0.
fn loads(from: f64) -> String {
    let mut draw = uniform(from as u64);
    let row = |_| {
        let (load, b) = (from + 10.0 * draw(), draw());
        format!("{load:.2},{b:.2},{:.2}\n", 3.0 * load + 4.0 * b + 6.0 * draw())
    };
    format!("load,b,y\n{}", (0..500).map(row).collect::<String>())
}

#[test]
fn an_interval_widens_with_the_distance_beyond_the_training_range() {
    let folder = Folder::new();
    folder.write("s.csv", loads(0.0));
    folder.write("later.csv", loads(10.0));
    let predicted = |model: &str, loads: [f64; 5]| {
        folder.write("far.csv", format!("load,b\n{}", loads.map(|load| format!("{load},0.5\n")).concat()));
        folder.ok(&format!("predict {model} far.csv")).rows()
    };
    let widths =
        |model, loads| Vec::from_iter(predicted(model, loads).iter().map(|it| number(it, "high") - number(it, "low")));
    let flags = "--width 8 --epochs 9 --validation-fraction 0.25";
    folder.ok(&format!("train s.csv {flags} --coverage 0.9 --model m.json"));
    folder.ok(&format!("train s.csv {flags} --loss poisson --model bare.json"));
    folder.write("fresh.csv", loads(0.0).replace(",0.", ",0.0"));
    folder.ok("calibrate bare.json fresh.csv --coverage 0.9 --model counts.json");
    for model in ["m.json", "counts.json"] {
        for loads in [[9.9, 10.5, 20.0, 500.0, 1e9], [0.1, -0.5, -10.0, -500.0, -1e9]] {
            assert!(widths(model, loads).is_sorted_by(|near, far| near < far), "{model}: {:?}", widths(model, loads));
        }
        assert!(number(&folder.ok(&format!("evaluate {model} later.csv")).row(), "coverage") > 0.9, "{model}");
    }

    // Without its ranges, the model has the same values everywhere, and the same intervals within them.
    let mut json = folder.json("m.json");
    json["encoding"].as_array_mut().unwrap().iter_mut().for_each(|it| it["range"] = serde_json::Value::Null);
    folder.write("old.json", json.to_string());
    let [now, old] = ["m.json", "old.json"].map(|model| predicted(model, [0.5, 5.0, 9.5, 20.0, -20.0]));
    assert!(now[..3] == old[..3] && now.iter().zip(&old).all(|(now, old)| now["predicted"] == old["predicted"]));

    folder.ok("train later.csv --init m.json --epochs 9 --model both.json");
    let range = &folder.json("both.json")["encoding"][0]["range"];
    assert!(range[0].as_f64().unwrap() < 0.2 && range[1].as_f64().unwrap() > 19.8, "{range}");
}
