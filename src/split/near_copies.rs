//! Finding the column whose values are people or the like: the rows of each are near copies in the other inputs.

use ndarray::{ArrayView1, ArrayView2, Axis};

use crate::{
    math::random::mix,
    schema::{ColumnKind, FEW_VALUES, Schema, is_surely_series, names_person},
};

/// The cells, the pairs of rows and the other inputs that are looked at, which bound the time.
const MOST_CELLS: usize = 2_000_000;
const MOST_ROWS: usize = 20_000;
const MOST_PAIRS: usize = 200;
const MOST_INPUTS: usize = 64;
const RIVALS: usize = 500;
const FEWEST_PAIRS: usize = 20;
/// Of a column that is named as a person.
const FEWEST_PEOPLE: usize = 5;
/// Of one person, at most.
const USUAL_ROWS: usize = 30;
/// An input follows a value if two rows of the value are nearer in it than rows of two values this often. That takes
/// noise of about half its spread, or less.
const NEARER_SHARE: f64 = 0.72;
/// Near copies have at most this share of the other rows between them.
const BETWEEN_SHARE: f64 = 0.02;

/// Two rows of one value, and a row of the next value. For a number, that tells an identifier from a measurement that
/// the other inputs follow smoothly.
#[derive(Clone, Copy)]
struct Triple {
    row: usize,
    same: usize,
    next: usize,
    /// All those of the value.
    rows: usize,
}

/// A column that may tell whose the rows are.
pub struct Key<'a> {
    pub name: &'a str,
    pub cells: ArrayView1<'a, f32>,
    /// `None` for an identifier, which is no input.
    pub input: Option<usize>,
}

impl Key<'_> {
    /// The value of a cell, unless it is missing or is one of the categories that the schema has no room for.
    pub fn value(&self, cell: f32, schema: &Schema) -> Option<u64> {
        let kind = self.input.map(|input| &schema.inputs[input].kind);
        let is_other = matches!(kind, Some(ColumnKind::Category { values }) if cell as usize == values.len());
        (!cell.is_nan() && !is_other).then(|| mix((cell + 0.0).to_bits().into()))
    }
}

/// Near copies count most, and then a person's name. An identifier, or a many-valued input that is named as a person,
/// needs no near copies. Of equals, the first is taken.
pub fn likeliest<'a>(
    keys: impl Iterator<Item = Key<'a>>,
    inputs: ArrayView2<'_, f32>,
    schema: &Schema,
) -> Option<Key<'a>> {
    let rows = (MOST_CELLS / inputs.ncols()).clamp(1_000, MOST_ROWS).min(inputs.nrows());
    let (inputs, _) = inputs.split_at(Axis(0), rows);
    let scored = |key: Key<'a>| {
        let (values, triples) = triples(inputs, schema, &key).unzip();
        let (is_person, is_identifier) = (names_person(key.name), key.input.is_none());
        let likeness = triples.and_then(|triples| likeness(inputs, schema, &key, &triples));
        // There are more patients than doctors.
        let people = values.filter(|_| is_person);
        let score = (likeness.is_some(), is_person, likeness.is_none().then_some(people), is_identifier, likeness);
        (likeness.is_some() || is_identifier || people > Some(FEW_VALUES)).then_some((score, key))
    };
    keys.filter_map(scored).reduce(|best, it| if it.0 > best.0 { it } else { best }).map(|(_, key)| key)
}

/// With the number of values. `None` unless the column has many whole numbers or categories, which repeat and are no
/// series of a panel.
fn triples(inputs: ArrayView2<'_, f32>, schema: &Schema, key: &Key<'_>) -> Option<(usize, Vec<Triple>)> {
    let (cells, _) = key.cells.split_at(Axis(0), inputs.nrows());
    if key.input.is_some_and(|input| schema.inputs[input].kind.is_date())
        || cells.iter().any(|cell| !cell.is_nan() && cell.fract() != 0.0)
    {
        return None;
    }
    let present = cells.iter().enumerate().filter(|&(_, &cell)| key.value(cell, schema).is_some());
    let mut rows: Vec<(i64, u64, usize)> = present.map(|(row, &cell)| (cell as i64, mix(row as u64), row)).collect();
    rows.sort_unstable();
    let values: Vec<_> = rows.chunk_by(|a, b| a.0 == b.0).collect();
    let has_dates = schema.inputs.iter().any(|input| input.kind.is_date());
    if has_dates && is_surely_series(key.name, values.len(), rows.len() as u64) {
        return None;
    }
    let differ = |one: usize, other: usize| {
        inputs.row(one).iter().zip(inputs.row(other)).any(|(a, b)| a.to_bits() != b.to_bits())
    };
    let triple = |values: &[&[(i64, u64, usize)]]| {
        let row = values[0][0].2;
        // Exact copies say nothing of the column.
        Some(Triple {
            row,
            same: values[0].iter().take(4).find(|it| differ(row, it.2))?.2,
            next: values[1][0].2,
            rows: values[0].len(),
        })
    };
    let triples: Vec<Triple> = values.windows(2).filter_map(triple).collect();
    // A column that most rows lack, or fill with one word, says of few rows whose they are.
    let commonest = values.iter().map(|rows| rows.len()).max()?;
    let pairs = if names_person(key.name) { FEWEST_PEOPLE - 1 } else { FEWEST_PAIRS };
    let repeats = triples.len() >= pairs.max(values.len() / 10) && (rows.len() - commonest) * 2 > cells.len();
    let step = triples.len().div_ceil(MOST_PAIRS);
    repeats.then(|| (values.len(), triples.into_iter().step_by(step).collect()))
}

fn distance(cells: ArrayView1<'_, f32>, kind: &ColumnKind, one: usize, other: usize) -> f64 {
    let (one, other) = (cells[one], cells[other]);
    match kind {
        // A missing cell is no nearer to one row than to another.
        _ if one.is_nan() || other.is_nan() => f64::NAN,
        ColumnKind::Category { .. } | ColumnKind::Ragged(_) => f64::from(one != other),
        _ => (f64::from(one) - f64::from(other)).abs(),
    }
}

/// The share of the pairs that are near copies, if most are: most other inputs follow the value, and tell it from others.
fn likeness(inputs: ArrayView2<'_, f32>, schema: &Schema, key: &Key<'_>, triples: &[Triple]) -> Option<f64> {
    let apart = |other: usize, one, two| distance(inputs.column(other), &schema.inputs[other].kind, one, two);
    let others = (0..inputs.ncols()).filter(|&other| Some(other) != key.input && !schema.inputs[other].kind.is_date());
    let (mut varying, mut following) = (0, Vec::new());
    for other in others.step_by(inputs.ncols().div_ceil(MOST_INPUTS)) {
        let gaps = || triples.iter().map(|it| (apart(other, it.row, it.same), apart(other, it.row, it.next)));
        let nearer = gaps().filter(|(same, next)| same < next).count();
        let decided = nearer + gaps().filter(|(same, next)| same > next).count();
        if decided * 5 >= triples.len() {
            varying += 1;
            let usual = gaps().map(|(_, next)| next).filter(|gap| !gap.is_nan()).sum::<f64>();
            following.extend((nearer as f64 >= NEARER_SHARE * decided as f64).then_some((other, usual)));
        }
    }
    // A shop or a route with many rows has its own inputs too, but some others vary freely.
    let has_many_rows = triples.iter().map(|it| it.rows).sum::<usize>() > USUAL_ROWS * triples.len();
    if following.len() < 2 || following.len() * 2 <= varying || (has_many_rows && following.len() < varying.max(3)) {
        return None;
    }
    let gap = |one, two| {
        let part = |&(other, usual): &(usize, f64)| Some(apart(other, one, two) / usual).filter(|it| !it.is_nan());
        following.iter().map(|it| part(it).unwrap_or(0.5 / triples.len() as f64)).sum::<f64>()
    };
    let is_near_copy = |&&Triple { row, same, .. }: &&Triple| {
        let (own, step) = (gap(row, same), inputs.nrows().div_ceil(RIVALS));
        let strangers = |step| (0..inputs.nrows()).step_by(step).filter(|&it| key.cells[it] != key.cells[row]);
        // Flights of one route are equal in origin, destination and distance, and so are those of other numbers.
        if own == 0.0 {
            return !strangers(1).any(|other| following.iter().all(|&(it, _)| apart(it, row, other) == 0.0));
        }
        strangers(step).filter(|&other| gap(row, other) <= own).count() as f64
            <= BETWEEN_SHARE * (inputs.nrows() / step) as f64
    };
    Some(triples.iter().filter(is_near_copy).count() as f64 / triples.len() as f64).filter(|&share| share >= 0.5)
}
