//! A column of dates, as minutes from a midnight. Its features are those of its derived columns: its trend, the
//! calendar's cycles, and a target encoding of its days.

use super::{Encoding, Fitted, Scaling};
use crate::{
    encode::{
        Rule, Statistic, TargetEncoding,
        derived::cycle::{Cycle, WEEK_DAYS, days},
    },
    spec::{Recipe, SplitOrder},
    split::Dataset,
};

pub const YEAR_DAYS: f64 = 365.2425;
/// A timeline that is shorter than this shows no season.
const LEAST_SEASON_DAYS: f64 = 330.0;
/// Days have a target encoding if they have this many rows each, and lie within about a century.
const FEWEST_DAY_ROWS: usize = 3;
const MOST_DAYS: f64 = 40_000.0;

pub fn fit(dataset: &Dataset, recipe: &Recipe, input: usize, mut present: Vec<f32>, marks_missing: bool) -> Fitted {
    present.sort_unstable_by(f32::total_cmp);
    let encoded = |cycle: Cycle| match cycle.is_whole {
        true => Encoding::Category { codes: (1..WEEK_DAYS as u32).collect(), marks_missing: false },
        false => Encoding::Number(Scaling::fit(present.iter().map(|&cell| cycle.of(cell)).collect(), false)),
    };
    let mut cycles = cycles(&present, dataset.timeline == Some(input));
    cycles.retain(|&cycle| !recipe.follows_time || can_show(&present, cycle));
    let cycles = cycles.into_iter().map(|cycle| (Rule::Cycle(cycle), encoded(cycle)));
    let typical = present.get(present.len() / 2).copied().unwrap_or_default();
    (Encoding::Date { typical, marks_missing }, cycles.chain(day_encodings(dataset, &present)).collect())
}

/// The cycles that `minutes`, which are not missing, can show.
fn cycles(minutes: &[f32], is_timeline: bool) -> Vec<Cycle> {
    let ends = |(first, last): (f64, f64), &at: &f32| (first.min(days(at)), last.max(days(at)));
    let (first, last) = if minutes.is_empty() { (0.0, 0.0) } else { minutes.iter().fold((f64::MAX, f64::MIN), ends) };
    let (span, cycle) = (last - first, |period: f64| Cycle {
        from: 0.0,
        period: Some(period),
        low: 0.0,
        high: period,
        is_whole: false,
        ends: false,
    });
    // Within a year the season is the trend. The part of the year that was never seen goes to its nearer end.
    let unseen = (YEAR_DAYS - span).max(0.0) / 2.0;
    let season = Cycle { from: first - unseen, low: unseen, high: YEAR_DAYS - unseen, ..cycle(YEAR_DAYS) };
    let trend = Cycle { from: first, period: None, ..cycle(span) };
    let weekday = Cycle { is_whole: true, ..cycle(WEEK_DAYS as f64) };
    let has_times = minutes.iter().any(|&at| days(at).fract() != 0.0);
    let cycles = [
        (season, !is_timeline || span >= LEAST_SEASON_DAYS),
        (trend, is_timeline || span > YEAR_DAYS),
        (weekday, span >= WEEK_DAYS as f64),
        (cycle(1.0), has_times && span > 1.0),
    ];
    cycles.into_iter().filter_map(|(cycle, is_shown)| is_shown.then_some(cycle)).collect()
}

/// Dates that come by the week or the month show no weekday, and yearly ones no season.
fn can_show(sorted: &[f32], cycle: Cycle) -> bool {
    let gaps = || sorted.windows(2).map(|pair| days(pair[1]).floor() - days(pair[0]).floor()).filter(|&gap| gap > 0.0);
    // A few dates may be off, such as the first working day of a month.
    let are_apart = |least: f64| gaps().filter(|&gap| gap < least).count() * 10 <= gaps().count();
    match cycle.period {
        _ if cycle.is_whole => !are_apart(25.0) && gaps().any(|gap| gap % WEEK_DAYS as f64 != 0.0),
        Some(YEAR_DAYS) => gaps().count() < 2 || !are_apart(360.0),
        _ => true,
    }
}

/// None where the validation rows come later than the training rows, since they then share no days.
fn day_encodings(dataset: &Dataset, sorted: &[f32]) -> Vec<(Rule, Encoding)> {
    let days: Vec<f64> =
        sorted.chunk_by(|&a, &b| days(a).floor() == days(b).floor()).map(|day| days(day[0]).floor()).collect();
    let is_random = dataset.split_spec.order == SplitOrder::Stratified;
    match days[..] {
        [first, .., last] if is_random && sorted.len() >= FEWEST_DAY_ROWS * days.len() && last - first < MOST_DAYS => {
            let empty = |statistic| TargetEncoding::empty(Some(first as i32), statistic, (last - first) as usize + 1);
            Statistic::of_label(dataset).into_iter().map(empty).collect()
        }
        _ => Vec::new(),
    }
}
