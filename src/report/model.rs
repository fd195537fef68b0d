//! What a model holds and how it did, in words and as JSON.

use serde_json::{Value, json};

use super::Line;
use crate::{
    encode::FeatureSet,
    model::{Estimate, Member, Model, Trees},
    network::Kind,
    notice::Notice,
    schema::{ColumnKind, Constraint},
    spec::{Dims, Embedding, Named, TaskKind, TextEncoding},
    store,
    task::{Figure, Figures, Label, Task},
    text::{count, counted, listed, shortened, significant},
    train::Rows,
};

/// The text of `inspect MODEL`.
pub fn describe(model: &Model) -> String {
    let (task, label) = (model.task.kind().name().to_owned(), label(&model.schema.label));
    let mut lines = expectation(model);
    lines.extend([("model", size(model)), ("task", task), model.task.meaning(), ("label", label)]);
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
    lines.extend(model.trees.iter().map(|Trees { forest, share }| {
        ("trees", format!("{} of depth {}, weighted by {share:.2}", count(forest.trees()), forest.depth))
    }));
    lines.extend(super::timeline::lines(model));
    lines.extend(model.schema.inputs.iter().map(|input| {
        let kind = match &input.kind {
            ColumnKind::Number { .. } => match input.constraint {
                Constraint::None => "number",
                Constraint::Increasing => "number, increasing",
                Constraint::Decreasing => "number, decreasing",
                Constraint::Proportional => "exposure",
            }
            .to_owned(),
            ColumnKind::Date { .. } => "date".to_owned(),
            ColumnKind::Ragged(it) if it.is_text() => format!("text ({})", counted(it.len(), "term")),
            ColumnKind::Ragged(it) => format!("sparse ({})", counted(it.len(), "column")),
            ColumnKind::Category { values } => format!("category ({})", listed(values.iter().map(|v| shortened(v)))),
        };
        ("input", format!("{}: {kind}", shortened(&input.name)))
    }));
    lines.extend(model.encoder.generated_names(&model.schema).iter().map(|name| ("feature", shortened(name))));
    lines.into_iter().map(|(heading, line)| format!("{heading:<11} {line}\n")).collect()
}

/// The value of `inspect MODEL --json`.
pub fn outline(model: &Model) -> Value {
    let file = store::model::outline(model);
    let expectation = &file["history"]["expectation"];
    let networks = model.members.iter().enumerate().map(|(place, member)| {
        json!({
            "dims": dims(model, member),
            "activation": activation(member),
        "architecture": member.network.architecture.kind.name(),
            "embedding": embedding(member).name(),
            "features": member.spec.generated.to_string(),
            "label_transform": if member.network.architecture.has_log_link() { "log" } else { "none" },
            "text_encoding": member.spec.text.name(),
            "bins": member.spec.bins,
            "weights": member.network.weights(),
            "origin": file["networks"][place]["origin"],
        })
    });
    let mut outline = json!({
        "format": file["format"],
        "task": model.task.kind().name(),
        "inputs": file["schema"]["inputs"],
        "generated_features": model.encoder.generated_names(&model.schema),
        "label": file["schema"]["label"],
        "columns": model.schema.columns,
        "weight": model.schema.weight,
        "missing": model.schema.missing,
        "confidence": model.task.objective().and_then(|objective| objective.confidence),
        "expected": expectation["expected"],
        "baseline": expectation["baseline"],
        "known": expectation["known"],
        "beats_baseline": expectation["beats_baseline"],
        "backtested": expectation["backtested"],
        "group": model.schema.group,
        "timeline": model.encoder.timeline().map(|(input, _)| &model.schema.inputs[input].name),
        "trees": model.trees.as_ref().map(|it| json!({"count": it.forest.trees(), "depth": it.forest.depth, "share": significant(it.share.into(), 3)})),
        "figures": file["history"]["figures"],
        "settings": file["history"]["settings"],
        "data": model.history.trained_on.first(),
        "tags": model.tags,
        "model_weights": model.stored_weights(),
        "networks": networks.collect::<Vec<_>>(),
    });
    // The terms themselves are for `explain --terms`.
    for (input, vocabulary) in model.schema.ragged_inputs() {
        let stored = &file["schema"]["inputs"][input];
        outline["inputs"][input] = json!({"name": stored["name"], "kind": stored["kind"], "terms": vocabulary.len()});
    }
    let objective = model.task.objective().unwrap_or_default();
    let own = match &model.task {
        Task::Binary(_) => vec![
            ("scale", file["scale"].clone()),
            ("cutoff", file["cutoff"]["score"].clone()),
            ("target", file["aim"]["target"].clone()),
            ("rates", json!(objective.rates.name())),
        ],
        Task::Multiclass(_) => vec![("coverage", json!(objective.coverage))],
        Task::Regression(task) => vec![
            ("coverage", json!(objective.coverage)),
            ("loss", json!(task.loss.name())),
            ("quantiles", json!(task.levels())),
        ],
    };
    own.into_iter().for_each(|(key, value)| outline[key] = value);
    outline
}

pub fn size(model: &Model) -> String {
    let trees =
        model.trees.as_ref().map(|it| format!(" and {}", counted(it.forest.trees(), "tree"))).unwrap_or_default();
    let noun = if model.integer.is_some() { "8-bit integer network" } else { "network" };
    format!("{}{trees}, {}", counted(model.members.len(), noun), counted(model.stored_weights(), "weight"))
}

/// Each headline figure's name, its value, and its 95% interval.
pub fn estimate(task: &Task, Estimate { value, low, high }: &Estimate) -> Vec<(&'static str, String, String)> {
    // Many classes show their error as an accuracy, which is lowest where that is highest.
    let turned = if task.kind() == TaskKind::Multiclass { &[Figure::Error][..] } else { &[] };
    let end = |own: &Figures, other: &Figures| task.headline(&own.iter().chain(other.only(turned).iter()).collect());
    let ends = end(low, high).into_iter().zip(end(high, low));
    let whole = |((name, value), ((_, low), (_, high)))| (name, value, format!("{low} to {high}"));
    task.headline(value).into_iter().zip(ends).map(whole).collect()
}

/// What it expects on new rows.
pub fn expectation(model: &Model) -> Vec<Line> {
    let Some(it) = &model.history.expectation else { return Vec::new() };
    let words = |figures: &Estimate| {
        let words =
            estimate(&model.task, figures).into_iter().map(|(name, value, ends)| format!("{name} {value} ({ends})"));
        Vec::from_iter(words).join(", ")
    };
    let (rows, known_rows) = (
        expected_rows(model),
        if it.is_backtested {
            "new rows from the days that it has seen"
        } else {
            "rows whose categories were seen in training"
        },
    );
    let verdict = if it.beats_baseline { "" } else { "; the model is not significantly better" };
    let baseline = figures(Rows::Test, &it.baseline.value, &model.task).1;
    let known = it.known.map(|known| ("known", format!("{} on {known_rows}", words(&known))));
    let expected = ("expected", format!("{} {rows}", words(&it.expected)));
    [expected]
        .into_iter()
        .chain(known)
        .chain([("baseline", format!("{baseline} for a constant prediction{verdict}"))])
        .collect()
}

/// Which rows its `expected` figures are for.
pub fn expected_rows(model: &Model) -> String {
    let history = &model.history;
    let is_ordered = history.settings.as_ref().is_some_and(|it| it.get("split") == Some("ordered"));
    let group = model.schema.group.as_ref().map(|group| format!("for a new value of {}", shortened(group)));
    let has_timeline = model.encoder.timeline().is_some() || model.widening.is_some();
    // Nothing says that the people in another file are new ones.
    if history.calibrated_on.is_some() && model.task.kind() == TaskKind::Binary {
        "on new rows like those that calibrated it".to_owned()
    } else if let Some(horizon) =
        super::timeline::horizon(model).filter(|_| history.expectation.as_ref().is_some_and(|it| it.is_backtested))
    {
        format!("{}on later rows, {horizon}, by backtests", group.map(|it| it + " ").unwrap_or_default())
    } else if history.trained_on.len() > 1 {
        "on new rows like those of the validation file".to_owned()
    } else if is_ordered {
        group.unwrap_or("on later rows".to_owned())
    } else {
        let days = if has_timeline {
            " from the days that it has seen; with no backtest, it knows nothing of later days"
        } else {
            ""
        };
        group.unwrap_or("on new rows".to_owned()) + days
    }
}

pub fn no_better_than_baseline(model: &Model) -> Option<Notice> {
    let warning =
        "the model is not significantly better than the baseline, a constant prediction; add rows or other inputs";
    model.history.expectation.as_ref().filter(|it| !it.beats_baseline).map(|_| Notice::Warning(warning.to_owned()))
}

/// The decision rule, and the figures by it.
pub fn quality(model: &Model) -> Vec<Line> {
    let figures = model.history.figures.iter().map(|(&rows, quality)| figures(rows, quality, &model.task));
    model.task.rule().into_iter().chain(figures).collect()
}

pub fn figures(rows: Rows, figures: &Figures, task: &Task) -> Line {
    let words: Vec<String> = task.headline(figures).iter().map(|(name, value)| format!("{name} {value}")).collect();
    (rows.name(), words.join(", "))
}

fn label(label: &Label) -> String {
    let names = |names: &[String]| listed(names.iter().map(|name| shortened(name)));
    match label {
        Label::Classes { column, positive, negative } => {
            let negative = if negative.is_empty() { "anything else".to_owned() } else { names(negative) };
            format!("{}: positive {}, negative {negative}", shortened(column), names(positive))
        }
        Label::Targets { columns } => format!("{}: positive from 0.5", names(columns)),
        Label::Multiclass { column, classes } => format!("{}: {}", shortened(column), names(classes)),
        Label::Number { column, .. } => format!("{}: a number", shortened(column)),
    }
}

fn network(model: &Model, member: &Member) -> String {
    let mut line = shape(model, member);
    let noun = if member.spec.is_periodic { "wave" } else { "bin" };
    line.extend((member.spec.bins > 0).then(|| format!(", {}", counted(member.spec.bins, noun))));
    line.extend((member.spec.text != TextEncoding::None).then(|| format!(", text as {}", member.spec.text.name())));
    line.extend(member.network.architecture.has_log_link().then_some(", log link"));
    line.extend((member.gain != 1.0).then(|| format!(", weighted by {}", significant(member.gain.into(), 3))));
    line.extend(member.origin.map(|origin| format!(", seed {}, epoch {}", origin.seed, origin.best_epoch)));
    line
}

pub fn shape(model: &Model, member: &Member) -> String {
    let (mut shape, kind) =
        (format!("{} {}", dims(model, member), activation(member)), member.network.architecture.kind);
    shape.extend((kind != Kind::PLAIN).then(|| format!(" {kind}")));
    shape.extend(
        (member.spec.generated != FeatureSet::NONE).then(|| format!(" with {} features", member.spec.generated)),
    );
    shape
}

pub fn dims(model: &Model, member: &Member) -> String {
    let hidden = member.network.architecture.hidden_widths();
    Dims { inputs: model.schema.inputs.len(), hidden, outputs: model.task.label_outputs() }.to_string()
}

fn embedding(Member { spec, .. }: &Member) -> Embedding {
    match spec.bins {
        0 => Embedding::None,
        _ if spec.is_periodic => Embedding::Periodic,
        _ => Embedding::Bins,
    }
}

fn activation(member: &Member) -> &'static str {
    member.network.architecture.hidden_activation().map_or("mixed", |activation| activation.name())
}
