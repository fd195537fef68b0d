//! How the numbers of one column are written. Its first cells settle that, and the rest must agree.

use std::collections::HashSet;

use super::{
    amount::{Amount, is_ambiguous, is_currency, mark_proved_by},
    measure::{self, DURATION, duration, is_same_unit, singular},
    spelling::{FEW_NUMBERS, like_number, like_short_code},
};
use crate::{spec::ReadingRules, text::DecimalMark};

/// What a whole file says about its numbers.
#[derive(Clone, Copy)]
pub struct Marks {
    /// The decimal mark of plain numbers.
    pub plain: DecimalMark,
    /// The decimal mark that settles a cell such as `1,234`.
    pub likeliest: DecimalMark,
    /// Whether that is known from `--decimal` or from a model.
    pub is_given: bool,
    pub rules: ReadingRules,
    /// Whether a model or an earlier file has said which columns are numbers.
    pub has_types: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notation {
    /// Large numbers may have separators.
    Plain {
        /// Whether `1,234` is a large number, and not a slip for `1.234`.
        trusts_lone_separator: bool,
        has_separators: bool,
    },
    Amounts {
        unit: String,
        mark: DecimalMark,
        has_separators: bool,
    },
    /// Numbers before a unit that could pass for text, or durations.
    Measures {
        unit: String,
        mark: DecimalMark,
        has_separators: bool,
        /// Whether they are too many to be categories.
        are_varied: bool,
    },
}

impl Marks {
    pub const POINT: Self = Self {
        plain: DecimalMark::Point,
        likeliest: DecimalMark::Point,
        is_given: false,
        rules: ReadingRules::V1,
        has_types: false,
    };
}

impl Notation {
    pub const BARE: Self = Self::Plain { trusts_lone_separator: false, has_separators: false };

    /// `cells` are those that are not missing.
    pub fn of(cells: &[&str], marks: Marks) -> Self {
        if let Some(measures) = Self::of_measures(cells, marks) {
            return measures;
        }
        let is_dressed = |cell: &&str| {
            let has_digit = cell.bytes().any(|byte| byte.is_ascii_digit());
            has_digit && marks.plain.parse(cell).is_none() && (marks.rules >= ReadingRules::V2 || like_number(cell))
        };
        let dressed: Vec<&str> = cells.iter().copied().filter(is_dressed).collect();
        // A mere `1,5` among decimal points is a slip or a list, but `1.234,5` and `1,5%` speak for themselves.
        let proofs = dressed.iter().filter(|cell| DecimalMark::Either.parse(cell).is_none());
        let mark = proved_mark(proofs.copied()).unwrap_or(marks.likeliest);
        let amounts: Vec<(&str, Amount<'_>)> =
            dressed.iter().filter_map(|&cell| Some((cell, Amount::parse(cell, mark)?))).collect();
        let has_separators = amounts.iter().any(|(cell, it)| it.value.abs() >= 1e3 && cell.contains(['.', ',']));
        let units = cells.iter().filter(|_| !amounts.is_empty()).filter_map(|cell| Amount::parse(cell, mark));
        let unit = commonest(units.filter(|amount| amount.value != 0.0).map(|amount| amount.unit))
            .or(amounts.first().map(|(_, amount)| amount.unit))
            .unwrap_or_default();
        let sure = amounts.iter().filter(|(cell, amount)| amount.unit == unit && !is_ambiguous(cell)).count();
        if !unit.is_empty() || sure > 1 || (sure > 0 && ![marks.plain, DecimalMark::Either].contains(&mark)) {
            return Self::Amounts { unit: unit.to_owned(), mark, has_separators };
        }
        let is_whole = || !cells.iter().any(|cell| cell.contains(char::from(marks.plain.byte())));
        let trusts_lone_separator = marks.is_given || sure > 0 || (mark == marks.plain && is_whole());
        Self::Plain { trusts_lone_separator, has_separators }
    }

    /// Any word may be a unit, so only the column as a whole tells `12 kg` from a code such as `12B`.
    fn of_measures(cells: &[&str], marks: Marks) -> Option<Self> {
        const MOST_MIXED_UNITS: usize = 3;
        if marks.rules < ReadingRules::V3 {
            return None;
        }
        // A zero needs no unit.
        let cells: Vec<&str> = cells.iter().copied().filter(|&cell| cell != "0").collect();
        let is_measure = |(number, unit): &(&str, &str)| like_number(number) && !is_currency(unit);
        let parts: Vec<(&str, &str)> =
            cells.iter().filter_map(|cell| measure::split(cell).filter(is_measure)).collect();
        let commonest_unit = commonest(parts.iter().map(|(_, unit)| singular(unit)));
        let alike = || parts.iter().filter(|(_, unit)| commonest_unit.is_some_and(|it| is_same_unit(it, unit)));
        let durations = cells.iter().filter(|cell| duration(cell).is_some()).count();
        let (unit, agreeing) = match alike().count() {
            count if count < durations => (DURATION, durations),
            count => (alike().map(|&(_, unit)| unit).max()?, count),
        };
        let values = cells.iter().collect::<HashSet<_>>().len();
        let are_varied = values > FEW_NUMBERS && values * 10 > cells.len();
        let like_codes = match unit {
            DURATION => values <= FEW_NUMBERS && cells.iter().all(|cell| like_short_code(cell)),
            _ => !unit.contains(char::is_lowercase) && !cells.iter().any(|cell| cell.contains(char::is_whitespace)),
        };
        let is_sure = if marks.has_types {
            agreeing * 2 > cells.len()
        } else if are_varied {
            // Kilograms beside grams are numbers too, and are better refused than taken for categories.
            let units = parts.iter().map(|(_, unit)| singular(unit)).collect::<HashSet<_>>().len();
            let is_mixed = !like_codes && units <= MOST_MIXED_UNITS;
            agreeing.max(if is_mixed { parts.len() } else { 0 }) * 10 > cells.len() * 9
        } else {
            agreeing == cells.len() && values > 2 && !like_codes
        };
        is_sure.then(|| {
            let mark = proved_mark(parts.iter().map(|&(number, _)| number)).unwrap_or(marks.likeliest);
            let has_separators =
                parts.iter().any(|(it, _)| it.contains(['.', ',']) && measure::size(it, mark) >= Some(1e3));
            Self::Measures { unit: unit.to_owned(), mark, has_separators, are_varied }
        })
    }

    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Plain { .. })
    }

    /// `plain` is the decimal mark of the file's plain numbers.
    pub fn read(&self, cell: &str, plain: DecimalMark) -> Option<f64> {
        match self {
            Self::Plain { trusts_lone_separator, .. } => plain.parse(cell).or_else(|| {
                // A lone `(3)` or `3-` may be a footnote or a slip, which `(40.00)` is not.
                let is_accounts = cell.starts_with('(') && cell.contains(['.', ',']);
                let amount =
                    Amount::parse(cell, plain).filter(|it| it.unit.is_empty() && (is_accounts || !it.is_debit))?;
                (*trusts_lone_separator || !is_ambiguous(cell)).then_some(amount.value)
            }),
            Self::Amounts { unit, mark, .. } => match Amount::parse(cell, *mark) {
                Some(amount) => (amount.unit == unit || amount.value == 0.0).then_some(amount.value),
                // With an exponent.
                None => mark.parse(cell).filter(|_| unit.is_empty() && !is_ambiguous(cell)),
            },
            Self::Measures { .. } if cell == "0" => Some(0.0),
            Self::Measures { unit, .. } if unit == DURATION => duration(cell),
            Self::Measures { unit, mark, .. } => {
                measure::size(measure::split(cell).filter(|(_, own)| is_same_unit(own, unit))?.0, *mark)
            }
        }
    }

    /// A currency, `%`, another unit, or nothing.
    pub fn unit(&self) -> &str {
        if let Self::Amounts { unit, .. } | Self::Measures { unit, .. } = self { unit } else { "" }
    }

    /// The decimal mark, if the other one separates thousands.
    pub fn mark_beside_separators(&self, plain: DecimalMark) -> Option<DecimalMark> {
        let (mark, has_separators) = match *self {
            Self::Plain { has_separators, .. } => (plain, has_separators),
            Self::Amounts { mark, has_separators, .. } | Self::Measures { mark, has_separators, .. } => {
                (mark, has_separators)
            }
        };
        (has_separators && mark != DecimalMark::Either).then_some(mark)
    }
}

/// The decimal mark under which alone most of the cells are numbers.
fn proved_mark<'a>(cells: impl Iterator<Item = &'a str>) -> Option<DecimalMark> {
    let byte = commonest(cells.filter_map(mark_proved_by).map(DecimalMark::byte))?;
    Some(if byte == b',' { DecimalMark::Comma } else { DecimalMark::Point })
}

fn commonest<T: Ord + Copy>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items.chunk_by(|one, other| one == other).max_by_key(|run| run.len()).map(|run| run[0])
}
