//! What a model holds and how it did, in words and as JSON.

use serde_json::{Value, json};

use super::Line;
use crate::{
    model::{Member, Model},
    schema::ColumnKind,
    spec::Named,
    store,
    task::{Figure, Figures, Label, Task, binary::Scale},
    text::{count, counted, exact, listed, percent, shortened, significant},
    train::Rows,
};

/// The text of `inspect MODEL`.
pub fn describe(model: &Model) -> String {
    let Task::Binary(task) = &model.task;
    let score = match task.scale {
        Scale::LogOdds => "the sigmoid of the networks' mean log-odds",
        Scale::Raw => "the imported network's output, which is not a probability",
    };
    let mut lines = vec![("model", size(model)), ("score", score.to_owned()), ("label", label(&model.schema.label))];
    lines.extend(quality(model));
    lines.extend(
        model.history.settings.iter().map(|settings| ("settings", settings.to_string().replace(char::is_control, " "))),
    );
    lines.extend(model.history.trained_on.first().map(|data| ("data", shortened(data))));
    lines.extend(model.tags.iter().map(|(key, value)| ("tag", format!("{} = {}", shortened(key), shortened(value)))));
    let networks: Vec<String> = model.members.iter().map(|member| network(model, member)).collect();
    lines.extend(networks.chunk_by(PartialEq::eq).map(|folds| match folds.len() {
        1 => ("network", folds[0].clone()),
        alike => ("networks", format!("{alike} of {}", folds[0])),
    }));
    lines.extend(model.schema.inputs.iter().map(|input| {
        let kind = match &input.kind {
            ColumnKind::Number { .. } => "number".to_owned(),
            ColumnKind::Category { values } => format!("category ({})", listed(values.iter().map(|v| shortened(v)))),
        };
        ("input", format!("{}: {kind}", shortened(&input.name)))
    }));
    lines.into_iter().map(|(heading, line)| format!("{heading:<11} {line}\n")).collect()
}

/// The value of `inspect MODEL --json`.
pub fn outline(model: &Model) -> Value {
    let file = store::model::outline(model);
    let networks = model.members.iter().enumerate().map(|(place, member)| {
        json!({
            "dims": dims(model, member),
            "activation": activation(member),
            "bins": member.bins,
            "weights": member.network.weights(),
            "origin": file["networks"][place]["origin"],
        })
    });
    json!({
        "format": file["format"],
        "inputs": file["schema"]["inputs"],
        "label": file["schema"]["label"],
        "scale": file["scale"],
        "cutoff": file["cutoff"]["score"],
        "target": file["aim"]["target"],
        "rates": model.task.objective().unwrap_or_default().rates.name(),
        "confidence": file["aim"]["confidence"],
        "figures": file["history"]["figures"],
        "settings": file["history"]["settings"],
        "data": model.history.trained_on.first(),
        "tags": model.tags,
        "networks": networks.collect::<Vec<_>>(),
    })
}

pub fn size(model: &Model) -> String {
    let weights: u64 = model.members.iter().map(|member| member.network.weights()).sum();
    format!("{}, {}", counted(model.members.len(), "network"), counted(weights, "weight"))
}

/// The cutoff, and the figures at it.
pub fn quality(model: &Model) -> Vec<Line> {
    let Task::Binary(task) = &model.task;
    let cutoff = match (task.cutoff, task.objective) {
        (None, _) => "none; `seedscan calibrate` chooses one".to_owned(),
        (Some(cutoff), None) => exact(cutoff.score),
        (Some(cutoff), Some(objective)) => format!("{}, for {objective}", significant(cutoff.score, 6)),
    };
    let figures = model.history.figures.iter().map(|(&rows, quality)| figures(rows, quality));
    [("cutoff", cutoff)].into_iter().chain(figures).collect()
}

pub fn figures(rows: Rows, figures: &Figures) -> Line {
    let [fpr, fnr, auc] = [Figure::Fpr, Figure::Fnr, Figure::Auc].map(|figure| figures.value(figure));
    (rows.name(), format!("FPR {}, FNR {}, AUC {auc:.4}", percent(fpr), percent(fnr)))
}

fn label(label: &Label) -> String {
    let names = |names: &[String]| listed(names.iter().map(|name| shortened(name)));
    match label {
        Label::Classes { column, positive, negative } => {
            let negative = if negative.is_empty() { "anything else".to_owned() } else { names(negative) };
            format!("{}: positive {}, negative {negative}", shortened(column), names(positive))
        }
        Label::Targets { columns } => format!("{}: positive from 0.5", names(columns)),
    }
}

fn network(model: &Model, member: &Member) -> String {
    let mut line =
        format!("{} {}, {} weights", dims(model, member), activation(member), count(member.network.weights()));
    line.extend((member.bins > 0).then(|| format!(", {}", counted(member.bins, "bin"))));
    line.extend(member.origin.map(|origin| format!(", seed {}, epoch {}", origin.seed, origin.best_epoch)));
    line
}

fn dims(model: &Model, member: &Member) -> String {
    let widths = member.network.architecture.layers.iter().map(|layer| format!("x{}", layer.size.units));
    [model.schema.inputs.len().to_string()].into_iter().chain(widths).collect()
}

fn activation(member: &Member) -> &'static str {
    member.network.architecture.hidden_activation().map_or("mixed", |activation| activation.name())
}
