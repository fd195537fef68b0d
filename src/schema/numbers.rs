//! An input column of numbers.

use std::{borrow::Cow, slice::ChunksMut};

use super::{NumberScale, fingerprint::Chain, odd_cells::OddCells, strata::Stratum};
use crate::{
    Error,
    source::{Cell, FEW_NUMBERS},
    spec::ReadingRules,
    task::LabelReader,
};

/// A column whose spread is below this share of its size would have under 4,096 steps of `f32` across it.
const FINEST_SPREAD: f64 = 1.0 / 4096.0;
/// Where the spread is unknown, this size is taken to need an offset.
const LARGE: f64 = 65_536.0;

#[derive(Default)]
pub struct Numbers {
    pub offset: f64,
    pub scale: NumberScale,
    rules: ReadingRules,
    /// Whether a band such as `10 - 20` is a number, as it is not among a few that may be categories.
    reads_bands: bool,
    pub bands: OddCells,
    /// What to say of the first band if it stays alone, and so may be a slip.
    lone_band: Option<Error>,
    pub infinities: OddCells,
    /// Values that are one more than that of the row before.
    pub steps: u64,
    /// Values that are not zero, but too near it for `f32`.
    pub tiny: u64,
    cells: u64,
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

#[inline(always)]
fn is_tiny(value: f64) -> bool {
    (value != 0.0) & (value.abs() < f32::MIN_POSITIVE.into())
}

impl Numbers {
    pub fn new(offset: f64) -> Self {
        Self { offset, previous: f64::NAN, ..Self::default() }
    }

    pub fn known(offset: f64, scale: NumberScale, rules: ReadingRules) -> Self {
        Self { scale, rules, reads_bands: true, ..Self::new(offset) }
    }

    /// For a new table, from its first `values`.
    pub fn of_head(values: Vec<f64>, rules: ReadingRules) -> Self {
        let mut numbers = Self { rules, ..Self::suited_to(values.iter().copied()) };
        if rules < ReadingRules::V3 {
            return numbers;
        }
        let mut distinct = Vec::new();
        numbers.reads_bands = values.iter().any(|value| {
            distinct.extend((!distinct.contains(value)).then_some(*value));
            distinct.len() > FEW_NUMBERS
        });
        // A pipe is read only once, so the first rows must choose the scale if they can.
        let mut may_be_lost = values.iter().any(|&value| is_tiny(value));
        while may_be_lost {
            let (strata, mut inputs) = (vec![0; values.len()], vec![0.0; values.len()]);
            numbers.add(&values, &strata, 1, &mut Chain::default(), inputs.chunks_mut(1));
            may_be_lost = numbers.finer_scale().is_some();
            numbers = numbers.afresh();
        }
        numbers
    }

    /// To read a new table again, on a scale that holds its numbers.
    pub fn afresh(&self) -> Self {
        let (scale, offset) = self.finer_scale().map_or((self.scale, self.offset), |scale| (scale, 0.0));
        Self { scale, rules: self.rules, reads_bands: self.reads_bands, ..Self::new(offset) }
    }

    /// The scale to try next, if this one loses the order of the numbers.
    pub fn finer_scale(&self) -> Option<NumberScale> {
        let largest = self.range().map(|(low, high)| low.abs().max(high.abs()))?;
        let overflows = self.scale != NumberScale::Plain && self.scale.apply(largest) >= NumberScale::LARGEST;
        let is_lost = self.vanishes() || self.loses_cells() || overflows;
        self.scale.next(largest).filter(|_| is_lost && self.rules >= ReadingRules::V3)
    }

    /// What a cell that is no number and is not missing counts as: NaN for an infinity. `None` if it is a fault.
    pub fn read_odd(&mut self, cell: Cell<'_>, complain: impl FnOnce() -> Error) -> Option<f64> {
        if self.rules < ReadingRules::V3 {
            return None;
        } else if cell.is_infinite() {
            self.infinities.add(cell);
            return Some(f64::NAN);
        }
        let value = cell.band().filter(|&value| self.reads_bands && self.input(value).is_finite())?;
        self.bands.add(cell);
        self.lone_band = (self.bands.count == 1).then(complain);
        Some(value)
    }

    pub fn lone_band(&self) -> Option<&Error> {
        self.lone_band.as_ref()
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

    /// The input for `value` on the plain scale: not finite if that is NaN or too large.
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
        let scaled: Cow<'_, [f64]> = match self.scale {
            NumberScale::Plain => values.into(),
            scale => values.iter().map(|&value| scale.apply(value)).collect(),
        };
        // Each hash waits for the last, so the rest costs little beside it.
        for (((&value, &scaled), &stratum), row) in values.iter().zip(&*scaled).zip(strata).zip(inputs) {
            row[0] = input(scaled, offset);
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
        self.tiny += scaled.iter().map(|&value| u64::from(is_tiny(value))).sum::<u64>();
        self.cells += values.len() as u64;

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
        self.range().is_some_and(|(low, high)| is_tiny(self.scale.apply(high) - self.scale.apply(low)))
    }

    /// Whether more than a few of its numbers are too near zero for `f32`.
    pub fn loses_cells(&self) -> bool {
        self.tiny > (self.cells / 100).max(1)
    }

    pub fn separates_strata(&self) -> bool {
        let mut ranges = self.ranges.clone();
        ranges.sort_by(|one, other| one.0.total_cmp(&other.0));
        ranges.is_sorted_by(|(_, high), (next_low, _)| high < next_low)
    }
}
