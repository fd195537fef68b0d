//! Charts of what two classes' scores are worth to whoever acts on them.

use maud::{Markup, html};

use super::{
    chart::{Axis, Chart},
    figure,
};
use crate::{
    spec::Target,
    task::{
        Binary, Scored,
        binary::{Confusion, Roc, Scale, Tally, calibration},
    },
    text::{count, exact, percent, rounded},
};

fn share(title: &str) -> Axis {
    Axis::linear(title, 0.0, 1.0, percent)
}

/// `rows` names them, as in "921 test rows".
pub fn confusion(task: &Binary, Scored { outputs, truth }: &Scored, rows: &str) -> Markup {
    let Some(cutoff) = task.cutoff else { return html! {} };
    let counts = Tally::of(outputs, truth, cutoff.output).confusion;
    let lines = [
        ("positive", [counts.true_positives, counts.false_negatives], counts.positives()),
        ("negative", [counts.false_positives, counts.true_negatives], counts.negatives()),
    ];
    let table = html! {
        table.matrix {
            tr { th {} th { "called positive" } th { "called negative" } }
            @for (place, (class, called, all)) in lines.into_iter().enumerate() {
                tr {
                    th { (class) }
                    @for (column, weight) in called.into_iter().enumerate() {
                        td.right[column == place] {
                            b { @if weight.fract() == 0.0 { (count(weight as u64)) } @else { (rounded(weight)) } }
                            @if all > 0.0 { (percent(weight / all)) }
                        }
                    }
                }
            }
        }
    };
    figure("Confusion matrix", table, html! { "The " (rows) " at the cutoff, with each outcome's share of its class." })
}

/// The rows must have both classes.
pub fn charts(task: &Binary, scored @ Scored { outputs, truth }: &Scored) -> Markup {
    let roc = Roc::new(outputs, truth);
    let cuts = || roc.cuts().map(|cut| roc.confusion(cut).inflated(roc.inflation));
    let chosen = task.cutoff.map(|cutoff| Tally::of(outputs, truth, cutoff.output).confusion.inflated(roc.inflation));
    let all = roc.confusion(0).inflated(roc.inflation);
    let (base, chosen) = (all.positives() / all.total(), chosen.filter(|it| it.precision().is_finite()));
    let flagged = |it: Confusion| (it.true_positives + it.false_positives) / it.total();

    let precision = Chart { x: share("recall"), y: share("precision") };
    let point = |it: Confusion| (it.true_positives / it.positives(), it.precision());
    let precision = precision.draw("Precision and recall", html! {
        (precision.line("guide", [(0.0, base), (1.0, base)]))
        (precision.line("curve", cuts().skip(1).map(point)))
        @if let Some(it) = chosen { (precision.dot("chosen", point(it), 5.0, &format!("precision {}", percent(it.precision())))) }
    });

    // The first few rows alone would make the start jump.
    let lifts = || cuts().filter(|&it| flagged(it) >= 0.01).map(|it| (flagged(it), it.precision() / base));
    let lift = Chart {
        x: share("rows with the highest scores"),
        y: Axis::linear("lift", 0.0, lifts().map(|it| it.1).fold(1.0, f64::max), exact),
    };
    let lift = lift.draw(
        "Lift",
        html! {
            (lift.line("guide", [(0.0, 1.0), (1.0, 1.0)]))
            (lift.line("curve", lifts()))
            @if let Some(it) = chosen { (lift.dot("chosen", (flagged(it), it.precision() / base), 5.0, "the cutoff")) }
        },
    );

    let ratio = if let Target::Cost(ratio) = task.objective.unwrap_or_default().target { ratio } else { 1.0 };
    let cost_of = |it: Confusion| (it.false_positives + ratio * it.false_negatives) / it.total();
    let costs: Vec<(f64, f64)> =
        roc.cuts().map(|cut| task.scale.score(roc.cutoff(cut))).zip(cuts().map(cost_of)).collect();
    let x = if task.scale == Scale::LogOdds {
        Axis::linear("cutoff", 0.0, 1.0, exact)
    } else {
        Axis::linear("cutoff", costs[costs.len() - 1].0, costs[0].0, exact)
    };
    let cost =
        Chart { x, y: Axis::linear("cost per row", 0.0, costs.iter().map(|it| it.1).fold(0.0, f64::max), exact) };
    let cost = cost.draw("Cost by cutoff", html! {
        (cost.line("curve", costs.iter().copied()))
        @if let Some((cutoff, it)) = task.cutoff.zip(chosen) { (cost.dot("chosen", (cutoff.score, cost_of(it)), 5.0, &rounded(cost_of(it)))) }
    });

    html! {
        (figure("Precision and recall", precision, html! { "The dotted line is the share of positives, " (percent(base)) ", which guessing would give." }))
        @if task.scale == Scale::LogOdds { (reliability(scored)) }
        (figure("Cost by cutoff", cost, html! { "A false positive costs 1, and a false negative " (exact(ratio)) "; --cost sets that." }))
        (figure("Lift", lift, html! { "The share of positives among the highest scores, divided by their share in all rows." }))
    }
}

fn reliability(scored: &Scored) -> Markup {
    let bands = calibration::bands(scored);
    let top = bands.iter().map(|band| band.score.max(band.outcome)).fold(0.0, f64::max);
    let axis = |title| Axis::linear(title, 0.0, top, percent);
    let chart = Chart { x: axis("mean score"), y: axis("share that is positive") };
    let chart = chart.draw("Calibration", html! {
        (chart.line("guide", chart.x.ends().map(|end| (end, end))))
        (chart.line("curve", bands.iter().map(|band| (band.score, band.outcome))))
        @for band in &bands {
            (chart.dot("chosen", (band.score, band.outcome), 3.5, &format!("score {}, positive {}", percent(band.score), percent(band.outcome))))
        }
    });
    figure(
        "Calibration",
        chart,
        html! {
            "Each dot is a decile of the scores. Calibrated probabilities lie on the diagonal; the mean gap is " (percent(calibration::error(scored))) "."
        },
    )
}
