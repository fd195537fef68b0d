//! How the numbers of one column are written. Its first cells settle that, and the rest must agree.

use super::{
    amount::{Amount, is_ambiguous, mark_proved_by},
    spelling::like_number,
};
use crate::text::DecimalMark;

/// What a whole file says about its numbers.
#[derive(Clone, Copy)]
pub struct Marks {
    /// The decimal mark of plain numbers.
    pub plain: DecimalMark,
    /// The decimal mark that settles a cell such as `1,234`.
    pub likeliest: DecimalMark,
    /// Whether that is known from `--decimal` or from a model.
    pub is_given: bool,
    /// Whether a currency may be one that could pass for text, as in `CHF 12`.
    pub knows_all_currencies: bool,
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
}

impl Marks {
    pub const POINT: Self =
        Self { plain: DecimalMark::Point, likeliest: DecimalMark::Point, is_given: false, knows_all_currencies: false };
}

impl Notation {
    pub const BARE: Self = Self::Plain { trusts_lone_separator: false, has_separators: false };

    /// `cells` are those that are not missing.
    pub fn of(cells: &[&str], marks: Marks) -> Self {
        let is_dressed = |cell: &&str| {
            let has_digit = cell.bytes().any(|byte| byte.is_ascii_digit());
            has_digit && marks.plain.parse(cell).is_none() && (marks.knows_all_currencies || like_number(cell))
        };
        let dressed: Vec<&str> = cells.iter().copied().filter(is_dressed).collect();
        // A mere `1,5` among decimal points is a slip or a list, but `1.234,5` and `1,5%` speak for themselves.
        let proofs = dressed.iter().filter(|cell| DecimalMark::Either.parse(cell).is_none());
        let own_mark = commonest(proofs.filter_map(|cell| mark_proved_by(cell)).map(DecimalMark::byte));
        let mark = match own_mark {
            Some(b',') => DecimalMark::Comma,
            Some(_) => DecimalMark::Point,
            None => marks.likeliest,
        };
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
        }
    }

    /// A currency, `%`, or nothing.
    pub fn unit(&self) -> &str {
        if let Self::Amounts { unit, .. } = self { unit } else { "" }
    }

    /// The decimal mark, if the other one separates thousands.
    pub fn mark_beside_separators(&self, plain: DecimalMark) -> Option<DecimalMark> {
        let (mark, has_separators) = match *self {
            Self::Plain { has_separators, .. } => (plain, has_separators),
            Self::Amounts { mark, has_separators, .. } => (mark, has_separators),
        };
        (has_separators && mark != DecimalMark::Either).then_some(mark)
    }
}

fn commonest<T: Ord + Copy>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items.chunk_by(|one, other| one == other).max_by_key(|run| run.len()).map(|run| run[0])
}
