//! The day in a date's text, which is in lower case.

use chrono::{DateTime, Datelike, NaiveDate, Weekday};

use super::{DateStyle, digits};
use crate::{
    source::spelling::MONTHS,
    spec::{
        DateOrder::{self, Dmy, Mdy, Ymd},
        ReadingRules,
    },
};

const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Day {
    /// As they stand, with a month's number in place of its name.
    parts: [i16; 3],
    order: Order,
    has_short_year: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Order {
    Fixed(DateOrder),
    /// The day comes first, unless the column is strictly in this order.
    DayFirstOr(DateOrder),
    Open,
}

/// The one word that a day may have, besides a weekday.
#[derive(Clone, Copy)]
enum Word {
    Month(i16),
    /// Before the number of a quarter, a month or a week.
    Letter(char),
}

fn place_in(names: &str, word: &str) -> Option<usize> {
    names.split(' ').position(|name| word.len() >= 3 && name.starts_with(word))
}

/// Where digits could as well be a code or a range, only these are years.
fn usual_year(text: &str) -> Option<i16> {
    digits(text, 4).filter(|year| (1800..2200).contains(year))
}

impl Day {
    /// Where a time without a day lies.
    pub const EPOCH: Self = Self::plain(1970, 1, 1);

    const fn plain(year: i16, month: i16, day: i16) -> Self {
        Self { parts: [year, month, day], order: Order::Fixed(Ymd), has_short_year: false }
    }

    fn of_date(date: NaiveDate) -> Option<Self> {
        Some(Self::plain(date.year().try_into().ok()?, date.month() as i16, date.day() as i16))
    }

    /// The day of a time in seconds since 1970.
    pub fn of(seconds: i64) -> Option<Self> {
        Self::of_date(DateTime::from_timestamp(seconds, 0)?.date_naive())
    }

    pub(super) fn parse(text: &str, rules: ReadingRules, style: DateStyle) -> Option<Self> {
        let (mut numbers, mut count, mut word, is_recent) = ([""; 3], 0, None, rules >= ReadingRules::V3);
        let is_filler =
            |it: &str| ["", "st", "nd", "rd", "th", "of", "at"].contains(&it) || place_in(WEEKDAYS, it).is_some();
        for letters in text.split(|letter: char| !letter.is_alphabetic()).filter(|it| !is_filler(it)) {
            let found = match letters {
                "q" | "m" | "w" => Word::Letter(letters.chars().next()?),
                _ => Word::Month(place_in(MONTHS, letters)? as i16 + 1),
            };
            word.replace(found).is_none().then_some(())?;
        }
        for run in text.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty()) {
            *numbers.get_mut(count)? = run;
            count += 1;
        }
        let short = |run: &str| digits(run, 2);
        let ending = |one, other, last: &str, order| {
            let year = digits(last, 4)?;
            Some(Self {
                parts: [one, other, year],
                order,
                has_short_year: year < 100 && (last.len() <= 2 || !is_recent),
            })
        };
        match (word, &numbers[..count]) {
            // Mar 2024
            (Some(Word::Month(month)), [year]) if year.len() == 4 => Some(Self::plain(digits(year, 4)?, month, 1)),
            // 2024 Mar 1
            (Some(Word::Month(month)), [year, day]) if year.len() == 4 => {
                Some(Self::plain(digits(year, 4)?, month, short(day)?))
            }
            // 1-Mar-24 and March 1, 2024
            (Some(Word::Month(month)), [day, year]) => {
                let may_turn = is_recent && day.len() == 2 && year.len() <= 2 && text.starts_with(day);
                ending(short(day)?, month, year, if may_turn { Order::DayFirstOr(Ymd) } else { Order::Fixed(Dmy) })
            }
            // 2024-03-01
            (None, [year, month, day]) if year.len() == 4 => {
                Some(Self::plain(digits(year, 4)?, short(month)?, short(day)?))
            }
            // 1.3.2024
            (None, [day, month, year])
                if year.len() == 4 && text.contains('.') && (is_recent || short(month)? <= 12) =>
            {
                let order = if is_recent { Order::DayFirstOr(Mdy) } else { Order::Fixed(Dmy) };
                Some(Self { has_short_year: false, ..ending(short(day)?, short(month)?, year, order)? })
            }
            // 1/3/24
            (None, [one, other, last]) if last.len() % 2 == 0 => ending(short(one)?, short(other)?, last, Order::Open),
            (word, numbers) if is_recent => Self::parse_brief(text.trim_end(), word, numbers, style),
            _ => None,
        }
    }

    /// The spellings without separators, and those of a month, a quarter or a week, which stand for its first day.
    fn parse_brief(text: &str, word: Option<Word>, numbers: &[&str], style: DateStyle) -> Option<Self> {
        let between = text.trim_matches(|letter: char| letter.is_ascii_digit());
        match (word, numbers) {
            // 20240301
            (None, [all]) if all.len() == 8 && between.is_empty() => {
                let given = style.order.filter(|&order| style.is_strict && order != Ymd).and_then(|order| {
                    let parts = [digits(&all[..2], 2)?, digits(&all[2..4], 2)?, usual_year(&all[4..])?];
                    Some(Self { parts, order: Order::Fixed(order), has_short_year: false })
                });
                given.or_else(|| {
                    Some(Self::plain(usual_year(&all[..4])?, digits(&all[4..6], 2)?, digits(&all[6..], 2)?))
                })
            }
            // 202403
            (None, [all]) if all.len() == 6 && between.is_empty() => {
                Some(Self::plain(usual_year(&all[..4])?, digits(&all[4..], 2)?, 1))
            }
            // Mar-24, but Mar 24 is as often a day.
            (Some(Word::Month(month)), [year])
                if year.len() == 2 && between.ends_with(['-', '/', '\'']) && text.ends_with(year) =>
            {
                Some(Self { has_short_year: true, ..Self::plain(digits(year, 2)?, month, 1) })
            }
            // 2024-W09 and 2024-W09-4
            (Some(Word::Letter('w')), [year, week, weekday @ ..]) => {
                let weekday = weekday.first().map_or(Some(1), |day| digits(day, 1))?;
                let weekday = Weekday::try_from(u8::try_from(weekday - 1).ok()?).ok()?;
                Self::of_date(NaiveDate::from_isoywd_opt(usual_year(year)?.into(), digits(week, 2)? as u32, weekday)?)
            }
            (_, &[one, other]) => {
                let (year, part) = if one.len() == 4 { (one, other) } else { (other, one) };
                let (year, part) = (usual_year(year)?, digits(part, 2)?);
                match word {
                    // 2024-03 and 3/2024
                    None if ["-", "/"].contains(&between) => Some(Self::plain(year, part, 1)),
                    // 2024M03
                    Some(Word::Letter('m')) => Some(Self::plain(year, part, 1)),
                    // 2024 Q1 and Q1 2024
                    Some(Word::Letter('q')) => Some(Self::plain(year, 3 * part - 2, 1)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn reading_order(self, style: DateStyle) -> DateOrder {
        match self.order {
            Order::Fixed(order) => order,
            Order::Open => style.order.unwrap_or(Mdy),
            Order::DayFirstOr(other) if style.is_strict && style.order == Some(other) => other,
            Order::DayFirstOr(Mdy) if !style.is_strict && self.parts[1] > 12 => Mdy,
            Order::DayFirstOr(_) => Dmy,
        }
    }

    fn year_in(self, order: DateOrder, last_year: i16) -> i16 {
        let year = self.parts[if order == Ymd { 0 } else { 2 }];
        if self.has_short_year { last_year - (last_year - year).rem_euclid(100) } else { year }
    }

    fn number_in(self, order: DateOrder, last_year: i16) -> Option<i64> {
        let (([day, month, _], Dmy) | ([month, day, _], Mdy) | ([_, month, day], Ymd)) = (self.parts, order);
        let (year, month, day) = (self.year_in(order, last_year).into(), month.try_into().ok()?, day.try_into().ok()?);
        Some(NaiveDate::from_ymd_opt(year, month, day)?.to_epoch_days().into())
    }

    fn fits(self, order: DateOrder) -> bool {
        self.number_in(order, DateStyle::default().last_year).is_some()
    }

    /// Days since 1970, if it is a date in this style.
    pub fn number(self, style: DateStyle) -> Option<i64> {
        self.number_in(self.reading_order(style), style.last_year)
    }

    pub fn year(self, style: DateStyle) -> i16 {
        self.year_in(self.reading_order(style), style.last_year)
    }

    pub fn has_short_year(self) -> bool {
        self.has_short_year
    }

    /// Whether it is a date in any order that its spelling allows.
    pub fn is_possible(self) -> bool {
        match self.order {
            Order::Fixed(order) => self.fits(order),
            Order::DayFirstOr(other) => self.fits(Dmy) || self.fits(other),
            Order::Open => [Dmy, Mdy, Ymd].into_iter().any(|order| self.fits(order)),
        }
    }

    /// Whether it is one date with the day first and another with the month first, and its spelling favours neither.
    pub fn is_ambiguous(self) -> bool {
        let [one, other, _] = self.parts;
        self.order == Order::Open && one != other && one.max(other) <= 12
    }

    /// The order that a spelling like `1/3/24` must be in. The year comes first only where it can stand nowhere else.
    pub fn proved_order(self) -> Option<DateOrder> {
        match (self.order, self.fits(Dmy), self.fits(Mdy)) {
            (Order::Open, true, false) => Some(Dmy),
            (Order::Open, false, true) => Some(Mdy),
            (Order::Open, false, false) => Some(Ymd).filter(|_| self.fits(Ymd) && self.parts[0] > 31),
            _ => None,
        }
    }

    /// For a spelling that usually has the day first: those of its two orders that it fits.
    pub fn fitting_orders(self) -> Option<[Option<DateOrder>; 2]> {
        let Order::DayFirstOr(other) = self.order else { return None };
        // 31-Nov-24 is a slip, and no day of 2031.
        let is_telling = other != Ymd || self.parts[0] > 31 || self.fits(Dmy);
        Some([Dmy, other].map(|order| (is_telling && self.fits(order)).then_some(order)))
    }
}
