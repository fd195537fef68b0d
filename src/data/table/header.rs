//! Finding where a table starts, and whether its first row names the columns.

use super::{dialect::usual_width, records::Line};
use crate::{
    Error, Result,
    data::{
        cells::{DecimalMark, Missing},
        looks::{self, Vote},
        names::Names,
        wording::quoted,
    },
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
    pub expected: &'a Names,
    pub missing: &'a Missing,
}

/// `lines` must not be empty.
pub fn find_top(lines: &[Line], clues: &Clues<'_>, file: &str) -> Result<Top> {
    let padded_width = usual_width(lines);
    let is_comment =
        |line: &Line| line.has_hash && (line.cells.len() != padded_width || is_padded_comment(line, clues.missing));
    let mut lines: Vec<&Line> = lines.iter().filter(|line| !is_comment(line)).collect();
    // Of several `#` lines as wide as the table, those above a row of names are comments after all.
    while matches!(lines[..], [first, second, ..] if first.has_hash && is_all_words(second, clues) && has_numbers(&lines[2..]))
    {
        lines.remove(0);
    }
    let lower_half = &lines[lines.len() / 2..];
    let mut filled: Vec<usize> = lower_half.iter().map(|line| line.filled()).collect();
    filled.sort_unstable();
    let full = filled.get(filled.len() / 2).copied().unwrap_or(0);

    let mut start = lines.iter().position(|line| !is_title(line, full, padded_width)).unwrap_or(0);
    if let [first, second, body @ ..] = &lines[start..]
        && (first.filled() < second.filled() || first.cells.len() > second.cells.len())
        && is_all_words(second, clues)
        && has_numbers(body)
    {
        start += 1;
    }
    let Some((&first, body)) = lines[start..].split_first() else {
        return Ok(Top { header: None, width: 0, padded_width, body_line: 1, title_lines: 0 });
    };
    let body_width = body.iter().map(|line| line.filled()).filter(|&filled| filled <= padded_width).max().unwrap_or(0);
    // R writes no name above its row names.
    let is_short = first.cells.len() + 1 == body_width && first.filled() > 1 && is_all_words(first, clues);
    let cells: Vec<&str> = is_short.then_some("").into_iter().chain(first.cells.iter().map(String::as_str)).collect();

    if clues.header.map_or_else(
        || is_header(&cells, body, clues).map_err(|error| error.at(format!("{file}, line {}", first.number))),
        Ok,
    )? {
        let width = (first.filled() + usize::from(is_short)).max(body_width.min(cells.len()));
        let mut header: Vec<String> = cells[..width].iter().map(|&name| name.to_owned()).collect();
        if first.has_hash && header[0] != "#" {
            header[0] = header[0].trim_start_matches('#').trim().to_owned();
        }
        return Ok(Top { header: Some(header), width, padded_width, body_line: first.number + 1, title_lines: start });
    }
    // With no header below it, only a line of plain words is a title; anything else may be a damaged row.
    let is_plain_title = |line: &Line| line.filled() == 1 && line.cells.len() == 1 && !looks::like_number(line.cell(0));
    let title_lines = lines[..start].iter().take_while(|line| is_plain_title(line)).count();
    let width = body_width.max(first.filled().min(padded_width));
    // Rows of empty cells are not among `lines`, but may be samples.
    let body_line = if title_lines == 0 && width > 1 { 1 } else { lines[title_lines].number };
    Ok(Top { header: None, width, padded_width, body_line, title_lines })
}

/// A spreadsheet pads a comment with empty cells.
fn is_padded_comment(line: &Line, missing: &Missing) -> bool {
    line.filled() == 1 && !missing.has_word(line.cell(0))
}

fn is_title(line: &Line, full: usize, padded_width: usize) -> bool {
    let named = line.cells.iter().skip(1).filter(|cell| !cell.is_empty()).count() + 1;
    line.cells.len() + 1 < full || line.filled() > padded_width + 1 || (full > 1 && named * 2 <= full)
}

fn is_all_words(line: &Line, clues: &Clues<'_>) -> bool {
    let mut cells = line.cells.iter().filter(|cell| !clues.missing.has_word(cell)).peekable();
    cells.peek().is_some() && cells.all(|cell| !looks::like_number(cell))
}

fn has_numbers(lines: &[&Line]) -> bool {
    let with_numbers = lines.iter().filter(|line| line.cells.iter().any(|cell| looks::like_number(cell))).count();
    with_numbers * 10 > lines.len() * 9
}

/// How the cells of the first row compare with the columns below them.
#[derive(Default)]
struct Evidence {
    words_over_numbers: Vec<usize>,
    numbers_over_numbers: Vec<f64>,
    /// Over columns of a few text values.
    new_words: usize,
    repeated_words: usize,
}

impl Evidence {
    fn gather(first: &[&str], body: &[&Line], missing: &Missing) -> Self {
        let mut evidence = Self::default();
        for (place, &cell) in first.iter().enumerate().filter(|(_, cell)| !missing.has_word(cell)) {
            let mut below: Vec<&str> =
                body.iter().map(|line| line.cell(place)).filter(|cell| !missing.has_word(cell)).collect();
            let vote = Vote::over(below.iter().copied());
            if looks::like_number(cell) && (vote.is_for_numbers() || vote.is_empty()) {
                evidence.numbers_over_numbers.push(DecimalMark::Either.parse(cell).unwrap_or(f64::NAN));
            } else if vote.is_for_numbers() {
                evidence.words_over_numbers.push(place);
            } else if below.contains(&cell) {
                // A header that comes again is still a header.
                let is_whole_row = |line: &&Line| line.cells.iter().eq(first);
                evidence.repeated_words +=
                    usize::from(body.iter().any(|line| line.cell(place) == cell && !is_whole_row(line)));
            } else {
                let cells = below.len();
                below.sort_unstable();
                below.dedup();
                evidence.new_words += usize::from(cells > 0 && below.len() * 2 <= cells);
            }
        }
        evidence
    }
}

fn is_header(first: &[&str], body: &[&Line], clues: &Clues<'_>) -> Result<bool> {
    let Evidence { words_over_numbers, numbers_over_numbers: numbers, new_words, repeated_words } =
        Evidence::gather(first, body, clues.missing);
    let words = words_over_numbers.len();
    let is_new = |place: usize| body.iter().all(|line| line.cell(place) != first[place]);
    let is_known = |name: &str| !looks::like_number(name) && clues.expected.find(name).is_some();
    let names_label = |name: &str| name.len() > 1 && looks::names_label(name);
    let has_known_name =
        (0..first.len()).any(|place| (is_known(first[place]) || names_label(first[place])) && is_new(place));
    // Years and wavelengths rise from column to column, and pandas numbers unnamed columns from 0.
    let rises = numbers.len() >= 3 && numbers.is_sorted_by(|left, right| left < right);
    let counts = rises && numbers.iter().zip(0..).all(|(&number, place)| number == f64::from(place));
    let ends_in_new_value = first.iter().rposition(|cell| !cell.is_empty()).is_some_and(is_new);

    if has_known_name
        || words > numbers.len() + repeated_words
        || (rises && ends_in_new_value && words + new_words > 0 && repeated_words == 0)
        || (counts && ends_in_new_value && !body.is_empty())
    {
        return Ok(true);
    }
    let undecided = |why: String| Error::failure(format!("cannot tell whether this row is a header: {why}"));
    match words_over_numbers.first() {
        Some(&place) => Err(undecided(format!(
            "{} in column {} is not a number, unlike the cells below it",
            quoted(first[place]),
            place + 1
        ))
        .cure("Give --header if it is one; otherwise fix the cell, or give --no-header.")),
        None if !numbers.is_empty() || repeated_words > new_words => Ok(false),
        None if body.is_empty() || (new_words > 0 && repeated_words == 0) => Ok(true),
        None => Err(undecided("it is text, like the rows below it".to_owned()).cure("Give --header or --no-header.")),
    }
}
