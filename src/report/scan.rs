//! What a scan or a training run set out to do and what it found, in words.

use std::{path::Path, time::Duration};

use super::model;
use crate::{
    metrics::{Figures, RankBy},
    model::{Model, Quality, Rows},
    notice::Notice,
    scan::{Outcome, Scan},
    text::{count, counted, percent, significant},
    train::{Problem, Row},
};

type Line = (&'static str, String);

pub fn target(problem: &Problem) -> Line {
    ("target", format!("{}, ranked by {}", model::flags(problem.recipe.aim), problem.rank_by().name()))
}

pub fn plan(scan: &Scan) -> [Line; 2] {
    let field = match scan.search.time {
        Some(time) => format!("candidates for {}", seconds(time)),
        None => counted(scan.search.seeds.count(), "candidate"),
    };
    let shard = scan.search.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
    let epochs = match scan.schedule.rounds() {
        [only] => format!("for {}", counted(only.epochs, "epoch")),
        _ => format!("in rounds of {} epochs", scan.schedule),
    };
    [target(&scan.problem), ("scan", format!("{field}{shard}, {epochs}"))]
}

pub fn result(scan: &Scan, outcome: &Outcome, time: Duration) -> Vec<Line> {
    let (winner, candidates) = (&outcome.ranking.rows[0].row, outcome.census.candidates());
    let mut done = format!("{} in {}", counted(candidates, "candidate"), seconds(time));
    done.extend(scan.search.time.map(|_| format!("; --candidates {candidates} in place of --time repeats it")));
    [("done", done), ("winner", network(winner))].into_iter().chain(figures(winner, &scan.problem)).collect()
}

pub fn saved(path: &Path, saved: &Model) -> Vec<Line> {
    [("model", format!("{}: {}", path.display(), model::size(saved)))]
        .into_iter()
        .chain(model::quality(saved))
        .collect()
}

pub fn caveats(scan: &Scan, outcome: &Outcome) -> Vec<Notice> {
    let (diverged, candidates) = (outcome.census.diverged(), count(outcome.census.candidates()));
    let diverged = (diverged > 0).then(|| {
        Notice::Warning(format!(
            "{} of {candidates} candidates diverged, and are not ranked; lower --learning-rate",
            count(diverged)
        ))
    });
    diverged.into_iter().chain(optimism(&scan.problem)).collect()
}

pub fn optimism(problem: &Problem) -> Option<Notice> {
    let rows = problem.judged_on().name();
    problem.dataset.split.test.is_none().then(|| {
        Notice::Note(format!("the {rows} figures are optimistic, since those rows chose the networks; --test-fraction 0.2 gives unbiased ones"))
    })
}

pub fn network(Row { candidate, weights, epochs, best_epoch, .. }: &Row) -> String {
    let (seed, dims, activation, weights) = (candidate.seed, &candidate.dims, candidate.activation, count(*weights));
    format!("seed {seed}: {dims} {activation}, {weights} weights, best at epoch {best_epoch} of {epochs}")
}

pub fn figures(row: &Row, problem: &Problem) -> Vec<Line> {
    let quality = Quality::from(row.figures);
    let test = row
        .test
        .map(|test| model::figures(Rows::Test, Quality { fpr: test.fpr, fnr: test.fnr, auc: test.auc, ..quality }));
    [model::figures(problem.judged_on(), quality)].into_iter().chain(test).collect()
}

/// The figure that networks are ranked by, and the target's error.
pub fn quality(figures: &Figures, by: RankBy) -> String {
    let error = format!("error {}", percent(figures.error));
    match by {
        RankBy::Error => error,
        RankBy::Auc => format!("AUC {:.4}, {error}", figures.auc),
        RankBy::Loss => format!("loss {}, {error}", significant(figures.loss, 4)),
    }
}

pub fn seconds(time: Duration) -> String {
    match time.as_secs() {
        ..120 => format!("{:.1} s", time.as_secs_f64()),
        seconds @ ..7200 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}
