//! The page of a model on labelled samples.

use maud::{Markup, html};

use super::{cards, errors_of, frame, importance, notices, table};
use crate::{
    explain::{Difference, Drift, Effect, Importance, Segment},
    frame::Cell,
    model::Model,
    notice::Notice,
    report::{explanation, model},
    task::{Evaluation, Scored},
    text::{count, counted, percent, readable, shortened},
};

const MOST_SEGMENTS: usize = 60;
const MOST_DRIFTS: usize = 10;
const RATES: [&str; 7] = ["fpr", "fnr", "precision", "accuracy", "balanced_accuracy", "coverage", "calibration_error"];
/// The figures that people look at first, with their names in full.
const HEADLINE: [(&str, &str); 17] = [
    ("fpr", "false positive rate"),
    ("fnr", "false negative rate"),
    ("precision", "precision"),
    ("accuracy", "accuracy"),
    ("balanced_accuracy", "balanced accuracy"),
    ("auc", "AUC"),
    ("cost", "cost per row"),
    ("calibration_error", "calibration error"),
    ("rmse", "RMSE"),
    ("mae", "MAE"),
    ("r2", "R²"),
    ("bias", "bias"),
    ("coverage", "coverage"),
    ("set_size", "set size"),
    ("width", "width"),
    ("deviance", "deviance"),
    ("pinball", "pinball loss"),
];

pub struct EvaluationPage<'a> {
    pub model: &'a Model,
    /// The model and the samples.
    pub title: &'a str,
    pub scored: &'a Scored,
    pub figures: &'a Evaluation,
    pub notices: &'a [Notice],
    pub importance: &'a [Importance],
    pub effects: &'a [Effect],
    /// By the name of a column.
    pub segments: &'a [(String, Vec<(Segment, Evaluation)>)],
    pub drift: &'a [Drift],
    pub comparison: Option<&'a [Difference]>,
}

impl EvaluationPage<'_> {
    pub fn html(&self) -> String {
        let (model, rows) = (self.model, counted(self.figures.rows, "row"));
        let drifted = &self.drift[..self.drift.partition_point(|it| it.size >= 0.01).min(MOST_DRIFTS)];
        let body = html! {
            p {
                "On " (rows) ", with 95% intervals in brackets. The model has " (model::size(model)) "."
                @if let Some((heading, text)) = model.task.rule() { " Its " (heading) ": " (text) "." }
            }
            (cards(self.headline(self.figures).into_iter().filter(|(_, value)| !value.is_empty())))
            (notices(self.notices))
            @if let Some(comparison) = self.comparison {
                h2 { "Against the other model" }
                (table(&explanation::comparison(comparison)))
                p.small { "Low and high are a 95% interval of the difference, from a paired bootstrap. If it includes 0, chance could explain the difference." }
            }
            h2 { "Errors" }
            .charts { (errors_of(&model.task, self.scored, &rows)) }
            @for (column, segments) in self.segments {
                h2 { "By " (shortened(column)) }
                (self.segments(segments))
            }
            h2 { "Feature importance" }
            .charts { (importance::charts(model, self.importance, self.effects, "these rows")) }
            @if !self.drift.is_empty() {
                h2 { "Drift from the training rows" }
                @if drifted.is_empty() { p { "No column differs by much more than chance." } } @else { (table(&explanation::drift(model, drifted))) }
            }
            p.small { "seedscan " (env!("CARGO_PKG_VERSION")) }
        };
        frame(self.title, &body)
    }

    fn headline(&self, figures: &Evaluation) -> Vec<(&'static str, String)> {
        let columns = self.model.task.evaluation_columns(figures);
        let find = |name: &str| columns.iter().find(|(column, _)| *column == name).map(|&(_, value)| value);
        let words = |(column, name): (&str, &'static str)| {
            let shown = |value: f64| {
                if RATES.contains(&column) { percent(value) } else { readable(&format!("{value:?}")).into_owned() }
            };
            let ends = find(&format!("{column}_low")).flatten().zip(find(&format!("{column}_high")).flatten());
            let interval = ends.map(|(low, high)| format!(" ({} to {})", shown(low), shown(high))).unwrap_or_default();
            Some((name, find(column)?.map(|value| shown(value) + &interval).unwrap_or_default()))
        };
        HEADLINE.into_iter().filter_map(words).collect()
    }

    fn segments(&self, segments: &[(Segment, Evaluation)]) -> Markup {
        let mut sizes: Vec<usize> = segments.iter().map(|(segment, _)| segment.rows.len()).collect();
        sizes.sort_by(|a, b| b.cmp(a));
        let fewest = sizes.get(MOST_SEGMENTS - 1).copied().unwrap_or(0);
        let cells = |(segment, figures): &(Segment, Evaluation)| {
            let own = [("segment", shortened(&segment.name)), ("rows", count(figures.rows))];
            own.into_iter()
                .chain(self.headline(figures))
                .map(|(name, cell)| (name.to_owned(), Cell::Text(cell)))
                .collect()
        };
        let rows: Vec<_> = segments
            .iter()
            .filter(|(segment, _)| segment.rows.len() >= fewest)
            .take(MOST_SEGMENTS)
            .map(cells)
            .collect();
        html! {
            (table(&rows))
            @if rows.len() < segments.len() { p.small { "The largest of " (count(segments.len())) "; the CSV of --by has them all." } }
        }
    }
}
