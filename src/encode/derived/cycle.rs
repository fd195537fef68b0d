//! A date's trend, or its place in one of the calendar's cycles.

use serde::{Deserialize, Serialize};

use super::{Cells, Derivation};
use crate::{
    graph::{Element, Value},
    schema::ColumnKind,
};

const DAY_MINUTES: f64 = 1_440.0;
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
    /// Whether a date after `high` is missing, and not held there.
    #[serde(default)]
    pub ends: bool,
}

pub fn days(minutes: f32) -> f64 {
    f64::from(minutes) / DAY_MINUTES
}

pub fn days_graph(minutes: Value<'_>) -> Value<'_> {
    minutes.cast(Element::F64) / DAY_MINUTES
}

impl Cycle {
    /// Whether it is the week or the day.
    pub fn is_short(self) -> bool {
        self.period.is_some_and(|period| period <= WEEK_DAYS as f64)
    }

    pub fn of(self, minutes: f32) -> f32 {
        let days = if self.is_whole { days(minutes).floor() } else { days(minutes) } - self.from;
        if self.ends && days > self.high {
            return f32::NAN;
        }
        (self.period.map_or(days, |period| days - period * (days / period).floor()).clamp(self.low, self.high)
            - self.low) as f32
    }
}

impl Derivation for Cycle {
    fn apply(&self, cells: Cells<'_>) -> f32 {
        self.of(cells.get(0))
    }

    fn graph<'g>(&self, cells: &[Value<'g>]) -> Value<'g> {
        let (minutes, days) = (cells[0], days_graph(cells[0]));
        let days = if self.is_whole { days.floor() } else { days } - self.from;
        let days = self.period.map_or(days, |period| days - (days / period).floor() * period);
        let held = (days.clamp(self.low, self.high) - self.low).cast(Element::F32).unless(minutes.is_nan(), minutes);
        if self.ends { held.unless((-days).less(-self.high), f64::NAN) } else { held }
    }

    fn numbers(&self) -> usize {
        4
    }

    fn suits(&self, inputs: &[&ColumnKind]) -> bool {
        matches!(inputs, [ColumnKind::Date { .. }])
            && [self.from, self.low, self.high].iter().all(|value| value.abs() < 1e9)
            && self.low <= self.high
            && self.period.is_none_or(|period| (1e-3..1e9).contains(&period))
    }
}
