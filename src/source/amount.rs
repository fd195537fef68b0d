//! Numbers as accounts and reports write them: `$1,200.00`, `1.200,00 €`, `(40)`, `12.5%`.

use super::measure::{DURATION, is_same_unit, seconds_in, singular};
use crate::text::DecimalMark;

const SYMBOLS: &str = "$€£¥¢₹₽₩₺₪₫₴₦₱฿₡₲₵₸₭₮₼₾￥￡＄円元원";
/// A closed list, since any other letters beside a number are more likely a code, such as `ROW 12`.
const CURRENCIES: &str = "AED ARS AUD BDT BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY \
    KES KRW MXN MYR NGN NOK NZD PHP PKR PLN RMB RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR \
    Fr. Ft Kč kr kr. lei Rp Rs Rs. TL zł руб руб. грн";
const PERCENT: &str = "%";
const MAX_BYTES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount<'a> {
    /// A percentage is a share: `12.5%` is 0.125.
    pub value: f64,
    /// A currency, `%`, or nothing.
    pub unit: &'a str,
    /// Whether it is made negative by brackets, or by a minus sign after it.
    pub is_debit: bool,
}

impl<'a> Amount<'a> {
    /// With [`DecimalMark::Either`], the cell must show by itself what its marks mean.
    pub fn parse(cell: &'a str, mark: DecimalMark) -> Option<Self> {
        if mark == DecimalMark::Either {
            return match [DecimalMark::Point, DecimalMark::Comma].map(|mark| Self::parse(cell, mark)) {
                [Some(point), Some(comma)] if point != comma => {
                    (cell.contains(',') && ["$", "£", "¥", "₹"].contains(&point.unit)).then_some(point)
                }
                [point, comma] => point.or(comma),
            };
        }
        if cell.len() > MAX_BYTES {
            return None;
        }
        let Some(last) = cell.rfind(|letter: char| letter.is_ascii_digit()) else {
            // The accounting format writes zero as a dash.
            let unit = cell.strip_suffix('-').or_else(|| cell.strip_prefix('-'))?.trim();
            return is_currency(unit).then_some(Self { value: 0.0, unit, is_debit: false });
        };
        let first = cell.find(|letter: char| letter.is_ascii_digit())?;
        let leads =
            cell[..first].ends_with(char::from(mark.byte())) && !cell[..first - 1].ends_with(char::is_alphabetic);
        let first = first - usize::from(leads);
        let (before, after) = (&cell[..first], &cell[last + 1..]);
        let unit = match [before, after].map(|side| side.trim_matches(|it: char| is_sign(it) || it.is_whitespace())) {
            // `CAD1` is a name.
            [unit, ""] if unit.ends_with(char::is_alphabetic) && !before.contains(char::is_whitespace) => return None,
            [unit, ""] | ["", unit] if unit.is_empty() || unit == PERCENT || is_currency(unit) => unit,
            _ => return None,
        };
        let signs = |side: &'a str| side.chars().filter(|&letter| is_sign(letter));
        let (mut opening, mut closing) = (signs(before), signs(after));
        let (is_negative, is_debit) = match (opening.next(), closing.next(), opening.next().or(closing.next())) {
            (None | Some('+'), None, None) => (false, false),
            (Some('-' | '−' | '–'), None, None) => (true, false),
            (Some('('), Some(')'), None) | (None, Some('-' | '−'), None) => (true, true),
            _ => return None,
        };
        // Moving the exponent gives exactly the number that 0.007 does, where 0.7 / 100 does not.
        let size: f64 = (digits(&cell[first..=last], mark)? + if unit == PERCENT { "e-2" } else { "" }).parse().ok()?;
        Some(Self { value: if is_negative { -size } else { size }, unit, is_debit })
    }
}

/// The decimal mark under which alone `cell` is an amount.
pub fn mark_proved_by(cell: &str) -> Option<DecimalMark> {
    match [DecimalMark::Point, DecimalMark::Comma].map(|mark| Amount::parse(cell, mark)) {
        [Some(_), None] => Some(DecimalMark::Point),
        [None, Some(_)] => Some(DecimalMark::Comma),
        _ => None,
    }
}

/// Whether the cell's one mark may stand before its fraction or between its thousands.
pub fn is_ambiguous(cell: &str) -> bool {
    Amount::parse(cell, DecimalMark::Point).is_some() && Amount::parse(cell, DecimalMark::Either).is_none()
}

/// What turns numbers in the unit `found` into those of a column that had the unit `known`; `None` if nothing does.
pub fn conversion(known: &str, found: &str) -> Option<f64> {
    match (known, found) {
        _ if is_same_unit(known, found) => Some(1.0),
        // A unit that was dropped changes nothing, unless it divided by 100.
        (_, "") => (known != PERCENT).then_some(1.0),
        // Plain numbers may have been prices, or a typed column of durations.
        ("", _) => (is_currency(found) || found == DURATION).then_some(1.0),
        // pandas writes `3 days` where all are whole.
        (DURATION, _) => seconds_in(found),
        _ => None,
    }
}

/// The singular of a column's unit, if that is a measure such as `kg`.
pub fn measure_stem(unit: &str) -> Option<&str> {
    (!["", PERCENT, DURATION].contains(&unit) && !is_currency(unit)).then(|| singular(unit))
}

fn is_sign(letter: char) -> bool {
    matches!(letter, '+' | '-' | '−' | '–' | '(' | ')')
}

pub fn is_currency(unit: &str) -> bool {
    let country = unit.strip_suffix(|letter| SYMBOLS.contains(letter));
    country.is_some_and(|country| country.len() <= 3 && country.bytes().all(|byte| byte.is_ascii_uppercase()))
        || (unit.len() > 1 && CURRENCIES.split(' ').any(|known| known == unit))
}

/// The number without its separators, and with a decimal point.
fn digits(number: &str, mark: DecimalMark) -> Option<String> {
    let (whole, fraction) = number.split_once(char::from(mark.byte())).unwrap_or((number, ""));
    let are_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let Some(separator) = whole.chars().find(|letter| !letter.is_ascii_digit()) else {
        return are_digits(fraction).then(|| format!("{whole}.{fraction}"));
    };
    let groups: Vec<&str> = whole.split(separator).collect();
    let [first, inner @ .., last] = &groups[..] else { return None };
    let all_have = |length: usize| inner.iter().all(|group| group.len() == length);
    // India groups by two above the thousands: 12,34,567.
    let is_grouped = (first.len() <= 3 && all_have(3)) || (separator == ',' && first.len() <= 2 && all_have(2));
    let is_sound = (separator.is_whitespace() || ".,'’".contains(separator))
        && (is_grouped && last.len() == 3 && !first.is_empty() && !first.starts_with('0'))
        && (groups.iter().all(|group| are_digits(group)) && are_digits(fraction));
    is_sound.then(|| format!("{}.{fraction}", groups.concat()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_have_their_value_and_unit() {
        for (cell, value, unit) in [
            ("$1,200.50", 1200.5, "$"),
            ("$1,200", 1200.0, "$"),
            ("-$40.00", -40.0, "$"),
            ("$-40", -40.0, "$"),
            ("($40.10)", -40.1, "$"),
            ("$ (40)", -40.0, "$"),
            ("$ -", 0.0, "$"),
            ("$.50", 0.5, "$"),
            ("R$ 1.200,50", 1200.5, "R$"),
            ("−1\u{202f}200,5\u{a0}€", -1200.5, "€"),
            ("CHF 1’200.50", 1200.5, "CHF"),
            ("Rs. 12,34,567", 1_234_567.0, "Rs."),
            ("1.234.567,8-", -1_234_567.8, ""),
            ("0.7%", 0.007, "%"),
            ("+12,5 %", 0.125, "%"),
        ] {
            let amount = Amount::parse(cell, DecimalMark::Either).map(|amount| (amount.value, amount.unit));
            assert_eq!(amount, Some((value, unit)), "{cell}");
        }
    }

    #[test]
    fn other_text_is_no_amount() {
        let cells =
            "|-|$|1,23.4|1,234,56|0,123.4|1 23|1.2.3|1,234 567.5|$5%|--5|(5|(-5)|3+|1-2|A12|CAD1|12 kg|'3'|1,234";
        for cell in cells.split('|') {
            assert_eq!(Amount::parse(cell, DecimalMark::Either), None, "{cell}");
        }
    }
}
