//! A table that is small enough to hold as text, such as a ranking.

use std::path::Path;

use super::{Expected, open_file};
use crate::{Error, Result, spec::InputSpec, text::DecimalMark};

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
    let spec = InputSpec { header: Some(true), ..InputSpec::default() };
    let mut table = open_file(path, &spec, &Expected::default())?;
    let header = table.batch.header.columns.all().to_vec();
    let mut rows = Vec::new();
    loop {
        table.advance(usize::MAX)?;
        let batch = &table.batch;
        if batch.rows() == 0 {
            return Ok(SmallTable { header, rows, decimal_comma: batch.marks.plain != DecimalMark::Point });
        }
        let cells = |row| (0..header.len()).map(|column| batch.cell(row, column).category().into_owned()).collect();
        rows.extend(batch.lines.iter().enumerate().map(|(row, &line)| (line, cells(row))));
        if rows.len() * header.len() > MAX_CELLS {
            return Err(Error::failure(format!("{} is too long to be a ranking", batch.header.name)));
        }
    }
}
