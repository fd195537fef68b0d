//! Signs that a table's columns are not the ones that they are taken for.

use std::collections::HashSet;

use super::{input::Input, layout::Places};
use crate::{
    Error, Result,
    source::Batch,
    task::label_key,
    text::{listed, quoted, shortened},
};

/// Fewer rows than this may count up by chance.
const FEWEST_ROWS: usize = 4;
/// As many different whole numbers as this, in a column that had others, are row numbers.
const FEWEST_INDICES: usize = 10;

/// A sign that a row index in front has moved every column one place.
pub struct Shift {
    pub message: String,
    /// Without that, the first input may just happen to rise by one.
    pub is_sure: bool,
}

impl Shift {
    fn new(head: &Batch, sign: &str, is_sure: bool) -> Self {
        let name = &head.header.name;
        Self {
            message: format!("{name}: {sign}; if the file starts with a row index, every column is shifted"),
            is_sure,
        }
    }
}

pub fn mismatch_error(why: String, cure: &str) -> Error {
    Error::failure(why).cure(format!("{cure}. --allow-mismatch goes on regardless."))
}

/// Where columns are matched by position, a row index in front and no label make a table of the right width.
/// `label` is the place and the known values of a label that is not being read.
pub fn shifted(head: &Batch, places: &Places, label: Option<(usize, &[String])>) -> Option<Shift> {
    let numbers: Vec<Option<f64>> = (0..head.rows()).map(|row| head.cell(row, 0).number()).collect();
    let steps =
        |pair: &[Option<f64>]| matches!(*pair, [Some(one), Some(next)] if next - one == 1.0 && one.fract() == 0.0);
    let counts = places.inputs.contains(&0) && numbers.len() >= FEWEST_ROWS && numbers.windows(2).all(steps);
    let classes = label.filter(|(_, values)| values.len() > 1).map(|(place, values)| {
        let known: HashSet<String> = values.iter().map(|value| label_key(value)).collect();
        let keys = head.present(place).map(|cell| label_key(&cell.category()));
        let unknown: Vec<String> = keys.filter(|key| !known.contains(key)).collect();
        (place, unknown.len() * 2 > head.rows() && unknown.iter().collect::<HashSet<_>>().len() > 2)
    });
    if counts {
        let is_index = label.is_some() && matches!(numbers[0], Some(0.0 | 1.0));
        let is_sure = classes.map_or(is_index, |(_, is_foreign)| is_foreign);
        return Some(Shift::new(head, "its first column counts the rows, but is read as an input", is_sure));
    }
    let (place, _) = classes.filter(|&(_, is_foreign)| is_foreign)?;
    Some(Shift::new(head, &format!("column {} is in the label's place, but holds no labels", place + 1), true))
}

/// An index in any order: different whole numbers that a model does not `know` for its first input, beside some that it does.
pub fn displaced(head: &Batch, know: impl Fn(f64) -> bool) -> Option<Shift> {
    let numbers = |column| head.present(column).filter_map(|cell| cell.number());
    let indices: HashSet<u64> = numbers(0).filter(|it| it.fract() == 0.0 && *it >= 0.0).map(|it| it as u64).collect();
    let known = |column| numbers(column).filter(|&number| know(number)).count() as f64 / head.rows() as f64;
    (indices.len() == head.rows() && head.rows() >= FEWEST_INDICES && known(0) < 0.5 && known(1) > 0.9)
        .then(|| Shift::new(head, "the first input's values are in column 2", true))
}

/// The inputs whose unit is not the one that they had, and both units.
pub fn changed_units<'a>(inputs: impl IntoIterator<Item = &'a Input>) -> Option<String> {
    let shown = |unit: &str| if unit.is_empty() { "plain numbers".to_owned() } else { shortened(unit) };
    let list = listed(inputs.into_iter().filter_map(|input| {
        let (is, was) = (shown(input.other_unit.as_ref()?), shown(input.unit.as_ref()?));
        Some(format!("{} (from {was} to {is})", shortened(&input.name)))
    }));
    (!list.is_empty()).then(|| format!("the unit changes in {list}; no unit is converted, and 12.5% is 0.125"))
}

/// Columns that have one name must say the same, since either could be the one that is meant.
pub fn check_twins(batch: &Batch, twins: &[(usize, usize)]) -> Result<()> {
    let pairs =
        |row| twins.iter().map(move |&(first, second)| (first, batch.cell(row, first), batch.cell(row, second)));
    let Some((first, one, other)) = (0..batch.rows()).flat_map(pairs).find(|&(_, one, other)| !one.agrees_with(other))
    else {
        return Ok(());
    };
    let (name, one, cell) = (shortened(&batch.header.columns.all()[first]), quoted(&one.category()), other.category());
    Err(Error::failure(format!(
        "two columns are named {name}, and they differ: {} here, {one} in column {}",
        quoted(&cell),
        first + 1
    ))
    .at(other.place())
    .cure("Rename or remove the one that is not meant."))
}
