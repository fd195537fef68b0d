//! Offline pages. `maud` escapes all text, and every list on them is bounded.

mod chart;
mod classes;
mod errors;
mod field;
mod numbers;
mod scan;
mod sizes;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use scan::Page;
pub use sizes::frontier;

use crate::{notice::Notice, text::readable};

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
fn table(rows: &[Vec<(String, String)>]) -> Markup {
    html! {
        .scroll {
            table {
                tr { @for (name, _) in &rows[0] { th { (name.replace('_', " ")) } } }
                @for row in rows { tr { @for (_, cell) in row { td { (readable(cell)) } } } }
            }
        }
    }
}
