//! Features as a graph. Those of one kind are computed together, so the graph stays small.

use super::{
    Feature,
    columns::{category, number, periodic},
};
use crate::graph::{Element, Value, interleave};

/// The features of one kind, each with `N` numbers.
struct Kind<const N: usize> {
    places: Vec<usize>,
    columns: Vec<usize>,
    numbers: Vec<[f32; N]>,
}

impl<const N: usize> Kind<N> {
    fn new() -> Self {
        Self { places: Vec::new(), columns: Vec::new(), numbers: Vec::new() }
    }

    fn push(&mut self, place: usize, column: usize, numbers: [f32; N]) {
        self.places.push(place);
        self.columns.push(column);
        self.numbers.push(numbers);
    }

    /// `formula` gets the features' cells, and a vector of each of their numbers.
    fn graph<'g>(
        self,
        columns: Value<'g>,
        formula: impl FnOnce(Value<'g>, [Value<'g>; N]) -> Value<'g>,
    ) -> Option<(Value<'g>, Vec<usize>)> {
        let vector = |index: usize| columns.graph.vector(Element::F32, self.numbers.iter().map(|it| it[index]));
        let vectors = (!self.places.is_empty()).then(|| std::array::from_fn(vector))?;
        Some((formula(columns.gather(self.columns), vectors), self.places))
    }
}

impl Feature {
    /// What [`Feature::compute`] gives for each of `features`.
    pub fn graph<'g>(features: &[Self], columns: Value<'g>) -> Value<'g> {
        let (mut raw, mut scaled, mut ramps, mut missing) = (Kind::new(), Kind::new(), Kind::new(), Kind::new());
        let (mut categories, mut present, mut others, mut spans) = (Kind::new(), Kind::new(), Kind::new(), Vec::new());
        let mut waves = Kind::new();
        for (place, &feature) in features.iter().enumerate() {
            match feature {
                Self::Raw { column } => raw.push(place, column, []),
                Self::Scaled { column, median, scale, mean, gain } => {
                    scaled.push(place, column, [median, scale, mean, gain]);
                }
                Self::PiecewiseLinear { column, from, slope, at_median } => {
                    ramps.push(place, column, [from, slope, at_median])
                }
                Self::Periodic { scaled: source, frequency, phase, height, .. } => {
                    waves.push(place, scaled.places.partition_point(|&it| it < source), [frequency, phase, height]);
                }
                Self::Missing { column } => missing.push(place, column, []),
                Self::Category { column, code } => categories.push(place, column, [code as f32]),
                Self::OtherCategory { column, named: 0 } => present.push(place, column, []),
                Self::OtherCategory { column, named } => {
                    others.push(place, column, []);
                    spans.push(categories.places.len() - named..categories.places.len());
                }
            }
        }
        let categories = categories.graph(columns, |x, [code]| category::named_graph(x, code));
        let named = categories.as_ref().map(|&(named, _)| named);
        let scaled = scaled.graph(columns, number::scaled_graph);
        let waves = scaled.as_ref().and_then(|&(scaled, _)| waves.graph(scaled, periodic::wave_graph));
        let parts = [
            raw.graph(columns, |x, []| x),
            scaled,
            missing.graph(columns, |x, []| x.is_nan().cast(Element::F32)),
            categories,
            named.and_then(|named| others.graph(columns, |x, []| category::other_graph(x, named, &spans))),
            present.graph(columns, |x, []| category::named_graph(x, x)),
            ramps.graph(columns, number::ramp_graph),
            waves,
        ];
        interleave(parts.into_iter().flatten())
    }
}
