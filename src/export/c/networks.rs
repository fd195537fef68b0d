//! Each network as a function of its own, whose sizes the compiler knows.

use std::collections::BTreeMap;

use super::{constants::Constants, literals::float};
use crate::{
    encode::Feature,
    math::Activation,
    model::{Member, Model},
    network::Unit,
};

/// The features of one kind stand together, so that each kind is one plain loop. With the bytes of its structure.
const KINDS: [(&str, usize); 6] =
    [("raw", 4), ("scaled", 20), ("gap", 4), ("category", 8), ("other", 12), ("ramp", 16)];

/// The functions, which end with `seedscan_outputs`.
pub fn text(model: &Model, constants: &mut Constants) -> String {
    let (mut text, mut calls, mut orders) = (String::new(), String::new(), BTreeMap::new());
    for (number, Member { bins, network, .. }) in model.members.iter().enumerate() {
        let features = &network.architecture.features;
        let order = orders.entry(bins).or_insert_with(|| encoder(*bins, features, constants, &mut text));
        let mut layers = network.units();
        layers[0].iter_mut().for_each(|unit| unit.weights = order.iter().map(|&place| unit.weights[place]).collect());
        let sizes = layers.iter().enumerate().map(|(depth, units)| format!(", values_{}[{}]", depth + 1, units.len()));
        text += &format!(
            "static void seedscan_network_{number}(const float *columns, float *totals) {{\n    \
             float values_0[{}]{};\n    seedscan_encode_{bins}(columns, values_0);\n",
            features.len(),
            sizes.collect::<String>()
        );
        text.extend(
            layers
                .iter()
                .enumerate()
                .map(|(depth, units)| layer(&format!("{number}_{depth}"), depth, units, constants)),
        );
        text += &format!(
            "    SEEDSCAN_EACH(output, SEEDSCAN_OUTPUTS) totals[output] += values_{}[output];\n}}\n\n",
            layers.len()
        );
        calls += &format!("    seedscan_network_{number}(columns, outputs);\n");
    }
    let columns = match model.encoder.derived.is_empty() {
        true => "const float *columns = inputs;",
        false => "float columns[SEEDSCAN_COLUMNS];\n    seedscan_derive(inputs, columns);",
    };
    text + &format!(
        "/* The networks' mean outputs, before any sigmoid. */\n\
         static void seedscan_outputs(const float *inputs, float *outputs) {{\n    {columns}\n    \
         SEEDSCAN_EACH(output, SEEDSCAN_OUTPUTS) outputs[output] = 0.0f;\n{calls}    \
         SEEDSCAN_EACH(output, SEEDSCAN_OUTPUTS) outputs[output] /= {}.0f;\n}}\n",
        model.members.len()
    )
}

/// Adds the function that works the features out, and gives their order in it.
fn encoder(bins: usize, features: &[Feature], constants: &mut Constants, text: &mut String) -> Vec<usize> {
    let mut kinds: [Vec<(usize, String)>; KINDS.len()] = Default::default();
    let before_categories = features
        .iter()
        .filter(|it| matches!(it, Feature::Raw { .. } | Feature::Scaled { .. } | Feature::Missing { .. }))
        .count();
    for (place, &feature) in features.iter().enumerate() {
        let floats = |numbers: &[f32]| numbers.iter().map(|&number| format!(", {}", float(number))).collect::<String>();
        let (kind, numbers) = match feature {
            Feature::Raw { .. } => (0, String::new()),
            Feature::Scaled { median, scale, mean, gain, .. } => (1, floats(&[median, scale, mean, gain])),
            Feature::Missing { .. } => (2, String::new()),
            Feature::Category { code, .. } => (3, floats(&[code as f32])),
            Feature::OtherCategory { named, .. } => {
                (4, format!(", {}, {named}", before_categories + kinds[3].len() - named))
            }
            Feature::Ramp { from, slope, at_median, .. } => (5, floats(&[from, slope, at_median])),
        };
        kinds[kind].push((place, format!("{{{}{numbers}}}", feature.column())));
    }
    let mut order = Vec::new();
    *text += &format!("static void seedscan_encode_{bins}(const float *restrict columns, float *restrict values) {{\n");
    for ((kind, size), items) in KINDS.into_iter().zip(kinds).filter(|(_, items)| !items.is_empty()) {
        let (table, first, count) = (format!("seedscan_{kind}_{bins}"), order.len(), items.len());
        *text += &format!(
            "    SEEDSCAN_EACH(it, {count}) values[{first} + it] = seedscan_{kind}_of({table} + it, columns{});\n",
            if kind == "other" { ", values" } else { "" }
        );
        order.extend(items.iter().map(|&(place, _)| place));
        constants.add(
            &format!("struct seedscan_{kind}_feature {table}"),
            size,
            items.into_iter().map(|(_, item)| item),
        );
    }
    *text += "}\n\n";
    order
}

/// Adds the layer's arrays, and gives its lines.
fn layer(id: &str, depth: usize, units: &[Unit], constants: &mut Constants) -> String {
    let (inputs, count, values) = (units[0].weights.len(), units.len(), format!("values_{}", depth + 1));
    constants.floats(
        &format!("seedscan_weights_{id}"),
        (0..inputs).flat_map(|input| units.iter().map(move |unit| unit.weights[input])),
    );
    constants.floats(&format!("seedscan_biases_{id}"), units.iter().map(|unit| unit.bias));
    let mut applied = activation(units[0].activation);
    if units.iter().any(|unit| unit.activation != units[0].activation) {
        constants.add(
            &format!("unsigned char seedscan_activations_{id}"),
            1,
            units.iter().map(|unit| activation(unit.activation)),
        );
        applied = format!("seedscan_activations_{id}[unit]");
    }
    format!(
        "    SEEDSCAN_LAYER(seedscan_weights_{id}, seedscan_biases_{id}, values_{depth}, {inputs}, {values}, {count})\n    \
         SEEDSCAN_EACH(unit, {count}) {values}[unit] = seedscan_activate({applied}, {values}[unit]);\n"
    )
}

pub fn activation(activation: Activation) -> String {
    format!("SEEDSCAN_{}", activation.name().to_ascii_uppercase())
}
