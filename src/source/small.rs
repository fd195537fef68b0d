//! A table that is small enough to hold as text, such as a ranking.

use std::path::Path;

use super::{EmptyRows, Expected, Table};
use crate::{Error, Result, schema::cells::DecimalMark, spec::InputSpec};

const MAX_CELLS: usize = 50_000_000;

pub struct SmallTable {
    pub header: Vec<String>,
    /// Each row's line, and one cell for each name in `header`.
    pub rows: Vec<(u64, Vec<String>)>,
    /// Whether a comma in a number is its decimal mark.
    pub decimal_comma: bool,
}

/// Reads a table that has a header, in any dialect.
pub fn read_small_table(path: &Path) -> Result<SmallTable> {
    let options = InputSpec { header: Some(true), ..InputSpec::default() };
    let mut table = Table::open(path, &options, &Expected::default(), EmptyRows::Skip)?;
    let header = table.shape.names.all().to_vec();
    let mut rows = Vec::new();
    while table.advance()? {
        let row = table.row();
        rows.push((row.line, row.cells().take(header.len()).map(String::from).collect()));
        if rows.len() * header.len() > MAX_CELLS {
            return Err(Error::failure(format!("{} is too long to be a ranking", table.file())));
        }
    }
    Ok(SmallTable { header, rows, decimal_comma: table.decimal_mark != DecimalMark::Point })
}
