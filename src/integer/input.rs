//! An integer network's inputs, and the features that it makes of each.

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use crate::graph::{Element, Value};

/// No number is further from zero, once it has saturated.
pub const LARGEST_NUMBER: i32 = 1 << 22;
/// Ramps and indicators go up to 2 to this power. Less than a byte leaves more bits to their weights.
pub const RAMP_BITS: u32 = 6;
pub const SCALED_BITS: u32 = 8;
/// Of the fraction of a logarithm.
const LOG_ONE: i32 = 1 << 12;
/// C counts an input's knots or codes in a byte.
const MOST_ENTRIES: usize = 127;

/// Its last feature says whether it is missing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IntegerInput {
    Number(Number),
    /// The codes that have a feature.
    Category(Vec<u32>),
}

/// Its features are a signed logarithm, and a ramp between each two knots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Number {
    /// The input is the cell times 10 to this power, and so are the rest.
    pub decimals: i32,
    pub low: i32,
    pub high: i32,
    pub median: i32,
    /// The logarithm is nearly straight for this far from the median.
    pub spread: i32,
    pub knots: Vec<i32>,
    /// Without this it has no feature for a missing cell.
    pub marks_missing: bool,
}

/// Of 1 to 2²⁴, to base 2: the place of the top bit, and a parabola for the bits after it.
fn log(value: i32) -> i32 {
    let zeros = value.leading_zeros() as i32 - 7;
    let fraction = (value << zeros >> 12) - LOG_ONE;
    fraction - zeros * LOG_ONE + ((fraction * (LOG_ONE - fraction) * 355) >> 22)
}

fn log_graph(mut value: Value<'_>) -> Value<'_> {
    let (mut whole, one) = (value * 0.0, f64::from(LOG_ONE));
    for zeros in [16, 8, 4, 2, 1] {
        let is_small = value.less(f64::from(1 << (25 - zeros)));
        value = (value * f64::from(1 << zeros)).when(is_small, value);
        whole = (whole - f64::from(zeros) * one).when(is_small, whole);
    }
    let fraction = value / one - one;
    fraction + whole + fraction * (-fraction + one) * 355.0 / f64::from(1 << 22)
}

/// From 0 to 2 to the power of `bits`, rounded down.
fn ramp(value: i32, [from, to]: [i32; 2], bits: u32) -> i32 {
    let width = (to - from).max(1);
    ((i64::from((value - from).clamp(0, width)) << bits) / i64::from(width)) as i32
}

fn ramp_graph(value: Value<'_>, [from, to]: [i32; 2], bits: u32) -> Value<'_> {
    let width = f64::from((to - from).max(1));
    (value - f64::from(from)).clamp(0.0, width) * f64::from(1 << bits) / width
}

impl Number {
    pub fn factor(&self) -> f64 {
        libm::exp10(self.decimals.into())
    }

    /// It saturates, and a missing cell counts as the median.
    pub fn of_cell(&self, cell: f32) -> i32 {
        let above = (f64::from(cell) * self.factor()).clamp(self.low.into(), self.high.into()) - f64::from(self.low);
        if cell.is_nan() { self.median } else { (above + 0.5) as i32 + self.low }
    }

    fn signed_log(&self, value: i32) -> i32 {
        (log(self.spread + (value - self.median).abs()) - log(self.spread)) * (value - self.median).signum()
    }

    fn log_range(&self) -> [i32; 2] {
        [self.signed_log(self.low), self.signed_log(self.high) + 1]
    }

    fn graph<'g>(&self, cell: Value<'g>) -> Vec<Value<'g>> {
        let (low, median) = (f64::from(self.low), f64::from(self.median));
        let scaled = (cell.cast(Element::F64) * self.factor()).unless(cell.is_nan(), median);
        let value = (scaled.clamp(low, f64::from(self.high)) - low + 0.5).cast(Element::Integer) + low;
        let (gap, is_below) = (value - median, value.less(median));
        let size = log_graph((-gap).when(is_below, gap) + f64::from(self.spread)) - f64::from(log(self.spread));
        let ramps = self.knots.array_windows().map(|&ends| (ramp_graph(value, ends, RAMP_BITS + 1) + 1.0) / 2.0);
        [ramp_graph((-size).when(is_below, size), self.log_range(), SCALED_BITS)].into_iter().chain(ramps).collect()
    }
}

impl IntegerInput {
    pub fn marks_missing(&self) -> bool {
        !matches!(self, Self::Number(Number { marks_missing: false, .. }))
    }

    pub fn features(&self) -> usize {
        let own = match self {
            Self::Number(number) => number.knots.len().max(1),
            Self::Category(codes) => codes.len(),
        };
        own + usize::from(self.marks_missing())
    }

    pub(super) fn graph<'g>(&self, cell: Value<'g>) -> Vec<Value<'g>> {
        let indicator = |is_set: Value<'g>| is_set.cast(Element::Integer) * f64::from(1 << RAMP_BITS);
        let own = match self {
            Self::Number(number) => number.graph(cell),
            Self::Category(codes) => codes.iter().map(|&code| indicator(cell.equals(f64::from(code)))).collect(),
        };
        own.into_iter().chain(self.marks_missing().then(|| indicator(cell.is_nan()))).collect()
    }

    pub(super) fn is_sound(&self) -> bool {
        match self {
            Self::Number(Number { decimals, low, high, median, spread, knots, .. }) => {
                [-LARGEST_NUMBER, *low, *median, *high, LARGEST_NUMBER].is_sorted()
                    && (1..=2 * LARGEST_NUMBER).contains(spread)
                    && (-60..=60).contains(decimals)
                    && knots.len() <= MOST_ENTRIES
                    && [low].into_iter().chain(knots).chain([high]).is_sorted()
            }
            Self::Category(codes) => codes.len() <= MOST_ENTRIES && codes.iter().all(|&code| code < 1 << 24),
        }
    }
}

pub fn features(inputs: &[IntegerInput], row: ArrayView1<'_, f32>) -> Vec<u8> {
    let (mut all, indicator) = (Vec::new(), |is_set: bool| u8::from(is_set) << RAMP_BITS);
    for (input, &cell) in inputs.iter().zip(row) {
        match input {
            IntegerInput::Number(number) => {
                let value = number.of_cell(cell);
                all.push(ramp(number.signed_log(value), number.log_range(), SCALED_BITS) as u8);
                all.extend(
                    number.knots.array_windows().map(|&ends| ((ramp(value, ends, RAMP_BITS + 1) + 1) / 2) as u8),
                );
            }
            IntegerInput::Category(codes) => all.extend(codes.iter().map(|&code| indicator(cell == code as f32))),
        }
        all.extend(input.marks_missing().then(|| indicator(cell.is_nan())));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logarithm_never_falls_and_is_near_the_true_one() {
        let values = || (1..70_000).chain((70_000..=1 << 24).step_by(997)).chain([1 << 24]);
        assert!(values().map(log).is_sorted());
        let error = |value: i32| f64::from(log(value) - log(1)) / f64::from(LOG_ONE) - libm::log2(value.into());
        assert!(values().all(|value| error(value).abs() < 0.01));
    }
}
