//! The input columns, as the structures of `interface.c`, and the functions that read their cells.

use std::collections::HashMap;

use super::{constants::Constants, literals::double};
use crate::{
    Result,
    export::spellings,
    schema::{ColumnKind, NumberScale, Schema, loose_form},
    source::{DURATION, DateStyle, measure_stem},
    spec::{Named, ReadingRules},
};

pub const FUNCTIONS: &str = concat!(
    include_str!("cells/text.c"),
    "\n",
    include_str!("cells/numbers.c"),
    "\n",
    include_str!("cells/categories.c"),
    "\n",
    include_str!("cells/dates.c"),
    "\n",
    include_str!("cells/row.c"),
);

/// Those of a column's structure, without its pointers.
const COLUMN_BYTES: usize = 27;

/// The macros that those functions need.
pub fn definitions(schema: &Schema) -> [(&'static str, String); 5] {
    [
        ("COLUMNS", schema.inputs.len().to_string()),
        ("RULES", (schema.rules as u8 + 1).to_string()),
        ("DECIMAL_MARK", schema.decimal_mark.map_or("0".to_owned(), |mark| format!("'{}'", char::from(mark.byte())))),
        ("LOG_SHIFT", double(NumberScale::LOG_SHIFT)),
        ("LARGEST_DIVIDED", double(NumberScale::LARGEST)),
    ]
}

pub fn add(schema: &Schema, constants: &mut Constants) -> Result<()> {
    constants.texts("seedscan_missing", [String::new()].iter().chain(&schema.missing));
    let mut columns = Vec::new();
    for (place, input) in schema.inputs.iter().enumerate() {
        let (mut lists, mut origin, mut style) =
            ([(); 3].map(|()| "NULL".to_owned()), "NAN".to_owned(), DateStyle::default());
        match &input.kind {
            ColumnKind::Number { .. } | ColumnKind::Ragged(_) => {}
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
            ColumnKind::Date { origin: seconds, style: own } => (origin, style) = (double(*seconds as f64), *own),
        }
        let (notation, unit) = match measure_stem(&input.unit) {
            _ if input.kind.vocabulary().is_some() => ("TERMS", ""),
            _ if style.prefers_clocks => ("DOTTED_CLOCKS", ""),
            _ if input.unit == DURATION => ("DURATIONS", ""),
            Some(stem) => ("MEASURES", stem),
            None => ("USUAL_NOTATION", input.unit.as_str()),
        };
        let divisor = double(match input.scale {
            NumberScale::Plain => 1.0,
            NumberScale::Divided(power) => power,
            NumberScale::Logarithmic => 0.0,
        });
        let order = style.order.map_or("NO_ORDER".to_owned(), |order| order.name().to_ascii_uppercase());
        let dates = format!(
            "SEEDSCAN_{order}, {}, {}, {}",
            u8::from(style.is_strict),
            style.last_year,
            style.usual_time.unwrap_or(0)
        );
        let (name, unit, lists) = (constants.string(&input.name), constants.string(unit), lists.join(", "));
        columns.push(format!("{{{name}, {unit}, {lists}, {divisor}, {origin}, SEEDSCAN_{notation}, {dates}}}"));
    }
    constants.add("struct seedscan_column seedscan_columns", COLUMN_BYTES, columns);
    Ok(())
}
