//! The encoder as ONNX operators. Features of one kind are computed together, so the graph stays small.

use super::{
    graph::{Graph, Value},
    proto::Element,
};
use crate::{encode::Feature, math::Activation};

/// Features of one kind, each with `N` numbers.
struct Kind<const N: usize> {
    /// (rows, columns)
    matrix: Value,
    places: Vec<usize>,
    columns: Vec<usize>,
    numbers: Vec<[f32; N]>,
}

impl<const N: usize> Kind<N> {
    fn new(matrix: Value) -> Self {
        Self { matrix, places: Vec::new(), columns: Vec::new(), numbers: Vec::new() }
    }

    fn push(&mut self, place: usize, column: usize, numbers: [f32; N]) {
        self.places.push(place);
        self.columns.push(column);
        self.numbers.push(numbers);
    }

    /// `formula` gets the features' columns, and a vector of each of their numbers.
    fn compute(self, graph: &Graph, formula: impl Fn(Value, [Value; N]) -> Value) -> Option<(Value, Vec<usize>)> {
        (!self.places.is_empty()).then(|| {
            let vectors = std::array::from_fn(|index| graph.vector(self.numbers.iter().map(|numbers| numbers[index])));
            (formula(graph.columns(self.matrix, &self.columns), vectors), self.places)
        })
    }
}

impl Graph {
    /// (rows, features), as [`Feature::compute`] gives them.
    pub fn features(&self, columns: Value, features: &[Feature]) -> Value {
        let (mut raw, mut scaled, mut ramps) = (Kind::new(columns), Kind::new(columns), Kind::new(columns));
        let (mut missing, mut categories, mut parts) = (Kind::new(columns), Kind::new(columns), Vec::new());
        for (place, &feature) in features.iter().enumerate() {
            match feature {
                Feature::Raw { column } => raw.push(place, column, []),
                Feature::Scaled { column, median, scale, mean, gain } => {
                    scaled.push(place, column, [median, scale, mean, gain]);
                }
                Feature::Ramp { column, from, slope, at_median } => ramps.push(place, column, [from, slope, at_median]),
                Feature::Missing { column } => missing.push(place, column, []),
                Feature::Category { column, code } => categories.push(place, column, [code as f32]),
                Feature::OtherCategory { column, named } => {
                    let codes = categories.numbers[categories.numbers.len() - named..].as_flattened();
                    parts.push((self.other_category(self.columns(columns, &[column]), codes), vec![place]));
                }
            }
        }
        parts.extend(raw.compute(self, |x, []| x));
        parts.extend(scaled.compute(self, |x, [median, scale, mean, gain]| {
            let centred = self.clipped_line(x, [median, scale], [-Feature::LARGEST_SCALED, Feature::LARGEST_SCALED]);
            let log = self.activate(Activation::Rslog, self.zero_where_missing(x, centred));
            self.op("Mul", &[self.op("Sub", &[log, mean]), gain])
        }));
        parts.extend(ramps.compute(self, |x, [from, slope, at_median]| {
            self.zero_where_missing(x, self.op("Sub", &[self.clipped_line(x, [from, slope], [0.0, 1.0]), at_median]))
        }));
        parts.extend(missing.compute(self, |x, []| self.cast(self.op("IsNaN", &[x]), Element::Float)));
        parts.extend(categories.compute(self, |x, [codes]| self.equal(x, codes)));
        self.interleave(parts)
    }

    /// (rows, 1)
    fn other_category(&self, x: Value, named: &[f32]) -> Value {
        let mut other = self.scalar(1.0);
        if !named.is_empty() {
            let matches = self.equal(x, self.vector(named.iter().copied()));
            other = self.op("Sub", &[other, self.op("ReduceSum", &[matches, self.integers(&[1], [1])])]);
        }
        self.zero_where_missing(x, other)
    }

    fn clipped_line(&self, x: Value, [origin, slope]: [Value; 2], [low, high]: [f32; 2]) -> Value {
        let line = self.op("Mul", &[self.op("Sub", &[x, origin]), slope]);
        self.op("Clip", &[line, self.scalar(low), self.scalar(high)])
    }

    fn zero_where_missing(&self, x: Value, otherwise: Value) -> Value {
        self.op("Where", &[self.op("IsNaN", &[x]), self.scalar(0.0), otherwise])
    }

    fn equal(&self, x: Value, codes: Value) -> Value {
        self.cast(self.op("Equal", &[x, codes]), Element::Float)
    }
}
