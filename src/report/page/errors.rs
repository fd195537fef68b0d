//! Charts of one model's errors on some held-out rows.

use maud::{Markup, html};

use super::{
    chart::{Axis, Chart},
    figure,
};
use crate::{
    spec::Rates,
    task::{
        Binary, Scored,
        binary::{ByClass, Roc, Scale, Tally, is_positive},
    },
    text::{exact, percent},
};

const BARS: usize = 40;

/// `rows` names them, as in "921 test rows". Rates are by class, as the axes of these charts always are.
pub fn charts(scored: &Scored, task: &Binary, rows: &str) -> Markup {
    let roc = Roc::new(&scored.outputs, &scored.truth);
    let rates = || roc.cuts().map(|cut| roc.confusion(cut).rates(Rates::Class, roc.inflation));
    let chosen = task
        .cutoff
        .map(|it| Tally::of(&scored.outputs, &scored.truth, it.output).confusion.rates(Rates::Class, roc.inflation));
    let at_cutoff =
        chosen.map(|(fpr, fnr)| format!("{} of negatives and {} of positives are wrong", percent(fpr), percent(fnr)));
    let at_cutoff = at_cutoff.unwrap_or_default();

    let share = |title| Axis::linear(title, 0.0, 1.0, percent);
    let plain = Chart { x: share("false positive rate"), y: share("true positive rate") };
    let plain = plain.draw(
        "ROC curve",
        html! {
            (plain.line("guide", [(0.0, 0.0), (1.0, 1.0)]))
            (plain.line("curve", rates().map(|(fpr, fnr)| (fpr, 1.0 - fnr))))
            @if let Some((fpr, fnr)) = chosen { (plain.dot("chosen", (fpr, 1.0 - fnr), 5.0, &at_cutoff)) }
        },
    );
    let (classes, finest) = (ByClass::rows(&scored.truth), |rows: u64| (0.5 / rows as f64).min(0.005));
    let x = Axis::normal("false positive rate", finest(classes.negative));
    let detailed = Chart { x, y: Axis::normal("false negative rate", finest(classes.positive)) };
    let detailed = detailed.draw(
        "DET curve",
        html! {
            (detailed.line("curve", rates()))
            @if let Some(rates) = chosen { (detailed.dot("chosen", rates, 5.0, &at_cutoff)) }
        },
    );
    html! {
        (figure("ROC curve", plain, html! { "On the " (rows) "." @if chosen.is_some() { " The dot is the cutoff, where " (at_cutoff) "." } }))
        (figure("DET curve", detailed, html! { "The same rows and cutoff, on scales that spread out small rates." }))
        (figure("Scores by class", histogram(scored, task), html! {
            "The " (rows) ", " span.key.negative { "negative" } " and " span.key.positive { "positive" }
            ". The dashed line is the cutoff; the end bars hold all that lies beyond."
        }))
    }
}

fn histogram(Scored { outputs, truth, .. }: &Scored, task: &Binary) -> Markup {
    let mut sorted = outputs.clone();
    sorted.sort_unstable_by(f32::total_cmp);
    let tail = sorted.len() / 100;
    let x = Axis::linear(
        if task.scale == Scale::LogOdds { "log-odds" } else { "output" },
        sorted[tail].into(),
        sorted[sorted.len() - 1 - tail].into(),
        exact,
    );
    let [low, high] = x.ends();
    let mut classes = [[0.0; BARS]; 2];
    for (row, &output) in outputs.iter().enumerate() {
        let bar = ((f64::from(output) - low) / (high - low) * BARS as f64) as usize;
        classes[usize::from(is_positive(truth.targets[row]))][bar.min(BARS - 1)] += truth.weight(row);
    }
    let classes = classes.map(|bars| bars.map(|weight| weight / bars.iter().sum::<f64>()));
    let tallest = classes.as_flattened().iter().copied().fold(0.0, f64::max);
    let chart = Chart { x, y: Axis::linear("share of the class", 0.0, tallest, percent) };
    let edge = |bar: usize| low + (high - low) * bar as f64 / BARS as f64;
    let outline = |bars: [f64; BARS]| {
        let steps = (0..BARS).flat_map(move |bar| [(edge(bar), bars[bar]), (edge(bar + 1), bars[bar])]);
        [(low, 0.0)].into_iter().chain(steps).chain([(high, 0.0)])
    };
    chart.draw(
        "Scores by class",
        html! {
            (chart.line("bars negative", outline(classes[0])))
            (chart.line("bars positive", outline(classes[1])))
            @if let Some(cutoff) = task.cutoff { (chart.line("cutoff", chart.y.ends().map(|y| (cutoff.output, y)))) }
        },
    )
}
