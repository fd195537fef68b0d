//! The input columns, as the structures of `interface.c`.

use std::collections::HashMap;

use super::{constants::Constants, literals::double};
use crate::{
    Result,
    export::spellings,
    schema::{ColumnKind, Schema, loose_form},
    spec::{DateOrder, ReadingRules},
};

pub fn add(schema: &Schema, constants: &mut Constants) -> Result<()> {
    constants.texts("seedscan_missing", [String::new()].iter().chain(&schema.missing));
    let mut columns = Vec::new();
    for (place, input) in schema.inputs.iter().enumerate() {
        let (mut lists, mut origin, mut order) = ([(); 3].map(|()| "NULL".to_owned()), "NAN".to_owned(), 0);
        match &input.kind {
            ColumnKind::Number { .. } => {}
            ColumnKind::Category { values } => {
                // `seedscan_category` works the others out.
                let mut alike = HashMap::<String, usize>::new();
                values.iter().for_each(|value| *alike.entry(loose_form(value)).or_default() += 1);
                let is_listed =
                    |value: &str| schema.rules < ReadingRules::V2 || !value.is_ascii() || alike[&loose_form(value)] > 1;
                let (texts, codes): (Vec<_>, Vec<_>) = spellings::others(schema, place, is_listed)?.into_iter().unzip();
                lists = ["categories", "spellings", "codes"].map(|name| format!("seedscan_{name}_{place}"));
                constants.texts(&lists[0], values);
                constants.texts(&lists[1], &texts);
                constants.floats(&lists[2], codes.into_iter().chain([values.len() as f32]));
            }
            ColumnKind::Date { origin: seconds, style } => {
                origin = double(*seconds as f64);
                order = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd]
                    .iter()
                    .position(|it| Some(*it) == style.order)
                    .map_or(0, |it| it + 1);
            }
        }
        let (name, unit) = (constants.string(&input.name), constants.string(&input.unit));
        columns.push(format!("{{{name}, {unit}, {}, {origin}, {order}}}", lists.join(", ")));
    }
    constants.add("struct seedscan_column seedscan_columns", 12, columns);
    Ok(())
}
