//! Working out a file's delimiter from its first lines.

use super::records::{Line, Records};
use crate::{
    Result,
    source::{Expected, Names},
    spec::{Delimiter, InputSpec},
    text::DecimalMark,
};

const SAMPLE_LINES: usize = 200;
const SAMPLE_CELLS: usize = 50_000;
/// Enough to get past a title and a header, however wide the table.
const FEWEST_LINES: usize = 8;

/// Gives `records` their delimiter, and returns it with the first of them.
pub fn settle_delimiter(
    records: &mut Records,
    spec: &InputSpec,
    expected: &Expected,
) -> Result<(Delimiter, Vec<Line>)> {
    let mut settle = |unwraps_lines| -> Result<_> {
        records.unwraps_lines = unwraps_lines;
        let delimiter = spec.delimiter.map_or_else(|| find_delimiter(records, &expected.names), Ok)?;
        records.delimiter = Some(delimiter);
        Ok((delimiter, sample(records)?))
    };
    let found = settle(false)?;
    let may_be_one_column = !expected.is_new_table() && expected.names.all().len() == 1;
    if usual_width(&found.1) != 1 || may_be_one_column {
        return Ok(found);
    }
    match settle(true) {
        Ok((delimiter, lines)) if usual_width(&lines) > 1 && delimiter != Delimiter::Spaces => Ok((delimiter, lines)),
        _ => settle(false),
    }
}

/// The first records that are not blank. A fault ends the sample, and is reported only if nothing came before it.
fn sample(records: &mut Records) -> Result<Vec<Line>> {
    let (mut lines, mut plain_lines, mut cells) = (Vec::new(), 0, 0);
    let outcome = records.look_ahead(|record| {
        if !record.is_blank() {
            if record.has_hash && plain_lines == 0 && lines.len() == SAMPLE_LINES {
                if are_rows(&lines[SAMPLE_LINES / 2..]) {
                    return false;
                }
                // Of a long run of comments, only the last can be a header.
                lines.clear();
            }
            if !record.has_hash || lines.len() < 2 * SAMPLE_LINES {
                lines.push(record.to_line());
            }
            plain_lines += usize::from(!record.has_hash);
            cells += if plain_lines > 0 { record.len() } else { 0 };
        }
        plain_lines < SAMPLE_LINES && (cells < SAMPLE_CELLS || lines.len() < FEWEST_LINES)
    });
    match outcome {
        Err(fault) if plain_lines < 2 => Err(fault),
        _ => Ok(lines),
    }
}

/// Rows start with `#` too where the first column holds colours or ticket numbers.
fn are_rows(lines: &[Line]) -> bool {
    let has_number = |line: &Line| line.cells.iter().any(|cell| DecimalMark::Either.parse(cell).is_some());
    lines.iter().all(|line| line.cells.len() == lines[0].cells.len() && line.cell(0) != "#" && has_number(line))
}

/// The commonest number of cells; of two as common, the one on the later line, since titles come first.
pub fn usual_width(lines: &[Line]) -> usize {
    let only_hashes = lines.iter().all(|line| line.has_hash);
    let widths: Vec<usize> =
        lines.iter().filter(|line| only_hashes || !line.has_hash).map(|line| line.cells.len()).collect();
    widths.iter().copied().max_by_key(|width| widths.iter().filter(|&other| other == width).count()).unwrap_or(0)
}

/// The delimiter that gives the most rows of one width, with the most numbers in them.
fn find_delimiter(records: &mut Records, expected: &Names) -> Result<Delimiter> {
    let (mut best, mut fault) = (None, None);
    for (delimiter, _) in Delimiter::USUAL {
        records.delimiter = Some(delimiter);
        let lines = match sample(records) {
            Ok(lines) => lines,
            Err(error) => {
                fault.get_or_insert(error);
                continue;
            }
        };
        let width = usual_width(&lines);
        // Under a lone column name, commas and spaces belong to the values.
        let is_one_column = |first: &Line| expected.all().len() == 1 && expected.find(first.cell(0)).is_some();
        if delimiter == Delimiter::TAB && width == 1 && lines.first().is_some_and(is_one_column) {
            return Ok(delimiter);
        }
        // `1, 2` cut at its space leaves `1,`, which speaks for the comma.
        let is_number = |cell: &&String| !cell.ends_with(',') && DecimalMark::Either.parse(cell).is_some();
        let numbers = |line: &Line| line.cells.iter().filter(is_number).count();
        let rows = lines.iter().filter(|line| line.cells.len() == width);
        let score = rows.map(|line| 1 + numbers(line)).sum::<usize>() as f64 / lines.len() as f64;
        // Dates and addresses are full of spaces and numbers, which their header lacks.
        let is_even = lines.iter().all(|line| line.cells.len() == width);
        let may_beat = |was_even: bool| delimiter != Delimiter::Spaces || is_even || !was_even;
        if width > 1 && best.is_none_or(|(_, best, was_even)| score > best && may_beat(was_even)) {
            best = Some((delimiter, score, is_even));
        }
    }
    match (best, fault) {
        (Some((delimiter, ..)), _) => Ok(delimiter),
        (None, Some(fault)) => Err(fault),
        (None, None) => Ok(Delimiter::COMMA),
    }
}
