//! Many classes and numbers, through every command.

use crate::support::{Folder, QUICK, edited, labelled, number, rows};

pub const SPECIES: [&str; 4] = ["ant", "bee", "cat", "dog"];

/// Four classes, by the signs of two noisy inputs.
pub fn classes(count: usize, seed: u64) -> String {
    labelled(count, seed, |_, [a, b, noise]| {
        SPECIES[usize::from(a + noise / 4.0 > 0.0) * 2 + usize::from(b > 0.0)].to_owned()
    })
}

/// Its noise has a standard deviation of 0.58, and the whole of about 6.
pub fn numbers(count: usize, seed: u64) -> String {
    labelled(count, seed, |_, [a, b, noise]| format!("{:.3}", 10.0 * a + 4.0 * a * b + noise))
}

/// Has `s.csv` and `new.csv`.
pub fn folders() -> [(&'static str, Folder); 2] {
    [("multiclass", classes as fn(usize, u64) -> String), ("regression", numbers)].map(|(task, table)| {
        let folder = Folder::new();
        folder.write("s.csv", table(800, 1));
        folder.write("new.csv", table(600, 2));
        (task, folder)
    })
}

fn header(csv: &str) -> &str {
    csv.lines().next().unwrap()
}

#[test]
fn many_classes_are_learned_predicted_and_measured() {
    let [(_, folder), _] = folders();
    let ran = folder
        .ok(&format!("scan s.csv {QUICK} --epochs 27 --candidates 6 --test new.csv --model m.json --scores t.csv")
            .replace("--epochs 9", ""));
    assert!(
        header(&ran.says("multiclass").out)
            .ends_with("best_epoch,error,loss,auc,test_error,test_loss,test_auc,settings,data,candidates,trees")
    );
    assert!(ran.row()["dims"].ends_with("x4") && ran.row()["settings"].contains("task=multiclass rank-by=loss"));
    assert_eq!(header(&folder.read("t.csv")), "row,split,label,predicted,score_ant,score_bee,score_cat,score_dog");

    let predicted = folder.ok("predict m.json new.csv --copy label");
    assert_eq!(header(&predicted.out), "label,predicted,score_ant,score_bee,score_cat,score_dog");
    let (mut right, mut loss) = (0.0, 0.0);
    for row in predicted.rows() {
        let score = |class: &str| number(&row, &format!("score_{class}"));
        assert!((SPECIES.map(score).iter().sum::<f64>() - 1.0).abs() < 1e-12);
        assert!(SPECIES.iter().all(|class| score(class) <= score(&row["predicted"])));
        right += f64::from(row["predicted"] == row["label"]) / 600.0;
        loss -= libm::log(score(&row["label"])) / 600.0;
    }
    let measured = folder.ok("evaluate m.json new.csv --confusion c.csv");
    assert_eq!(header(&measured.out), "rows,accuracy,accuracy_low,accuracy_high,balanced_accuracy,auc,loss");
    let row = measured.row();
    assert!(
        right > 0.85 && (number(&row, "accuracy") - right).abs() < 1e-9 && (number(&row, "loss") - loss).abs() < 1e-6
    );
    let diagonal: f64 = rows(&folder.read("c.csv")).iter().map(|row| number(row, &row["label"])).sum();
    assert_eq!(diagonal, (right * 600.0).round());
}

#[test]
fn a_number_is_learned_predicted_and_measured() {
    let [_, (_, folder)] = folders();
    let ran = folder.ok(
        "scan s.csv --width 8..16 --epochs 27 --validation-fraction 0.25 --candidates 6 --test new.csv --model m.json",
    );
    assert!(
        header(&ran.says("regression").out)
            .contains("best_epoch,error,mae,r2,loss,test_error,test_mae,test_r2,test_loss,")
    );
    assert!(ran.row()["dims"].ends_with("x1") && ran.row()["settings"].contains("task=regression rank-by=error"));

    let predicted = folder.ok("predict m.json new.csv --copy label");
    assert_eq!(header(&predicted.out), "label,predicted");
    let misses: Vec<f64> = predicted.rows().iter().map(|row| number(row, "predicted") - number(row, "label")).collect();
    let mean = |term: fn(f64) -> f64| misses.iter().copied().map(term).sum::<f64>() / 600.0;
    let measured = folder.ok("evaluate m.json new.csv");
    assert_eq!(header(&measured.out), "rows,rmse,mae,r2,bias");
    for (column, value) in [("rmse", mean(|it| it * it).sqrt()), ("mae", mean(f64::abs)), ("bias", mean(|it| it))] {
        assert!((number(&measured.row(), column) - value).abs() < 1e-5, "{column}");
    }
    assert!(number(&measured.row(), "rmse") < 0.8, "{}", measured.out);
}

#[test]
fn each_loss_predicts_what_it_should() {
    let folder = Folder::new();
    // Whatever the inputs, the median is 1 and the mean 3.
    folder.write("s.csv", labelled(1500, 1, |row, _| [0, 1, 1, 1, 12][row % 5].to_string()));
    for (loss, low, high) in [("squared", 2.7, 3.3), ("absolute", 0.8, 1.2), ("huber", 0.9, 1.5), ("poisson", 2.7, 3.3)]
    {
        folder.ok(&format!("train s.csv --loss {loss} --width 4 --epochs 30 --validation-fraction 0.2 --model m.json"));
        let mean =
            folder.ok("predict m.json s.csv").rows().iter().map(|row| number(row, "predicted")).sum::<f64>() / 1500.0;
        assert!((low..high).contains(&mean), "{loss}: {mean}");
    }
    folder.fails("train s.csv --init m.json --loss huber --model n.json", 2, "--loss poisson");
    folder.write("s.csv", numbers(100, 1));
    folder.fails("scan s.csv --loss poisson", 1, "--loss poisson is for counts");
}

#[test]
fn the_bytes_are_the_same_on_any_machine_and_from_a_ranking() {
    for (task, folder) in folders() {
        let scan = "scan s.csv --width 4..8 --epochs 3 --folds 2 --candidates 4 --ensemble 2 --coverage 0.9";
        let ranking = folder.ok(&format!("{scan} --model m.json --threads 1")).out;
        let output = folder
            .command(&format!("{scan} --model n.json --threads 3"))
            .env("SEEDSCAN_SIMD", "scalar")
            .output()
            .unwrap();
        assert_eq!(
            (output.stdout, folder.read("n.json")),
            (ranking.clone().into_bytes(), folder.read("m.json")),
            "{task}"
        );
        folder.write("r.csv", ranking);
        folder.ok("train s.csv --from r.csv --ensemble 2 --model n.json");
        assert_eq!(folder.read("n.json"), folder.read("m.json"), "{task}");
    }
}

#[test]
fn shards_merge_and_checkpoints_resume() {
    for (task, folder) in folders() {
        let scan =
            "scan s.csv --width 4 --layers 1 --epochs 1 --validation-fraction 0.2 --test-fraction 0.1 --candidates 120";
        let whole = folder.ok(&format!("{scan} --checkpoint scanning")).out;
        (1..=2).for_each(|part| drop(folder.ok(&format!("{scan} --shard {part}/2 -o {part}.csv"))));
        assert_eq!(folder.ok("merge 2.csv 1.csv").out, whole, "{task}");
        assert_eq!(folder.ok(&format!("{scan} --checkpoint scanning")).says("120 results").out, whole, "{task}");

        let train = "train s.csv --width 6 --mode average --replicas 2 --focus 0.5 --model m.json";
        let whole = folder.ok(&format!("{train} --epochs 6")).out;
        folder.ok(&format!("{train} --epochs 3 --checkpoint training"));
        assert_eq!(
            folder.ok(&format!("{train} --epochs 6 --checkpoint training")).says("after 3 epochs").out,
            whole,
            "{task}"
        );
    }
}

#[test]
fn training_goes_on_from_a_model_in_every_mode() {
    for (task, folder) in folders() {
        let loss = |model: &str| {
            number(
                &folder.ok(&format!("evaluate {model} s.csv")).row(),
                if task == "regression" { "rmse" } else { "loss" },
            )
        };
        folder.ok("train s.csv --width 8 --epochs 1 --validation-fraction 0.2 --model m.json");
        for mode in ["sync", "average", "server"] {
            let ran = folder.ok(&format!("train new.csv --init m.json --mode {mode} --epochs 20 --model n.json"));
            assert!(ran.row()["settings"].contains(task) && loss("n.json") < 0.7 * loss("m.json"), "{task} {mode}");
        }
    }
}

#[test]
fn weights_and_thinning_keep_the_scores_true() {
    let folder = Folder::new();
    // The inputs say nothing, so the scores are the classes' shares.
    let table = labelled(3000, 1, |row, _| SPECIES[[0, 0, 0, 0, 0, 0, 0, 0, 1, 2][row % 10]].to_owned());
    folder.write(
        "s.csv",
        edited(&table, |line, cells| {
            cells.push(
                if line == 0 {
                    "w"
                } else if cells[2] == "bee" {
                    "11"
                } else {
                    "1"
                }
                .into(),
            )
        }),
    );
    for (flags, ant) in
        [("--ignore w --max-samples 600", 0.8), ("--weight w", 0.4), ("--ignore w --balance", 1.0 / 3.0)]
    {
        folder.ok(&format!("train s.csv {flags} --layers 0 --epochs 9 --validation-fraction 0.2 --model m.json"));
        let mean =
            folder.ok("predict m.json s.csv").rows().iter().map(|row| number(row, "score_ant")).sum::<f64>() / 3000.0;
        assert!((mean - ant).abs() < 0.05, "{flags}: {mean}");
    }
}

#[test]
fn groups_stay_on_one_side() {
    for (task, folder) in folders() {
        let grouped = |line: usize, cells: &mut Vec<String>| {
            cells.insert(0, if line == 0 { "g".into() } else { format!("g{}", line % 50) })
        };
        folder.write("s.csv", edited(&folder.read("s.csv"), grouped));
        folder.ok(&format!("train s.csv {QUICK} --group g --model m.json --scores t.csv"));
        let scores = rows(&folder.read("t.csv"));
        assert!(scores.iter().zip(&scores[50..]).all(|(a, b)| a["split"] == b["split"]), "{task}");
        folder
            .ok(&format!("train s.csv {QUICK} --group g --coverage 0.8 --model m.json"))
            .says("one row of each group");
    }
}

#[test]
fn the_report_and_inspect_tell_of_the_task() {
    for ((task, folder), chart) in folders().into_iter().zip(["The hardest classes", "Labels against predictions"]) {
        folder.ok(&format!("scan s.csv {QUICK} --candidates 4 --coverage 0.8 --model m.json --report r.html"));
        let page = folder.read("r.html");
        assert!(page.contains(chart) && page.contains("--coverage 0.8") && !page.contains("NaN"), "{task}");
        for file in ["s.csv", "m.json"] {
            assert!(folder.ok(&format!("inspect {file}")).out.contains(task));
            folder.ok(&format!("inspect {file} --json -o outline.json"));
            assert_eq!(folder.json("outline.json")["task"], task);
        }
    }
}

#[test]
fn a_flag_of_another_task_is_a_usage_error() {
    let ([(_, many), (_, number)], two) = (folders(), Folder::with_model());
    [&many, &number]
        .into_iter()
        .for_each(|folder| drop(folder.ok(&format!("train s.csv {QUICK} --model m.json -o r.csv"))));
    for (folder, line, flag) in [
        (&many, "scan s.csv --task multiclass --fpr 0.1", "--fpr"),
        (&many, "scan s.csv --loss huber --cost 2", "--loss"),
        (&many, "evaluate m.json s.csv --curve c.csv", "--curve"),
        (&many, "evaluate m.json s.csv --positive ant", "--positive"),
        (&many, "train s.csv --from r.csv --loss huber --model n.json", "--loss"),
        (&number, "scan s.csv --balance", "--balance"),
        (&number, "scan s.csv --rank-by auc", "--rank-by auc"),
        (&number, "predict m.json s.csv --raw", "--raw"),
        (&number, "calibrate m.json new.csv --fnr 0.1 --model n.json", "--fnr"),
        (&two, "scan s.csv --coverage 0.9", "--coverage"),
        (&two, "evaluate m.json s.csv --confusion c.csv", "--confusion"),
        (&two, "train s.csv --init m.json --coverage 0.9 --model n.json", "--coverage"),
    ] {
        folder.fails(line, 2, &format!("{flag} is for --task"));
    }
    number.fails("calibrate m.json new.csv --model n.json", 2, "--coverage 0.9");
    two.fails("train s.csv --from r.csv --task multiclass --model n.json", 2, "r.csv is for binary");
}

#[test]
fn a_figure_that_lost_its_decimal_mark_is_refused() {
    let ([_, (_, number)], two) = (folders(), Folder::with_model());
    number.ok(&format!("scan s.csv {QUICK} --candidates 3 -o r.csv"));
    for (folder, column) in [(&two, "auc"), (&number, "r2")] {
        let place = header(&folder.read("r.csv")).split(',').position(|name| name == column).unwrap();
        folder.write(
            "r.csv",
            edited(&folder.read("r.csv"), |line, cells| {
                if line == 2 {
                    cells[place] = "64".into()
                }
            }),
        );
        folder.fails("merge r.csv", 1, &format!("({column}): cannot use \"64\": it cannot be above 1"));
    }
}
