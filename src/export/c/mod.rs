//! A model as one C99 file: its own tables, between an interface and functions that are the same for every model.

mod derived;
mod literals;
mod tables;
mod tasks;

use crate::{
    encode::Feature,
    math::Activation,
    math::random::hash_name,
    model::Model,
    schema::{ColumnKind, Schema},
};
use literals::{float, string};
use tasks::TaskParts;

/// How `seedscan_outputs` opens if there are derived columns.
const DERIVE: &str = "{\n    float columns[SEEDSCAN_COLUMNS];\n    seedscan_derive(inputs, columns);\n";

#[derive(Clone, Copy)]
pub enum Linkage {
    External,
    /// For a header, which several files of one program may include.
    Static,
}

pub fn text(model: &Model, linkage: Linkage) -> String {
    let task = tasks::parts(&model.task);
    let (derived, outputs) = match derived::text(model) {
        Some(derived) => (
            derived + "\n",
            include_str!("outputs.c").replace("inputs, outputs);", "columns, outputs);").replacen("{\n", DERIVE, 1),
        ),
        None => (String::new(), include_str!("outputs.c").to_owned()),
    };
    let sections = [
        &definitions(model, &task, linkage),
        include_str!("includes.c"),
        task.interface,
        include_str!("interface.c"),
        &tables::columns(&model.schema),
        &tables::networks(&model.members),
        include_str!("networks.c"),
        &(derived + &outputs),
        &task.functions,
        &column_functions(&model.schema),
    ];
    let body = sections.join("\n");
    // With a guard of its own, a second model in one source file fails to compile instead of being skipped.
    let guard = format!("SEEDSCAN_{}", hash_name('m', body.as_bytes()).to_ascii_uppercase());
    format!("{}\n#ifndef {guard}\n#define {guard}\n\n{body}\n#endif\n", introduction(model, &task))
}

/// A word such as `None` is missing only in the columns that do not have it as a category. Other models need no such
/// test, and their files stay as they were.
fn column_functions(schema: &Schema) -> String {
    const FOR_MISSING: &str = "    if (text == NULL ||";
    const FOR_KNOWN: &str = "    if (text != NULL) {
        const long code = seedscan_find(seedscan_columns[input].categories, text);
        if (seedscan_columns[input].categories[code] != NULL) return (float)code;
    }
";
    let has_missing_word = schema.inputs.iter().any(|input| {
        matches!(&input.kind, ColumnKind::Category { values } if values.iter().any(|it| schema.missing.contains(it)))
    });
    let before = if has_missing_word { FOR_KNOWN } else { "" };
    include_str!("columns.c").replacen(FOR_MISSING, &format!("{before}{FOR_MISSING}"), 1)
}

fn introduction(model: &Model, task: &TaskParts) -> String {
    let mut lines = vec![
        format!("A {} exported by seedscan {}. C99; link with -lm.", task.noun, env!("CARGO_PKG_VERSION")),
        "It allocates nothing and keeps no state, so any thread may call it.".to_owned(),
        String::new(),
        task.rule.clone(),
    ];
    lines.extend(model.tags.iter().map(|(key, value)| format!("Tag: {} = {}", string(key), string(value))));
    lines.push("Inputs, unscaled, with NaN for a missing value:".to_owned());
    lines.extend(model.schema.inputs.iter().enumerate().map(|(place, input)| {
        let kind = match input.kind {
            ColumnKind::Number { .. } => "",
            ColumnKind::Category { .. } => ", from seedscan_category",
            ColumnKind::Date { .. } => ", from seedscan_time",
        };
        format!("{place:>5}  {}{kind}", string(&input.name))
    }));
    let lines: String = lines.iter().map(|line| format!(" * {line}").trim_end().to_owned() + "\n").collect();
    format!("/*\n{lines} */\n")
}

fn definitions(model: &Model, task: &TaskParts, linkage: Linkage) -> String {
    let layers = model.members.iter().flat_map(|member| &member.network.architecture.layers);

    let api = match linkage {
        Linkage::External => "extern",
        Linkage::Static => "static inline",
    };
    let sizes = [
        ("INPUTS", model.schema.inputs.len().to_string()),
        ("OUTPUTS", model.task.outputs().to_string()),
        ("WIDEST", layers.map(|layer| layer.size.units).fold(1, usize::max).to_string()),
    ];
    let constants = [
        ("MSIG_GAIN", float(Activation::MSIG_GAIN)),
        ("LARGEST_SCALED", float(Feature::LARGEST_SCALED)),
        ("API", api.to_owned()),
    ];
    let columns = (!model.encoder.derived.is_empty()).then(|| ("COLUMNS", model.encoder.columns.len().to_string()));
    sizes
        .iter()
        .chain(&columns)
        .chain(&task.definitions)
        .chain(&constants)
        .map(|(name, value)| format!("#define SEEDSCAN_{name} {value}\n"))
        .collect()
}
