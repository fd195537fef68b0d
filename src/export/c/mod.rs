//! A model as one C99 file: its own tables, between an interface and functions that are the same for every model.

mod bags;
mod columns;
mod constants;
mod function;
mod integer;
mod literals;
mod plan;
mod tasks;
#[cfg(test)]
mod tests;

use super::offsets;
use crate::{
    Error, Result,
    graph::{Element, Graph},
    math::random::hash_name,
    model::Model,
    schema::{ColumnKind, NumberScale},
    text::quoted,
};
use constants::Constants;
use literals::string;
use tasks::TaskParts;

pub const PREFIX: &str = "seedscan";

#[derive(Clone, Copy)]
pub enum Linkage {
    External,
    /// For a header, which several files of one program may include.
    Static,
}

pub fn check_prefix(prefix: &str) -> Result<()> {
    let is_name = prefix.starts_with(|first: char| first.is_ascii_alphabetic())
        && prefix.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    match is_name && prefix.len() <= 40 {
        true => Ok(()),
        false => Err(Error::usage(format!("--prefix {} cannot start a name in C", quoted(prefix)))
            .cure("Give a letter, and then up to 39 letters, digits or underscores.")),
    }
}

impl Linkage {
    fn keywords(self) -> &'static str {
        match self {
            Self::External => "extern",
            Self::Static => "static inline",
        }
    }
}

/// With the bytes of its constants.
pub fn text(model: &Model, linkage: Linkage, prefix: &str) -> Result<(String, usize)> {
    let mut constants = Constants::default();
    let (kind, (lines, body)) = match &model.integer {
        Some(network) => ("An integer model", integer::text(model, network, linkage, &mut constants)),
        None => ("A model", in_floats(model, linkage, &mut constants)?),
    };
    let first = [
        format!(
            "{kind} exported by seedscan {}. C99{}.",
            env!("CARGO_PKG_VERSION"),
            if model.integer.is_some() { "" } else { "; link with -lm" }
        ),
        "It allocates nothing and keeps no state, so any thread may call it.".to_owned(),
        String::new(),
    ];
    let tags = model.tags.iter().map(|(key, value)| format!("Tag: {} = {}", string(key), string(value)));
    let comment = String::from_iter(
        first.into_iter().chain(tags).chain(lines).map(|line| format!(" * {line}").trim_end().to_owned() + "\n"),
    );
    // With a guard of its own, a second model of the same prefix in one source file fails to compile, and is not skipped.
    let guard = format!("SEEDSCAN_{}", hash_name('m', body.as_bytes()).to_ascii_uppercase());
    let text = format!("/*\n{comment} */\n\n#ifndef {guard}\n#define {guard}\n\n{body}\n#endif\n");
    let parts: Vec<String> = text
        .split("seedscan_")
        .map(|part| part.replace("SEEDSCAN_", &format!("{}_", prefix.to_ascii_uppercase())))
        .collect();
    Ok((parts.join(&format!("{prefix}_")), constants.bytes))
}

/// The lines of the first comment, and the code after it.
fn in_floats(model: &Model, linkage: Linkage, constants: &mut Constants) -> Result<(Vec<String>, String)> {
    let mut of_reader = Constants::default();
    columns::add(&model.schema, &mut of_reader)?;
    let bags = has_terms(model).then(|| bags::add(model, &mut of_reader) + "\n" + bags::INTERFACE);
    let task = tasks::parts(&model.task, &mut of_reader);

    let graph = Graph::default();
    model.graph(offsets::subtracted(&model.schema, graph.input("inputs", Element::F32, inputs(model))));
    let function = function::text(&graph.finish(), constants);
    let table_bytes = macros([("TABLE_BYTES", format!("{}L", constants.bytes))].into_iter());
    constants.bytes += of_reader.bytes;
    let sections: [&str; _] = [
        &definitions(model, linkage),
        include_str!("includes.c"),
        task.interface,
        &table_bytes,
        include_str!("loops.c"),
        &constants.text,
        &function,
        &task.functions,
        "#if SEEDSCAN_READS_TEXT\n",
        include_str!("interface.c"),
        bags.as_deref().unwrap_or_default(),
        &of_reader.text,
        columns::FUNCTIONS,
        if bags.is_some() { bags::FUNCTIONS } else { "" },
        task.of_text,
        "#endif\n",
    ];
    let body = Vec::from_iter(sections.into_iter().filter(|it| !it.is_empty())).join("\n");
    Ok((introduction(model, &task), body))
}

fn has_terms(model: &Model) -> bool {
    model.schema.ragged_inputs().next().is_some()
}

/// The columns, and then what is read from the ragged ones.
fn inputs(model: &Model) -> usize {
    model.schema.inputs.len() + model.encoder.bag_features().count()
}

fn introduction(model: &Model, task: &TaskParts) -> Vec<String> {
    let mut lines = vec![task.rule.clone(), "Inputs, unscaled, with NaN for a missing value:".to_owned()];
    for (place, input) in model.schema.inputs.iter().enumerate() {
        let (kind, values) = match &input.kind {
            ColumnKind::Number { .. } if input.scale == NumberScale::Plain => (String::new(), &[][..]),
            ColumnKind::Number { .. } => (", from seedscan_value".to_owned(), &[][..]),
            ColumnKind::Category { values } => {
                (format!(", from seedscan_category, or as a code; {} for any other value", values.len()), &values[..])
            }
            ColumnKind::Date { origin, .. } => {
                (format!(", from seedscan_time, or as (seconds since 1970 - {origin}) / 60"), &[][..])
            }
            ColumnKind::Ragged(_) => (", set by seedscan_terms".to_owned(), &[][..]),
        };
        lines.push(format!("{place:>5}  {}{kind}", string(&input.name)));
        lines.extend((0..).zip(values).map(|(code, value)| format!("{code:>11}  {}", string(value))));
    }
    lines
}

fn definitions(model: &Model, linkage: Linkage) -> String {
    let others = [
        ("INPUTS", inputs(model).to_string()),
        ("HAS_TERMS", u8::from(has_terms(model)).to_string()),
        ("OUTPUTS", model.task.outputs().to_string()),
        ("API", linkage.keywords().to_owned()),
        // A header's unused functions cost nothing, and terms can only be read from text.
        ("NEEDS_TEXT", u8::from(matches!(linkage, Linkage::Static) || has_terms(model)).to_string()),
    ];
    macros(columns::definitions(&model.schema).into_iter().chain(others))
}

fn macros(definitions: impl Iterator<Item = (&'static str, String)>) -> String {
    definitions.map(|(name, value)| format!("#define SEEDSCAN_{name} {value}\n")).collect()
}
