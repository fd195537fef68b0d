//! Which input, if any, is the time of a table's rows, so that new rows will come after its last value.

use super::{Samples, Split};
use crate::{
    schema::{ColumnKind, Schema, names_attribute_date},
    spec::{SplitOrder, SplitSpec},
};

/// Fewer different times than this are a category of sorts.
const FEWEST_TIMES: usize = 3;
/// The last tenth of a timeline has at least this share of the rows. Dates of birth thin out towards their end.
const LEAST_RECENT_SHARE: f64 = 0.035;
/// An unsorted column that spans more minutes than this, 45 years, is an age.
const LONGEST_UNSORTED: f32 = 45.0 * 525_960.0;

/// The `time_input` of the split, or else the date that ends last.
pub fn find(
    schema: &Schema,
    samples: &Samples,
    split: &Split,
    spec: &SplitSpec,
    time_input: Option<usize>,
) -> Option<usize> {
    let mut rows = Vec::from_iter(split.learned());
    rows.sort_unstable();
    let end = |input: usize| {
        let mut times =
            Vec::from_iter(rows.iter().map(|&row| samples.inputs[[row as usize, input]]).filter(|it| !it.is_nan()));
        let (is_rising, is_falling) = (times.is_sorted(), times.iter().rev().is_sorted());
        times.sort_unstable_by(f32::total_cmp);
        if times.chunk_by(|a, b| a == b).count() < FEWEST_TIMES {
            return None;
        }
        let (first, last, column) = (times[0], times[times.len() - 1], &schema.inputs[input]);
        let ColumnKind::Date { origin, .. } = column.kind else { return (time_input == Some(input)).then_some(0) };
        let recent = times.len() - times.partition_point(|&it| it < last - (last - first) / 10.0);
        let is_ongoing = recent as f64 >= LEAST_RECENT_SHARE * times.len() as f64 && last - first < LONGEST_UNSORTED;
        let has_order =
            if spec.order == SplitOrder::Ordered { is_rising } else { is_rising || is_falling || is_ongoing };
        let is_time = has_order && 2 * times.len() > rows.len() && !names_attribute_date(&column.name);
        // In months, so that of an order's dates the first column is taken, and not that of its delivery.
        (is_time || time_input == Some(input)).then_some((origin + 60 * last as i64) / (28 * 86_400))
    };
    let inputs = (0..schema.inputs.len())
        .filter(|&input| time_input.map_or(schema.inputs[input].kind.is_date(), |it| it == input));
    let ends = Vec::from_iter(inputs.filter(|_| spec.finds_timeline).filter_map(|input| Some((input, end(input)?))));
    let latest = ends.iter().map(|&(_, end)| end).max()?;
    ends.into_iter().find(|&(_, end)| end + 1 >= latest).map(|(input, _)| input)
}
