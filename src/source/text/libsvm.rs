//! LIBSVM and SVMlight files: `label index:value …`, in which an absent index is zero.
//!
//! Each index is a column of that name, and the label comes after them and any weight.

mod shape;

use self::shape::Shape;
use super::{TextFormat, lines, records::Records};
use crate::{
    Error, Result,
    source::{ColumnType, Declared, Expected, FileProfile, Format, Header, MAX_COLUMNS, Table, missing::Missing},
    spec::{Delimiter, InputSpec, ReadingRules},
    text::{DecimalMark, count, quoted},
};

pub const FORMAT: TextFormat = TextFormat { recognises, open };

const LABEL: &str = "label";
const WEIGHT: &str = "weight";
const SAMPLE_LINES: usize = 50;
/// Leaves room for index 0 and the label.
const HIGHEST_INDEX: usize = MAX_COLUMNS - 2;

/// The first word, and the words that should be pairs. `None` for a comment.
fn parts(line: &str) -> Option<(&str, impl Iterator<Item = &str>)> {
    let mut words = line.split('#').next()?.split_whitespace().filter(|word| !word.starts_with("qid:"));
    Some((words.next()?, words))
}

/// XGBoost's `label:weight`.
fn weighted(word: &str) -> Option<(&str, f64)> {
    let (label, weight) = word.split_once(':')?;
    DecimalMark::Point.parse(label).and(fast_float2::parse(weight).ok()).map(|weight| (label, weight))
}

fn is_several_labels(word: &str) -> bool {
    word.contains(',') && word.split(',').all(|label| label.parse::<i64>().is_ok())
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
    let (may_lack_label, mut verdicts, mut has_lines) = (Shape::known(expected).is_some(), Vec::new(), false);
    records.delimiter = None;
    // A fault in the text itself comes up again when the rows are read.
    let _ = records.look_ahead(|record| {
        if let Some((first, words)) = parts(record.cell(0)) {
            has_lines = true;
            let is_pair = may_lack_label && pair(first).is_some();
            let is_weighted = spec.rules >= ReadingRules::V3 && weighted(first).is_some();
            let starts_well = DecimalMark::Point.parse(first).is_some() || is_pair || is_weighted;
            let mut words = is_pair.then_some(first).into_iter().chain(words).peekable();
            // A label alone is a row of zeros, and says nothing of the format.
            if !starts_well || words.peek().is_some() {
                let starts_well = starts_well || is_several_labels(first);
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

fn open(mut records: Records, spec: &InputSpec, expected: &Expected) -> Result<Table<'static>> {
    let is_known = Shape::known(expected).is_some();
    let is_named = is_known || expected.columns.is_empty();
    let Shape { first, mut last, has_labels, has_weights } = Shape::of(&mut records, spec, expected)?;
    let has_weight_column = has_weights && is_named;
    if !is_named && !expected.is_new_table() {
        // A model from another format takes the indices as its inputs, in order.
        last = last.max(first + expected.names.all().len() - 1);
    }
    let others = has_weight_column.then_some(WEIGHT).into_iter().chain([LABEL]).map(String::from);
    let names: Vec<String> = (first..=last).map(|index| index.to_string()).chain(others).collect();
    let (weight_place, label_place) = (has_weight_column.then_some(last + 1 - first), names.len() - 1);
    let types = [vec![ColumnType::Number; label_place], vec![ColumnType::Unknown]].concat();
    let declared = |place| if Some(place) == weight_place { Declared::Weight } else { Declared::Nothing };
    let header = Header {
        file: Some(FileProfile::new(&records.file, Format::Libsvm, Delimiter::Spaces, false)),
        declarations: (0..names.len()).map(declared).collect(),
        doubt: (has_weights && !is_named)
            .then(|| format!("{}: its weights are ignored, since its columns are matched by position", records.file)),
        ..Header::new(&records.file, is_named.then_some(&names), types, Missing::of(spec))
    };
    let mut values = vec![None; names.len()];
    Ok(lines::table(header, records, move |batch, line, text| {
        let (Some((start, words)), header) = (parts(text), &mut batch.header) else { return Ok(()) };
        let refuse = |why: String, cure| Err(Error::failure(why).at(header.place(line, None)).cure(cure));
        let (label, weight) = match weighted(start) {
            Some(weighted) if has_weights => weighted,
            Some(_) if has_labels => {
                let why = "the first rows did not show that labels have weights".to_owned();
                return refuse(why, "Give the first row's label a weight, as in 1:1.");
            }
            _ if is_several_labels(start) => {
                let why = format!("the row has several labels, {}", quoted(start));
                return refuse(why, "Keep one, or make a file for each label with 1 where it applies and 0 elsewhere.");
            }
            _ => (if start.contains(':') { "" } else { start }, 1.0),
        };
        values.fill(None);
        weight_place.into_iter().for_each(|place| values[place] = Some(weight));
        for word in label.is_empty().then_some(start).into_iter().chain(words) {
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
