//! Working out from a file's first rows whether a point or a comma marks its decimals.

use crate::{
    source::{
        Batch, Cell, Expected,
        amount::{Amount, is_ambiguous, mark_proved_by},
        notation::Marks,
        spelling::FEW_NUMBERS,
    },
    spec::{Delimiter, InputSpec, ReadingRules},
    text::{
        DecimalMark::{self, Comma, Either, Point},
        quoted,
    },
};

/// The cells that hold one of the two marks.
#[derive(Default)]
struct Tally<'a> {
    plain: usize,
    /// Plain numbers in which it cannot separate thousands.
    plain_proofs: usize,
    /// Those, and amounts that can have no other decimal mark.
    proofs: usize,
    /// The first plain number in which it can.
    doubtful: Option<Cell<'a>>,
}

/// Also gives a warning, if the marks are a guess that may be wrong.
pub fn find(head: &Batch, delimiter: Delimiter, spec: &InputSpec, expected: &Expected) -> (Marks, Option<String>) {
    let marks = |plain, likeliest, is_given| Marks {
        plain,
        likeliest,
        is_given,
        rules: spec.rules,
        has_types: !expected.columns.is_empty(),
    };
    if let Some(mark) = spec.decimal {
        return (marks(mark, mark, true), None);
    }
    let [points, commas] = tally(head);
    let proved = match points.proofs.cmp(&commas.proofs) {
        std::cmp::Ordering::Greater => Point,
        std::cmp::Ordering::Less => Comma,
        std::cmp::Ordering::Equal => Either,
    };
    let is_open = proved == Either && delimiter != Delimiter::COMMA && spec.rules >= ReadingRules::V3;
    if let Some(mark) = (0..head.header.width()).filter(|_| is_open).find_map(|column| beside_thousands(head, column)) {
        return (marks(mark, mark, true), None);
    }
    let learned =
        expected.decimal_mark.filter(|&mark| proved == Either && (mark, delimiter) != (Comma, Delimiter::COMMA));
    if let Some(mark) = learned.filter(|_| points.doubtful.or(commas.doubtful).is_some()) {
        return (marks(mark, mark, true), None);
    }
    let is_unopposed = proved != Either && points.proofs.min(commas.proofs) == 0;
    let plain = match delimiter {
        Delimiter::SEMICOLON if spec.rules >= ReadingRules::V2 && is_unopposed => proved,
        Delimiter::SEMICOLON if commas.plain > points.plain => Comma,
        Delimiter::SEMICOLON if points.plain == 0 => Either,
        _ if commas.plain > points.plain && commas.plain_proofs > 0 => Comma,
        _ => Point,
    };
    let likeliest = match proved {
        Either if delimiter == Delimiter::COMMA || plain == Comma => learned.unwrap_or(plain),
        Either => learned.unwrap_or(Either),
        proved => proved,
    };
    let (read, other) = if plain == Comma { (commas, points) } else { (points, commas) };
    let as_decimal = read.doubtful.filter(|_| delimiter == Delimiter::SEMICOLON || other.proofs > 0);
    let as_thousands = other.doubtful.filter(|_| likeliest == plain);
    let doubtful = as_decimal.or(as_thousands).filter(|_| read.proofs == 0);
    (marks(plain, likeliest, false), doubtful.map(|cell| doubt(&cell.place(), &cell.category(), plain)))
}

/// Of points, then of commas.
fn tally(head: &Batch) -> [Tally<'_>; 2] {
    let mut tallies: [Tally<'_>; 2] = Default::default();
    for cell in (0..head.rows()).flat_map(|row| (0..head.header.width()).map(move |column| head.cell(row, column))) {
        let text = cell.text();
        let Some(mark) = text.bytes().find(|byte| matches!(byte, b'.' | b',')) else { continue };
        if Either.parse(text).is_some() {
            let (tally, is_proof) = (&mut tallies[usize::from(mark == b',')], !may_mark_thousands(text));
            tally.plain += 1;
            tally.plain_proofs += usize::from(is_proof);
            tally.proofs += usize::from(is_proof);
            tally.doubtful = tally.doubtful.or((!is_proof).then_some(cell));
        } else if let Some(mark) = mark_proved_by(text) {
            tallies[usize::from(mark == Comma)].proofs += 1;
        }
    }
    tallies
}

/// The decimal mark, if a column such as `300`, `3.000` shows that the other one separates thousands. Whatever writes
/// 300 without a fraction would drop the zeros at the end of one, and so would not give them all three digits.
fn beside_thousands(head: &Batch, column: usize) -> Option<DecimalMark> {
    let numbers = head.present(column).map(Cell::text).filter(|cell| Either.parse(cell).is_some());
    let (mut marked, whole): (Vec<&str>, Vec<&str>) = numbers.partition(|cell| cell.contains(['.', ',']));
    let mark = if marked.first()?.contains(',') { Point } else { Comma };
    marked.sort_unstable();
    marked.dedup();
    let is_shown = marked.iter().all(|cell| may_mark_thousands(cell) && !cell.contains(char::from(mark.byte())))
        && whole.iter().any(|&cell| cell != "0")
        && whole.iter().all(|cell| cell.trim_start_matches('-').len() <= 3)
        && (marked.len() > 2 * FEW_NUMBERS || marked.iter().any(|cell| cell.ends_with('0')));
    is_shown.then_some(mark)
}

/// For each column of a file that has shown no mark yet: whether its numbers reach the hundreds and go no further, so
/// that a later `1.003` is more likely the next of them than a fraction.
pub fn nearing_thousands(head: &Batch) -> Vec<bool> {
    let is_open = head.marks.plain == Either && head.marks.rules >= ReadingRules::V3;
    let largest = |column| head.present(column).filter_map(Cell::number).map(f64::abs).fold(0.0, f64::max);
    (0..head.header.width()).map(|column| is_open && (100.0..1000.0).contains(&largest(column))).collect()
}

fn may_mark_thousands(number: &str) -> bool {
    let (whole, fraction) = number.trim_start_matches('-').split_once(['.', ',']).unwrap_or_default();
    fraction.len() == 3
        && (1..=3).contains(&whole.len())
        && whole.trim_start_matches('+').starts_with(|first| first != '0')
}

fn doubt(place: &str, cell: &str, mark: DecimalMark) -> String {
    let (other, value) = (if mark == Comma { Point } else { Comma }, Amount::parse(cell, mark));
    let is_decimal = cell.contains(char::from(mark.byte()));
    format!(
        "{place}: {} is read as {}; if its {} marks {}, give --decimal {other}, and otherwise --decimal {mark}",
        quoted(cell),
        value.map_or_else(|| "a fraction".to_owned(), |amount| crate::text::exact(amount.value)),
        if is_decimal { mark } else { other },
        if is_decimal { "thousands" } else { "decimals and not thousands" },
    )
}

/// The decimal mark that the first marked number among `cells` shows, and a warning if that is in doubt.
pub fn shown_by<'a>(
    cells: impl Iterator<Item = &'a str>,
    nearing_thousands: &[bool],
    place: impl Fn(usize) -> String,
) -> (DecimalMark, Option<String>) {
    let has_mark = |cell: &str| cell.bytes().any(|byte| matches!(byte, b'.' | b','));
    let Some((column, cell)) = cells.enumerate().find(|(_, cell)| has_mark(cell) && Either.parse(cell).is_some())
    else {
        return (Either, None);
    };
    let is_thousands = is_ambiguous(cell) && nearing_thousands.get(column) == Some(&true);
    let mark = if cell.contains(',') != is_thousands { Comma } else { Point };
    (mark, is_ambiguous(cell).then(|| doubt(&place(column), cell, mark)))
}
