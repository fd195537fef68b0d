//! Charts of the whole field: how it thinned, and what size buys.

use maud::{Markup, html};

use super::{
    chart::{Axis, Chart, round_numbers},
    figure,
};
use crate::{
    math::{
        Spread,
        random::{Purpose, Stream},
    },
    scan::Census,
    spec::{Named, RankBy, TaskKind},
    task::{Figures, Scored},
    text::{count, exact, percent, significant},
    train::{Problem, Row},
};

const RESAMPLES: usize = 50;

/// `scored` are the rows that the candidates were ranked on.
pub fn charts(census: &Census, winner: &Row, problem: &Problem, scored: &Scored) -> Markup {
    let by = problem.rank_by;
    let ranked = census.candidates() - census.diverged();
    let shown = match census.sample.len() as u64 {
        sample if sample < ranked => format!("a random {sample} of the {} candidates", count(ranked)),
        _ => "every candidate".to_owned(),
    };
    let noise = standard_error(problem, scored);
    let (best, sign) = (winner.figures.value(by), if by == RankBy::Auc { -1.0 } else { 1.0 });
    let is_near = |row: &&Row| sign * (row.figures.value(by) - best) <= noise;
    let smallest = census.frontier.iter().find(is_near).unwrap_or(winner);
    let quality = || quality_axis(census, winner, problem, best + sign * noise);

    let epochs: Vec<u64> = census.rounds.iter().map(|round| round.epochs.into()).collect();
    let rounds = Chart { x: Axis::logarithmic("epochs", &epochs, 1.25), y: quality() };
    let path =
        |figures: &[Figures]| -> Vec<_> { epochs.iter().zip(figures).map(|(&x, y)| (x as f64, y.value(by))).collect() };
    let rounds = rounds.draw(
        "Successive halving, round by round",
        html! {
            @for curve in &census.sample {
                @let path = path(&curve.figures);
                @if path.len() > 1 { (rounds.line("career", path.iter().copied())) }
                (rounds.dot("candidate", path[path.len() - 1], 2.5, &format!("seed {}", curve.seed)))
            }
            (rounds.dot("chosen", (winner.epochs.into(), best), 5.0, "the winner"))
        },
    );
    let counts = census.rounds.iter().map(|round| format!("{} to epoch {}", count(round.entered), round.epochs));

    let weights = census.sample.iter().map(|curve| curve.weights).chain([smallest.weights, winner.weights]);
    let sizes = Chart { x: Axis::logarithmic("weights", &round_numbers(weights), 1.1), y: quality() };
    let point = |row: &Row| (row.weights as f64, row.figures.value(by));
    let sizes = sizes.draw(
        "Quality against size",
        html! {
            (sizes.line("cutoff", sizes.x.ends().map(|x| (x, best + sign * noise))))
            @for curve in &census.sample {
                @let point = (curve.weights as f64, curve.figures[curve.figures.len() - 1].value(by));
                (sizes.dot("candidate", point, 2.5, &format!("seed {}", curve.seed)))
            }
            (sizes.dot("smallest", point(smallest), 7.0, "the smallest within one standard error"))
            (sizes.dot("chosen", point(winner), 5.0, "the winner"))
        },
    );
    html! {
        (figure("Successive halving, round by round", rounds, html! {
            "Trained: " (counts.collect::<Vec<_>>().join(", ")) ". The chart shows " (shown)
            ", with the weakest on its edge; a dot is where one stopped."
        }))
        (figure("Quality against size", sizes, html! {
            "The dashed line is one standard error (" (significant(noise, 2)) ") from " span.key.chosen { "the winner" } ". "
            span.key.smallest { "The smallest network within one standard error" } " is seed " (smallest.candidate.seed) ": "
            (smallest.candidate.dims) " with " (count(smallest.weights)) " weights, after " (smallest.epochs) " epochs."
        }))
    }
}

/// Covers the winner, `also`, and all but the weakest twentieth.
fn quality_axis(census: &Census, winner: &Row, problem: &Problem, also: f64) -> Axis {
    let by = problem.rank_by;
    let mut figures: Vec<&Figures> = census.sample.iter().flat_map(|curve| &curve.figures).collect();
    figures.sort_by(|a, b| a.compare(b, by));
    let ends = [figures[0], figures[figures.len() * 19 / 20], &winner.figures].map(|it| it.value(by));
    let (name, label): (_, fn(f64) -> String) = match by {
        RankBy::Error if problem.task.kind() == TaskKind::Regression => ("RMSE", exact),
        RankBy::Error => ("error", percent),
        RankBy::Auc => ("AUC", exact),
        RankBy::Loss => ("loss", exact),
    };
    let title = format!("{} {name}", problem.validated_on().name());
    Axis::linear(&title, ends.into_iter().fold(also, f64::min), ends.into_iter().fold(also, f64::max), label)
}

/// Of the figure that ranks, by drawing the rows again with replacement.
fn standard_error(problem: &Problem, scored: &Scored) -> f64 {
    let mut stream = Stream::new(0, Purpose::Resampling);
    let resampled = (0..RESAMPLES).filter_map(|_| {
        let all = scored.truth.targets.len();
        let Scored { outputs, truth } = scored.select(&(0..all).map(|_| stream.below(all)).collect::<Vec<_>>());
        let figures = problem.task.figures(&outputs, &truth, None)?;
        figures.iter().all(|(_, value)| value.is_finite()).then(|| figures.value(problem.rank_by))
    });
    Spread::of_part(&resampled.collect::<Vec<_>>()).deviation()
}
