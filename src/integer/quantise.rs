//! Post-training quantisation of a plain ReLU network, a layer at a time. Each unit gets a scale of its own, and a bias
//! that makes up for the mean error of its rounded weights.

use ndarray::{Array2, ArrayView1};

use super::{
    IntegerInput, IntegerNetwork, IntegerUnit, LARGEST_ACTIVATION, LARGEST_SUMS, Number,
    input::{self, LARGEST_NUMBER, RAMP_BITS, SCALED_BITS},
};
use crate::{
    encode::{Encoding, Feature, Scaling},
    network::{Network, Unit},
};

const LEAST_STEP: f64 = 1e-20;

/// A float input of a layer, as a constant plus multiples of the integer ones at some places.
struct Affine {
    constant: f64,
    terms: Vec<(usize, f64)>,
}

impl Number {
    fn fit(scaling: &Scaling, cells: ArrayView1<'_, f32>) -> Self {
        let ends = |[low, high]: [f32; 2], &cell: &f32| [low.min(cell), high.max(cell)];
        let [low, high] = cells.iter().chain(&scaling.knots).fold([scaling.median; 2], ends);
        let room = f64::from(LARGEST_NUMBER) / f64::from(high.max(-low).max(f32::MIN_POSITIVE));
        let decimals = libm::log10(room).floor() as i32;
        let whole = |cell: f32| {
            ((f64::from(cell) * libm::exp10(decimals.into())).round() as i32).clamp(-LARGEST_NUMBER, LARGEST_NUMBER)
        };
        Self {
            decimals,
            low: whole(low),
            high: whole(high),
            median: whole(scaling.median),
            spread: whole(1.0 / scaling.scale).max(1),
            knots: scaling.knots.iter().copied().map(whole).collect(),
            marks_missing: scaling.marks_missing,
        }
    }
}

impl IntegerNetwork {
    /// `columns` are training rows, whose ranges become those of the inputs and units. With `is_softmax` the outputs
    /// share one scale. `None` unless each column is a number or a category, and the weights are of a usual size.
    pub fn of(network: &Network, encodings: &[Encoding], columns: &Array2<f32>, is_softmax: bool) -> Option<Self> {
        let input = |(encoding, cells): (&Encoding, _)| match encoding {
            Encoding::Number(scaling) => Some(IntegerInput::Number(Number::fit(scaling, cells))),
            Encoding::Category { codes, .. } => Some(IntegerInput::Category(codes.clone())),
            _ => None,
        };
        let inputs = encodings.iter().zip(columns.columns()).map(input).collect::<Option<Vec<_>>>()?;
        let mut rows = Vec::from_iter(columns.rows().into_iter().map(|row| input::features(&inputs, row)));
        let (mut floats, all) = (in_integers(&network.architecture.features, &inputs)?, network.units());
        let (mut layers, mut steps) = (Vec::new(), Vec::new());
        for (depth, units) in (1..).zip(&all) {
            let mean = |place: usize| rows.iter().map(|row| f64::from(row[place])).sum::<f64>() / rows.len() as f64;
            let (means, is_last) = (Vec::from_iter((0..rows.first()?.len()).map(mean)), depth == all.len());
            let exact = Vec::from_iter(units.iter().map(|unit| Exact::of(unit, &floats, means.len())));
            steps = exact.iter().map(|it| it.step(LARGEST_SUMS[usize::from(is_last)])).collect();
            if is_last && is_softmax {
                steps = vec![steps.iter().copied().fold(0.0, f64::max); steps.len()];
            }
            let mut layer = Vec::from_iter(exact.iter().zip(&steps).map(|(it, &step)| it.rounded(step, &means)));
            if !is_last {
                layer.iter_mut().for_each(|unit| unit.fit_shift(&rows));
                rows.iter_mut().for_each(|row| *row = layer.iter().map(|unit| unit.activation(row)).collect());
                let float = |place: usize| Affine {
                    constant: 0.0,
                    terms: vec![(place, steps[place] * f64::from(1 << layer[place].shift))],
                };
                floats = (0..layer.len()).map(float).collect();
            }
            layers.push(layer);
        }
        let integer = Self { inputs, layers, steps: steps.into_iter().map(|step| step as f32).collect() };
        integer.is_sound(encodings.len(), network.architecture.outputs()).then_some(integer)
    }
}

fn in_integers(features: &[Feature], inputs: &[IntegerInput]) -> Option<Vec<Affine>> {
    let starts = Vec::from_iter(
        (0..=inputs.len()).map(|input| inputs[..input].iter().map(IntegerInput::features).sum::<usize>()),
    );
    let (mut ramps, step) = (vec![0; inputs.len()], 1.0 / f64::from(1 << RAMP_BITS));
    let affine = |&feature: &Feature| {
        let (column, single) =
            (feature.column(), |constant, place, step| Some(Affine { constant, terms: vec![(place, step)] }));
        let places = starts[column]..starts[column + 1];
        match (feature, &inputs[column]) {
            (Feature::Scaled { median, scale, mean, gain, .. }, IntegerInput::Number(number)) => {
                let [low, high] = [number.low, number.high].map(|end| {
                    let centred = (f64::from(end) / number.factor() - f64::from(median)) * f64::from(scale);
                    (libm::log1p(centred.abs()).copysign(centred) - f64::from(mean)) * f64::from(gain)
                });
                let step = (high - low) / f64::from(1 << SCALED_BITS);
                single(low + step / 2.0, places.start, step)
            }
            (Feature::PiecewiseLinear { at_median, .. }, _) => {
                ramps[column] += 1;
                single(-f64::from(at_median), places.start + ramps[column], step)
            }
            (Feature::Category { code, .. }, IntegerInput::Category(codes)) => {
                single(0.0, places.start + codes.binary_search(&code).ok()?, step)
            }
            (Feature::OtherCategory { .. }, _) => {
                Some(Affine { constant: 1.0, terms: places.map(|place| (place, -step)).collect() })
            }
            (Feature::Missing { .. }, _) => single(0.0, places.end - 1, step),
            _ => None,
        }
    };
    features.iter().map(affine).collect()
}

/// A unit on the integer inputs, before its weights are rounded.
struct Exact {
    bias: f64,
    weights: Vec<f64>,
}

impl Exact {
    fn of(unit: &Unit, floats: &[Affine], inputs: usize) -> Self {
        let mut exact = Self { bias: unit.bias.into(), weights: vec![0.0; inputs] };
        for (&weight, Affine { constant, terms }) in unit.weights.iter().zip(floats) {
            exact.bias += f64::from(weight) * constant;
            terms.iter().for_each(|&(place, step)| exact.weights[place] += f64::from(weight) * step);
        }
        exact
    }

    /// The finest at which its weights fit a byte, and its sum stays within `largest`. Rounding at most doubles a weight,
    /// and moves the bias by as much again.
    fn step(&self, largest: i64) -> f64 {
        let sizes = || self.weights.iter().map(|weight| weight.abs());
        let sum = self.bias.abs() + 3.0 * sizes().sum::<f64>() * f64::from(LARGEST_ACTIVATION);
        (sizes().fold(0.0, f64::max) / f64::from(i8::MAX)).max(sum / (0.99 * largest as f64)).max(LEAST_STEP)
    }

    fn rounded(&self, step: f64, means: &[f64]) -> IntegerUnit {
        let weights = Vec::from_iter(self.weights.iter().map(|weight| (weight / step).round() as i8));
        let errors = self
            .weights
            .iter()
            .zip(&weights)
            .zip(means)
            .map(|((exact, &rounded), mean)| (exact / step - f64::from(rounded)) * mean);
        IntegerUnit { bias: (self.bias / step + errors.sum::<f64>()).round() as i32, shift: 0, weights }
    }
}

impl IntegerUnit {
    /// The least at which none of the `rows` saturates. Half a step in the bias makes it round to the nearest.
    fn fit_shift(&mut self, rows: &[Vec<u8>]) {
        let largest = rows.iter().map(|row| self.sum(row)).fold(1, i32::max);
        self.shift = largest.ilog2().saturating_sub(7) as u8;
        self.bias += 1 << self.shift >> 1;
    }
}
