//! What a scan learned about kinds of network: how each design did, and the winner as a diagram.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::figure;
use crate::{
    math::median,
    network::Kind,
    scan::{Census, LearningCurve},
    spec::{Embedding, LabelTransform, Named, RankBy},
    text::{count, counted, significant},
    train::{Design, Problem, Row},
};

/// In the diagram's own units.
const WIDTH: usize = 440;
const STEP: usize = 50;
const BOX: usize = 32;
/// A deeper network has its last hidden layers in one box.
const MOST_BOXES: usize = 6;

/// Nothing if all candidates have one design.
pub fn comparison(census: &Census, by: RankBy) -> Markup {
    let mut rows = Vec::new();
    for column in Design::COLUMNS {
        let mut words = BTreeMap::<String, Vec<&LearningCurve>>::new();
        census.sample.iter().for_each(|curve| words.entry((column.get)(&curve.design)).or_default().push(curve));
        let differ = words.len() > 1;
        rows.extend(words.into_iter().filter(|_| differ).map(|(word, curves)| (column.name, word, curves)));
    }
    let rounds = census.rounds.len();
    let first = |curves: &[&LearningCurve]| {
        significant(median(curves.iter().map(|curve| curve.figures[0].value(by)).collect()), 4)
    };
    let best = |curves: &[&LearningCurve]| {
        let best = curves.iter().filter_map(|curve| curve.figures.last()).min_by(|a, b| a.compare(b, by));
        best.map(|figures| significant(figures.value(by), 4))
    };
    html! { @if !rows.is_empty() {
        h2 { "Designs" }
        .scroll { table.words {
            tr {
                th { "choice" } th { "value" } th { "candidates" } th { "in the last round" }
                th { "median " (by.name()) " at epoch " (census.rounds[0].epochs) } th { "best " (by.name()) }
            }
            @for (name, word, curves) in &rows { tr {
                td { (name) } td { (word) } td { (count(curves.len())) }
                td { (count(curves.iter().filter(|curve| curve.figures.len() == rounds).count())) }
                td { (first(curves)) } td { @if let Some(best) = best(curves) { (best) } }
            } }
        } }
    } }
}

pub fn diagram(Row { candidate, .. }: &Row, problem: &Problem) -> Markup {
    let (design, architecture) = (candidate.design, candidate.architecture(problem, 0));
    let generated = problem.encoder.columns_in(candidate.feature_spec(0)).count()
        - problem.encoder.columns_in(Default::default()).count();
    let mut inputs = counted(candidate.dims.inputs, "input column");
    inputs.extend((generated > 0).then(|| format!(" and {generated} generated")));
    let embedding = match design.embedding {
        Embedding::None => String::new(),
        Embedding::Bins => format!(", with up to {} for each number", counted(candidate.bins, "bin")),
        Embedding::Periodic => format!(", with up to {} for each number", counted(candidate.bins, "wave")),
    };
    let mut boxes = vec![(inputs, false), (counted(architecture.features.len(), "feature") + &embedding, false)];
    let hidden = &architecture.layers[..architecture.layers.len() - 1];
    boxes.extend(hidden.iter().take(MOST_BOXES).map(|layer| {
        (format!("{} layer of {} {} units", layer.kind, layer.width(), candidate.activation), layer.kind != Kind::PLAIN)
    }));
    boxes.extend((hidden.len() > MOST_BOXES).then(|| (counted(hidden.len() - MOST_BOXES, "more layer"), false)));
    let link = if design.label_transform == LabelTransform::Log { ", through a log link" } else { "" };
    boxes.push((counted(candidate.dims.outputs, "output") + link, false));

    let drawing = html! {
        svg role="img" aria-label="The winner's layers" viewBox=(format!("0 0 {WIDTH} {}", boxes.len() * STEP - (STEP - BOX) + 2)) {
            @for (place, (text, has_skip)) in boxes.iter().enumerate() {
                @let top = place * STEP + 1;
                @if place > 0 { path.wire d=(format!("M{} {top}v-{}", WIDTH / 2, STEP - BOX)) {} }
                @if *has_skip { path.wire d=(format!("M{} {}H{}v{}H{}", WIDTH / 2, top - 6, WIDTH - 20, BOX + 12, WIDTH / 2)) {} }
                rect.wire x="36" y=(top) width=(WIDTH - 72) height=(BOX) rx="6" {}
                text x=(WIDTH / 2) y=(top + BOX / 2 + 4) text-anchor="middle" { (text) }
            }
        }
    };
    figure(
        "The winner",
        drawing,
        html! {
            "Seed " (candidate.seed) ", trained with " (design.optimizer.name()) "."
            @if boxes.iter().any(|(_, has_skip)| *has_skip) { " A line round a layer is a skip connection." }
        },
    )
}
