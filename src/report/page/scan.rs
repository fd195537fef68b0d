//! The page of a scan.

use maud::{Markup, html};

use super::{cards, designs, errors_of, field, frame, importance, notices, table};
use crate::{
    explain::Importance,
    model::Ensemble,
    notice::Notice,
    report::{model, samples, scan},
    scan::{Census, Scan},
    schema::{ColumnKind, ColumnProfile},
    spec::Named,
    store,
    task::{Binary, Task},
    text::{count, counted, listed, percent, shortened},
    train::{Design, Ranking, Rows},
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
    pub importance: &'a [Importance],
}

impl Page<'_> {
    pub fn html(&self) -> String {
        let (problem, held_out) = (&self.scan.problem, &self.ensemble.held_out);
        let files = listed(problem.dataset.profile.files.iter().map(|file| shortened(&file.name)));
        let (side, model) = (self.ensemble.fairest_rows(), &self.ensemble.model);
        let rows = counted(held_out[&side].0.len(), &format!("{} row", side.name()));
        let scored = &held_out[&side].1;
        let shuffled = format!("the {rows}");
        let body = html! {
            (self.expectation())
            (self.verdict(side, &rows))
            (notices(self.notices))
            h2 { "Errors" }
            .charts { (errors_of(&model.task, scored, &rows)) (importance::charts(model, self.importance, &[], &shuffled)) }
            h2 { "Ranking" }
                    (ranking(self.ranking, problem.validated_on()))
                    h2 { "Candidates" }
                    .charts { (field::charts(self.census, self.ranking.best(), problem, &held_out[&problem.validated_on()].1)) (designs::diagram(self.ranking.best(), problem)) }
            (designs::comparison(self.census, problem.rank_by))
                    h2 { "What was read" }
                    (self.reading())
                    h2 { "To repeat this scan" }
                    pre { code { @for word in self.command.split_inclusive(' ') { span { (word) } } } }
                    p.small { "seedscan " (env!("CARGO_PKG_VERSION")) ", data " (self.ranking.data) }
        };
        frame(&format!("Scan of {files}"), &body)
    }

    fn expectation(&self) -> Markup {
        let model = &self.ensemble.model;
        let Some(it) = &model.history.expectation else { return html! {} };
        let known = if it.is_backtested { "known days" } else { "known categories" };
        let rows = [("expected", Some(it.expected)), (known, it.known), ("baseline", Some(it.baseline))];
        let rows =
            Vec::from_iter(rows.into_iter().filter_map(|(name, it)| Some((name, model::estimate(&model.task, &it?)))));
        html! {
            p { "Expected " (model::expected_rows(model)) @if !it.is_backtested { ", corrected for the optimism of selecting the best epochs and networks" } ":" }
            (cards(rows[0].1.iter().map(|(name, value, _)| (spelled_out(name), value.clone()))))
            .scroll { table.words {
                tr { th {} @for (name, ..) in &rows[0].1 { th { (name) } } }
                @for (heading, figures) in &rows {
                    tr { td { (heading) } @for (_, value, ends) in figures { td { (value) " (" (ends) ")" } } }
                }
            } }
            p.small { "In brackets are 95% intervals. The baseline is a constant prediction." }
        }
    }

    fn verdict(&self, side: Rows, rows: &str) -> Markup {
        let (model, candidates) = (&self.ensemble.model, counted(self.census.candidates(), "candidate"));
        let mut figures: Vec<_> = model
            .task
            .headline(&model.history.figures[&side])
            .into_iter()
            .map(|(name, value)| (spelled_out(name), value))
            .collect();
        let cutoff = if let Task::Binary(Binary { cutoff, .. }) = model.task { cutoff } else { None };
        let precision = model.task.evaluate(&self.ensemble.held_out[&side].1).precision;
        figures.extend(precision.map(|share| ("precision", percent(share))));
        figures.extend(cutoff.map(|cutoff| ("cutoff", cutoff.in_words(4))));
        let objective = self.scan.problem.spec.objective;
        html! {
            p {
                @match model.members.chunk_by(|a, b| a.origin == b.origin).count() {
                    1 => { "The best of " (candidates) },
                    members => { "The average of " (members) " of " (candidates) },
                }
                @if model.trees.is_some() { ", with boosted trees" }
                @if cutoff.is_some() { ", at its cutoff for " code { (objective) } }
                @else if objective.is_guarantee() { ", with " code { (objective) } }
                ", on the " (rows) ":"
            }
            (cards(figures))
        }
    }

    /// Without the categories that the model does not hold.
    fn shareable(&self, column: &ColumnProfile) -> ColumnProfile {
        let held = self.ensemble.model.schema.inputs.iter().find(|input| input.name == column.name).map(|it| &it.kind);
        let mut column = column.clone();
        column
            .commonest
            .retain(|value| matches!(held, Some(ColumnKind::Category { values }) if values.contains(value)));
        column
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
                            td { (count(column.missing)) } td { (samples::values(&self.shareable(column))) }
                        }
                    }
                } }
            }
        }
    }
}

fn spelled_out(name: &'static str) -> &'static str {
    match name {
        "FPR" => "false positive rate",
        "FNR" => "false negative rate",
        name => name,
    }
}

fn ranking(ranking: &Ranking, validated_on: Rows) -> Markup {
    // One table of it all would be too wide for a page.
    const DRAWN: [&str; 6] = ["activation", "density", "learning_rate", "weight_decay", "bins", "lasso"];
    let is_drawn = |name: &str| DRAWN.contains(&name) || Design::COLUMNS.iter().any(|column| column.name == name);
    let part = |is_shown: &dyn Fn(&str) -> bool| {
        let cells = |row| store::ranking::cells(ranking, row).into_iter().filter(|(name, _)| is_shown(name)).collect();
        table(&Vec::from_iter(ranking.rows.iter().take(MOST_ROWS).map(cells)))
    };
    html! {
        (part(&|name| !is_drawn(name) && !["settings", "data", "candidates", "trees", "shard"].contains(&name)))
        details { summary { "Hyperparameters of each network" } (part(&|name| is_drawn(name) || ["rank", "seed"].contains(&name))) }
        p.small {
            "Each network on its own, on the " (validated_on.name()) " rows unless the column says test."
            @if ranking.rows.len() > MOST_ROWS { " The CSV has all " (count(ranking.rows.len())) " rows." }
        }
    }
}
