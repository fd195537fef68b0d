//! The page of a scan.

use maud::{Markup, html};

use super::{classes, errors, field, frame, notices, numbers, table};
use crate::{
    model::Ensemble,
    notice::Notice,
    report::{model, samples, scan},
    scan::{Census, Scan},
    spec::Named,
    store,
    task::{Binary, Task},
    text::{count, counted, listed, shortened},
    train::{Ranking, Rows},
};

const MOST_ROWS: usize = 50;
const MOST_COLUMNS: usize = 200;

pub struct Page<'a> {
    pub scan: &'a Scan,
    pub census: &'a Census,
    pub ranking: &'a Ranking,
    /// The saved model, or else the winner.
    pub ensemble: &'a Ensemble,
    pub notices: &'a [Notice],
    pub command: &'a str,
}

impl Page<'_> {
    pub fn html(&self) -> String {
        let (problem, held_out) = (&self.scan.problem, &self.ensemble.held_out);
        let files = listed(problem.dataset.profile.files.iter().map(|file| shortened(&file.name)));
        let side = if held_out.contains_key(&Rows::Test) { Rows::Test } else { problem.judged_on() };
        let rows = counted(held_out[&side].0.len(), &format!("{} row", side.name()));
        let judged = &held_out[&side].1;
        let errors = match &self.ensemble.model.task {
            Task::Binary(task) => {
                html! { @if let Some(cutoff) = task.cutoff { (errors::charts(judged, cutoff, &rows)) } }
            }
            Task::Multiclass(task) => classes::charts(task, judged, &rows),
            Task::Regression(task) => numbers::charts(task, judged, &rows),
        };
        let body = html! {
            (self.verdict(side, &rows))
            (notices(self.notices))
            h2 { "Errors" }
                    .charts { (errors) }
                    h2 { "Ranking" }
                    (ranking(self.ranking, problem.judged_on()))
                    h2 { "The field" }
                    .charts { (field::charts(self.census, self.ranking.best(), problem, &held_out[&problem.judged_on()].1)) }
                    h2 { "What was read" }
                    (self.reading())
                    h2 { "To repeat this scan" }
                    pre { code { @for word in self.command.split_inclusive(' ') { span { (word) } } } }
                    p.small { "seedscan " (env!("CARGO_PKG_VERSION")) ", data " (self.ranking.data) }
        };
        frame(&format!("Scan of {files}"), &body)
    }

    fn verdict(&self, side: Rows, rows: &str) -> Markup {
        let (model, candidates) = (&self.ensemble.model, counted(self.census.candidates(), "candidate"));
        let spelled_out = |(name, value)| match name {
            "FPR" => ("false positive rate", value),
            "FNR" => ("false negative rate", value),
            name => (name, value),
        };
        let mut cards: Vec<_> =
            model.task.headline(&model.history.figures[&side]).into_iter().map(spelled_out).collect();
        let cutoff = if let Task::Binary(Binary { cutoff, .. }) = model.task { cutoff } else { None };
        cards.extend(cutoff.map(|cutoff| ("cutoff", cutoff.in_words(4))));
        let objective = self.scan.problem.spec.objective;
        html! {
            p {
                @match model.members.len() / self.scan.problem.folds.len() {
                    1 => { "The best of " (candidates) },
                    members => { "The average of the best " (members) " of " (candidates) },
                }
                " (" (model::size(model)) ")"
                @if cutoff.is_some() { ", at its cutoff for " code { (objective) } }
                @else if objective.is_promise() { ", with " code { (objective) } }
                ", on the " (rows) ":"
            }
            .cards { @for (name, value) in cards { div { b { (value) } (name) } } }
        }
    }

    fn reading(&self) -> Markup {
        let dataset = &self.scan.problem.dataset;
        let columns = &dataset.profile.columns;
        html! {
            dl {
                @for (heading, text) in samples::summary(dataset).into_iter().chain(scan::plan(self.scan)) {
                    dt { (heading) } dd { (text) }
                }
            }
            details {
                summary { (counted(columns.len(), "column")) @if columns.len() > MOST_COLUMNS { ", the first " (MOST_COLUMNS) " shown" } }
                .scroll { table.words {
                    tr { th { "name" } th { "role" } th { "missing" } th { "values" } }
                    @for column in columns.iter().take(MOST_COLUMNS) {
                        tr {
                            td { (shortened(&column.name)) } td { (samples::role(column.role)) }
                            td { (count(column.missing)) } td { (samples::values(column)) }
                        }
                    }
                } }
            }
        }
    }
}

fn ranking(ranking: &Ranking, judged_on: Rows) -> Markup {
    // The figures come before the rest of the recipe, which a narrow window has to scroll to.
    let cells = |row| {
        let mut cells = store::ranking::cells(ranking, row);
        cells.retain(|(name, _)| !["settings", "data", "shard"].contains(&name.as_str()));
        let place = |column| cells.iter().position(|(name, _)| name == column).unwrap_or_default();
        let (recipe, figures) = (place("density"), place("weights"));
        cells[recipe..].rotate_left(figures - recipe);
        cells
    };
    html! {
        (table(&Vec::from_iter(ranking.rows.iter().take(MOST_ROWS).map(cells))))
        p.small {
            "Each network on its own, on the " (judged_on.name()) " rows unless the column says test."
            @if ranking.rows.len() > MOST_ROWS { " The CSV has all " (count(ranking.rows.len())) " rows." }
        }
    }
}
