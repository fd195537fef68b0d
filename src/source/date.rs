//! Dates and times, as programs and people write them. Neither the machine's zone nor its language takes part.

mod clock;
mod day;
#[cfg(test)]
pub mod spellings;

use chrono::DateTime;

use self::clock::Clock;
pub use self::day::Day;
use crate::spec::{DateOrder, ReadingRules};

pub const DAY_SECONDS: i64 = 86_400;
const LONGEST: usize = 64;

/// What settles the cells of a column that could be read in more than one way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DateStyle {
    /// The order of `1/3/24`, if anything showed it.
    pub order: Option<DateOrder>,
    /// Whether it also holds for spellings that nearly always have one order: `1.3.2024`, `24-Mar-01`, `20240301`.
    pub is_strict: bool,
    /// The latest of the hundred years that two digits stand for.
    pub last_year: i16,
    /// Whether `09.30.00` and the end of `2024-03-01-05:00` are times of day, and not a day and a zone.
    pub prefers_clocks: bool,
    /// What fills in for a missing time of day, in seconds. Without it, a day alone is its midnight.
    pub usual_time: Option<i64>,
}

impl Default for DateStyle {
    /// Two-digit years are those of POSIX.
    fn default() -> Self {
        Self { order: None, is_strict: false, last_year: 2068, prefers_clocks: false, usual_time: None }
    }
}

/// A cell that has the form of a date or a time, though it may still fit no calendar.
#[derive(Clone, Copy, Debug)]
pub struct Written {
    pub day: Day,
    /// Seconds from that day's midnight: as they are written, or by older rules in Greenwich.
    pub time: Option<i64>,
}

impl Written {
    pub fn parse(cell: &str, rules: ReadingRules, style: DateStyle) -> Option<Self> {
        let is_recent = rules >= ReadingRules::V3;
        // Apache puts the whole in brackets. Elsewhere they hold a zone's name, which repeats its offset.
        let inner = cell.strip_prefix('[').and_then(|it| it.strip_suffix(']')).filter(|_| is_recent);
        let text = inner.unwrap_or(cell).split(['[', '(']).next()?;
        if if is_recent { text.len() } else { cell.len() } > LONGEST {
            return None;
        }
        let (text, plain) = (text.to_ascii_lowercase(), |text: &str| Self::parse_plain(text, rules, style));
        if !is_recent {
            return plain(&text);
        } else if style.prefers_clocks && clock::is_dotted(&text) {
            return plain(&text.replacen('.', ":", 2));
        } else if let Some((day, is_zone)) = clock::before_zone(&text, style.prefers_clocks) {
            return plain(day).filter(|_| is_zone);
        }
        plain(&text).or_else(|| clock::RESPELLINGS.iter().find_map(|respelled| plain(&respelled(&text)?)))
    }

    /// A day, a time with colons, or both.
    fn parse_plain(text: &str, rules: ReadingRules, style: DateStyle) -> Option<Self> {
        let Some(colon) = text.find(':') else {
            return Some(Self { day: Day::parse(text, rules, style)?, time: None });
        };
        let day = text[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit());
        let Clock { seconds, east, year } = Clock::parse(&text[day.len()..], rules)?;
        let day =
            match day.strip_suffix('t').filter(|it| it.ends_with(|last: char| last.is_ascii_digit())).unwrap_or(day) {
                "" if year.is_empty() => Day::EPOCH,
                day if year.is_empty() => Day::parse(day, rules, style)?,
                day => Day::parse(&format!("{day} {year}"), rules, style)?,
            };
        // What people do follows their own clock, so that is the one to learn from.
        Some(Self { day, time: Some(if rules >= ReadingRules::V3 { seconds } else { seconds - east }) })
    }

    /// A spreadsheet's days since 1899-12-30, or a share of a day alone. A whole one has no time unless `is_timed`.
    pub fn of_serial(serial: f64, is_timed: bool, style: DateStyle) -> Option<Self> {
        const DAYS_TO_1970: f64 = 25_569.0;
        /// A smaller number is more likely a year, or a code for a missing date.
        const LEAST: f64 = 3_000.0;
        let seconds = |days: f64| (days * DAY_SECONDS as f64).round() as i64;
        if serial > 0.0 && serial < 1.0 {
            return Some(Self { day: Day::EPOCH, time: Some(seconds(serial)) });
        }
        let day = Day::of(seconds(serial.floor() - DAYS_TO_1970)).filter(|_| serial >= LEAST)?;
        let time = (is_timed || serial.fract() != 0.0).then(|| seconds(serial.fract()));
        (style.last_year - 99..=style.last_year).contains(&day.year(style)).then_some(Self { day, time })
    }

    /// Since 1970, if it is a date in this style.
    pub fn seconds(self, style: DateStyle) -> Option<i64> {
        Some(self.day.number(style)? * DAY_SECONDS + self.time.or(style.usual_time).unwrap_or(0))
    }
}

fn digits(text: &str, most: usize) -> Option<i16> {
    (text.len() <= most && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().ok())?
}

/// The same as [`day_text`], with the time of day unless that is midnight.
pub fn time_text(seconds: i64) -> String {
    match seconds.rem_euclid(DAY_SECONDS) {
        0 => day_text(seconds),
        _ => format!("{} {}", day_text(seconds), clock_text(seconds)),
    }
}

/// The time of day, to the second.
pub fn clock_text(seconds: i64) -> String {
    let time = seconds.rem_euclid(DAY_SECONDS);
    format!("{:02}:{:02}:{:02}", time / 3_600, time / 60 % 60, time % 60)
}

/// The day and the time, to the microsecond.
pub fn full_time_text(seconds: f64) -> String {
    let (whole, fraction) = (seconds.floor() as i64, format!("{:.6}", seconds - seconds.floor()));
    let fraction = fraction.get(1..).unwrap_or_default().trim_end_matches('0').trim_end_matches('.');
    format!("{} {}{fraction}", day_text(whole), clock_text(whole))
}

/// The day of a time in seconds since 1970, as ISO 8601 has it.
pub fn day_text(seconds: i64) -> String {
    DateTime::from_timestamp(seconds, 0).map_or_else(|| seconds.to_string(), |time| time.date_naive().to_string())
}

#[cfg(test)]
mod tests {
    use super::{spellings::*, *};

    fn text(cell: &str, rules: ReadingRules, style: DateStyle) -> Option<String> {
        Written::parse(cell, rules, style)?.seconds(style).map(time_text)
    }

    #[test]
    fn every_spelling_is_its_moment() {
        for (moment, cells) in SPELLINGS {
            for cell in *cells {
                assert_eq!(text(cell, ReadingRules::V3, DateStyle::default()).as_deref(), Some(*moment), "{cell}");
            }
        }
    }

    #[test]
    fn what_fits_no_calendar_is_no_date() {
        for rules in [ReadingRules::V2, ReadingRules::V3] {
            for cell in NO_DATES {
                assert_eq!(text(cell, rules, DateStyle::default()), None, "{cell}");
            }
        }
    }

    #[test]
    fn the_second_rules_bring_times_to_greenwich() {
        for cell in [
            "2024-02-29T18:45+01:00[Europe/Paris]",
            "2024-03-01 03:15:00+0930",
            "2024-02-29 12:45:00 EST",
            "Thu, 29 Feb 2024 09:45:00 -0800",
            "2024-02-29 15:45 GMT-2",
        ] {
            assert_eq!(text(cell, ReadingRules::V2, DateStyle::default()).unwrap(), "2024-02-29 17:45:00", "{cell}");
        }
        assert_eq!(text("2024-03", ReadingRules::V2, DateStyle::default()), None);
    }
}
