//! The usual effect of a day that comes once a year, such as a holiday, and 0 on other days.

use std::ops::{Add, Div, Mul, Sub};

use serde::{Deserialize, Serialize};

use super::{
    Cells, Derivation,
    cycle::{days, days_graph},
};
use crate::{
    graph::{Element, Reduction, Value},
    schema::ColumnKind,
};

/// From the first of March of the year 0 to the first of January 1970.
const EPOCH: f64 = 719_468.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Holidays {
    /// The day that the column's cells count from, in days since 1970.
    pub origin: i64,
    /// At least one.
    pub effects: Vec<(Holiday, f32)>,
}

/// Days of the year count from 0 on the first of March, so that a leap day moves none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holiday {
    Date(i16),
    /// The one such weekday in the seven days `from` a day of the year, such as the fourth Thursday of November. Weekday 0 is Thursday.
    Weekday {
        weekday: i16,
        from: i16,
    },
    /// So many days after Easter Sunday.
    Easter(i16),
}

/// A day, or a graph's, in the calendars that holidays go by.
#[derive(Clone, Copy)]
pub struct Calendar<T> {
    pub date: T,
    pub weekday: T,
    pub after_easter: T,
}

impl<T> Calendar<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Add<f64, Output = T> + Mul<f64, Output = T> + Div<f64, Output = T>,
{
    /// For a whole `day` since 1970. Easter is the Gregorian one, by Gauss's rule as Lichtenberg completed it.
    fn new(day: T, floor: impl Fn(T) -> T) -> Self {
        let over = |value: T, divisor: f64| floor(value / divisor);
        let modulo = |value: T, divisor: f64| value - over(value, divisor) * divisor;
        let (era, of_era) = (over(day + EPOCH, 146_097.0), modulo(day + EPOCH, 146_097.0));
        let year = over(of_era - over(of_era, 1_460.0) + over(of_era, 36_524.0) - over(of_era, 146_096.0), 365.0);
        let date = of_era - (year * 365.0 + over(year, 4.0) - over(year, 100.0));

        let (year, century) = (year + era * 400.0, over(year, 100.0) + era * 4.0);
        let (golden, moon) =
            (modulo(year, 19.0), over(century * 3.0 + 3.0, 4.0) - over(century * 8.0 + 13.0, 25.0) + 15.0);
        let age = modulo(golden * 19.0 + moon, 30.0);
        let full_moon = age - over(age + over(golden, 11.0), 29.0) + 20.0;
        // Sunday is weekday 3, and Easter is the first one after the full moon.
        let easter = full_moon - modulo(day - date + full_moon + 4.0, 7.0) + 7.0;
        Self { date, weekday: modulo(day, 7.0), after_easter: date - easter }
    }
}

impl Calendar<f64> {
    pub fn of(day: f64) -> Self {
        Self::new(day, f64::floor)
    }
}

impl Holiday {
    /// The least and the greatest date, weekday and days after Easter that it falls on.
    fn bounds(self) -> [[i16; 2]; 3] {
        const ANY: [i16; 2] = [-400, 400];
        match self {
            Self::Date(date) => [[date; 2], ANY, ANY],
            Self::Weekday { weekday, from } => [[from, from.saturating_add(6)], [weekday; 2], ANY],
            Self::Easter(after) => [ANY, ANY, [after; 2]],
        }
    }

    pub fn falls_on(self, Calendar { date, weekday, after_easter }: Calendar<f64>) -> bool {
        let within = |(value, [low, high]): (f64, [i16; 2])| f64::from(low) <= value && value <= f64::from(high);
        [date, weekday, after_easter].into_iter().zip(self.bounds()).all(within)
    }
}

impl Derivation for Holidays {
    fn apply(&self, cells: Cells<'_>) -> f32 {
        let calendar = Calendar::of(days(cells.get(0)).floor() + self.origin as f64);
        self.effects.iter().filter(|(holiday, _)| holiday.falls_on(calendar)).fold(0.0, |sum, (_, effect)| sum + effect)
    }

    fn graph<'g>(&self, cells: &[Value<'g>]) -> Value<'g> {
        let (graph, it) =
            (cells[0].graph, Calendar::new(days_graph(cells[0]).floor() + self.origin as f64, Value::floor));
        let mut effects = graph.vector(Element::F32, self.effects.iter().map(|&(_, effect)| effect));
        for (place, value) in
            [it.date, it.weekday, it.after_easter].map(|it| it.cast(Element::F32)).into_iter().enumerate()
        {
            let [low, high] =
                [0, 1].map(|end| graph.vector(Element::F32, self.effects.iter().map(|it| it.0.bounds()[place][end])));
            effects = effects.when(value.at_least(low), 0.0).when(high.at_least(value), 0.0);
        }
        effects.reduce(Reduction::Sum)
    }

    fn numbers(&self) -> usize {
        1 + 7 * self.effects.len()
    }

    fn suits(&self, inputs: &[&ColumnKind]) -> bool {
        matches!(inputs, [ColumnKind::Date { .. }])
            && !self.effects.is_empty()
            && self.effects.iter().all(|it| it.1.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use chrono::{Datelike, NaiveDate};

    use super::*;

    fn calendar(text: &str) -> Calendar<f64> {
        Calendar::of(text.parse::<NaiveDate>().unwrap().to_epoch_days().into())
    }

    #[test]
    fn the_calendar_has_every_date_and_easter() {
        for day in NaiveDate::from_ymd_opt(1895, 1, 1).unwrap().iter_days().take(80_000) {
            let march = NaiveDate::from_ymd_opt(day.year() - i32::from(day.month() < 3), 3, 1).unwrap();
            assert_eq!(Calendar::of(day.to_epoch_days().into()).date, (day - march).num_days() as f64);
        }
        for easter in ["1954-04-18", "1981-04-19", "2000-04-23", "2008-03-23", "2011-04-24", "2024-03-31", "2038-04-25"]
        {
            assert_eq!(calendar(easter).after_easter, 0.0, "{easter}");
        }
        let fourth_thursday = Holiday::Weekday { weekday: 0, from: calendar("2023-11-22").date as i16 };
        let falls =
            ["2023-11-23", "2024-11-28", "2024-11-21", "2024-11-27"].map(|day| fourth_thursday.falls_on(calendar(day)));
        assert_eq!(falls, [true, true, false, false]);
    }
}
