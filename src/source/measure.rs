//! Numbers with a unit after them, `1250 kg`, and lengths of time, `2 days 14:42:19`.

use super::amount::Amount;
use crate::text::DecimalMark;

/// The unit of a column of durations, whose values are seconds.
pub const DURATION: &str = "h:mm:ss";
const LONGEST_UNIT: usize = 16;
/// These follow a number without being its unit.
const NO_UNITS: &str = "st nd rd th am pm jan feb mar apr may jun jul aug sep sept oct nov dec january february march \
    april june july august september october november december plus more";
const TIME_UNITS: [(&str, f64); 5] = [
    ("w wk week", 604_800.0),
    ("d day", 86_400.0),
    ("h hr hour", 3_600.0),
    ("m min minute", 60.0),
    ("s sec second", 1.0),
];

/// The number and the unit of `1250 kg`, `36.6°C` or `12 kg/m3`.
pub fn split(cell: &str) -> Option<(&str, &str)> {
    let is_exponent = |at: usize| {
        let rest = cell[at..].strip_prefix(['e', 'E']).unwrap_or_default();
        rest.trim_start_matches(['+', '-']).starts_with(|next: char| next.is_ascii_digit())
    };
    let (start, _) =
        cell.char_indices().find(|&(at, it)| (it.is_alphabetic() || "°‰".contains(it)) && !is_exponent(at))?;
    let (number, unit) = (cell[..start].trim_end(), &cell[start..]);
    let stem = unit.strip_suffix(['2', '3']).unwrap_or(unit);
    let is_unit = || {
        stem.chars().all(|letter| letter.is_alphabetic() || "°‰²³^/·. ".contains(letter))
            && !NO_UNITS.split(' ').any(|word| word.eq_ignore_ascii_case(unit))
            && !["or ", "and "].iter().any(|word| unit.starts_with(word))
    };
    (unit.len() <= LONGEST_UNIT && number.ends_with(|last: char| last.is_ascii_digit()) && is_unit())
        .then_some((number, unit))
}

/// The number before a unit.
pub fn size(number: &str, mark: DecimalMark) -> Option<f64> {
    match Amount::parse(number, mark) {
        Some(amount) => (amount.unit.is_empty() && !amount.is_debit).then_some(amount.value),
        None => mark.parse(number).filter(|_| number.contains(['e', 'E'])),
    }
}

/// `days` is `day`, but `ms` is not `m`.
pub fn singular(unit: &str) -> &str {
    unit.strip_suffix('s').filter(|stem| stem.len() > 1 && !stem.ends_with('/')).unwrap_or(unit)
}

/// Letter case matters only between milli and mega, and between bits and bytes.
pub fn is_same_unit(one: &str, other: &str) -> bool {
    let is_bits = |unit: &str| matches!(unit.strip_prefix(['K', 'M', 'G', 'T']), Some("b" | "bps" | "b/s"));
    let case = |unit: &str| (unit.starts_with('M'), is_bits(unit));
    singular(one).eq_ignore_ascii_case(singular(other)) && case(one) == case(other)
}

/// The seconds in a unit of time.
pub fn seconds_in(unit: &str) -> Option<f64> {
    let is_named = |names: &str| names.split(' ').any(|name| name.eq_ignore_ascii_case(singular(unit)));
    TIME_UNITS.iter().find(|(names, _)| is_named(names)).map(|&(_, seconds)| seconds)
}

/// The seconds of `2 days 14:42:19`, `62:42:19`, `42:19`, `1h 30m` or `PT1H30M`.
pub fn duration(cell: &str) -> Option<f64> {
    let (sign, text) = cell.strip_prefix('-').map_or((1.0, cell), |text| (-1.0, text));
    let (is_iso, mut rest) = text.strip_prefix('P').map_or((false, text), |text| (true, text));
    let (mut total, mut last_unit, mut has_time) = (0.0, f64::INFINITY, !is_iso);
    loop {
        if let Some(time) = rest.strip_prefix('T').filter(|_| is_iso) {
            (rest, has_time) = (time, true);
        }
        let (number, after) =
            rest.split_at(rest.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(rest.len()));
        if after.starts_with(':') {
            // Python and pandas count a negative duration's clock forward from its days.
            return match last_unit {
                f64::INFINITY => Some(sign * clock(rest)?),
                86_400.0 if rest.matches(':').count() == 2 => Some(sign * total + clock(rest)?),
                _ => None,
            };
        }
        let after = after.trim_start();
        let length = if is_iso { Some(1) } else { after.find(|it: char| !it.is_ascii_alphabetic()) };
        let (unit, after) = after.split_at_checked(length.unwrap_or(after.len()))?;
        // Before ISO 8601's T, an M is months, which have no fixed length.
        last_unit = seconds_in(unit).filter(|&seconds| seconds < last_unit && (has_time || seconds >= 86_400.0))?;
        total += DecimalMark::Point.parse(number)? * last_unit;
        rest = after.trim_start_matches([' ', ',', '+']);
        if after.is_empty() {
            return Some(sign * total);
        }
    }
}

/// `h:mm:ss` or `m:ss`, with any fraction.
fn clock(text: &str) -> Option<f64> {
    let (first, rest) = text.split_once(':').filter(|(_, rest)| rest.matches(':').count() <= 1)?;
    rest.split(':').try_fold(f64::from(first.parse::<u32>().ok()?), |total, part| {
        let is_sound = part.bytes().take_while(u8::is_ascii_digit).count() == 2 && !part.contains(['e', 'E']);
        Some(60.0 * total + DecimalMark::Either.parse(part).filter(|&size| is_sound && size < 60.0)?)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_seconds() {
        for (cell, seconds) in [
            ("2 days 14:42:19", 225_739.0),
            ("2 days, 14:42:19.5", 225_739.5),
            ("62:42:19", 225_739.0),
            ("P2DT14H42M19S", 225_739.0),
            ("2d 14h 42min 19s", 225_739.0),
            ("42:19", 2_539.0),
            ("-1 days +23:00:00", -3_600.0),
            ("-1:00:00", -3_600.0),
            ("3 days", 259_200.0),
        ] {
            assert_eq!(duration(cell), Some(seconds), "{cell}");
        }
        for cell in ["", "12", "1:80", "1:2", "1:02:03:04", "P2M", "P", "5 kg", "3s 2h", "1:20 pm", "2 days,", "é:10"]
        {
            assert_eq!(duration(cell), None, "{cell}");
        }
    }

    #[test]
    fn letter_case_matters_only_where_it_changes_the_unit() {
        assert!([("lb", "LB"), ("gb", "GB"), ("Tbsp", "tbsp")].iter().all(|(one, other)| is_same_unit(one, other)));
        assert!(![("mW", "MW"), ("Mb", "MB"), ("Mbps", "MBps")].iter().any(|(one, other)| is_same_unit(one, other)));
    }

    #[test]
    fn a_unit_follows_its_number() {
        for (cell, parts) in [("1,250 kg", ("1,250", "kg")), ("-3.5°C", ("-3.5", "°C")), ("1e-3eV", ("1e-3", "eV"))] {
            assert_eq!(split(cell), Some(parts));
        }
        for cell in ["kg", "A12", "3rd", "5 pm", "12 Mar", "4 or more", "12 kg 5", "1e5", "12@x.org"] {
            assert_eq!(split(cell), None, "{cell}");
        }
    }
}
