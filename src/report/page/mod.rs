//! Offline pages. `maud` escapes all text, and every list on them is bounded.

mod chart;
mod classes;
mod decisions;
mod designs;
mod errors;
mod evaluation;
mod field;
mod importance;
mod numbers;
mod scan;
mod sizes;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use evaluation::EvaluationPage;
pub use scan::Page;
pub use sizes::frontier;

use crate::{
    frame::Cell,
    notice::Notice,
    task::{Scored, Task, binary::ByClass},
    text::readable,
};

/// Columns whose cells are users' own text, or sentences.
const WORDS: [&str; 4] = ["segment", "column", "change", "figure"];

/// The charts that suit a task. `rows` names them, as in "921 test rows".
fn errors_of(task: &Task, scored: &Scored, rows: &str) -> Markup {
    match task {
        Task::Binary(task) => html! {
            (decisions::confusion(task, scored, rows))
            @if !matches!(ByClass::rows(&scored.truth), ByClass { negative: 0, .. } | ByClass { positive: 0, .. }) {
                (errors::charts(scored, task, rows))
                (decisions::charts(task, scored))
            }
        },
        Task::Multiclass(task) => classes::charts(task, scored, rows),
        Task::Regression(task) => numbers::charts(task, scored, rows),
    }
}

/// A value's words after the first are its interval.
fn cards(cards: impl IntoIterator<Item = (&'static str, String)>) -> Markup {
    html! {
        .cards {
            @for (name, value) in cards {
                @let (value, interval) = value.split_at(value.find(" (").unwrap_or(value.len()));
                div { b { (value) } (name) @if !interval.is_empty() { small { (interval) } } }
            }
        }
    }
}

fn frame(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "seedscan: " (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    };
    page.into_string() + "\n"
}

fn notices(notices: &[Notice]) -> Markup {
    html! {
        @for notice in notices {
            @match notice {
                Notice::Warning(text) => p.notice.warning { b { "Warning: " } (text) },
                Notice::Note(text) => p.notice { b { "Note: " } (text) },
            }
        }
    }
}

fn figure(title: &str, chart: Markup, caption: Markup) -> Markup {
    html! { figure { h3 { (title) } (chart) figcaption { (caption) } } }
}

/// From rows of named cells, of which there is at least one.
fn table(rows: &[Vec<(String, Cell)>]) -> Markup {
    html! {
        .scroll {
            table {
                tr { @for (name, _) in &rows[0] { th.words[WORDS.contains(&&**name)] { (name.replace('_', " ")) } } }
                @for row in rows {
                    tr {
                        @for (name, cell) in row {
                            @if WORDS.contains(&&**name) { td.words { (cell.to_string()) } } @else { td { (readable(&cell.to_string())) } }
                        }
                    }
                }
            }
        }
    }
}
