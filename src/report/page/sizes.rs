//! The page of a frontier: error against size.

use maud::html;

use super::{
    chart::{Axis, Chart, round_numbers},
    figure, frame, notices, table,
};
use crate::{
    Result,
    notice::Notice,
    report::{frontier, model},
    shrink::{Distillation, Shrunk},
    spec::Named,
    task::{Figure, Figures},
    text::{count, counted, exact, listed, rounded, shortened},
    train::Rows,
};

pub fn frontier(distillation: &Distillation, students: &[Shrunk], warnings: &[String]) -> Result<String> {
    let side = if distillation.problem.dataset.split.test.is_some() { Rows::Test } else { Rows::Validation };
    let (task, is_optimistic) = (&distillation.problem.task, side == Rows::Validation && distillation.is_optimistic);
    let axis = |figure| match figure {
        Figure::Auc => "AUC",
        Figure::Loss => "Loss",
        _ => "Error",
    };
    let curve = |wanted: Figure| {
        let value = |it: &Shrunk| it.model.history.figures.get(&side).map_or(f64::NAN, |it: &Figures| it.value(wanted));
        let points: Vec<(f64, f64)> = students.iter().map(|it| (it.model.stored_weights() as f64, value(it))).collect();
        let (low, high) =
            points.iter().fold((f64::MAX, f64::MIN), |(low, high), point| (low.min(point.1), high.max(point.1)));
        let title = format!("{} {}", side.name(), wanted.name());
        let x = Axis::logarithmic("weights", &round_numbers(points.iter().map(|point| point.0 as u64)), 1.1);
        let chart = Chart { x, y: Axis::linear(&title, low, high, exact) };
        let marks = html! {
            (chart.line("curve", points.iter().copied()))
            @for &point in &points {
                (chart.dot("chosen", point, 4.0, &format!("{} weights: {}", count(point.0 as u64), rounded(point.1))))
            }
        };
        let caption =
            html! { "On the " (side.name()) " rows" @if is_optimistic { ", which are optimistic at every size" } "." };
        figure(&format!("{} by size", axis(wanted)), chart.draw(&title, marks), caption)
    };
    let shown =
        [Figure::Error, Figure::Auc, Figure::Loss].into_iter().filter(|it| task.columns().validation.contains(it));
    let mut rows =
        students.iter().map(|student| frontier::cells(distillation, student, "")).collect::<Result<Vec<_>>>()?;
    rows.iter_mut().for_each(|row| row.retain(|(name, _)| !["model", "dropped"].contains(&name.as_str())));
    let body = html! {
        p { (counted(students.len(), "student")) " of a teacher with " (model::size(&distillation.teacher)) "." }
        (notices(&Vec::from_iter(warnings.iter().cloned().map(Notice::Warning))))
        .charts { @for wanted in shown { (curve(wanted)) } }
        h2 { "Models" }
        (table(&rows))
        h2 { "Inputs that each needs" }
        dl {
            @for Shrunk { model, dropped, .. } in students {
                dt { (count(model.stored_weights())) }
                dd { @if dropped.is_empty() { "all" } @else { (listed(model.schema.inputs.iter().map(|it| shortened(&it.name)))) } }
            }
        }
    };
    Ok(frame("Error against size", &body))
}
