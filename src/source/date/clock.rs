//! The time of day and the zone in a date's text, which is in lower case.

use super::digits;
use crate::spec::ReadingRules;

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

/// Each rewrites a clock with colons and a space before it, if the text has its spelling.
pub const RESPELLINGS: [fn(&str) -> Option<String>; 3] = [after_colon, with_dots, in_digits];

pub struct Clock<'a> {
    pub seconds: i64,
    /// The zone's seconds east of Greenwich.
    pub east: i64,
    /// C's `ctime` puts it after the time.
    pub year: &'a str,
}

impl<'a> Clock<'a> {
    /// `17:45`, `5:45:30.25 pm` or `17:45:00+01:00`.
    pub fn parse(text: &'a str, rules: ReadingRules) -> Option<Self> {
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
                _ if rules >= ReadingRules::V3 && like_zone(name) => {}
                _ => east = ZONES.iter().find(|(zone, _)| *zone == name)?.1 * 60,
            }
            if !offset.is_empty() {
                east = offset_minutes(offset)?;
            }
        }
        Some(Self { seconds: (hours * 60 + minutes) * 60 + seconds, east: east * 60, year })
    }
}

/// `ist`, `akst` or `europe/paris`.
fn like_zone(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"/_".contains(&byte))
        && (name.contains('/') || (name.ends_with('t') && (3..=5).contains(&name.len())))
}

/// `+01:00`, `-0500` or `+2`.
fn offset_minutes(offset: &str) -> Option<i64> {
    let size = &offset[1..];
    let (whole, part) =
        size.split_once(':').or_else(|| size.split_at_checked(2).filter(|_| size.len() == 4)).unwrap_or((size, "0"));
    Some(i64::from(digits(whole, 2)? * 60 + digits(part, 2)?) * if offset.starts_with('-') { -1 } else { 1 })
}

/// The day of `2024-11-02+01:00`, as XML writes one, and whether any place has that zone.
pub fn before_zone(text: &str, prefers_clocks: bool) -> Option<(&str, bool)> {
    let (day, zone) = text.split_at_checked(10).filter(|(day, _)| day.as_bytes()[4] == b'-' && run(day) == 4)?;
    match zone.trim_start() {
        "z" | "utc" => Some((day, true)),
        zone if zone.len() >= 5 && (zone.starts_with('+') || (zone.starts_with('-') && !prefers_clocks)) => {
            offset_minutes(zone).map(|minutes| (day, (-720..=840).contains(&minutes) && minutes % 15 == 0))
        }
        _ => None,
    }
}

/// How many digits `text` starts with.
fn run(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// `09.30.00`
pub fn is_dotted(text: &str) -> bool {
    matches!(text.split('.').map(run).collect::<Vec<_>>()[..], [1 | 2, 2, 2, ..])
}

/// Apache's `10/oct/2000:13:55:36`, and SAS's `04jan2021:09:30:00`.
fn after_colon(text: &str) -> Option<String> {
    let (day, clock) = text.split_once(':')?;
    (day.len() >= 7 && clock.contains(':')).then(|| format!("{day} {clock}"))
}

/// Oracle's `04-jan-21 09.30.00.000000 am`, and Db2's `2021-01-04-09.30.00`.
fn with_dots(text: &str) -> Option<String> {
    text.match_indices([' ', 't', '-']).filter(|&(at, _)| at >= 6).find_map(|(at, _)| {
        let (hours, rest) = text[at + 1..].split_once('.')?;
        let is_clock = digits(hours, 2).is_some() && run(rest) == 2 && !text[..at].contains(':');
        let rest = if is_dotted(&text[at + 1..]) { rest.replacen('.', ":", 1) } else { rest.to_owned() };
        is_clock.then(|| format!("{} {hours}:{rest}", &text[..at]))
    })
}

/// ISO 8601's `20210104t093000z` and `2021-01-04t09`, and `20210104093000`.
fn in_digits(text: &str) -> Option<String> {
    let (day, clock) = match run(text) {
        12 | 14 => text.split_at(8),
        8 => text.split_once(['t', ' ', '_', '-'])?,
        4 => text.split_once('t')?,
        _ => return None,
    };
    let (clock, rest) = clock.split_at(run(clock));
    match clock.len() {
        2 if text.contains('t') => Some(format!("{day} {clock}:00{rest}")),
        4 => Some(format!("{day} {}:{}{rest}", &clock[..2], &clock[2..])),
        6 => Some(format!("{day} {}:{}:{}{rest}", &clock[..2], &clock[2..4], &clock[4..])),
        _ => None,
    }
}
