//! The derived columns as C functions.

use super::{constants::Constants, literals::double};
use crate::{
    encode::{Cycle, Derived, Rule},
    model::Model,
};

/// Empty for a model that has none.
pub fn text(model: &Model, constants: &mut Constants) -> String {
    let mut lines = String::new();
    for (column, Derived { input, rule }) in (model.encoder.inputs()..).zip(&model.encoder.derived) {
        let value = match rule {
            Rule::Cycle(Cycle { from, period, low, high, is_whole }) => {
                constants.bytes += 4 * size_of::<f64>();
                let numbers = [*from, period.unwrap_or(0.0), *low, *high].map(double).join(", ");
                format!("seedscan_cycle(inputs[{input}], {}, {numbers})", u8::from(*is_whole))
            }
            Rule::Means(means) => {
                constants.floats(&format!("seedscan_means_{column}"), means.table.iter().copied());
                let day = |first| format!("floor(inputs[{input}] / 1440.0) - ({first})");
                let key = means.first_day.map_or(format!("inputs[{input}]"), day);
                format!("seedscan_mean(seedscan_means_{column}, {}, {key})", means.table.len())
            }
        };
        lines += &format!("    columns[{column}] = {value};\n");
    }

    let copy = "    memcpy(columns, inputs, SEEDSCAN_INPUTS * sizeof *inputs);\n";
    let derive = format!("static void seedscan_derive(const float *inputs, float *columns) {{\n{copy}{lines}}}\n");
    if lines.is_empty() { lines } else { format!("{}\n{derive}", include_str!("derived.c")) }
}
