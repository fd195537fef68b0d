//! Whether a row names the columns, going by the rows below it.

use super::{records::Line, top::Clues};
use crate::{
    Error, Result,
    source::{Vote, spelling::like_number},
    text::{DecimalMark, quoted},
};

/// How the cells of the first row compare with the columns below them.
#[derive(Default)]
pub struct Evidence {
    pub words_over_numbers: Vec<usize>,
    numbers_over_numbers: Vec<f64>,
    /// Over columns of a few text values.
    new_words: usize,
    repeated_words: usize,
}

impl Evidence {
    pub fn gather(first: &[&str], body: &[&Line], clues: &Clues<'_>) -> Self {
        let (mut evidence, missing) = (Self::default(), clues.missing);
        for (place, &cell) in first.iter().enumerate().filter(|(_, cell)| !missing.has_word(cell)) {
            let mut below: Vec<&str> =
                body.iter().map(|line| line.cell(place)).filter(|cell| !missing.has_word(cell)).collect();
            let vote = Vote::over(below.iter().copied());
            if like_number(cell) && (vote.is_for_numbers() || vote.is_empty()) {
                evidence.numbers_over_numbers.push(DecimalMark::Either.parse(cell).unwrap_or(f64::NAN));
            } else if clues.expected.is_value(cell) && !vote.is_for_numbers() {
                evidence.repeated_words += 1;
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

pub fn is_header(first: &[&str], line: u64, body: &[&Line], clues: &Clues<'_>) -> Result<bool> {
    // A new table of one column is refused either way, with a better cure than a question about its header.
    if first.len() == 1 && clues.expected.is_new_table() {
        return Ok(true);
    }
    let Evidence { words_over_numbers, numbers_over_numbers: numbers, new_words, repeated_words } =
        Evidence::gather(first, body, clues);
    let words = words_over_numbers.len();
    let is_new = |place: usize| body.iter().all(|line| line.cell(place) != first[place]);
    let has_known_name = (0..first.len()).any(|place| clues.expected.is_name(first[place]) && is_new(place));
    // Years and wavelengths rise from column to column, and pandas numbers unnamed columns from 0.
    let rises = numbers.len() >= 3 && numbers.is_sorted_by(|left, right| left < right);
    let counts = rises && numbers.iter().zip(0..).all(|(&number, place)| number == f64::from(place));
    let rises_beside_words = rises && words + new_words > 0 && repeated_words == 0;
    let ends_in_new_value = first.iter().rposition(|cell| !cell.is_empty()).is_some_and(is_new);

    if has_known_name
        || words > numbers.len() + repeated_words
        || (clues.expected.is_header_of_model(first) && (0..first.len()).any(is_new))
        || (clues.expected.is_new_table() && ends_in_new_value && (counts || rises_beside_words))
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
        .cure(format!(
            "Give --header if it is one, or {} if it is no part of the table; \
             otherwise fix the cell, or give --no-header.",
            clues.skipped.flag_adding(line)
        ))),
        None if counts && ends_in_new_value && !body.is_empty() => {
            Err(undecided("it counts the columns from 0".to_owned()).cure("Give --header or --no-header."))
        }
        None if !numbers.is_empty() || repeated_words > new_words => Ok(false),
        None if body.is_empty() || (new_words > 0 && repeated_words == 0) => Ok(true),
        None => Err(undecided("it is text, like the rows below it".to_owned()).cure("Give --header or --no-header.")),
    }
}
