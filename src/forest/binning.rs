//! A column as one byte for each row, from which histograms are quick to build.

use super::Split;
use crate::math::random::Stream;

/// One more bin holds the missing values.
pub const MOST_BINS: usize = 127;
/// The rows that the edges are taken from.
const MOST_SORTED: usize = 1_024;

#[derive(Clone)]
pub struct Binned {
    pub column: usize,
    pub is_category: bool,
    /// 1 if outputs must not fall as it rises, -1 if they must not rise, and otherwise 0.
    pub sign: f32,
    /// For each bin from 1: its category, or the least number in it.
    pub(super) values: Vec<f32>,
    /// For each row. Bin 0 has missing cells, and categories that have no bin.
    pub(super) bins: Vec<u8>,
}

impl Binned {
    /// In quantiles, with each edge halfway between two values.
    pub fn of_numbers(column: usize, cells: &[f32]) -> Self {
        let step = cells.len().div_ceil(MOST_SORTED).max(1);
        let mut sorted = Vec::from_iter(cells.iter().copied().step_by(step).filter(|cell| !cell.is_nan()));
        sorted.sort_unstable_by(f32::total_cmp);
        let (mut values, mut below) = (vec![f32::MIN], 0);
        let has_room = sorted.chunk_by(|a, b| a == b).count() <= MOST_BINS;
        for place in (1..sorted.len()).filter(|&place| sorted[place - 1] < sorted[place]) {
            let quantile = place * MOST_BINS / sorted.len();
            if has_room || quantile > below {
                values.push(sorted[place - 1].midpoint(sorted[place]).max(sorted[place - 1].next_up()));
                below = quantile;
            }
        }
        let bins = cells.iter().map(|cell| values.partition_point(|value| value <= cell) as u8).collect();
        Self { column, is_category: false, sign: 0.0, values, bins }
    }

    /// `codes` are rising.
    pub fn of_categories(column: usize, cells: &[f32], codes: &[u32]) -> Self {
        let values = Vec::from_iter(codes.iter().take(MOST_BINS).map(|&code| code as f32));
        let bin =
            |cell: &f32| values.binary_search_by(|value| value.total_cmp(cell)).map_or(0, |place| place as u8 + 1);
        Self { column, is_category: true, sign: 0.0, bins: cells.iter().map(bin).collect(), values }
    }

    /// With no bearing on the label.
    pub fn shuffled(&self, stream: &mut Stream) -> Self {
        let mut shuffled = self.clone();
        stream.shuffle(&mut shuffled.bins);
        shuffled
    }

    pub fn varies(&self) -> bool {
        self.bins.iter().any(|&bin| bin != self.bins[0])
    }

    /// The question that this bin, and for a number those above it, answer with yes.
    pub(super) fn split(&self, bin: u8) -> Split {
        Split { column: self.column, value: self.values[usize::from(bin) - 1], is_category: self.is_category }
    }
}
