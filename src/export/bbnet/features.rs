//! The encoder as layers: none for raw inputs, one for signed logs, and two if there are ramps.

use super::{
    ramps::{Ramps, ends},
    sum::Sum,
};
use crate::{
    encode::{Encoding, Feature},
    math::Activation::{Linear, Rslog},
    model::Model,
    store::bbnet::Cell,
};

/// A median more than this many spreads from zero is subtracted in a layer of its own, where it rounds no digits away.
const FURTHEST_MEDIAN: f32 = 8.0;

/// Adds the layers, and gives each member's features in terms of the last. The model takes only numbers, none missing.
pub fn fold(model: &Model, layers: &mut Vec<Vec<Cell>>) -> Vec<Vec<Sum>> {
    let encodings = &model.encoder.columns;
    let bin = |column: usize, from, slope| match &encodings[column] {
        Encoding::Number(scaling) => ends(from, slope, &scaling.knots),
        _ => ends(from, slope, &[]),
    };
    let mut edges = vec![Vec::new(); encodings.len()];
    let (mut is_scaled, mut takes_two_layers) = (false, false);
    for &feature in model.members.iter().flat_map(|member| &member.network.architecture.features) {
        if let Feature::Scaled { median, scale, .. } = feature {
            is_scaled = true;
            takes_two_layers |= (median * scale).abs() > FURTHEST_MEDIAN;
        } else if let Feature::PiecewiseLinear { column, from, slope, .. } = feature {
            edges[column].extend(bin(column, from, slope));
            takes_two_layers = true;
        }
    }

    let mut added = [Vec::new(), Vec::new()];
    let mut columns = Vec::new();
    for (column, (encoding, edges)) in encodings.iter().zip(edges).enumerate() {
        let (median, scale, activation) = match encoding {
            Encoding::Number(scaling) => (scaling.median.into(), scaling.scale.into(), Rslog),
            _ => (0.0, 1.0, Linear),
        };
        let input = Sum::of_cell(column);
        let mut plain = input.plus(-median);
        if takes_two_layers {
            plain = plain.through(Linear, &mut added[0]);
        }
        if is_scaled {
            plain = plain.times(scale).through(activation, &mut added[1]);
        }
        columns.push((plain, Ramps::new(&input, edges, &mut added)));
    }
    layers.extend(added.into_iter().filter(|layer| !layer.is_empty()));

    let sum = |&feature: &Feature| match feature {
        Feature::Raw { column } => columns[column].0.clone(),
        Feature::Scaled { column, mean, gain, .. } => columns[column].0.plus((-mean).into()).times(gain.into()),
        Feature::PiecewiseLinear { column, from, slope, at_median } => {
            columns[column].1.between(bin(column, from, slope)).plus((-at_median).into())
        }
        Feature::Periodic { .. }
        | Feature::Missing { .. }
        | Feature::Category { .. }
        | Feature::OtherCategory { .. } => Sum::default(),
    };
    model.members.iter().map(|member| member.network.architecture.features.iter().map(sum).collect()).collect()
}
