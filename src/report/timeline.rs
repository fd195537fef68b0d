//! What a model knows of time, in words.

use super::Line;
use crate::{
    encode::{Derived, Later, Rule},
    model::Model,
    task::Task,
    text::{counted, listed, percent, rounded, shortened},
};

/// `up to 2013-01-02`
pub fn horizon(model: &Model) -> Option<String> {
    let (input, times) = model.encoder.timeline()?;
    let (column, end) = (&model.schema.inputs[input], f64::from(times.last) + Later::HORIZON * times.span());
    // Whole days, unless the horizon is short.
    let step = if column.kind.is_date() && times.span() > 40_000.0 { 1_440.0 } else { 1.0 };
    let end = if column.kind.is_date() { (end / step).floor() * step } else { end };
    Some(format!("up to {}", column.text(end as f32)))
}

pub fn lines(model: &Model) -> Vec<Line> {
    let name = |input: &usize| shortened(&model.schema.inputs[*input].name);
    let line = |Derived { inputs, rule, .. }: &Derived| match (rule, &model.task) {
        (Rule::Later(times), _) => {
            let [first, last] = [times.first, times.last].map(|cell| model.schema.inputs[inputs[0]].text(cell));
            Some(("timeline", format!("{}, from {first} to {last}", name(&inputs[0]))))
        }
        (Rule::Holidays(it), _) => {
            Some(("holidays", format!("{} of the year", counted(it.effects.len(), "special day"))))
        }
        (Rule::Trend(trend), Task::Regression(task)) => {
            let [now, then] = [0.0, Later::HORIZON].map(|ahead| trend.curves[0].at(0.0, 1.0 + ahead));
            let size = if trend.is_factor {
                percent(libm::expm1(then - now).abs())
            } else {
                rounded((then - now).abs() * task.scale.unit)
            };
            let course = match then - now {
                0.0 => "holds its last level".to_owned(),
                change => format!(
                    "{} by {size} in a quarter of the training span",
                    if change > 0.0 { "rises" } else { "falls" }
                ),
            };
            let series = listed(inputs[1..].iter().map(name));
            Some((
                "trend",
                if series.is_empty() { course } else { format!("{course}, with a curve for each value of {series}") },
            ))
        }
        _ => None,
    };
    model.encoder.derived.iter().filter_map(line).collect()
}
