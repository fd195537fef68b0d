//! A program that uses what the manual and the crate's examples show. It changes only with an upgrade step in CHANGELOG.md.

use std::{
    fmt::{Debug, Display},
    fs,
    panic::{RefUnwindSafe, UnwindSafe},
    path::{Path, PathBuf},
};

use seedscan::{
    Error, ErrorKind, Evaluation, Found, Model, Network, Prediction, Result, Samples, Session, Settings, Target,
    ndarray::{Array2, ArrayView2, array},
};

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/1").join(name)
}

/// A cell of a stored CSV file.
fn cell(name: &str, row: usize, column: &str) -> f64 {
    let text = fs::read_to_string(stored(name)).unwrap();
    let place = text.lines().next().unwrap().split(',').position(|it| it == column).unwrap();
    text.lines().nth(row + 1).unwrap().split(',').nth(place).unwrap().parse().unwrap()
}

/// Points on a grid, positive inside a circle.
fn circle() -> (Array2<f64>, Vec<bool>) {
    let inputs = Array2::from_shape_fn((900, 2), |(row, axis)| [row / 30, row % 30][axis] as f64 / 15.0 - 1.0);
    let labels = inputs.rows().into_iter().map(|point| point.dot(&point) < 0.5).collect();
    (inputs, labels)
}

// Checked by the compiler.
const _: fn() = || {
    fn plain<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    fn owned<T: 'static>() {}
    fn copied<T: Copy + PartialEq>() {}
    fn equal<T: PartialEq>() {}
    fn totally_equal<T: Eq>() {}
    fn default<T: Default>() {}
    fn shown<T: Display>() {}
    fn error<T: std::error::Error>() {}
    fn serialised<T: serde::Serialize + serde::de::DeserializeOwned>() {}
    macro_rules! each {
        ($check:ident: $($type:ty),*) => { $($check::<$type>();)* };
    }
    each!(plain: Error, ErrorKind, Evaluation, Found, Model, Network, Prediction, Samples<'_>, Settings, Target);
    each!(owned: Error, ErrorKind, Evaluation, Found, Model, Network, Prediction, Samples<'static>, Settings, Target);
    each!(copied: ErrorKind, Prediction, Target);
    each!(equal: Evaluation, Network);
    each!(totally_equal: ErrorKind);
    each!(default: Evaluation, Settings, Target);
    each!(shown: Error, Target);
    each!(error: Error);
    each!(serialised: Target);

    let _: fn(Result<u8>) -> std::result::Result<u8, Error> = |result| result;
    let _: fn(Result<u8, String>) -> std::result::Result<u8, String> = |result| result;
    let _: fn(ndarray::Array2<f64>) -> Array2<f64> = |array| array;
    let _: fn(&Error) -> ErrorKind = Error::kind;

    let _: fn(String) -> Result<Model> = Model::load;
    let _: fn(&Model, String) -> Result<()> = Model::save;
    let _: fn(&Model) -> Vec<&str> = Model::inputs;
    let _: fn(&Model, usize, &str) -> Option<f64> = Model::category_code;
    let _: fn(&Model) -> Option<f64> = Model::cutoff;
    let _: fn(&Model, ArrayView2<'_, f64>) -> Result<Vec<Prediction>> = Model::predict;
    let _: fn(&Model, &Samples<'_>) -> Result<Vec<Prediction>> = Model::predict_samples;

    let _: fn(Vec<String>) -> Samples<'static> = Samples::from_files;
    let _: for<'a> fn(ArrayView2<'a, f64>, &'a [bool]) -> Samples<'a> =
        |rows, labels| Samples::from_arrays(rows, labels);
    let _: [fn(&Samples<'static>, &Settings) -> Result<Found>; 2] = [Samples::scan, Samples::train];

    let _: fn(Settings, &str) -> Settings = Settings::label;
    let _: fn(Settings, Target) -> Settings = Settings::target;
    let _: fn(Settings, u64) -> Settings = Settings::candidates;
    let _: fn(Settings, u32) -> Settings = Settings::epochs;
    let _: fn(Settings, &str, String) -> Result<Settings> = Settings::set;
};

#[test]
fn targets_are_shown_and_serialised_by_their_flags() {
    for (target, flag) in [
        (Target::Crossover(0.25), "crossover"),
        (Target::Fpr(0.25), "fpr"),
        (Target::Fnr(0.25), "fnr"),
        (Target::Cost(0.25), "cost"),
        (Target::Cutoff(0.25), "cutoff"),
    ] {
        let json = format!("{{\"{flag}\":0.25}}");
        assert_eq!(target.to_string(), format!("--{flag} 0.25"));
        assert_eq!(serde_json::to_string(&target).unwrap(), json);
        assert_eq!(serde_json::from_str::<Target>(&json).unwrap(), target);
    }
    assert_eq!(Target::default(), Target::Crossover(1.0));
}

#[test]
fn errors_have_a_kind_and_say_what_is_wrong() {
    let missing = Model::load("no-such-model.json").unwrap_err();
    assert!(missing.kind() == ErrorKind::Failure && missing.to_string().contains("no-such-model.json"));
    let misused =
        Samples::from_files([stored("samples.csv")]).train(&Settings::default().set("folds", 1).unwrap()).unwrap_err();
    assert!(misused.kind() == ErrorKind::Usage && misused.to_string().contains("--folds"));
    let kinds = [ErrorKind::Failure, ErrorKind::Usage, ErrorKind::Interrupted, ErrorKind::ClosedPipe];
    assert_eq!(format!("{kinds:?}"), "[Failure, Usage, Interrupted, ClosedPipe]");
}

#[test]
fn a_stored_model_predicts_from_files_and_arrays_and_after_saving() -> Result<()> {
    let model = Model::load(stored("model.json"))?;
    assert_eq!(model.inputs(), ["length", "depth", "kind"]);
    assert_eq!(model.cutoff(), Some(0.4157364656762094));
    let codes = [(2, "repeat"), (2, "unseen"), (0, "1"), (3, "exon")].map(|(it, text)| model.category_code(it, text));
    assert_eq!(codes, [Some(1.0), Some(3.0), None, None]);

    let predictions = model.predict_samples(&Samples::from_files([stored("samples.csv")]))?;
    assert_eq!(predictions.len(), 160);
    for (row, &Prediction { score, output, positive, .. }) in predictions.iter().enumerate() {
        let found: (f64, Option<bool>) = (score, positive);
        assert_eq!(
            found,
            (cell("predictions.csv", row, "score"), Some(cell("predictions.csv", row, "predicted") > 0.0))
        );
        assert!((1.0 / (1.0 + libm::exp(-output)) - score).abs() < 1e-12);
    }

    let folder = tempfile::tempdir().unwrap();
    model.clone().save(folder.path().join("m.json"))?;
    let rows = array![[0.54, 1.39, 0.0], [2.61, 1.15, 0.0], [3.57, -0.44, 1.0]];
    assert_eq!(Model::load(folder.path().join("m.json"))?.predict(rows.view())?, predictions[..3]);
    Ok(())
}

#[test]
fn an_evaluation_has_the_figures_that_were_printed() -> Result<()> {
    let (model, samples) = (Model::load(stored("model.json"))?, Samples::from_files([stored("samples.csv")]));
    let found = Session::new(None)?.evaluate(&model, &samples, &Settings::default())?.figures;
    let printed = |column: &str| Some(cell("figures.csv", 0, column));
    assert_eq!([found.rows, found.positives], [160u64, 71]);
    for (figure, column) in [
        (found.cutoff, "cutoff"),
        (found.true_positives, "tp"),
        (found.false_positives, "fp"),
        (found.false_negatives, "fn"),
        (found.true_negatives, "tn"),
        (found.fpr, "fpr"),
        (found.fnr, "fnr"),
        (found.sensitivity, "sensitivity"),
        (found.specificity, "specificity"),
        (found.precision, "precision"),
        (found.auc, "auc"),
        (found.eer, "eer"),
        (found.average_precision, "average_precision"),
        (found.loss, "loss"),
    ] {
        assert_eq!(figure, printed(column), "{column}");
    }
    assert_eq!(found.fpr_interval, printed("fpr_low").zip(printed("fpr_high")));
    assert_eq!(found.fnr_interval, printed("fnr_low").zip(printed("fnr_high")));
    assert_eq!((Evaluation::default().rows, Evaluation::default().auc), (0, None));
    Ok(())
}

#[test]
fn calibration_gives_the_stored_cutoff() -> Result<()> {
    let model = Model::load(stored("cases/calibrated/first.json"))?;
    let settings = Settings::default().target(Target::Fpr(0.2)).set("confidence", 0.8)?;
    let (strict, _) =
        Session::new(None)?.calibrate(&model, &Samples::from_files([stored("tables/more.csv")]), &settings)?;
    assert_eq!(strict.cutoff(), Some(cell("cases/calibrated/calibration.csv", 0, "cutoff")));
    assert_ne!(strict.cutoff(), model.cutoff());
    Ok(())
}

/// The figures depend on the default recipe, so they are held to the ranking and to what the settings promise.
#[test]
fn a_scan_of_arrays_follows_its_settings() -> Result<()> {
    let (inputs, labels) = circle();
    let settings = Settings::default().target(Target::Fpr(0.05)).candidates(6).epochs(27).set("confidence", 0.8)?;
    let settings = settings.set("validation-fraction", 0.25)?.set("test-fraction", 0.2)?.set("split-seed", 3)?;
    let settings = settings.set("layers", "1..2")?.set("width", "8..16")?.set("max-weights", 900)?;
    let settings = settings.set("seed", 5)?.set("keep", 4)?.set("ensemble", 2)?.set("threads", 1)?;
    let found = Samples::from_arrays(inputs.view(), &labels).scan(&settings)?;
    let ranking = found.ranking().frame().to_csv();
    let Found { networks, model, .. } = found;
    let (networks, model): (Vec<Network>, Model) = (networks, model);
    for setting in ["fpr=0.05", "confidence=0.8", "validation-fraction=0.25", "test-fraction=0.2", "split-seed=3"] {
        assert!(ranking.contains(setting), "{setting}");
    }

    assert_eq!(networks.len(), 4);
    for (network, row) in networks.iter().zip(csv::Reader::from_reader(ranking.as_bytes()).deserialize()) {
        let row: std::collections::HashMap<String, String> = row.unwrap();
        let Network { seed, dims, weights, epochs, cutoff, fpr, fnr, error, auc, loss, .. } = network.clone();
        let (seed, dims, weights, epochs): (u64, Vec<usize>, u64, u32) = (seed, dims, weights, epochs);
        let shape = dims.iter().map(usize::to_string).collect::<Vec<_>>().join("x");
        let whole = [seed.to_string(), shape, weights.to_string(), epochs.to_string()];
        assert_eq!(whole, ["seed", "dims", "weights", "epochs"].map(|column| row[column].clone()));
        let printed = |column: &str| row[column].parse::<f64>().unwrap();
        assert_eq!([cutoff, fpr, fnr, error, auc, loss], ["cutoff", "fpr", "fnr", "error", "auc", "loss"].map(printed));
        let tested = [network.test_fpr, network.test_fnr, network.test_auc];
        assert_eq!(tested, ["test_fpr", "test_fnr", "test_auc"].map(printed).map(Some));
        assert!(weights <= 900 && epochs <= 27 && fpr <= 0.05 && (3..=4).contains(&dims.len()), "{network:?}");
    }
    let predictions = model.predict(array![[0.0, 0.1], [0.9, -0.9]].view())?;
    assert_eq!((predictions[0].positive, predictions[1].positive), (Some(true), Some(false)));
    Ok(())
}

#[test]
fn training_on_files_follows_its_settings() -> Result<()> {
    let settings = Settings::default().label("kind").set("positive", "repeat")?.set("ignore", "depth,stamp")?;
    let settings =
        settings.set("folds", 2)?.set("max-samples", 100)?.target(Target::Fpr(0.001)).epochs(3).set("seed", 42)?;
    let found = Samples::from_files([stored("tables/rows.csv"), stored("tables/more.csv")]).train(&settings.clone())?;
    assert_eq!(found.model.inputs(), ["length", "label"]);
    assert_eq!((found.networks.len(), found.networks[0].seed, found.networks[0].test_auc), (1, 42, None));
    assert!(["folds=2", "max-samples=100"].iter().all(|setting| found.ranking().frame().to_csv().contains(setting)));
    let warnings: Vec<String> = found.warnings;
    assert!(warnings.iter().any(|warning| warning.contains("1,000 negative")), "{warnings:?}");
    Ok(())
}
