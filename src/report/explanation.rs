//! The tables of `explain`, `drift`, and `evaluate --by` and `--against`.

use super::tables::COUNTS;
use crate::{
    explain::{Difference, Drift, Effect, Importance, Segment, TermEffect},
    frame::{Cell, CellType, Frame},
    model::Model,
    task::{Evaluation, Task},
};

/// Rows of named cells.
pub type Table = Vec<Vec<(String, Cell)>>;

fn row<const N: usize>(
    texts: [(&str, &str); N],
    figures: impl IntoIterator<Item = (impl Into<String>, Option<f64>)>,
) -> Vec<(String, Cell)> {
    let texts = texts.into_iter().map(|(name, text)| (name.to_owned(), Cell::Text(text.to_owned())));
    texts.chain(figures.into_iter().map(|(name, value)| (name.into(), value.into()))).collect()
}

pub fn frame(table: &Table) -> Frame {
    Frame::of_named(
        table,
        &[COUNTS, (CellType::Text, &["column", "value", "term", "class", "change", "segment", "figure"])],
    )
}

pub fn importance(model: &Model, all: &[Importance]) -> Table {
    let figures = |it: &Importance| [("importance", it.rise), ("importance_low", it.low), ("importance_high", it.high)];
    all.iter()
        .map(|it| {
            row([("column", &model.schema.inputs[it.input].name)], figures(it).map(|(name, value)| (name, Some(value))))
        })
        .collect()
}

/// Many classes have a row for each. `what` is the name and the cell of the column after `column`.
fn effect_rows(model: &Model, input: usize, what: (&str, &str), effects: &[f64]) -> Table {
    let classes = if let Task::Multiclass(task) = &model.task { &task.classes[..] } else { &[] };
    let cells = |(place, &effect): (usize, &f64)| {
        let mut cells = row([("column", &model.schema.inputs[input].name), what], [("effect", Some(effect))]);
        cells.extend(classes.get(place).map(|class| ("class".to_owned(), Cell::Text(class.clone()))));
        cells
    };
    effects.iter().enumerate().map(cells).collect()
}

pub fn effects(model: &Model, all: &[Effect]) -> Table {
    let value = |it: &Effect| model.schema.inputs[it.input].text(it.value);
    all.iter().flat_map(|it| effect_rows(model, it.input, ("value", &value(it)), &it.effects)).collect()
}

pub fn terms(model: &Model, all: &[TermEffect]) -> Table {
    let name = |it: &TermEffect| {
        model.schema.inputs[it.input].kind.vocabulary().map(|all| all.name(it.term)).unwrap_or_default()
    };
    all.iter().flat_map(|it| effect_rows(model, it.input, ("term", &name(it)), &it.effects)).collect()
}

pub fn drift(model: &Model, all: &[Drift]) -> Table {
    let cells = |it: &Drift| {
        [
            row([("column", &model.schema.inputs[it.input].name)], [("drift", Some(it.size))]),
            row([("change", &it.change)], None::<(&str, _)>),
        ]
    };
    all.iter().map(|it| cells(it).concat()).collect()
}

pub fn segments(task: &Task, all: &[(Segment, Evaluation)]) -> Table {
    // Of the rows that are predicted positive, whatever their labels.
    let rate = |it: &Evaluation| {
        let called = it.true_positives? + it.false_positives?;
        Some(called / (called + it.true_negatives? + it.false_negatives?))
    };
    let highest = all.iter().filter_map(|it| rate(&it.1)).reduce(f64::max).filter(|&rate| rate > 0.0);
    let cells = |(segment, figures): &(Segment, Evaluation)| {
        let rates = [
            ("positive_rate".into(), rate(figures)),
            ("rate_ratio".into(), rate(figures).zip(highest).map(|(own, most)| own / most)),
        ];
        let rates = rates.into_iter().filter(|_| matches!(task, Task::Binary(_)));
        row([("segment", &segment.name)], task.evaluation_columns(figures).into_iter().chain(rates))
    };
    all.iter().map(cells).collect()
}

pub fn comparison(all: &[Difference]) -> Table {
    let cells = |&Difference { ref figure, values: [ours, theirs], interval }: &Difference| {
        let (low, high) = interval.unzip();
        row(
            [("figure", figure)],
            [
                ("model", Some(ours)),
                ("against", Some(theirs)),
                ("difference", Some(ours - theirs)),
                ("low", low),
                ("high", high),
            ],
        )
    };
    all.iter().map(cells).collect()
}
