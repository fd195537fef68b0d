//! A network in integers alone: 8-bit weights and activations, and 32-bit sums that cannot overflow.
//!
//! Each step is written three times, with the same result to the bit: here, as a graph, and in `export/c/integer/`.

mod input;
mod quantise;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

pub use input::{IntegerInput, Number};

use crate::graph::{Element, Value};

const LARGEST_ACTIVATION: i32 = 255;
/// Of a hidden unit's sum, and of an output's, which must stay distinct as an `f32`.
const LARGEST_SUMS: [i64; 2] = [1 << 30, 1 << 22];
const MOST_SHIFT: u8 = 30;
/// C counts a layer's units in 16 bits.
const MOST_UNITS: usize = 30_000;

/// A model file holds it as it is declared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IntegerNetwork {
    pub inputs: Vec<IntegerInput>,
    /// All but the last are ReLUs that saturate.
    pub layers: Vec<Vec<IntegerUnit>>,
    /// What 1 stands for in each output.
    pub steps: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IntegerUnit {
    pub bias: i32,
    /// How many low bits of a hidden unit's sum are dropped.
    pub shift: u8,
    pub weights: Vec<i8>,
}

impl IntegerUnit {
    fn sum(&self, values: &[u8]) -> i32 {
        self.bias
            + self.weights.iter().zip(values).map(|(&weight, &value)| i32::from(weight) * i32::from(value)).sum::<i32>()
    }

    fn activation(&self, values: &[u8]) -> u8 {
        (self.sum(values) >> self.shift).clamp(0, LARGEST_ACTIVATION) as u8
    }

    /// No part of its sum is larger, whatever the inputs.
    fn largest_sum(&self) -> i64 {
        i64::from(self.bias).abs()
            + self.weights.iter().map(|&it| i64::from(it).abs() * i64::from(LARGEST_ACTIVATION)).sum::<i64>()
    }
}

impl IntegerNetwork {
    /// The first `width` outputs of every row: (rows, width), row-major.
    pub fn outputs(&self, columns: &Array2<f32>, width: usize) -> Vec<f32> {
        let (last, hidden) = self.layers.split_last().expect("a network has a layer");
        let mut outputs = Vec::new();
        for row in columns.rows() {
            let features = input::features(&self.inputs, row);
            let values =
                hidden.iter().fold(features, |values, units| units.iter().map(|it| it.activation(&values)).collect());
            outputs
                .extend(last.iter().zip(&self.steps).take(width).map(|(unit, step)| unit.sum(&values) as f32 * step));
        }
        outputs
    }

    /// The same for one row.
    pub fn graph<'g>(&self, columns: Value<'g>) -> Value<'g> {
        let features = self.inputs.iter().enumerate().flat_map(|(place, it)| it.graph(columns.gather([place])));
        let (mut values, graph) = (Value::concatenate(&Vec::from_iter(features)), columns.graph);
        for (depth, units) in (1..).zip(&self.layers) {
            let biases = Vec::from_iter(units.iter().map(|unit| unit.bias));
            values = values.dense(|input, unit| units[unit].weights[input].into(), &biases);
            if depth < self.layers.len() {
                let divisors = graph.vector(Element::Integer, units.iter().map(|unit| 1 << unit.shift));
                values = (values / divisors).clamp(0.0, f64::from(LARGEST_ACTIVATION));
            }
        }
        values.cast(Element::F32) * graph.vector(Element::F32, self.steps.iter().copied())
    }

    /// The least first output that stands for `output` or more.
    pub fn threshold(&self, output: f64) -> i32 {
        let near = (output / f64::from(self.steps[0])).clamp(-LARGEST_SUMS[1] as f64, LARGEST_SUMS[1] as f64) as i32;
        (near - 2..near + 2).find(|&sum| f64::from(sum as f32 * self.steps[0]) >= output).unwrap_or(near + 2)
    }

    /// Whether its parts fit each other and so many inputs and outputs, and no sum can overflow.
    pub fn is_sound(&self, inputs: usize, outputs: usize) -> bool {
        let widths =
            [self.inputs.iter().map(IntegerInput::features).sum()].into_iter().chain(self.layers.iter().map(Vec::len));
        let fits = |(depth, (units, width)): (usize, (&Vec<IntegerUnit>, usize))| {
            let largest = LARGEST_SUMS[usize::from(depth == self.layers.len())];
            (1..=MOST_UNITS).contains(&width)
                && units
                    .iter()
                    .all(|it| it.weights.len() == width && it.shift <= MOST_SHIFT && it.largest_sum() <= largest)
        };
        self.inputs.len() == inputs
            && self.inputs.iter().all(IntegerInput::is_sound)
            && (1..).zip(self.layers.iter().zip(widths)).all(fits)
            && self.layers.last().is_some_and(|last| last.len() == outputs && self.steps.len() == outputs)
            && self.steps.iter().all(|step| (1e-30..1e30).contains(step))
    }
}
