//! Signs that a table's columns are not the ones that they are taken for.

use std::collections::HashSet;

use super::layout::Places;
use crate::{
    Error, Result,
    source::Batch,
    task::label_key,
    text::{quoted, shortened},
};

/// Fewer rows than this may count up by chance.
const FEWEST_ROWS: usize = 4;

/// Where columns are matched by position, a row index in front and no label make a table of the right width.
/// `label` is the place and the known values of a label that is not being read.
pub fn shifted(head: &Batch, places: &Places, label: Option<(usize, &[String])>) -> Option<String> {
    let numbers: Vec<Option<f64>> = (0..head.rows()).map(|row| head.cell(row, 0).number()).collect();
    let steps =
        |pair: &[Option<f64>]| matches!(*pair, [Some(one), Some(next)] if next - one == 1.0 && one.fract() == 0.0);
    let sign = if places.inputs.contains(&0) && numbers.len() >= FEWEST_ROWS && numbers.windows(2).all(steps) {
        "its first column counts the rows, but is read as an input".to_owned()
    } else {
        let (place, values) = label.filter(|(_, values)| values.len() > 1)?;
        let known: HashSet<String> = values.iter().map(|value| label_key(value)).collect();
        let keys = head.present(place).map(|cell| label_key(&cell.category()));
        let unknown: Vec<String> = keys.filter(|key| !known.contains(key)).collect();
        let is_foreign = unknown.len() * 2 > head.rows() && unknown.iter().collect::<HashSet<_>>().len() > 2;
        is_foreign.then(|| format!("column {} is in the label's place, but holds no labels", place + 1))?
    };
    Some(format!(
        "{}: {sign}; if the file starts with a row index, every column is shifted: save it without one",
        head.header.name
    ))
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
