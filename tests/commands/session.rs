//! What a `Session` adds to the library: all that the commands can do, with progress and cancellation.

use std::sync::{Arc, Mutex};

use seedscan::{ErrorKind, Event, ExportFormat, Kept, Model, Ranking, Samples, Session, Settings, Start};

use crate::support::{Folder, QUICK, settings};

#[test]
fn every_flag_of_the_commands_is_a_setting_or_a_method() {
    let methods = [
        "output",
        "model",
        "scores",
        "report",
        "checkpoint",
        "save-every",
        "from",
        "init",
        "curve",
        "confusion",
        "against",
        "reference",
        "effects",
        "terms",
        "frontier",
        "csv",
    ];
    let folder = Folder::new();
    for command in ["scan", "train", "predict", "evaluate", "calibrate", "explain", "drift", "shrink"] {
        let help = folder.ok(&format!("{command} --help")).out;
        let flags: Vec<&str> = (help.lines().filter(|line| line.starts_with("      --")))
            .map(|line| line.trim().trim_start_matches('-').split(' ').next().unwrap())
            .collect();
        assert!(flags.contains(&"delimiter"), "{help}");
        for flag in flags.into_iter().filter(|flag| !methods.contains(flag)) {
            let refusal = Settings::default().set(flag, "?").err().map(|error| error.to_string()).unwrap_or_default();
            assert!(!refusal.contains("no such setting"), "{command} --{flag}");
        }
    }
    assert!(Settings::default().set("colour", 1).unwrap_err().to_string().contains("no such setting"));
}

#[test]
fn a_session_writes_what_each_command_does() {
    let (folder, session) = (Folder::new(), Session::new(Some(2)).unwrap());
    let (samples, new) = (Samples::from_files([folder.path("s.csv")]), Samples::from_files([folder.path("new.csv")]));
    let flags = format!("{QUICK} --candidates 6 --focus 0.5 --cost 3 --activations tanh,relu --ignore c");
    let found = session.scan(&samples, &settings(&flags)).unwrap();
    let ran = folder.ok(&format!("scan s.csv {flags} --model m.json --scores scores.csv"));
    assert_eq!(
        (found.ranking().frame().to_csv(), session.scores(&found).unwrap().to_csv()),
        (ran.out.clone(), folder.read("scores.csv"))
    );
    assert!(found.report_html(Kept::Nowhere).unwrap().contains("ROC curve"));
    folder.write("r.csv", &ran.out);

    let more = "--ignore c --rank 2 --ensemble 2 --mode average --replicas 2";
    let trained = session.train(&samples, &settings(more), Start::Ranking(&found.ranking())).unwrap();
    assert_eq!(
        trained.ranking().frame().to_csv(),
        folder.ok(&format!("train s.csv --from r.csv {more} --model t.json")).out
    );
    let further = session.train(&new, &settings("--epochs 2"), Start::Model(&found.model)).unwrap();
    assert_eq!(
        further.ranking().frame().to_csv(),
        folder.ok("train new.csv --init m.json --epochs 2 --model t.json").out
    );

    let (ranking, model) = (Ranking::load(folder.path("r.csv")).unwrap(), Model::load(folder.path("m.json")).unwrap());
    assert_eq!(
        session.merge(&[ranking], Some(2), false).unwrap().frame().to_csv(),
        folder.ok("merge r.csv --keep 2").out
    );
    let measured = session.evaluate(&model, &new, &settings("--cutoff 0.3")).unwrap();
    assert_eq!(measured.frame().to_csv(), folder.ok("evaluate m.json new.csv --cutoff 0.3 --curve roc.csv").out);
    assert_eq!(measured.curve().unwrap().to_csv(), folder.read("roc.csv"));
    session.write_predictions(&model, &new, &settings("--copy b,a --raw true"), folder.path("p.csv")).unwrap();
    assert_eq!(folder.read("p.csv"), folder.ok("predict m.json new.csv --copy b,a --raw").out);
    assert_eq!(model.inspect(true).unwrap(), folder.ok("inspect m.json --json").out);
    let exported = session.export(&model.tagged("k", "v"), ExportFormat::C, &Default::default()).unwrap();
    assert!(exported == folder.ok("export m.json -o - --format c --tag k=v").out.into_bytes());
}

#[test]
fn work_shows_its_progress_and_goes_on_after_it_is_cancelled() {
    let folder = Folder::new();
    let samples = Samples::from_files([folder.path("s.csv")]);
    let scan = |session: &Session| session.scan(&samples, &settings(&format!("{QUICK} --candidates 300")));
    let train = |session: &Session| session.train(&samples, &settings(QUICK), Start::Seed);
    for (name, work) in [("scan", &scan as &dyn Fn(&Session) -> _), ("train", &train)] {
        let plain = Session::new(Some(1)).unwrap();
        let (cancel, heard) = (plain.canceller(), Arc::new(Mutex::new((Vec::new(), String::new()))));
        let hear = Arc::clone(&heard);
        let session = plain.clone().checkpoint(folder.path(name)).observer(move |event| match event {
            Event::Progress(progress) => {
                let shares = &mut hear.lock().unwrap().0;
                if progress.done > 0.3 && shares.iter().all(|&done| done <= 0.3) {
                    cancel.cancel();
                }
                shares.push(progress.done);
            }
            Event::Summary { heading, .. } => hear.lock().unwrap().1 += heading,
            _ => {}
        });
        assert_eq!(work(&session).unwrap_err().kind(), ErrorKind::Interrupted);
        assert!(heard.lock().unwrap().0.is_sorted());
        assert_eq!(
            work(&session).unwrap().ranking().frame().to_csv(),
            work(&plain).unwrap().ranking().frame().to_csv()
        );
        let (shares, headings) = &*heard.lock().unwrap();
        assert!(shares.last() == Some(&1.0) && headings.contains("resumed"), "{name}");
    }
}

#[test]
fn the_library_predicts_classes_and_numbers_as_the_command_does() {
    for (task, folder) in crate::tasks::folders() {
        let found = Samples::from_files([folder.path("s.csv")]).train(&settings("--epochs 3 --coverage 0.95")).unwrap();
        found.model.save(folder.path("m.json")).unwrap();
        let (model, new) = (&found.model, Samples::from_files([folder.path("new.csv")]));
        let (predictions, scores) = (model.predict_samples(&new).unwrap(), model.class_scores_of(&new));
        assert_eq!(
            (model.task(), scores.is_ok(), found.networks[0].r2.is_none()),
            (task, task == "multiclass", task == "multiclass")
        );
        for (place, (it, row)) in predictions.iter().zip(folder.ok("predict m.json new.csv").rows()).enumerate() {
            let cell = |column: &str| crate::support::number(&row, column);
            let Ok(scores) = &scores else {
                assert_eq!((it.value, it.interval), (Some(cell("predicted")), Some((cell("low"), cell("high")))));
                continue;
            };
            let set = model.set(&scores.row(place).to_vec()).unwrap().into_iter().map(|class| &*model.classes()[class]);
            assert_eq!(
                (&model.classes()[it.class.unwrap()], &set.collect::<Vec<_>>().join("|")),
                (&row["predicted"], &row["set"])
            );
            assert_eq!(
                (scores[[place, 1]], it.score),
                (cell("score_bee"), cell(&format!("score_{}", row["predicted"])))
            );
        }
    }
}
