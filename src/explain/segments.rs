//! Rows in groups by one column: by each of its values, or by bands of its numbers or dates.

use std::collections::BTreeMap;

use ndarray::ArrayView1;

use crate::{
    Error, Result,
    schema::{ColumnKind, Copied, InputColumn},
    source::{DateStyle, Written, day_text},
    spec::{DateOrder, ReadingRules},
    text::{count, exact, quoted},
};

/// More different numbers or days than this are put in bands.
const MOST_VALUES: usize = 12;
const BANDS: usize = 8;
const FEWEST_BAND_ROWS: usize = 30;
const MOST_SEGMENTS: usize = 10_000;
const MISSING: &str = "(missing)";

#[derive(Clone, Debug)]
pub struct Segment {
    pub name: String,
    pub rows: Vec<usize>,
}

/// By a column that a model takes.
pub fn segments_of_input(input: &InputColumn, cells: ArrayView1<'_, f32>) -> Vec<Segment> {
    match input.kind {
        ColumnKind::Category { .. } => by_text(cells.iter().map(|&cell| (!cell.is_nan()).then(|| input.text(cell)))),
        ColumnKind::Ragged(_) => by_text(cells.iter().map(|cell| (!cell.is_nan()).then(|| "(present)".to_owned()))),
        ColumnKind::Number { .. } => by_number(cells.iter().map(|&cell| cell.into()), |cell| input.text(cell as f32)),
        ColumnKind::Date { origin, .. } => {
            by_day(cells.iter().map(|&minutes| origin as f64 + 60.0 * f64::from(minutes)))
        }
    }
}

/// By the column `name`, which may be an `input` too. The others are numbers or dates if every cell is one.
pub fn segments(
    name: &str,
    cells: &[Copied],
    input: Option<&InputColumn>,
    order: Option<DateOrder>,
) -> Result<Vec<Segment>> {
    let present = || cells.iter().filter(|cell| !cell.is_missing);
    let (is_category, known) = match input.map(|input| &input.kind) {
        Some(&ColumnKind::Date { style, .. }) => (false, Some(style)),
        kind => (matches!(kind, Some(ColumnKind::Category { .. } | ColumnKind::Ragged(_))), None),
    };
    let is_code = |cell: &Copied| {
        cell.text.len() > 1 && cell.text.starts_with('0') && cell.text.bytes().all(|it| it.is_ascii_digit())
    };
    let are_numbers = present().all(|cell| cell.number.is_some() && (input.is_some() || !is_code(cell)));
    let number = |cell: &Copied| cell.number.filter(|_| !cell.is_missing).unwrap_or(f64::NAN);
    // A time of day is also a duration, which is a number.
    let may_be_dates =
        input.map_or(!are_numbers || present().any(|cell| cell.text.contains(':')), |it| it.kind.is_date());
    if let Some(seconds) = may_be_dates.then(|| times(name, cells, known, order)).transpose()?.flatten() {
        return Ok(by_day(seconds.into_iter()));
    } else if are_numbers && !is_category {
        let numbers = cells.iter().map(number);
        return Ok(if known.is_some() { by_day(numbers) } else { by_number(numbers, exact) });
    }
    let mut spelled = BTreeMap::new();
    let texts = cells.iter().map(|cell| {
        let key = crate::schema::plain_form(&cell.text);
        (!cell.is_missing).then(|| (*spelled.entry(key).or_insert(&cell.text)).clone())
    });
    let segments = by_text(texts);
    if segments.len() > MOST_SEGMENTS {
        return Err(Error::failure(format!(
            "{} has more than {} values, the limit for --by",
            quoted(name),
            count(MOST_SEGMENTS)
        ))
        .cure("Choose a column whose values repeat."));
    }
    Ok(segments)
}

/// A segment for each combination that has rows, given the segments by each column alone.
pub fn crossed(columns: &[Vec<Segment>]) -> Result<Vec<Segment>> {
    let (mut keys, mut groups) =
        (vec![Vec::new(); columns[0].iter().map(|it| it.rows.len()).sum()], BTreeMap::<_, Vec<_>>::new());
    for (place, segment) in columns.iter().flat_map(|segments| segments.iter().enumerate()) {
        segment.rows.iter().for_each(|&row| keys[row].push(place));
    }
    keys.into_iter().enumerate().for_each(|(row, key)| groups.entry(key).or_default().push(row));
    if groups.len() > MOST_SEGMENTS {
        return Err(Error::failure(format!(
            "the columns have more than {} combinations, the limit for --by",
            count(MOST_SEGMENTS)
        ))
        .cure("Give fewer columns."));
    }
    let name = |key: Vec<usize>| {
        Vec::from_iter(key.into_iter().zip(columns).map(|(place, it)| &it[place].name[..])).join(" & ")
    };
    Ok(groups.into_iter().map(|(key, rows)| Segment { name: name(key), rows }).collect())
}

/// The cells in seconds since 1970, if nine in ten are dates. A model may have a `known` style for them.
fn times(name: &str, cells: &[Copied], known: Option<DateStyle>, order: Option<DateOrder>) -> Result<Option<Vec<f64>>> {
    let known = known.unwrap_or_default();
    let mut style = DateStyle { order: order.or(known.order), is_strict: order.is_some() || known.is_strict, ..known };
    let dates: Vec<_> = cells.iter().map(|cell| Written::parse(&cell.text, ReadingRules::V3, style)).collect();
    let days = || dates.iter().flatten().map(|date| date.day);
    if days().filter(|day| day.is_possible()).count() * 10 <= cells.iter().filter(|cell| !cell.is_missing).count() * 9 {
        return Ok(None);
    }
    style.order = order.or_else(|| days().find_map(|day| day.proved_order())).or(known.order);
    if style.order.is_none() && days().any(|day| day.is_ambiguous()) {
        return Err(Error::failure(format!("the dates of {} could have the day or the month first", quoted(name)))
            .cure("Give --date-format dmy or --date-format mdy."));
    }
    Ok(Some(dates.iter().map(|date| date.and_then(|it| it.seconds(style)).map_or(f64::NAN, |it| it as f64)).collect()))
}

fn by_text(cells: impl Iterator<Item = Option<String>>) -> Vec<Segment> {
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    cells.enumerate().for_each(|(row, text)| groups.entry((text.is_none(), text)).or_default().push(row));
    groups.into_iter().map(|((_, name), rows)| Segment { name: name.unwrap_or(MISSING.to_owned()), rows }).collect()
}

fn by_day(seconds: impl Iterator<Item = f64>) -> Vec<Segment> {
    let seconds: Vec<f64> = seconds.collect();
    // A time alone lies on the first day of 1970.
    if seconds.iter().all(|time| time.is_nan() || (0.0..86_400.0).contains(time)) {
        return by_number(seconds.into_iter().map(|time| (time / 60.0).floor()), |it| {
            format!("{:02}:{:02}", it as u32 / 60, it as u32 % 60)
        });
    }
    by_number(seconds.into_iter().map(|time| (time / 86_400.0).floor()), |day| day_text(day as i64 * 86_400))
}

/// Bands have about the same number of rows, and never part a value's.
fn by_number(cells: impl Iterator<Item = f64>, text: impl Fn(f64) -> String) -> Vec<Segment> {
    let (missing, mut present): (Vec<_>, Vec<_>) = cells.enumerate().partition(|(_, cell)| cell.is_nan());
    present.sort_by(|a, b| a.1.total_cmp(&b.1));
    let runs: Vec<&[(usize, f64)]> = present.chunk_by(|a, b| a.1 == b.1).collect();
    let (mut bands, mut start, mut end, mut segments) =
        ((present.len() / FEWEST_BAND_ROWS).clamp(2, BANDS), 0, 0, Vec::new());
    for run in &runs {
        end += run.len();
        if runs.len() <= MOST_VALUES || (end - start) * bands >= present.len() - start {
            let (first, last) = (present[start].1, run[0].1);
            let name = if first == last { text(first) } else { format!("{} to {}", text(first), text(last)) };
            segments.push(Segment { name, rows: present[start..end].iter().map(|&(row, _)| row).collect() });
            (start, bands) = (end, (bands - 1).max(1));
        }
    }
    segments.extend(
        (!missing.is_empty())
            .then(|| Segment { name: MISSING.to_owned(), rows: missing.into_iter().map(|it| it.0).collect() }),
    );
    segments
}
