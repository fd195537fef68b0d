//! Charts of one model's errors on a number.

use maud::{Markup, html};

use super::{
    chart::{Axis, Chart},
    figure, table,
};
use crate::{
    frame::Cell,
    task::{Regression, Rules, Scored, Truth},
    text::{count, exact, rounded},
};

const MOST_DOTS: usize = 600;
const BANDS: usize = 10;

/// `rows` names them, as in "921 test rows".
pub fn charts(task: &Regression, Scored { outputs, truth }: &Scored, rows: &str) -> Markup {
    let pair = |(outputs, &target): (&[f32], &f32)| (task.value(outputs), f64::from(target));
    let mut pairs: Vec<(f64, f64)> = outputs.chunks(task.outputs()).zip(&truth.targets).map(pair).collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let dots = || pairs.iter().copied().step_by(pairs.len().div_ceil(MOST_DOTS));
    let shown = if dots().count() < pairs.len() {
        format!("{} of the {rows}", count(dots().count()))
    } else {
        format!("the {rows}")
    };
    // An offset is left out, since it would make the ticks too long to tell apart.
    let less = if task.offset == 0.0 { String::new() } else { format!(" − {}", exact(task.offset)) };
    let axis = |title: &str| Axis::linear(&format!("{title}{less}"), task.scale.low, task.scale.high, exact);
    let hint = |(value, label): (f64, f64)| format!("{} for {}", rounded(value), rounded(label));

    let fit = Chart { x: axis("predicted"), y: axis("label") };
    let fit = fit.draw(
        "Labels against predictions",
        html! {
            (fit.line("guide", fit.x.ends().map(|end| (end, end))))
            @for pair in dots() { (fit.dot("candidate", pair, 2.0, &hint(pair))) }
        },
    );
    let miss = |(value, label): (f64, f64)| (value, value - label);
    let mean = |band: &[(f64, f64)]| {
        let (values, labels) = band.iter().fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
        miss((values / band.len() as f64, labels / band.len() as f64))
    };
    let mut sizes: Vec<f64> = pairs.iter().map(|&pair| miss(pair).1.abs()).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    let reach = sizes[sizes.len() * 99 / 100];
    let misses = Chart { x: axis("predicted"), y: Axis::linear("predicted − label", -reach, reach, exact) };
    let misses = misses.draw(
        "Errors by prediction",
        html! {
            @for pair in dots() { (misses.dot("candidate", miss(pair), 2.0, &hint(pair))) }
            (misses.line("guide", misses.x.ends().map(|end| (end, 0.0))))
            (misses.line("curve", pairs.chunks(pairs.len().div_ceil(BANDS)).map(mean)))
        },
    );
    html! {
        (figure("Labels against predictions", fit, html! { "A dot for each of " (shown) ". A perfect model has them all on the diagonal." }))
        (figure("Errors by prediction", misses, html! {
            "The same rows; those beyond the chart are on its edge. The line is the mean error of each decile, which should stay near 0."
        }))
        @if task.loss.is_logarithmic() {
            (figure("Totals by decile", totals(task, outputs, truth), html! {
                "The " (rows) ", in ten groups from the lowest prediction up. Each ratio should be near 1."
            }))
        }
    }
}

fn totals(task: &Regression, outputs: &[f32], truth: &Truth) -> Markup {
    let row = |(row, outputs): (usize, &[f32])| ([task.value(outputs), truth.targets[row].into()], truth.weight(row));
    let mut rows = Vec::from_iter(outputs.chunks(task.outputs()).enumerate().map(row));
    rows.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    let cells = |name: String, rows: &[([f64; 2], f64)]| {
        let [predicted, actual] =
            [0, 1].map(|side| rows.iter().map(|(both, weight)| weight * (both[side] + task.offset)).sum::<f64>());
        let figures = [
            ("predicted", Some(predicted)),
            ("actual", Some(actual)),
            ("actual ÷ predicted", Some(actual / predicted)),
        ];
        [("decile", Cell::Text(name))]
            .into_iter()
            .chain(figures.map(|(name, it)| (name, it.into())))
            .map(|(name, cell)| (name.to_owned(), cell))
            .collect()
    };
    let band =
        |band: usize| cells((band + 1).to_string(), &rows[band * rows.len() / BANDS..(band + 1) * rows.len() / BANDS]);
    table(&Vec::from_iter(
        (0..if rows.len() < BANDS { 0 } else { BANDS }).map(band).chain([cells("all".to_owned(), &rows)]),
    ))
}
