//! The derived columns as C functions.

use super::literals::{array, double, float};
use crate::{
    encode::{Cycle, Derived, Rule},
    model::Model,
    schema::ColumnKind,
};

/// Empty for a model that has none.
pub fn text(model: &Model) -> Option<String> {
    let (mut tables, mut lines) = (String::new(), String::new());
    for (column, Derived { input, rule }) in (model.encoder.inputs()..).zip(&model.encoder.derived) {
        let value = match rule {
            Rule::Cycle(Cycle { from, period, low, high, is_whole }) => {
                let numbers = [*from, period.unwrap_or(0.0), *low, *high].map(double).join(", ");
                format!("seedscan_cycle(inputs[{input}], {}, {numbers})", u8::from(*is_whole))
            }
            Rule::Means(means) => {
                tables += &array(&format!("float seedscan_means_{column}"), means.table.iter().copied().map(float));
                let day = |first| format!("floor(inputs[{input}] / 1440.0) - ({first})");
                let key = means.first_day.map_or(format!("inputs[{input}]"), day);
                format!("seedscan_mean(seedscan_means_{column}, {}, {key})", means.table.len())
            }
        };
        lines += &format!("    columns[{column}] = {value};\n");
    }
    let origins = model.schema.inputs.iter().map(|input| match input.kind {
        ColumnKind::Date { origin, .. } => double(origin as f64),
        _ => "NAN".to_owned(),
    });
    let (origins, functions) = (array("double seedscan_origins", origins), include_str!("derived.c"));
    let copy = "    memcpy(columns, inputs, SEEDSCAN_INPUTS * sizeof *inputs);\n";
    let derive = format!("static void seedscan_derive(const float *inputs, float *columns) {{\n{copy}{lines}}}\n");
    (!lines.is_empty()).then(|| format!("{tables}{origins}\n{functions}\n{derive}"))
}
