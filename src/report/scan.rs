//! What a scan or a training run set out to do and what it found, in words.

use std::{path::Path, time::Duration};

use super::{Line, model};
use crate::{
    model::{Ensemble, Model},
    notice::Notice,
    scan::{Census, Scan},
    spec::{Named, RankBy, TaskKind},
    store,
    task::{Figure, Figures},
    text::{count, counted, significant},
    train::{Problem, Row, Rows, Traffic},
};

pub fn target(problem: &Problem) -> Line {
    let Problem { spec, rank_by, .. } = problem;
    let has_objective = problem.task.kind() == TaskKind::Binary || spec.objective.is_guarantee();
    let parts =
        [spec.loss.map(|loss| format!("--loss {}", loss.name())), has_objective.then(|| spec.objective.to_string())];
    (
        "target",
        parts.into_iter().flatten().chain([format!("ranked by {}", rank_by.name())]).collect::<Vec<_>>().join(", "),
    )
}

pub fn plan(scan: &Scan) -> [Line; 2] {
    let field = match scan.search().time {
        Some(time) => format!("candidates for {}", seconds(time)),
        None => counted(scan.search().seeds.count(), "candidate"),
    };
    let shard = scan.search().shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
    let epochs = match scan.schedule.rounds() {
        [only] => format!("for {}", counted(only.epochs, "epoch")),
        _ => format!("in rounds of {} epochs", scan.schedule),
    };
    [target(&scan.problem), ("scan", format!("{field}{shard}, {epochs}"))]
}

pub fn done(scan: &Scan, census: &Census, time: Duration) -> Line {
    let mut done = format!("{} in {}", counted(census.candidates(), "candidate"), seconds(time));
    done.extend(
        scan.search().time.map(|_| format!("; --candidates {} in place of --time repeats it", census.candidates())),
    );
    ("done", done)
}

pub fn traffic(Traffic { pushed, steps, dropped, lock_wait }: Traffic) -> Line {
    let [pushed, steps, dropped] = [pushed, steps, dropped].map(count);
    ("server", format!("{pushed} gradients pushed: {steps} steps, {dropped} dropped; lock wait {}", seconds(lock_wait)))
}

pub fn kept(path: Option<&Path>, kept: &Model) -> Vec<Line> {
    let place = path.map(|path| format!("{}: ", path.display())).unwrap_or_default();
    let private = path.filter(|_| kept.history.seen.rows.is_some()).and_then(store::model::seen_path);
    let private = private.map(|path| {
        ("private", format!("{}: a record of the model's training rows; do not hand this out", path.display()))
    });
    [("model", place + &model::size(kept))]
        .into_iter()
        .chain(private)
        .chain(super::timeline::lines(kept))
        .chain(model::quality(kept))
        .collect()
}

pub fn optimism(Ensemble { problem, model, .. }: &Ensemble) -> Option<Notice> {
    let rows = problem.validated_on().name();
    let cure = if model.history.expectation.is_some() {
        "the expected metrics correct for that"
    } else {
        "--test-fraction 0.2 gives unbiased ones"
    };
    let note = format!("the {rows} metrics are optimistic, since those rows chose the networks; {cure}");
    problem.dataset.split.test.is_none().then_some(Notice::Note(note))
}

pub fn network(Row { candidate, weights, epochs, best_epoch, .. }: &Row) -> String {
    let (seed, dims, activation, weights) = (candidate.seed, &candidate.dims, candidate.activation, count(*weights));
    format!("seed {seed}: {dims} {activation}, {weights} weights in its layers, best at epoch {best_epoch} of {epochs}")
}

/// A network under `heading`, with its figures.
pub fn row(heading: &'static str, row: &Row, problem: &Problem) -> Vec<Line> {
    let sides = [(problem.validated_on(), row.figures)].into_iter().chain(row.test.map(|test| (Rows::Test, test)));
    [(heading, network(row))]
        .into_iter()
        .chain(sides.map(|(rows, figures)| model::figures(rows, &figures, &problem.task)))
        .collect()
}

/// The figure that networks are ranked by, and the target's error.
pub fn quality(figures: &Figures, problem: &Problem) -> String {
    let (by, error) = (problem.rank_by, problem.task.error_in_words(figures.value(Figure::Error)));
    match by {
        RankBy::Error => error,
        RankBy::Auc => format!("AUC {:.4}, {error}", figures.value(by)),
        RankBy::Loss => format!("loss {}, {error}", significant(figures.value(by), 4)),
    }
}

pub fn seconds(time: Duration) -> String {
    match time.as_secs() {
        ..120 => format!("{:.1} s", time.as_secs_f64()),
        seconds @ ..7200 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}
