//! One input for each column, as it stands in a sample file.

use super::{
    graph::{Graph, Value},
    proto::{Attribute, Element},
};
use crate::{
    Result,
    export::spellings,
    schema::{ColumnKind, Schema},
};

impl Graph {
    /// (rows, inputs), as a reader of sample files gives them.
    pub fn named_inputs(&self, schema: &Schema) -> Result<Value> {
        let mut columns = Vec::new();
        for (place, input) in schema.inputs.iter().enumerate() {
            let column = match &input.kind {
                &ColumnKind::Number { offset } => {
                    self.number(self.column_input(place, Element::Double), offset, schema)
                }
                ColumnKind::Date { origin, .. } => self.minutes(self.column_input(place, Element::Int64), &[*origin]),
                ColumnKind::Category { values } => {
                    let missing = [String::new()].into_iter().chain(schema.missing.iter().cloned());
                    let mut codes = std::collections::BTreeMap::from_iter(missing.map(|word| (word, f32::NAN)));
                    codes.extend(spellings::others(schema, place, |_| true)?);
                    codes.extend(values.iter().cloned().zip((0..values.len()).map(|code| code as f32)));
                    let attributes = vec![
                        Attribute::of_strings("keys_strings", codes.keys().cloned().collect()),
                        Attribute::of_floats("values_floats", codes.into_values().collect()),
                        Attribute::of_float("default_float", values.len() as f32),
                    ];
                    self.learning_op("LabelEncoder", self.column_input(place, Element::String), attributes)
                }
            };
            columns.push(self.op("Unsqueeze", &[column, self.integers(&[1], [1])]));
        }
        Ok(self.op_with("Concat", &columns, "axis", 1))
    }

    fn number(&self, cell: Value, offset: f64, schema: &Schema) -> Value {
        let missing = schema.missing.iter().filter_map(|word| word.parse().ok().filter(|it: &f64| it.is_finite()));
        let input = self.cast(self.op("Sub", &[cell, self.double(offset)]), Element::Float);
        missing.fold(input, |input, number| {
            self.op("Where", &[self.op("Equal", &[cell, self.double(number)]), self.scalar(f32::NAN), input])
        })
    }
}
