//! pandas' periods, which it stores as their number from 1970.

use chrono::{Month, NaiveDate, Weekday};

use crate::source::DAY_SECONDS;

#[derive(Clone, Copy, PartialEq)]
pub enum Period {
    /// Period 0 starts in the `first` month from January 1970.
    Months {
        length: i64,
        first: i64,
    },
    /// Likewise, in days.
    Days {
        length: i64,
        first: i64,
    },
    BusinessDays,
    Seconds(i64),
    /// So many in a second.
    Ticks(i64),
}

impl Period {
    /// From a frequency such as `M`, `Q-DEC` or `15min`, as pandas has named them at any time. A multiple still counts
    /// single periods.
    pub fn named(frequency: &str) -> Option<Self> {
        let frequency = frequency.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let (unit, end) = frequency.split_once('-').unwrap_or((frequency, ""));
        let months = |length| {
            Some(Self::Months { length, first: i64::from(end.parse::<Month>().ok()?.number_from_month()) - 12 })
        };
        Some(match unit {
            "Y" | "A" => months(12)?,
            "Q" => months(3)?,
            "M" => Self::Months { length: 1, first: 0 },
            "W" => Self::Days { length: 7, first: i64::from(end.parse::<Weekday>().ok()?.num_days_from_sunday()) - 10 },
            "D" => Self::Days { length: 1, first: 0 },
            "B" => Self::BusinessDays,
            "h" | "H" => Self::Seconds(3_600),
            "min" | "T" => Self::Seconds(60),
            "s" | "S" => Self::Seconds(1),
            "ms" | "L" => Self::Ticks(1_000),
            "us" | "U" => Self::Ticks(1_000_000),
            "ns" | "N" => Self::Ticks(1_000_000_000),
            _ => return None,
        })
    }

    /// In seconds since 1970. `None` beyond the calendar.
    pub fn start(self, ordinal: i64) -> Option<i64> {
        let day = match self {
            Self::Months { length, first } => {
                let month = ordinal.checked_mul(length)?.checked_add(first)?;
                let year = i32::try_from(1970 + month.div_euclid(12)).ok()?;
                NaiveDate::from_ymd_opt(year, month.rem_euclid(12) as u32 + 1, 1)?.to_epoch_days().into()
            }
            Self::Days { length, first } => ordinal.checked_mul(length)?.checked_add(first)?,
            Self::BusinessDays => {
                // 1970 began three days after a Monday.
                let from_monday = i64::from(i32::try_from(ordinal).ok()?) + 3;
                from_monday.div_euclid(5) * 7 + from_monday.rem_euclid(5) - 3
            }
            Self::Seconds(length) => return ordinal.checked_mul(length),
            Self::Ticks(ticks) => return Some(ordinal.div_euclid(ticks)),
        };
        day.checked_mul(DAY_SECONDS)
    }
}
