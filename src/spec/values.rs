//! Parsers for the numbers that flags take.

use std::time::Duration;

use super::{MaxSamples, Span};

/// A whole number, which may be written `10k`, `2.5m`, `1g`, `1e5` or `100_000`.
pub fn count(text: &str) -> Result<u64, String> {
    let plain = text.trim().replace('_', "").to_ascii_lowercase();
    if let Ok(count) = plain.parse() {
        return Ok(count);
    }
    let exponents = [('k', 3), ('m', 6), ('g', 9)];
    let scientific =
        exponents.iter().find_map(|&(suffix, power)| Some(format!("{}e{power}", plain.strip_suffix(suffix)?)));
    match scientific.unwrap_or(plain).parse::<f64>() {
        Ok(count) if count >= u64::MAX as f64 => Err("the number is too large".to_owned()),
        Ok(count) if count >= 0.0 && count.fract() == 0.0 => Ok(count as u64),
        _ => Err("give a whole number, such as 500, 10k or 2m".to_owned()),
    }
}

/// A [`count`] that fits a narrower type.
pub fn whole<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    count(text)?.try_into().map_err(|_| "the number is too large".to_owned())
}

/// A [`count`] from 1.
pub fn positive<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    if count(text)? == 0 { Err("give a whole number from 1".to_owned()) } else { whole(text) }
}

/// A finite number, which may be written `1%`.
pub fn real(text: &str) -> Result<f64, String> {
    let value = if text.trim().ends_with('%') { rate(text).ok() } else { text.trim().parse().ok() };
    value.filter(|value: &f64| value.is_finite()).map(|value| value + 0.0).ok_or_else(|| "give a number".to_owned())
}

/// `LOW..HIGH`, or one value.
fn span<T: PartialOrd>(text: &str, end: fn(&str) -> Result<T, String>) -> Result<Span<T>, String> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    match (end(low), end(high.strip_prefix('=').unwrap_or(high))) {
        (Ok(low), Ok(high)) if low <= high => Ok(Span { low, high }),
        (Ok(_), Ok(_)) => Err("write the range as LOW..HIGH, with the lower end first".to_owned()),
        (Err(cure), _) | (_, Err(cure)) => Err(format!("{cure}, or a range LOW..HIGH")),
    }
}

pub fn wholes<T: TryFrom<u64> + PartialOrd>(text: &str) -> Result<Span<T>, String> {
    span(text, whole)
}

pub fn reals(text: &str) -> Result<Span<f64>, String> {
    span(text, real)
}

/// `90s`, `10m`, `1.5h` or `2d`; a bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let (number, unit) = text.trim().split_at(text.trim().trim_end_matches(char::is_alphabetic).len());
    let units = [("", 1.0), ("s", 1.0), ("m", 60.0), ("min", 60.0), ("h", 3600.0), ("d", 86_400.0)];
    let unit = units.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(unit));
    let seconds = unit.and_then(|(_, seconds)| Some(number.trim().parse::<f64>().ok()? * seconds));
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| "give a time such as 90s, 10m or 1.5h".to_owned())
}

/// A share from 0 to 1, which may be written `1%`.
pub fn rate(text: &str) -> Result<f64, String> {
    let text = text.trim();
    // Moving the exponent gives exactly the number that 0.007 does, where 0.7 / 100 does not.
    let value = match text.strip_suffix('%').map(str::trim) {
        Some(percent) => {
            format!("{percent}e-2").parse().or_else(|_| percent.parse().map(|percent: f64| percent / 100.0))
        }
        None => text.parse::<f64>(),
    };
    match value {
        Ok(rate @ 0.0..=1.0) => Ok(rate + 0.0),
        _ => Err("give a share from 0 to 1, such as 0.01 or 1%".to_owned()),
    }
}

pub fn max_samples(text: &str) -> Result<MaxSamples, String> {
    if text.eq_ignore_ascii_case("all") { Ok(MaxSamples::All) } else { count(text).map(MaxSamples::Rows) }
}

pub fn switch(text: &str) -> Result<bool, String> {
    if text.is_empty() { Ok(true) } else { text.parse().map_err(|_| "give true or false".to_owned()) }
}

/// A list is read as a line of CSV, so that an item in quotes can hold a comma.
pub fn list(text: &str) -> Vec<String> {
    let reader = csv::ReaderBuilder::new().has_headers(false).trim(csv::Trim::All).from_reader(text.as_bytes());
    let record = reader.into_records().flatten().next();
    record.map_or_else(|| vec![String::new()], |record| record.iter().map(String::from).collect())
}

/// A [`list`] without an empty item.
pub fn items(text: &str) -> Result<Vec<String>, String> {
    Some(list(text))
        .filter(|items| !items.contains(&String::new()))
        .ok_or_else(|| "the list has an empty item".to_owned())
}

/// A list of words, in any letter case.
pub fn names(text: &str) -> Result<Vec<String>, String> {
    each(text, |name| Ok(name.trim().to_lowercase()))
}

/// Any text, as it is.
pub fn word(text: &str) -> Result<String, String> {
    Ok(text.to_owned())
}

pub fn each<T>(text: &str, item: fn(&str) -> Result<T, String>) -> Result<Vec<T>, String> {
    text.split(',').map(item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_take_suffixes_and_exponents() {
        for (text, value) in
            [("7", 7), ("10k", 10_000), ("1.1K", 1_100), ("2m", 2_000_000), ("1g", 1_000_000_000), ("1e5", 100_000)]
        {
            assert_eq!(count(text), Ok(value));
        }
        assert_eq!(count("18446744073709551615"), Ok(u64::MAX));
        for text in ["", "k", "-1", "1.5", "nan", "inf", "1e30", "18446744073709551616", "1,5"] {
            assert!(count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn ranges_and_times_are_read() {
        assert_eq!(wholes("24..1k"), Ok(Span { low: 24u32, high: 1000 }));
        assert_eq!(reals("0.5"), Ok(Span { low: 0.5, high: 0.5 }));
        assert_eq!(reals("0..30%"), Ok(Span { low: 0.0, high: 0.3 }));
        assert!(["2..1", "1..", "..1", "nan", "1-4"].iter().all(|text| reals(text).is_err()));
        assert_eq!(duration("1.5m"), Ok(Duration::from_secs(90)));
        assert!(["", "m", "-1s", "1e99h", "3 weeks"].iter().all(|text| duration(text).is_err()));
    }

    #[test]
    fn a_percentage_is_exactly_its_decimal() {
        assert_eq!(rate("0.7%"), Ok(0.007));
        assert_eq!(rate("1e-3"), Ok(0.001));
        for text in ["5", "-0.1", "101%", "nan", "%"] {
            assert!(rate(text).is_err(), "{text}");
        }
    }
}
