//! The library gives what the commands give.

use seedscan::{
    ErrorKind, Model, Samples, Settings, Target,
    ndarray::{Array2, array},
};

use crate::support::{Folder, number, rows};

const FLAGS: &str = "--layers 1..2 --width 4..12 --epochs 9 --fpr 0.1 --test-fraction 0.2 --split-seed 3 --seed 5";

fn settings() -> Settings {
    Settings::default().shape(1..=2, 4..=12).epochs(9).target(Target::Fpr(0.1)).test_fraction(0.2).split_seed(3).seed(5)
}

#[test]
fn scanning_and_training_give_the_same_files() {
    let folder = Folder::new();
    let samples = Samples::from_files([folder.path("s.csv")]);
    for (found, line) in [
        (samples.scan(&settings().candidates(12).keep(4).ensemble(2)), "scan s.csv --candidates 12 --keep 4"),
        (samples.train(&settings().ensemble(2)), "train s.csv"),
    ] {
        let (found, ran) = (found.unwrap(), folder.ok(&format!("{line} {FLAGS} --ensemble 2 --model m.json")));
        found.model.save(folder.path("ours.json")).unwrap();
        assert_eq!(found.ranking_csv(), ran.out);
        assert!(folder.read("ours.json") == folder.read("m.json"));
        let (best, row) = (&found.networks[0], ran.row());
        assert_eq!((best.fnr, best.test_auc), (number(&row, "fnr"), Some(number(&row, "test_auc"))));
    }
}

#[test]
fn a_loaded_model_predicts_evaluates_and_calibrates_alike() {
    let folder = Folder::with_model();
    let (model, new) = (Model::load(folder.path("m.json")).unwrap(), Samples::from_files([folder.path("new.csv")]));
    let predictions = model.predict_file(folder.path("new.csv")).unwrap();
    let printed = folder.ok("predict m.json new.csv").rows();
    assert_eq!(predictions.len(), printed.len());
    for (prediction, row) in predictions.iter().zip(&printed) {
        assert_eq!((prediction.score, prediction.positive), (number(row, "score"), Some(row["predicted"] == "1")));
    }

    let (measured, row) = (model.evaluate(&new).unwrap(), folder.ok("evaluate m.json new.csv").row());
    assert_eq!((measured.fpr, measured.auc), (Some(number(&row, "fpr")), Some(number(&row, "auc"))));
    let strict = model.calibrate(&new, Target::Fpr(0.05), Some(0.9)).unwrap();
    let row = folder.ok("calibrate m.json new.csv --fpr 0.05 --confidence 0.9 --model strict.json").row();
    assert_eq!(strict.cutoff(), Some(number(&row, "cutoff")));
}

#[test]
fn an_array_scores_as_the_file_that_it_came_from() {
    let folder = Folder::with_model();
    let (model, table) = (Model::load(folder.path("m.json")).unwrap(), rows(&folder.read("new.csv")));
    let inputs = Array2::from_shape_fn((table.len(), model.inputs().len()), |(row, input)| {
        let cell = &table[row][model.inputs()[input]];
        model.category_code(input, cell).unwrap_or_else(|| cell.parse().unwrap_or(f64::NAN))
    });
    assert_eq!(model.predict(inputs.view()).unwrap(), model.predict_file(folder.path("new.csv")).unwrap());
}

#[test]
fn misuse_is_an_error() {
    let folder = Folder::with_model();
    let (model, samples) = (Model::load(folder.path("m.json")).unwrap(), Samples::from_files([folder.path("s.csv")]));
    let row = array![[0.0, 0.0, 0.0, 1.0]];
    for error in [
        model.predict(array![[1.0]].view()).unwrap_err(),
        model.evaluate(&Samples::from_arrays(row.view(), &[true, false])).unwrap_err(),
        model.calibrate(&samples, Target::Fpr(2.0), None).unwrap_err(),
        samples.scan(&Settings::default().candidates(0)).unwrap_err(),
        samples.scan(&Settings::default().epochs(0)).unwrap_err(),
        samples.scan(&Settings::default().keep(0)).unwrap_err(),
        samples.train(&Settings::default().folds(1)).unwrap_err(),
        samples.train(&Settings::default().test_fraction(f64::NAN)).unwrap_err(),
        samples.train(&Settings::default().shape(1..=1, 0..=0)).unwrap_err(),
        samples.train(&Settings::default().threads(0)).unwrap_err(),
    ] {
        assert_eq!(error.kind(), ErrorKind::Usage, "{error}");
    }
}
