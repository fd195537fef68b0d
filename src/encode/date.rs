//! A column of dates, as minutes from a midnight: its trend and the calendar's cycles, each as a column of its own.

use serde::{Deserialize, Serialize};

const DAY_MINUTES: f64 = 1_440.0;
const YEAR_DAYS: f64 = 365.2425;
pub const WEEK_DAYS: usize = 7;

/// The days since `from`, less whole periods, and then held from `low` to `high`. A later date than any that trained so
/// counts as the latest, or as its like in an earlier period.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cycle {
    pub from: f64,
    pub period: Option<f64>,
    pub low: f64,
    pub high: f64,
    /// Whether the time of day is dropped first.
    pub is_whole: bool,
}

pub fn days(minutes: f32) -> f64 {
    f64::from(minutes) / DAY_MINUTES
}

/// The cycles that `minutes`, which are not missing, can show.
pub fn cycles(minutes: &[f32]) -> Vec<Cycle> {
    let ends = |(first, last): (f64, f64), &at: &f32| (first.min(days(at)), last.max(days(at)));
    let (first, last) = if minutes.is_empty() { (0.0, 0.0) } else { minutes.iter().fold((f64::MAX, f64::MIN), ends) };
    let (span, cycle) = (last - first, |period: f64| Cycle {
        from: 0.0,
        period: Some(period),
        low: 0.0,
        high: period,
        is_whole: false,
    });
    // Within a year the season is the trend. The part of the year that was never seen goes to its nearer end.
    let unseen = (YEAR_DAYS - span).max(0.0) / 2.0;
    let season = Cycle { from: first - unseen, low: unseen, high: YEAR_DAYS - unseen, ..cycle(YEAR_DAYS) };
    let trend = Cycle { from: first, period: None, ..cycle(span) };
    let weekday = Cycle { is_whole: true, ..cycle(WEEK_DAYS as f64) };
    let has_times = minutes.iter().any(|&at| days(at).fract() != 0.0);
    let cycles = [
        (season, true),
        (trend, span > YEAR_DAYS),
        (weekday, span >= WEEK_DAYS as f64),
        (cycle(1.0), has_times && span > 1.0),
    ];
    cycles.into_iter().filter_map(|(cycle, is_shown)| is_shown.then_some(cycle)).collect()
}

impl Cycle {
    pub fn of(self, minutes: f32) -> f32 {
        let days = if self.is_whole { days(minutes).floor() } else { days(minutes) } - self.from;
        (self.period.map_or(days, |period| days - period * (days / period).floor()).clamp(self.low, self.high)
            - self.low) as f32
    }

    pub fn is_sound(self) -> bool {
        [self.from, self.low, self.high].iter().all(|value| value.abs() < 1e9)
            && self.low <= self.high
            && self.period.is_none_or(|period| (1e-3..1e9).contains(&period))
    }
}
