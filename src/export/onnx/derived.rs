//! The derived columns as ONNX operators.

use super::{
    graph::{Graph, Value},
    proto::Element,
};
use crate::{
    encode::{Cycle, Derived, Means, Rule},
    model::Model,
    schema::ColumnKind,
};

/// Stands for a missing time.
const NO_TIME: i64 = i64::MIN;

impl Graph {
    /// (rows, inputs), from the inputs `inputs` and `times`. A date's cell in the first is not read.
    pub fn coded_inputs(&self, model: &Model) -> Value {
        let origins = model.schema.inputs.iter().enumerate().filter_map(|(input, column)| match column.kind {
            ColumnKind::Date { origin, .. } => Some((input, origin)),
            _ => None,
        });
        let (dates, origins): (Vec<usize>, Vec<i64>) = origins.unzip();
        let mut inputs = self.inputs(model.schema.inputs.len());
        if !dates.is_empty() {
            let others: Vec<usize> = (0..model.schema.inputs.len()).filter(|input| !dates.contains(input)).collect();
            let others = (!others.is_empty()).then(|| (self.columns(inputs, &others), others));
            inputs = self.interleave(
                others.into_iter().chain([(self.minutes(self.times(origins.len()), &origins), dates)]).collect(),
            );
        }
        inputs
    }

    /// (rows, columns), as `Encoder::derive` gives them.
    pub fn derived(&self, model: &Model, inputs: Value) -> Value {
        if model.encoder.derived.is_empty() {
            return inputs;
        }
        let derived = model.encoder.derived.iter().map(|Derived { input, rule }| match rule {
            Rule::Cycle(cycle) => self.cycle(cycle, self.columns(inputs, &[*input])),
            Rule::Means(means) => self.means(means, self.columns(inputs, &[*input])),
        });
        self.op_with("Concat", &[inputs].into_iter().chain(derived).collect::<Vec<_>>(), "axis", 1)
    }

    pub fn minutes(&self, seconds: Value, origins: &[i64]) -> Value {
        let origins = self.cast(self.integers(&[origins.len()], origins.iter().copied()), Element::Double);
        let minutes =
            self.op("Div", &[self.op("Sub", &[self.cast(seconds, Element::Double), origins]), self.double(60.0)]);
        let is_missing = self.op("Equal", &[seconds, self.integers(&[], [NO_TIME])]);
        self.op("Where", &[is_missing, self.scalar(f32::NAN), self.cast(minutes, Element::Float)])
    }

    fn days(&self, minutes: Value) -> Value {
        self.op("Div", &[self.cast(minutes, Element::Double), self.double(1_440.0)])
    }

    fn cycle(&self, cycle: &Cycle, minutes: Value) -> Value {
        let days = if cycle.is_whole { self.op("Floor", &[self.days(minutes)]) } else { self.days(minutes) };
        let days = self.op("Sub", &[days, self.double(cycle.from)]);
        let days = cycle.period.map(|period| self.double(period)).map_or(days, |period| {
            self.op("Sub", &[days, self.op("Mul", &[period, self.op("Floor", &[self.op("Div", &[days, period])])])])
        });
        let held = self.op("Clip", &[days, self.double(cycle.low), self.double(cycle.high)]);
        let held = self.cast(self.op("Sub", &[held, self.double(cycle.low)]), Element::Float);
        self.op("Where", &[self.op("IsNaN", &[minutes]), minutes, held])
    }

    fn means(&self, means: &Means, cell: Value) -> Value {
        let key = means.first_day.map_or(cell, |first| {
            self.cast(
                self.op("Sub", &[self.op("Floor", &[self.days(cell)]), self.double(first.into())]),
                Element::Float,
            )
        });
        let end = self.scalar(means.table.len() as f32);
        let is_known = self.op("And", &[self.op("Greater", &[key, self.scalar(-1.0)]), self.op("Less", &[key, end])]);
        let key = self.cast(self.op("Where", &[is_known, key, end]), Element::Int64);
        self.op_with("Gather", &[self.vector(means.table.iter().copied().chain([0.0])), key], "axis", 0)
    }
}
