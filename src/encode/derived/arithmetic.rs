//! The ratio, product or difference of two numbers. It is missing if either is, or if the result is not finite.

use std::ops::{Div, Mul, Sub};

use serde::{Deserialize, Serialize};

use super::{Cells, Derivation, Derived, Generator, Rule, generated::Sources};
use crate::{graph::Value, schema::ColumnKind};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arithmetic {
    Ratio,
    Product,
    Difference,
}

impl Arithmetic {
    fn of<T: Div<Output = T> + Mul<Output = T> + Sub<Output = T>>(self, a: T, b: T) -> T {
        match self {
            Self::Ratio => a / b,
            Self::Product => a * b,
            Self::Difference => a - b,
        }
    }
}

impl Derivation for Arithmetic {
    fn apply(&self, cells: Cells<'_>) -> f32 {
        Some(self.of(cells.get(0), cells.get(1))).filter(|result| result.is_finite()).unwrap_or(f32::NAN)
    }

    fn graph<'g>(&self, cells: &[Value<'g>]) -> Value<'g> {
        let result = self.of(cells[0], cells[1]);
        result.when(result.is_finite(), f64::NAN)
    }

    fn numbers(&self) -> usize {
        0
    }

    fn suits(&self, inputs: &[&ColumnKind]) -> bool {
        matches!(inputs, [ColumnKind::Number { .. }, ColumnKind::Number { .. }])
    }

    fn name(&self, inputs: &[&str]) -> Option<String> {
        Some(inputs.join([" / ", " * ", " - "][*self as usize]))
    }

    fn generator() -> Option<Generator> {
        Some(Generator { family: "arithmetic", propose: every_pair })
    }
}

fn every_pair(Sources { numbers, training, .. }: &Sources<'_>) -> Vec<Derived> {
    let nearness_to_zero = |&input: &usize| {
        let sizes =
            || training.dataset.training_cells(input).map(f32::abs).filter(|size| !size.is_nan()).map(f64::from);
        let usual = sizes().sum::<f64>() / sizes().count() as f64;
        sizes().map(|size| usual / (size + 1e-3 * usual)).sum::<f64>() / sizes().count() as f64
    };
    // Trees cannot tell a ratio from its inverse, so the divisor is the number that keeps further from zero.
    let mut numbers = Vec::from_iter(numbers.iter().map(|input| (nearness_to_zero(input), *input)));
    numbers.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let pairs = (0..numbers.len()).flat_map(|a| (a + 1..numbers.len()).map(move |b| [a, b]));
    let pairs = pairs.map(|pair| pair.map(|place| numbers[place].1));
    let kinds = [Arithmetic::Ratio, Arithmetic::Product, Arithmetic::Difference];
    pairs.flat_map(|pair| kinds.map(|kind| Derived::new(pair.to_vec(), Rule::Arithmetic(kind)))).collect()
}
