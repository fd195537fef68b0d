//! Charts of the whole field: how it thinned, and what size buys.

use maud::{Markup, html};

use super::{
    chart::{Axis, Chart},
    figure,
};
use crate::{
    math::{
        Spread,
        random::{Purpose, Stream},
    },
    metrics::{Figures, RankBy, Truth},
    scan::Outcome,
    text::{count, exact, percent, significant},
    train::{Judged, Problem, Row},
};

const RESAMPLES: usize = 50;

/// `judged` are the rows that the candidates were ranked on.
pub fn charts(outcome: &Outcome, problem: &Problem, judged: &Judged) -> Markup {
    let (census, winner, by) = (&outcome.census, &outcome.ranking.rows[0].row, problem.rank_by());
    let ranked = census.candidates() - census.diverged();
    let shown = match census.sample.len() as u64 {
        sample if sample < ranked => format!("a random {sample} of the {} candidates", count(ranked)),
        _ => "every candidate".to_owned(),
    };
    let noise = standard_error(problem, judged);
    let (best, sign) = (value(&winner.figures, by), if by == RankBy::Auc { -1.0 } else { 1.0 });
    let is_near = |row: &&Row| sign * (value(&row.figures, by) - best) <= noise;
    let smallest = census.frontier.iter().find(is_near).unwrap_or(winner);
    let quality = || quality_axis(outcome, problem, best + sign * noise);

    let epochs: Vec<u64> = census.rounds.iter().map(|round| round.epochs.into()).collect();
    let rounds = Chart { x: Axis::logarithmic("epochs", &epochs, 1.25), y: quality() };
    let path = |figures: &[Figures]| -> Vec<_> {
        epochs.iter().zip(figures).map(|(&x, y)| (x as f64, value(y, by))).collect()
    };
    let rounds = rounds.draw(
        "The field, round by round",
        html! {
            @for career in &census.sample {
                @let path = path(&career.figures);
                @if path.len() > 1 { (rounds.line("career", path.iter().copied())) }
                (rounds.dot("candidate", path[path.len() - 1], 2.5, &format!("seed {}", career.seed)))
            }
            (rounds.dot("chosen", (winner.epochs.into(), best), 5.0, "the winner"))
        },
    );
    let counts = census.rounds.iter().map(|round| format!("{} to epoch {}", count(round.entered), round.epochs));

    let weights = census.sample.iter().map(|career| career.weights).chain([smallest.weights, winner.weights]);
    let sizes = Chart { x: Axis::logarithmic("weights", &round_numbers(weights), 1.1), y: quality() };
    let point = |row: &Row| (row.weights as f64, value(&row.figures, by));
    let sizes = sizes.draw(
        "Quality against size",
        html! {
            (sizes.line("cutoff", sizes.x.ends().map(|x| (x, best + sign * noise))))
            @for career in &census.sample {
                @let point = (career.weights as f64, value(&career.figures[career.figures.len() - 1], by));
                (sizes.dot("candidate", point, 2.5, &format!("seed {}", career.seed)))
            }
            (sizes.dot("smallest", point(smallest), 7.0, "the smallest within noise"))
            (sizes.dot("chosen", point(winner), 5.0, "the winner"))
        },
    );
    html! {
        (figure("The field, round by round", rounds, html! {
            "Trained: " (counts.collect::<Vec<_>>().join(", ")) ". The chart shows " (shown)
            ", with the weakest on its edge; a dot is where one stopped."
        }))
        (figure("Quality against size", sizes, html! {
            "The dashed line is one standard error (" (significant(noise, 2)) ") from " span.key.chosen { "the winner" } ". "
            span.key.smallest { "The smallest network within noise" } " is seed " (smallest.candidate.seed) ": "
            (smallest.candidate.dims) " with " (count(smallest.weights)) " weights, after " (smallest.epochs) " epochs."
        }))
    }
}

fn value(figures: &Figures, by: RankBy) -> f64 {
    match by {
        RankBy::Error => figures.error,
        RankBy::Auc => figures.auc,
        RankBy::Loss => figures.loss,
    }
}

/// Covers the winner, `also`, and all but the weakest twentieth.
fn quality_axis(outcome: &Outcome, problem: &Problem, also: f64) -> Axis {
    let by = problem.rank_by();
    let mut figures: Vec<&Figures> = outcome.census.sample.iter().flat_map(|career| &career.figures).collect();
    figures.sort_by(|a, b| by.compare(a, b));
    let ends =
        [figures[0], figures[figures.len() * 19 / 20], &outcome.ranking.rows[0].row.figures].map(|it| value(it, by));
    let (name, label): (_, fn(f64) -> String) = match by {
        RankBy::Error => ("error", percent),
        RankBy::Auc => ("AUC", exact),
        RankBy::Loss => ("loss", exact),
    };
    let title = format!("{} {name}", problem.judged_on().name());
    Axis::linear(&title, ends.into_iter().fold(also, f64::min), ends.into_iter().fold(also, f64::max), label)
}

/// The numbers 1, 3, 10, 30… that enclose `values`.
fn round_numbers(values: impl Iterator<Item = u64>) -> Vec<u64> {
    let (least, most) = values.fold((u64::MAX, 0), |(least, most), value| (least.min(value), most.max(value)));
    let all: Vec<u64> = (0..10).flat_map(|power| [1, 3].map(|digit| digit * 10u64.pow(power))).collect();
    all[all.partition_point(|&tick| tick <= least).saturating_sub(1)..=all.partition_point(|&tick| tick < most)]
        .to_vec()
}

/// Of the figure that ranks, by drawing the rows again with replacement.
fn standard_error(problem: &Problem, Judged { outputs, truth, .. }: &Judged) -> f64 {
    let mut stream = Stream::new(0, Purpose::Resampling);
    let resampled = (0..RESAMPLES).filter_map(|_| {
        let rows: Vec<usize> = outputs.iter().map(|_| stream.below(outputs.len())).collect();
        let pick = |values: &Vec<f32>| rows.iter().map(|&row| values[row]).collect::<Vec<_>>();
        let truth = Truth {
            targets: pick(&truth.targets),
            weights: truth.weights.as_ref().map(pick),
            inflation: truth.inflation,
        };
        let figures = problem.figures(&pick(outputs), &truth, None)?;
        figures.auc.is_finite().then(|| value(&figures, problem.rank_by()))
    });
    Spread::of_part(&resampled.collect::<Vec<_>>()).deviation()
}
