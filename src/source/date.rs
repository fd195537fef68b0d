//! Dates and times, as programs and people write them. Neither the machine's zone nor its language takes part.

use chrono::{DateTime, NaiveDate};

use super::spelling::MONTHS;
use crate::spec::DateOrder;

pub const DAY_SECONDS: i64 = 86_400;
const LONGEST: usize = 64;
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// The abbreviations that mean one thing to nearly all who write them, with their hours east of Greenwich.
const ZONES: [(&str, i64); 24] = [
    ("z", 0),
    ("utc", 0),
    ("gmt", 0),
    ("wet", 0),
    ("west", 1),
    ("bst", 1),
    ("cet", 1),
    ("cest", 2),
    ("eet", 2),
    ("eest", 3),
    ("msk", 3),
    ("jst", 9),
    ("aest", 10),
    ("aedt", 11),
    ("nzst", 12),
    ("nzdt", 13),
    ("est", -5),
    ("edt", -4),
    ("cst", -6),
    ("cdt", -5),
    ("mst", -7),
    ("mdt", -6),
    ("pst", -8),
    ("pdt", -7),
];

/// A cell that has the form of a date or a time, though it may still fit no calendar.
#[derive(Clone, Copy, Debug)]
pub struct Written {
    day: Day,
    /// From that day's midnight in Greenwich. A time without a zone is taken to be there.
    seconds: i64,
}

#[derive(Clone, Copy, Debug)]
enum Day {
    /// Year, month and day.
    Plain([i16; 3]),
    /// As they stand, with the last already a year unless all have two digits.
    Unordered([i16; 3]),
}

/// Up to 68 is this century, as in POSIX.
fn year(number: i16) -> i16 {
    number + [2000, 1900, 0][usize::from(number > 68) + usize::from(number > 99)]
}

fn digits(text: &str, most: usize) -> Option<i16> {
    (text.len() <= most && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().ok())?
}

fn place_in(names: &str, word: &str) -> Option<usize> {
    names.split(' ').position(|name| word.len() >= 3 && name.starts_with(word))
}

impl Written {
    pub fn parse(cell: &str) -> Option<Self> {
        if cell.len() > LONGEST {
            return None;
        }
        // A zone's name in brackets repeats its offset.
        let cell = cell.split(['[', '(']).next()?.to_ascii_lowercase();
        let Some(colon) = cell.find(':') else { return Some(Self { day: Day::parse(&cell)?, seconds: 0 }) };
        let day = cell[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit());
        let (seconds, rest) = time(&cell[day.len()..])?;
        let day =
            match day.strip_suffix('t').filter(|it| it.ends_with(|last: char| last.is_ascii_digit())).unwrap_or(day) {
                "" if rest.is_empty() => Day::Plain([1970, 1, 1]),
                day if rest.is_empty() => Day::parse(day)?,
                day => Day::parse(&format!("{day} {rest}"))?,
            };
        Some(Self { day, seconds })
    }

    /// Since 1970, if it is a date in this order.
    pub fn seconds(self, order: DateOrder) -> Option<i64> {
        let [year, month, day] = match (self.day, order) {
            (Day::Plain(date), _) => date,
            (Day::Unordered([day, month, last]), DateOrder::Dmy)
            | (Day::Unordered([month, day, last]), DateOrder::Mdy)
            | (Day::Unordered([last, month, day]), DateOrder::Ymd) => [year(last), month, day],
        };
        let date = NaiveDate::from_ymd_opt(year.into(), month.try_into().ok()?, day.try_into().ok()?)?;
        Some(i64::from(date.to_epoch_days()) * DAY_SECONDS + self.seconds)
    }

    pub fn needs_order(self) -> bool {
        matches!(self.day, Day::Unordered(_))
    }

    /// Whether it is one date with the day first, and another with the month first.
    pub fn is_ambiguous(self) -> bool {
        matches!(self.day, Day::Unordered([one, other, _]) if one != other && one.max(other) <= 12)
    }

    /// The order that it must be in. The year comes first only where it can stand nowhere else.
    pub fn order(self) -> Option<DateOrder> {
        let fits = |order| self.needs_order() && self.seconds(order).is_some();
        match (fits(DateOrder::Dmy), fits(DateOrder::Mdy)) {
            (true, true) => None,
            (true, false) => Some(DateOrder::Dmy),
            (false, true) => Some(DateOrder::Mdy),
            (false, false) => {
                Some(DateOrder::Ymd).filter(|&order| fits(order) && matches!(self.day, Day::Unordered([32..=99, ..])))
            }
        }
    }
}

impl Day {
    fn parse(text: &str) -> Option<Self> {
        let (mut numbers, mut count, mut month) = ([""; 3], 0, None);
        let words = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
        for word in words
            .filter(|word| !["st", "nd", "rd", "th", "of", "at"].contains(word) && place_in(WEEKDAYS, word).is_none())
        {
            month.replace(place_in(MONTHS, word)? as i16 + 1).is_none().then_some(())?;
        }
        for run in text.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty()) {
            *numbers.get_mut(count)? = run;
            count += 1;
        }
        Some(match (month, &numbers[..count]) {
            (Some(month), [only]) if only.len() == 4 => Self::Plain([digits(only, 4)?, month, 1]),
            (Some(month), [first, day]) if first.len() == 4 => Self::Plain([digits(first, 4)?, month, digits(day, 2)?]),
            (Some(month), [day, last]) => Self::Plain([year(digits(last, 4)?), month, digits(day, 2)?]),
            (None, [first, month, day]) if first.len() == 4 => {
                Self::Plain([digits(first, 4)?, digits(month, 2)?, digits(day, 2)?])
            }
            // Nobody who writes dots puts the month first.
            (None, [day, month, last]) if last.len() == 4 && text.contains('.') && digits(month, 2)? <= 12 => {
                Self::Plain([digits(last, 4)?, digits(month, 2)?, digits(day, 2)?])
            }
            (None, [one, other, last]) if last.len() % 2 == 0 => {
                Self::Unordered([digits(one, 2)?, digits(other, 2)?, digits(last, 4)?])
            }
            _ => return None,
        })
    }
}

/// `17:45`, `5:45:30.25 pm` or `17:45:00+01:00`, in lower case, and any year after it, as C's `ctime` has.
fn time(text: &str) -> Option<(i64, &str)> {
    let (clock, rest) =
        text.split_at(text.find(|it: char| !it.is_ascii_digit() && !":.,".contains(it)).unwrap_or(text.len()));
    let mut parts = clock.split(['.', ',']).next()?.split(':').map(|part| digits(part, 2).map(i64::from));
    let (mut hours, minutes, seconds) = (parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0))?);
    (hours <= 24 && minutes < 60 && seconds <= 60 && parts.next().is_none()).then_some(())?;
    let (mut east, mut year) = (0, "");
    for word in rest.split_whitespace() {
        let (name, offset) = word.split_at(word.find(['+', '-']).unwrap_or(word.len()));
        match name {
            "am" | "a.m." => hours %= 12,
            "pm" | "p.m." => hours = hours % 12 + 12,
            _ if digits(name, 4).is_some() => year = name,
            "" => {}
            _ => east = ZONES.iter().find(|(zone, _)| *zone == name)?.1 * 60,
        }
        if let Some(size) = offset.get(1..) {
            let (whole, part) = size
                .split_once(':')
                .or_else(|| size.split_at_checked(2).filter(|_| size.len() == 4))
                .unwrap_or((size, "0"));
            east = i64::from(digits(whole, 2)? * 60 + digits(part, 2)?) * if offset.starts_with('-') { -1 } else { 1 };
        }
    }
    Some(((hours * 60 + minutes - east) * 60 + seconds, year))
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
    use super::*;

    fn seconds(cell: &str) -> Option<i64> {
        Written::parse(cell)?.seconds(DateOrder::Mdy)
    }

    #[test]
    fn every_spelling_of_a_moment_is_that_moment() {
        for cell in [
            "2024-02-29T17:45:00Z",
            "2024-02-29 17:45",
            "2024/2/29 17:45:00.000",
            "2024-02-29T18:45+01:00[Europe/Paris]",
            "2024-03-01 03:15:00+0930",
            "2024-02-29 12:45:00 EST",
            "2/29/24 5:45 PM",
            "29.02.2024 17:45",
            "29-Feb-24 17:45",
            "Thu, 29 Feb 2024 09:45:00 -0800",
            "February 29th, 2024 at 5:45pm",
            "Thu Feb 29 17:45:00 UTC 2024",
            "29FEB2024 17:45",
            "2024-02-29 15:45 GMT-2",
        ] {
            assert_eq!(seconds(cell), Some(1_709_228_700), "{cell}");
        }
        assert_eq!(["1/1/70", "12:01 am", "Jan 1970", "12/31/69"].map(seconds), [0, 60, 0, -86_400].map(Some));
        assert_eq!(day_text(-1), "1969-12-31");
    }

    #[test]
    fn what_fits_no_calendar_is_no_date() {
        for cell in [
            "2023-02-29",
            "2024-13-01",
            "2024-01-01 25:00",
            "1:80",
            "2024-01-01 10:00 XYZ",
            "Marketing 2024",
            "é:1",
            "12",
            ":",
        ] {
            assert_eq!(seconds(cell), None, "{cell}");
        }
    }
}
