//! The encoder as a graph. Features of one kind are computed together, so the graph stays small.

use super::{Cycle, Derived, Encoder, Feature, Rule};
use crate::graph::{Element, Unary, Value, interleave};

impl Encoder {
    /// The columns that [`Encoder::derive`] gives.
    pub fn graph<'g>(&self, inputs: Value<'g>) -> Value<'g> {
        let derived = self.derived.iter().map(|Derived { input, rule }| match (rule, inputs.gather([*input])) {
            (Rule::Cycle(it), minutes) => cycle(it, minutes),
            (Rule::Means(means), cell) => {
                means.first_day.map_or(cell, |first| days(cell).floor() - f64::from(first)).entries_in(&means.table)
            }
        });
        Value::concatenate(&[inputs].into_iter().chain(derived).collect::<Vec<_>>())
    }
}

fn days(minutes: Value<'_>) -> Value<'_> {
    minutes.cast(Element::F64) / 1_440.0
}

fn cycle<'g>(cycle: &Cycle, minutes: Value<'g>) -> Value<'g> {
    let days = if cycle.is_whole { days(minutes).floor() } else { days(minutes) } - cycle.from;
    let days = cycle.period.map_or(days, |period| days - (days / period).floor() * period);
    (days.clamp(cycle.low, cycle.high) - cycle.low).cast(Element::F32).unless(minutes.is_nan(), minutes)
}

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
        for (place, &feature) in features.iter().enumerate() {
            match feature {
                Self::Raw { column } => raw.push(place, column, []),
                Self::Scaled { column, median, scale, mean, gain } => {
                    scaled.push(place, column, [median, scale, mean, gain]);
                }
                Self::Ramp { column, from, slope, at_median } => ramps.push(place, column, [from, slope, at_median]),
                Self::Missing { column } => missing.push(place, column, []),
                Self::Category { column, code } => categories.push(place, column, [code as f32]),
                Self::OtherCategory { column, named: 0 } => present.push(place, column, []),
                Self::OtherCategory { column, named } => {
                    others.push(place, column, []);
                    spans.push(categories.places.len() - named..categories.places.len());
                }
            }
        }
        let is_present = |x: Value<'g>| x.equals(x).cast(Element::F32);
        let categories = categories.graph(columns, |x, [code]| x.equals(code).cast(Element::F32));
        // One running sum counts the matches of every column.
        let others = categories.as_ref().and_then(|&(matches, _)| {
            let (sums, firsts) = (matches.cumulative_sum(), || spans.iter().map(|span| span.start));
            others.graph(columns, |x, []| {
                let after_first = sums.gather(spans.iter().map(|span| span.end - 1)) - sums.gather(firsts());
                is_present(x) - matches.gather(firsts()) - after_first
            })
        });
        let parts = [
            raw.graph(columns, |x, []| x),
            scaled.graph(columns, |x, [median, scale, mean, gain]| {
                let largest = f64::from(Self::LARGEST_SCALED);
                let centred = ((x - median) * scale).clamp(-largest, largest).unless(x.is_nan(), 0.0);
                (centred.unary(Unary::SignedLog) - mean) * gain
            }),
            missing.graph(columns, |x, []| x.is_nan().cast(Element::F32)),
            categories,
            others,
            present.graph(columns, |x, []| is_present(x)),
            ramps.graph(columns, |x, [from, slope, at_median]| {
                (((x - from) * slope).clamp(0.0, 1.0) - at_median).unless(x.is_nan(), 0.0)
            }),
        ];
        interleave(parts.into_iter().flatten())
    }
}
