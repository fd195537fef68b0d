//! The library gives what the commands give.

use seedscan::{
    ErrorKind, Model, Samples, Session, Settings,
    ndarray::{Array2, array},
};

use crate::support::{Folder, number, rows, settings, try_settings};

const FLAGS: &str = "--layers 1..2 --width 4..12 --epochs 9 --fpr 0.1 --test-fraction 0.2 --split-seed 3 --seed 5";

#[test]
fn scanning_and_training_give_the_same_files() {
    let folder = Folder::new();
    let samples = Samples::from_files([folder.path("s.csv")]);
    for (found, line) in [
        (
            samples.scan(&settings(&format!("{FLAGS} --keep 4 --ensemble 2")).candidates(12)),
            "scan s.csv --candidates 12 --keep 4",
        ),
        (samples.train(&settings(&format!("{FLAGS} --ensemble 2"))), "train s.csv"),
    ] {
        let (found, ran) = (found.unwrap(), folder.ok(&format!("{line} {FLAGS} --ensemble 2 --model m.json")));
        found.model.save(folder.path("ours.json")).unwrap();
        assert_eq!(found.ranking().frame().to_csv(), ran.out);
        assert!(folder.read("ours.json") == folder.read("m.json"));
        let (best, row) = (&found.networks[0], ran.row());
        assert_eq!((best.fnr, best.test_auc), (number(&row, "fnr"), Some(number(&row, "test_auc"))));
    }
}

#[test]
fn a_loaded_model_predicts_evaluates_and_calibrates_alike() {
    let folder = Folder::with_model();
    let (model, new) = (Model::load(folder.path("m.json")).unwrap(), Samples::from_files([folder.path("new.csv")]));
    let (session, predictions) = (Session::new(None).unwrap(), model.predict_samples(&new).unwrap());
    let printed = folder.ok("predict m.json new.csv").rows();
    assert_eq!(predictions.len(), printed.len());
    for (prediction, row) in predictions.iter().zip(&printed) {
        assert_eq!((prediction.score, prediction.positive), (number(row, "score"), Some(row["predicted"] == "1")));
    }

    let (measured, row) = (
        session.evaluate(&model, &new, &Settings::default()).unwrap().figures,
        folder.ok("evaluate m.json new.csv").row(),
    );
    assert_eq!((measured.fpr, measured.auc), (Some(number(&row, "fpr")), Some(number(&row, "auc"))));
    let (strict, _) = session.calibrate(&model, &new, &settings("--fpr 0.05 --confidence 0.9")).unwrap();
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
    assert_eq!(
        model.predict(inputs.view()).unwrap(),
        model.predict_samples(&Samples::from_files([folder.path("new.csv")])).unwrap()
    );
}

#[test]
fn misuse_is_an_error() {
    let folder = Folder::with_model();
    let (model, samples) = (Model::load(folder.path("m.json")).unwrap(), Samples::from_files([folder.path("s.csv")]));
    let row = array![[0.0, 0.0, 0.0, 1.0]];
    let (session, beyond) = (Session::new(None).unwrap(), Settings::default().target(seedscan::Target::Fpr(2.0)));
    let flags = ["--keep 0", "--folds 1", "--test-fraction NaN", "--layers 1 --width 0", "--threads 0"];
    let errors = [
        model.predict(array![[1.0]].view()).unwrap_err(),
        session.evaluate(&model, &Samples::from_arrays(row.view(), &[true, false]), &Settings::default()).unwrap_err(),
        session.calibrate(&model, &samples, &beyond).unwrap_err(),
        samples.scan(&Settings::default().candidates(0)).unwrap_err(),
        samples.scan(&Settings::default().epochs(0)).unwrap_err(),
    ];
    for error in
        errors.into_iter().chain(flags.map(|it| try_settings(it).and_then(|it| samples.train(&it)).unwrap_err()))
    {
        assert_eq!(error.kind(), ErrorKind::Usage, "{error}");
    }
}
