//! Finding where a table starts, below any titles and comments.

use std::borrow::Cow;

use super::{
    dialect::usual_width,
    evidence::{Evidence, is_header},
    records::Line,
};
use crate::{
    Error, Result,
    source::{Expected, Vote, missing::Missing, spelling::like_number},
    spec::LineNumbers,
};

/// The top of a table.
pub struct Top {
    /// One name for each column, where there is a header.
    pub header: Option<Vec<String>>,
    pub width: usize,
    /// The number of cells in a row, with any empty columns at the end.
    pub padded_width: usize,
    /// The first line after the titles and the header.
    pub body_line: u64,
    pub title_lines: usize,
}

/// What is known before the file is looked at.
pub struct Clues<'a> {
    pub header: Option<bool>,
    pub expected: &'a Expected,
    pub missing: &'a Missing,
    pub skipped: &'a LineNumbers,
}

/// `lines` must not be empty.
pub fn find_top(lines: &[Line], clues: &Clues<'_>, file: &str) -> Result<Top> {
    let padded_width = usual_width(lines);
    let lines: Vec<Cow<'_, Line>> = lines.iter().filter_map(|line| unless_comment(line, padded_width, clues)).collect();
    let mut lines: Vec<&Line> = lines.iter().map(Cow::as_ref).collect();
    // Of several `#` lines as wide as the table, those above a row of names are comments after all.
    while matches!(&lines[..], [first, second, body @ ..] if first.has_hash && names_numbers(second, body, clues)) {
        lines.remove(0);
    }
    let start = first_below_titles(&lines, padded_width, clues);
    let Some((&first, body)) = lines[start..].split_first() else {
        return Ok(Top { header: None, width: 0, padded_width, body_line: 1, title_lines: 0 });
    };
    let body_width = body.iter().map(|line| line.filled()).filter(|&filled| filled <= padded_width).max().unwrap_or(0);
    // R writes no name above its row names.
    let is_short = first.cells.len() + 1 == body_width && first.filled() > 1 && is_all_words(first, clues);
    let cells: Vec<&str> = is_short.then_some("").into_iter().chain(first.cells.iter().map(String::as_str)).collect();

    if clues.header.map_or_else(
        || {
            is_header(&cells, first.number, body, clues)
                .map_err(|error| error.at(format!("{file}, line {}", first.number)))
        },
        Ok,
    )? {
        if let Some((second, rest)) = body.split_first()
            && is_second_header(second, first, rest, clues)
        {
            return Err(Error::failure(format!("this row holds only words, like the one on line {}", first.number))
                .at(format!("{file}, line {}", second.number))
                .cure(format!(
                    "Give {} if it holds units, {} if the line above is a title, or --header if it is a sample.",
                    clues.skipped.flag_adding(second.number),
                    clues.skipped.flag_adding(first.number)
                )));
        }
        let width = (first.filled() + usize::from(is_short)).max(body_width.min(cells.len()));
        let mut header: Vec<String> = cells[..width].iter().map(|&name| name.to_owned()).collect();
        if first.has_hash && header[0] != "#" {
            header[0] = header[0].trim_start_matches('#').trim().to_owned();
        }
        return Ok(Top { header: Some(header), width, padded_width, body_line: first.number + 1, title_lines: start });
    }
    // With no header below it, only a line of plain words is a title; anything else may be a damaged row.
    let starts_with_numbers = Vote::over(lines[start..].iter().map(|line| line.cell(0))).is_for_numbers();
    let is_padded =
        |line: &Line| line.cell(0) == "sep=" || (starts_with_numbers && !clues.missing.has_word(line.cell(0)));
    let is_alone = |line: &Line| line.cells.len() == 1 || is_padded(line);
    let is_plain_title = |line: &Line| line.filled() == 1 && is_alone(line) && !like_number(line.cell(0));
    let title_lines = lines[..start].iter().take_while(|line| is_plain_title(line)).count();
    let width = body_width.max(first.filled().min(padded_width));
    // Rows of empty cells are not among `lines`, but may be samples.
    let body_line = if title_lines == 0 && width > 1 { 1 } else { lines[title_lines].number };
    Ok(Top { header: None, width, padded_width, body_line, title_lines })
}

fn unless_comment<'a>(line: &'a Line, width: usize, clues: &Clues<'_>) -> Option<Cow<'a, Line>> {
    // NumPy writes `# ` before the names, which is one cell too many where spaces separate them.
    if line.cell(0) == "#" && line.cells.len() == width + 1 && has_known_name(line, clues) {
        return (clues.header != Some(false)).then(|| Cow::Owned(Line { cells: line.cells[1..].to_vec(), ..*line }));
    }
    // A spreadsheet pads a comment with empty cells.
    let is_padded = line.filled() == 1 && !clues.missing.has_word(line.cell(0));
    (!line.has_hash || (line.cells.len() == width && !is_padded)).then_some(Cow::Borrowed(line))
}

/// The place in `lines` of the header, or of the first sample.
fn first_below_titles(lines: &[&Line], padded_width: usize, clues: &Clues<'_>) -> usize {
    let mut filled: Vec<usize> = lines[lines.len() / 2..].iter().map(|line| line.filled()).collect();
    filled.sort_unstable();
    let full = filled.get(filled.len() / 2).copied().unwrap_or(0);
    let mut rows = (0..lines.len()).filter(|&place| !is_title(lines[place], full, padded_width));
    let mut start = rows.next().unwrap_or(0);
    // Commas in a title can make it about as wide as the table.
    for next in rows {
        let (upper, lower) = (lines[start], lines[next]);
        let fits_better = upper.filled() < lower.filled() || upper.cells.len() > lower.cells.len();
        let is_known_better = has_known_name(lower, clues) && !has_known_name(upper, clues);
        if !((fits_better || is_known_better) && names_numbers(lower, &lines[next + 1..], clues)) {
            break;
        }
        start = next;
    }
    start
}

fn is_title(line: &Line, full: usize, padded_width: usize) -> bool {
    let named = line.cells.iter().skip(1).filter(|cell| !cell.is_empty()).count() + 1;
    line.cells.len() + 1 < full || line.filled() > padded_width + 1 || (full > 1 && named * 2 <= full)
}

fn is_all_words(line: &Line, clues: &Clues<'_>) -> bool {
    let mut cells = line.cells.iter().filter(|cell| !clues.missing.has_word(cell)).peekable();
    cells.peek().is_some() && cells.all(|cell| !like_number(cell))
}

fn has_known_name(line: &Line, clues: &Clues<'_>) -> bool {
    line.cells.iter().any(|cell| clues.expected.is_name(cell))
}

/// How many words stand over columns of numbers, if the line has only words.
fn names_of_numbers(line: &Line, body: &[&Line], clues: &Clues<'_>) -> usize {
    let cells: Vec<&str> = line.cells.iter().map(String::as_str).collect();
    if is_all_words(line, clues) { Evidence::gather(&cells, body, clues).words_over_numbers.len() } else { 0 }
}

fn names_numbers(line: &Line, body: &[&Line], clues: &Clues<'_>) -> bool {
    names_of_numbers(line, body, clues) > 0
}

/// A single word may be a slip in a sample, and is better reported as that.
fn is_second_header(line: &Line, header: &Line, body: &[&Line], clues: &Clues<'_>) -> bool {
    let is_suspect = clues.header.is_none() && line.filled() == header.filled() && line.cells != header.cells;
    is_suspect && !line.has_hash && names_of_numbers(line, body, clues) > 1
}
