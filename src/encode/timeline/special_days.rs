//! Finding [`Holidays`]: days of the year on which the label stands out from the weeks around them, year after year.

use std::collections::BTreeMap;

use super::adjustment::Adjustment;
use crate::{
    encode::derived::{
        cycle::days,
        holidays::{Calendar, Holiday, Holidays},
    },
    math::median,
};

const MOST_HOLIDAYS: usize = 40;
const MOST_DAYS: f64 = 40_000.0;
/// A day is compared with the median of those this near it.
const NEAR_DAYS: usize = 17;
/// Standard errors. About 3,000 days are tried, and their residuals have long tails.
const LEAST_SCORE: f64 = 4.5;
/// A week has seven times the candidates of a date, and so must score a little more.
const WEEKDAY_DOUBT: f64 = 0.9;
/// Good Friday to Easter Monday, Ascension and Whit Monday.
const AFTER_EASTER: [i16; 6] = [-2, -1, 0, 1, 39, 50];

/// `origin` is the day that the rows' cells count from.
pub fn find(rows: &Adjustment, origin: i64) -> Option<Holidays> {
    let first = days(rows.times.first).floor();
    let count =
        Some(days(rows.times.last).floor() - first + 1.0).filter(|count| (366.0..MOST_DAYS).contains(count))? as usize;
    let observed = rows.observations(rows.cells.iter().map(|&cell| (days(cell).floor() - first) as usize), count);
    let residual = |day: usize| {
        let near =
            observed[day.saturating_sub(NEAR_DAYS)..count.min(day + NEAR_DAYS + 1)].iter().filter(|it| it.weight > 0.0);
        let near = Some(Vec::from_iter(near.map(|it| it.value)))
            .filter(|near| near.len() > NEAR_DAYS / 2 && observed[day].weight > 0.0)?;
        Some((
            Calendar::of(first + (day as i64 + origin) as f64),
            observed[day].value - median(near),
            observed[day].weight.min(1.0),
        ))
    };
    let mut residuals = Vec::from_iter((0..count).filter_map(residual));
    // The mean size, since a label of few values may have a median of zero.
    let noise =
        1.25 * residuals.iter().map(|(_, it, weight)| it.abs() * weight.sqrt()).sum::<f64>() / residuals.len() as f64;

    let mut candidates = BTreeMap::<Holiday, Vec<usize>>::new();
    for (place, (it, ..)) in residuals.iter().enumerate() {
        let (date, weekday, after) = (it.date as i16, it.weekday as i16, it.after_easter as i16);
        let weeks = (date - 6..=date).map(|from| Holiday::Weekday { weekday, from });
        let own =
            weeks.chain([Holiday::Date(date)]).chain(AFTER_EASTER.contains(&after).then_some(Holiday::Easter(after)));
        own.for_each(|holiday| candidates.entry(holiday).or_default().push(place));
    }
    candidates.retain(|_, days| days.len() > 1);

    let mut effects = Vec::new();
    while effects.len() < MOST_HOLIDAYS {
        let scored = candidates.iter().map(|(&holiday, days)| {
            // The most extreme year is left out, so that one storm makes no holiday.
            let terms = || days.iter().map(|&day| residuals[day].1 * residuals[day].2.sqrt());
            let sum: f64 = terms().sum();
            let rest = sum.abs() - terms().map(|it| it * sum.signum()).fold(f64::MIN, f64::max);
            let doubt = if let Holiday::Weekday { .. } = holiday { WEEKDAY_DOUBT } else { 1.0 };
            (doubt * rest / ((days.len() - 1) as f64).sqrt() / noise, holiday)
        });
        let Some((_, holiday)) = scored.filter(|it| it.0 > LEAST_SCORE).max_by(|a, b| a.0.total_cmp(&b.0)) else {
            break;
        };
        let days = candidates.remove(&holiday)?;
        let effect = median(days.iter().map(|&day| residuals[day].1).collect());
        // Its days then say nothing for any other.
        days.iter().for_each(|&day| residuals[day].1 = 0.0);
        effects.push((holiday, effect as f32));
    }
    let largest = effects.iter().map(|it| it.1.abs()).fold(0.0, f32::max);
    effects.iter_mut().for_each(|it| it.1 *= 3.0 / largest);
    (largest > 0.0).then_some(Holidays { origin, effects })
}
