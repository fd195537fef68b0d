use crate::support::{Folder, QUICK, number, rows};

#[test]
fn evaluate_agrees_with_counting_the_predictions() {
    let folder = Folder::with_model();
    let ran = folder.ok("evaluate m.json new.csv --curve roc.csv");
    assert!(
        ran.err.is_empty()
            && ran.out.starts_with(
                "rows,positives,cutoff,tp,fp,fn,tn,fpr,fnr,fpr_low,fpr_high,fnr_low,fnr_high,sensitivity,specificity,\
         precision,auc,eer,average_precision,loss,auc_low,auc_high,calibration_error\n"
            )
    );
    let (row, predictions) = (ran.row(), folder.ok("predict m.json new.csv --copy label").rows());
    for (column, label, predicted) in [("tp", "yes", "1"), ("fp", "no", "1"), ("fn", "yes", "0"), ("tn", "no", "0")] {
        let count = predictions.iter().filter(|row| row["label"] == label && row["predicted"] == predicted).count();
        assert_eq!(row[column], count.to_string());
    }
    assert!(["fpr_low", "fpr", "fpr_high"].map(|column| number(&row, column)).is_sorted_by(|a, b| a < b));

    let curve = rows(&folder.read("roc.csv"));
    assert_eq!(
        [&curve[0], &curve[curve.len() - 1]].map(|point| (&*point["fpr"], &*point["fnr"])),
        [("0", "1"), ("1", "0")]
    );
    assert!(curve.iter().any(|point| point["fpr"] == row["fpr"] && point["fnr"] == row["fnr"]));
}

#[test]
fn a_reloaded_model_gives_exactly_the_figures_that_were_reported() {
    let folder = Folder::new();
    folder.write("test.csv", crate::support::samples(2500, 8));
    folder.ok("scan s.csv --validation new.csv --test test.csv --candidates 8 --epochs 3 --fpr 0.1 --model m.json");
    for (side, file) in [("validation", "new.csv"), ("test", "test.csv")] {
        let (reported, row) =
            (&folder.json("m.json")["history"]["figures"][side], folder.ok(&format!("evaluate m.json {file}")).row());
        for figure in ["fpr", "fnr", "auc", "loss"] {
            assert_eq!(reported[figure], number(&row, figure), "{side} {figure}");
        }
    }
}

#[test]
fn the_training_samples_get_a_warning_in_any_dialect() {
    let folder = Folder::new();
    folder.ok(&format!("train s.csv {QUICK} --model m.json"));
    folder.write("s.tsv", folder.read("s.csv").replace(',', "\t"));
    folder.ok("evaluate m.json s.tsv -q").says("trained or ranked on these samples");
    folder.fails("calibrate m.json s.tsv --model c.json -q", 1, "trained or ranked on these samples");
}

#[test]
fn one_class_leaves_the_other_figures_empty() {
    let folder = Folder::with_model();
    folder.write("no.csv", folder.read("new.csv").replace("yes", "no"));
    let row = folder.ok("evaluate m.json no.csv").row();
    assert!(number(&row, "fpr") > 0.0 && row["fnr"].is_empty() && row["auc"].is_empty());
}
