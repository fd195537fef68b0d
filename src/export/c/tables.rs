//! The columns, features and weights, as the structures of `interface.c`.

use std::collections::BTreeSet;

use super::literals::{array, float, string};
use crate::{
    encode::Feature,
    math::Activation,
    model::Member,
    network::Unit,
    schema::{ColumnKind, Schema},
};

pub fn columns(schema: &Schema) -> String {
    let list = |name: &str, words: &[String]| {
        array(&format!("char *const {name}"), words.iter().map(|word| string(word)).chain(["NULL".to_owned()]))
    };
    let mut text = list("seedscan_missing", &[&[String::new()], &schema.missing[..]].concat());
    let mut columns = Vec::new();
    for (place, input) in schema.inputs.iter().enumerate() {
        let mut categories = "NULL".to_owned();
        if let ColumnKind::Category { values } = &input.kind {
            categories = format!("seedscan_categories_{place}");
            text += &list(&categories, values);
        }
        columns.push(format!("{{{}, {categories}}}", string(&input.name)));
    }
    text + &array("struct seedscan_column seedscan_columns", columns)
}

pub fn networks(members: &[Member]) -> String {
    let (mut text, mut networks, mut bins_written) = (String::new(), Vec::new(), BTreeSet::new());
    for (number, Member { bins, network, .. }) in members.iter().enumerate() {
        if bins_written.insert(bins) {
            let features = network.architecture.features.iter().copied().map(feature);
            text += &array(&format!("struct seedscan_feature seedscan_features_{bins}"), features);
        }
        let layers = network.units().into_iter().enumerate();
        let layers: Vec<_> =
            layers.map(|(depth, units)| layer(&format!("{number}_{depth}"), &units, &mut text)).collect();
        networks.push(format!("{{seedscan_features_{bins}, seedscan_layers_{number}, {}}}", layers.len()));
        text += &array(&format!("struct seedscan_layer seedscan_layers_{number}"), layers);
    }
    text + &array("struct seedscan_network seedscan_networks", networks)
}

fn feature(feature: Feature) -> String {
    let (kind, column, numbers) = match feature {
        Feature::Raw { column } => ("RAW", column, [0.0; 4]),
        Feature::Scaled { column, median, scale, mean, gain } => ("SCALED", column, [median, scale, mean, gain]),
        Feature::Ramp { column, from, slope, at_median } => ("RAMP", column, [from, slope, at_median, 1.0]),
        Feature::Missing { column } => ("MISSING", column, [0.0; 4]),
        Feature::Category { column, code } => ("CATEGORY", column, [code as f32, 0.0, 0.0, 0.0]),
        Feature::OtherCategory { column, .. } => ("OTHER_CATEGORY", column, [0.0; 4]),
    };
    format!("{{SEEDSCAN_{kind}, {column}, {}}}", numbers.map(float).join(", "))
}

/// Adds the layer's arrays to `text`, and gives the structure that points at them.
fn layer(id: &str, units: &[Unit], text: &mut String) -> String {
    let inputs = units[0].weights.len();
    let weights = (0..inputs).flat_map(|input| units.iter().map(move |unit| float(unit.weights[input])));
    *text += &array(&format!("float seedscan_weights_{id}"), weights);
    *text += &array(&format!("float seedscan_biases_{id}"), units.iter().map(|unit| float(unit.bias)));
    let activations = units.iter().map(|unit| activation(unit.activation));
    *text += &array(&format!("unsigned char seedscan_activations_{id}"), activations);
    format!("{{{inputs}, {}, seedscan_weights_{id}, seedscan_biases_{id}, seedscan_activations_{id}}}", units.len())
}

pub fn activation(activation: Activation) -> String {
    format!("SEEDSCAN_{}", activation.name().to_ascii_uppercase())
}
