//! LIBSVM and SVMlight files: `label index:value …`, in which an absent index is zero.
//!
//! Each index is a column of that name, and the label comes after them.

use std::ops::RangeInclusive;

use super::{TextFormat, lines, records::Records};
use crate::{
    Error, Result,
    source::{ColumnType, Expected, FileProfile, Format, Header, MAX_COLUMNS, Table, missing::Missing},
    spec::{Delimiter, InputSpec},
    text::{DecimalMark, count, quoted},
};

pub const FORMAT: TextFormat = TextFormat { recognises, open };

const LABEL: &str = "label";
const SAMPLE_LINES: usize = 50;
/// Leaves room for index 0 and the label.
const HIGHEST_INDEX: usize = MAX_COLUMNS - 2;

/// The label, which is empty in a line that has none, and the words that should be pairs. `None` for a comment.
fn parts(line: &str) -> Option<(&str, impl Iterator<Item = &str>)> {
    let mut words = line.split('#').next()?.split_whitespace().peekable();
    words.peek()?;
    let label = words.next_if(|word| !word.contains(':')).unwrap_or_default();
    Some((label, words.filter(|word| !word.starts_with("qid:"))))
}

/// An index that overflows is the largest there is.
fn pair(word: &str) -> Option<(usize, f64)> {
    let (index, value) = word.split_once(':')?;
    let is_whole = !index.is_empty() && index.bytes().all(|byte| byte.is_ascii_digit());
    Some((is_whole.then(|| index.parse().unwrap_or(usize::MAX))?, fast_float2::parse(value).ok()?))
}

fn checked_pair(word: &str) -> Result<(usize, f64)> {
    match pair(word) {
        Some(pair @ (..=HIGHEST_INDEX, _)) => Ok(pair),
        Some(_) => {
            Err(Error::failure(format!("the index of {} is above {}, the limit", quoted(word), count(HIGHEST_INDEX)))
                .cure("Number the features from 1 without gaps, or keep fewer of them."))
        }
        None => Err(Error::failure(format!("{} is not an index and a number", quoted(word)))
            .cure("Write each row like 1 2:0.5 7:-3, with its label first.")),
    }
}

fn recognises(records: &mut Records, spec: &InputSpec, expected: &Expected) -> Result<bool> {
    // Times and ratios look like pairs.
    let knows_pairs = expected.values.iter().flatten().any(|value| pair(value).is_some());
    if !spec.knows_formats() || spec.delimiter.is_some() || spec.header == Some(true) || knows_pairs {
        return Ok(false);
    }
    let (may_lack_label, mut verdicts, mut has_lines) = (known_indices(expected).is_some(), Vec::new(), false);
    records.delimiter = None;
    // A fault in the text itself comes up again when the rows are read.
    let _ = records.look_ahead(|record| {
        if let Some((label, words)) = parts(record.cell(0)) {
            has_lines = true;
            let mut words = words.peekable();
            let starts_well = DecimalMark::Point.parse(label).is_some() || (label.is_empty() && may_lack_label);
            // A label alone is a row of zeros, and says nothing of the format.
            if !starts_well || words.peek().is_some() {
                verdicts.push(starts_well && words.next().and_then(pair).is_some() && words.all(|it| it.contains(':')));
            }
        }
        verdicts.first() != Some(&false) && verdicts.len() < SAMPLE_LINES
    });
    let rows = verdicts.iter().filter(|&&is_row| is_row).count();
    // Lone numbers are labels only if they cannot be a column of inputs.
    let is_all_zeros = has_lines && verdicts.is_empty() && may_lack_label && expected.names.all().len() > 1;
    Ok(rows * 2 > verdicts.len() || is_all_zeros)
}

/// Those of the model or the first file, if it was in this format.
fn known_indices(expected: &Expected) -> Option<RangeInclusive<usize>> {
    let (_, names) = expected.columns.split_last().filter(|(last, _)| *last == LABEL)?;
    let first = names.first()?.parse().ok().filter(|&first| first <= 1)?;
    names.iter().zip(first..).all(|(name, index)| name.parse() == Ok(index)).then(|| first..=first + names.len() - 1)
}

/// A table has its width before its rows, so this reads the file once more, or else as far ahead as a pipe allows.
fn indices_in(records: &mut Records) -> Result<RangeInclusive<usize>> {
    let (mut lowest, mut highest) = (1, 1);
    // Faults wait for their turn, when the rows are read.
    let mut visit = |line: &str| {
        parts(line).into_iter().flat_map(|(_, words)| words).all(|word| {
            checked_pair(word).map(|(index, _)| (lowest, highest) = (index.min(lowest), index.max(highest))).is_ok()
        })
    };
    match records.reopened()? {
        Some(mut again) => while again.advance().unwrap_or(false) && visit(again.current().cell(0)) {},
        None => drop(records.look_ahead(|record| visit(record.cell(0)))),
    }
    Ok(lowest..=highest)
}

fn open(mut records: Records, spec: &InputSpec, expected: &Expected) -> Result<Table<'static>> {
    let known = known_indices(expected);
    let (is_known, is_named) = (known.is_some(), known.is_some() || expected.columns.is_empty());
    let (first, mut last) = known.map_or_else(|| indices_in(&mut records), Ok)?.into_inner();
    if !is_named && !expected.is_new_table() {
        // A model from another format takes the indices as its inputs, in order.
        last = last.max(first + expected.names.all().len() - 1);
    }
    let names: Vec<String> = (first..=last).map(|index| index.to_string()).chain([LABEL.to_owned()]).collect();
    let label_place = names.len() - 1;
    let types = [vec![ColumnType::Number; label_place], vec![ColumnType::Unknown]].concat();
    let header = Header {
        file: Some(FileProfile::new(&records.file, Format::Libsvm, Delimiter::Spaces, false)),
        ..Header::new(&records.file, is_named.then_some(&names), types, Missing::of(spec))
    };
    let mut values: Vec<Option<f64>> = vec![None; names.len()];
    Ok(lines::table(header, records, move |batch, line, text| {
        let (Some((label, words)), header) = (parts(text), &mut batch.header) else { return Ok(()) };
        values.fill(None);
        for word in words {
            let (index, value) = checked_pair(word).map_err(|error| error.at(header.place(line, None)))?;
            if (first..=last).contains(&index) {
                if values[index - first].replace(value).is_some() {
                    let twice = Error::failure(format!("index {index} comes twice"));
                    return Err(twice.at(header.place(line, None)).cure("Keep one of the two."));
                }
            } else if !is_known {
                return Err(Error::failure(format!("the first rows did not show that there is an index {index}"))
                    .at(header.place(line, None))
                    .cure(format!("A pipe cannot be read twice: give a file, or add {index}:0 to the first row.")));
            } else if header.doubt.is_none() {
                let place = header.place(line, None);
                header.doubt = Some(format!("{place}: index {index} is ignored, like any outside {first} to {last}"));
            }
        }
        batch.push(line, |place| values[place].unwrap_or(0.0), |place| if place == label_place { label } else { "" });
        Ok(())
    }))
}
