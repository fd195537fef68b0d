//! Parsers for the numbers that flags take.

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
    fn a_percentage_is_exactly_its_decimal() {
        assert_eq!(rate("0.7%"), Ok(0.007));
        assert_eq!(rate("1e-3"), Ok(0.001));
        for text in ["5", "-0.1", "101%", "nan", "%"] {
            assert!(rate(text).is_err(), "{text}");
        }
    }
}
