//! An input column of numbers.

use std::slice::ChunksMut;

use super::{fingerprint::Chain, strata::Stratum};
use crate::{math::Sorting, task::LabelReader};

/// A column whose spread is below this share of its size would have under 4,096 steps of `f32` across it.
const FINEST_SPREAD: f64 = 1.0 / 4096.0;
/// Where the spread is unknown, this size is taken to need an offset.
const LARGE: f64 = 65_536.0;

pub struct Numbers {
    pub offset: f64,
    /// Values that are one more than that of the row before.
    pub steps: u64,
    /// Values that are not zero, but too near it for `f32`.
    pub tiny: u64,
    previous: f64,
    /// The lowest and highest value in each stratum.
    ranges: Vec<(f64, f64)>,
    /// The first different values, up to one more than a label usually has.
    distinct: Vec<f64>,
}

#[inline(always)]
fn input(value: f64, offset: f64) -> f32 {
    (value - offset) as f32 + 0.0
}

impl Numbers {
    pub fn new(offset: f64) -> Self {
        Self { offset, steps: 0, tiny: 0, previous: f64::NAN, ranges: Vec::new(), distinct: Vec::new() }
    }

    /// Takes the median of the first values as the offset, if `f32` would blur them.
    pub fn suited_to(values: impl IntoIterator<Item = f64>) -> Self {
        let median = |values: &mut Vec<f64>| {
            values.sort_unstable_by(f64::total_cmp);
            values.get(values.len() / 2).copied()
        };
        let mut values: Vec<f64> = values.into_iter().collect();
        let Some(middle) = median(&mut values) else { return Self::new(0.0) };
        let distances = values.iter().map(|value| (value - middle).abs()).filter(|&distance| distance > 0.0);
        let is_blurred = match median(&mut distances.collect()) {
            Some(spread) => spread < middle.abs() * FINEST_SPREAD,
            None => middle.abs() >= LARGE,
        };
        Self::new(if is_blurred { middle } else { 0.0 })
    }

    /// The input for `value`: not finite if that is NaN or too large.
    #[inline(always)]
    pub fn input(&self, value: f64) -> f32 {
        input(value, self.offset)
    }

    /// Takes `values` that are NaN where missing, each with its stratum, of which there are `count`, and sets the
    /// first of each row of `inputs`.
    pub fn add(
        &mut self,
        values: &[f64],
        strata: &[Stratum],
        count: usize,
        chain: &mut Chain,
        inputs: ChunksMut<'_, f32>,
    ) {
        self.ranges.resize(count, (f64::INFINITY, f64::NEG_INFINITY));
        let (ranges, mut hash, offset) = (&mut self.ranges[..], *chain, self.offset);
        // Each hash waits for the last, so the rest costs little beside it.
        for ((&value, &stratum), row) in values.iter().zip(strata).zip(inputs) {
            row[0] = input(value, offset);
            hash.add_number_or_missing(value);
            let (low, high) = &mut ranges[usize::from(stratum)];
            if value < *low {
                *low = value;
            }
            if value > *high {
                *high = value;
            }
        }
        *chain = hash;
        // These loops are apart, so that they are vectorised.
        let (Some(&first), Some(&last)) = (values.first(), values.last()) else { return };
        let steps = values[1..].iter().zip(values).map(|(value, previous)| u64::from(value - previous == 1.0));
        self.steps += u64::from(first - self.previous == 1.0) + steps.sum::<u64>();
        self.previous = last;
        let is_tiny = |value: &f64| (*value != 0.0) & (value.abs() < f32::MIN_POSITIVE.into());
        self.tiny += values.iter().map(|value| u64::from(is_tiny(value))).sum::<u64>();

        // One branch for both known values, since a branch for each would be unpredictable in a column of 0 and 1.
        while self.distinct.len() <= LabelReader::USUAL_VALUES {
            let known: [f64; LabelReader::USUAL_VALUES] =
                std::array::from_fn(|place| *self.distinct.get(place).unwrap_or(&f64::NAN));
            let is_new = |value: &f64| known.iter().fold(!value.is_nan(), |is_new, known| is_new & (known != value));
            let Some(&new) = values.iter().find(|value| is_new(value)) else { break };
            self.distinct.push(new);
        }
    }

    pub fn resembles_label(&self) -> bool {
        self.distinct.len() == LabelReader::USUAL_VALUES
    }

    pub fn range(&self) -> Option<(f64, f64)> {
        let whole = self.ranges.iter().copied().reduce(|(low, high), other| (low.min(other.0), high.max(other.1)));
        whole.filter(|(low, high)| low <= high)
    }

    /// Whether the column varies, but by too little for `f32` to hold.
    pub fn vanishes(&self) -> bool {
        self.range().is_some_and(|(low, high)| low < high && high - low < f32::MIN_POSITIVE.into())
    }

    pub fn separates_strata(&self) -> bool {
        let mut ranges = self.ranges.clone();
        ranges.order_by(|one, other| one.0.total_cmp(&other.0));
        ranges.is_sorted_by(|(_, high), (next_low, _)| high < next_low)
    }
}
