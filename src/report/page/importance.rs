//! Charts of the columns that a model relies on, and of what their values do.

use maud::{Markup, html};

use super::{
    chart::{Axis, Chart},
    figure,
};
use crate::{
    explain::{Effect, Importance},
    model::Model,
    schema::{ColumnKind, NumberScale},
    task::Task,
    text::{count, exact, rounded, shortened, significant},
};

const MOST_BARS: usize = 15;

/// `rows` names those that were shuffled.
pub fn charts(model: &Model, importance: &[Importance], effects: &[Effect], rows: &str) -> Markup {
    let bar = |it: &Importance| (model.schema.inputs[it.input].name.clone(), it.rise, Some((it.low, it.high)));
    let measure = if model.task.is_imported() { "fall in AUC" } else { "rise in loss" };
    html! {
        (figure("Permutation importance", bars(importance.iter().map(bar).collect()), html! {
            "The " (measure) " on " (rows) " when a column is shuffled, with its 95% interval"
            @if importance.len() > MOST_BARS { "; the first " (MOST_BARS) " of " (count(importance.len())) }
            ". Correlated features share their importance, so each may seem to matter less than it does."
        }))
        @for effects in effects.chunk_by(|a, b| a.input == b.input) { (effect(model, effects)) }
    }
}

/// Of many classes, the one that the column moves most.
fn effect(model: &Model, effects: &[Effect]) -> Markup {
    let input = &model.schema.inputs[effects[0].input];
    let size = |&place: &usize| effects.iter().map(|it| it.effects[place].abs()).sum::<f64>();
    let place = (0..effects[0].effects.len()).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(0);
    let unit = match &model.task {
        Task::Binary(_) if model.task.is_imported() => "the output".to_owned(),
        Task::Binary(_) => "the log-odds".to_owned(),
        Task::Multiclass(task) => format!("the log-odds of {}", shortened(&task.classes[place])),
        Task::Regression(_) => "the predicted value".to_owned(),
    };
    let known = || effects.iter().filter(|it| !it.value.is_nan() && it.effects[place].is_finite());
    let chart = match input.kind {
        ColumnKind::Number { offset } if known().count() > 3 => {
            // The two ends are often far from all else.
            let points: Vec<(f64, f64)> = known().map(|it| (f64::from(it.value), it.effects[place])).collect();
            let points = if points.len() > 12 { &points[1..points.len() - 1] } else { &points };
            let (low, high) =
                points.iter().fold((0.0, 0.0), |(low, high): (f64, f64), point| (low.min(point.1), high.max(point.1)));
            let title = match input.scale {
                NumberScale::Plain if offset == 0.0 => "value".to_owned(),
                NumberScale::Plain => format!("value − {}", exact(offset)),
                NumberScale::Divided(power) => format!("value ÷ {}", exact(power)),
                NumberScale::Logarithmic => format!("ln |value| + {}, with its sign", NumberScale::LOG_SHIFT),
            };
            let x = Axis::linear(&title, points[0].0, points[points.len() - 1].0, exact);
            let chart = Chart { x, y: Axis::linear("effect", low, high, exact) };
            chart.draw("Effect by value", html! {
                (chart.line("guide", chart.x.ends().map(|end| (end, 0.0))))
                (chart.line("curve", points.iter().copied()))
                @for &point in points { (chart.dot("candidate", point, 3.0, &format!("{} at {}", rounded(point.1), rounded(point.0)))) }
            })
        }
        _ => {
            let every = if input.kind.is_date() { effects.len().div_ceil(MOST_BARS) } else { 1 };
            let name = |value: f32| if value.is_nan() { "(missing)".to_owned() } else { input.text(value) };
            bars(effects.iter().step_by(every).map(|it| (name(it.value), it.effects[place], None)).collect())
        }
    };
    figure(
        &format!("Effect of {}", shortened(&input.name)),
        chart,
        html! { "Partial dependence: the mean change in " (unit) " when every row is given one value." },
    )
}

/// A name, a value and perhaps an interval.
type Bar = (String, f64, Option<(f64, f64)>);

/// Names are page text, so that a long one wraps.
fn bars(mut bars: Vec<Bar>) -> Markup {
    bars.truncate(MOST_BARS);
    let ends = bars.iter().flat_map(|&(_, value, interval)| <[f64; 2]>::from(interval.unwrap_or((value, value))));
    let (low, high) = ends.fold((0.0, f64::MIN_POSITIVE), |(low, high): (f64, f64), end| (low.min(end), high.max(end)));
    let at = |value: f64| format!("{:.1}%", 100.0 * (value - low) / (high - low));
    html! {
        table.bars {
            @for (name, value, interval) in bars.iter().filter(|(_, value, _)| value.is_finite()) {
                tr {
                    td { (shortened(name)) }
                    td {
                        svg height="14" role="img" aria-label=(rounded(*value)) {
                            line.bar x1=(at(0.0)) x2=(at(*value)) y1="7" y2="7" {}
                            @if let Some((low, high)) = *interval { line.interval x1=(at(low)) x2=(at(high)) y1="7" y2="7" {} }
                        }
                    }
                    td { (exact(significant(*value, 3))) }
                }
            }
        }
    }
}
