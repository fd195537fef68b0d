//! Telling counts, which thin out into a tail, from whole numbers that name classes or ratings.

const FEWEST_VALUES: usize = 4;
/// Scales of ratings end here. Up to it, counts are known by starting at zero.
const HIGHEST_RATING: f64 = 10.0;
/// The shares of the rows that one of the two highest values, and the top third of the range, may hold.
const LAST_SHARE: f64 = 0.02;
const TOP_THIRD_SHARE: f64 = 0.15;

/// `values` are whole numbers with their rows, in rising order.
pub fn are_counts(values: &[(f64, u64)]) -> bool {
    let &[(lowest, _), .., (_, before_last), (highest, last)] = values else { return false };
    if values.len() < FEWEST_VALUES || lowest < 0.0 || (lowest > 0.0 && highest <= HIGHEST_RATING) {
        return false;
    }
    let rows_above = |bound: f64| values.iter().filter(|(value, _)| *value > bound).map(|it| it.1).sum::<u64>() as f64;
    let rows = rows_above(-1.0);
    let is_thin = last.min(before_last) as f64 <= (rows * LAST_SHARE).max(1.0)
        && rows_above(highest - (highest - lowest) / 3.0) <= rows * TOP_THIRD_SHARE;

    // Zero is often in excess, and the highest value often stands for all beyond it. A gap has no rows.
    let mut heights = Vec::new();
    for pair in values.windows(2).filter(|pair| pair[0].0 > 0.0) {
        heights.push(pair[0].1);
        heights.extend((pair[1].0 - pair[0].0 > 1.0).then_some(0));
    }
    let peak = (0..heights.len()).max_by_key(|&place| heights[place]).unwrap_or(0);
    is_thin && falls(heights[peak..].iter()) && falls(heights[..peak].iter().rev())
}

/// Whether no height is above an earlier one by more than chance allows.
fn falls<'a>(mut heights: impl Iterator<Item = &'a u64>) -> bool {
    let mut least = f64::INFINITY;
    heights.all(|&height| {
        least = least.min(height as f64);
        height as f64 - least <= 3.0 * (height as f64 + least).sqrt()
    })
}
