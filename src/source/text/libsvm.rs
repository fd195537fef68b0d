//! LIBSVM and SVMlight files: `label index:value …`, in which an absent index is zero.
//!
//! Each index is a column of that name, unless the file stays sparse and all are one. The label comes after them and
//! any weight.

mod shape;

use self::shape::Shape;
use super::{TextFormat, lines, records::Records};
use crate::{
    Error, Result,
    ragged::SparseLayout,
    source::{
        ColumnType, Declared, Expected, FileProfile, Format, Header, MAX_COLUMNS, SPARSE_COLUMN, Table,
        missing::Missing,
    },
    spec::{Delimiter, InputSpec, ReadingRules},
    text::{DecimalMark, count, quoted},
};

pub const FORMAT: TextFormat = TextFormat { recognises, open };

const LABEL: &str = "label";
const WEIGHT: &str = "weight";
const SAMPLE_LINES: usize = 50;
const HIGHEST_INDEX: usize = i32::MAX as usize;
/// Where each index is a column. It leaves room for index 0 and the label.
const HIGHEST_DENSE_INDEX: usize = MAX_COLUMNS - 2;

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

fn checked_pair(word: &str, highest: usize) -> Result<(usize, f64)> {
    match pair(word) {
        Some((index, value)) if index <= highest => Ok((index, value)),
        Some(_) => Err(Error::failure(format!("the index of {} is above {}, the limit", quoted(word), count(highest)))
            .cure("Number the features from 1 without gaps, or keep fewer of them.")),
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
    let is_all_zeros = has_lines
        && verdicts.is_empty()
        && may_lack_label
        && (expected.names.all().len() > 1 || expected.first_sparse_index.is_some());
    Ok(rows * 2 > verdicts.len() || is_all_zeros)
}

fn open(mut records: Records, spec: &InputSpec, expected: &Expected) -> Result<Table<'static>> {
    let is_known = Shape::known(expected).is_some();
    let is_named = is_known || expected.columns.is_empty();
    let Shape { first, last, has_labels, has_weights, is_sparse } = Shape::of(&mut records, spec, expected)?;
    let highest = if is_sparse { HIGHEST_INDEX } else { HIGHEST_DENSE_INDEX };
    let mut last = last.min(highest);
    let has_weight_column = has_weights && is_named;
    if !is_named && !expected.is_new_table() {
        // A model from another format takes the indices as its inputs, in order.
        last = last.max(first + expected.names.all().len() - 1);
    }
    let others = has_weight_column.then_some(WEIGHT).into_iter().chain([LABEL]).map(String::from);
    let inputs: Vec<String> = if is_sparse {
        vec![SPARSE_COLUMN.to_owned()]
    } else {
        (first..=last).map(|index| index.to_string()).collect()
    };
    let names: Vec<String> = inputs.into_iter().chain(others).collect();
    let (weight_place, label_place) = (has_weight_column.then(|| names.len() - 2), names.len() - 1);
    let mut types = [vec![ColumnType::Number; label_place], vec![ColumnType::Unknown]].concat();
    types[0] = if is_sparse { ColumnType::Category } else { ColumnType::Number };
    let declared = |place| match place {
        0 if is_sparse => Declared::Sparse(SparseLayout { first: first as u32, ..Default::default() }),
        _ if Some(place) == weight_place => Declared::Weight,
        _ => Declared::Nothing,
    };
    let header = Header {
        file: Some(FileProfile::new(&records.file, Format::Libsvm, Delimiter::Spaces, false)),
        declarations: (0..names.len()).map(declared).collect(),
        doubt: (has_weights && !is_named)
            .then(|| format!("{}: its weights are ignored, since its columns are matched by position", records.file)),
        ..Header::new(&records.file, is_named.then_some(&names), types, Missing::of(spec))
    };
    let (mut values, mut pairs, mut indices) = (vec![None; names.len()], String::new(), Vec::new());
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
        pairs.clear();
        indices.clear();
        weight_place.into_iter().for_each(|place| values[place] = Some(weight));
        for word in label.is_empty().then_some(start).into_iter().chain(words) {
            let (index, value) = checked_pair(word, highest).map_err(|error| error.at(header.place(line, None)))?;
            if is_sparse {
                pairs.extend([word, " "]);
                indices.push(index);
            } else if (first..=last).contains(&index) {
                values[index - first] = Some(value);
                indices.push(index);
            } else if !is_known {
                return Err(Error::failure(format!("the first rows did not show that there is an index {index}"))
                    .at(header.place(line, None))
                    .cure(format!("A pipe cannot be read twice: give a file, or add {index}:0 to the first row.")));
            } else if header.doubt.is_none() {
                let place = header.place(line, None);
                header.doubt = Some(format!("{place}: index {index} is ignored, like any outside {first} to {last}"));
            }
        }
        indices.sort_unstable();
        if let Some(twice) = indices.windows(2).find(|it| it[0] == it[1]) {
            let twice = Error::failure(format!("index {} comes twice", twice[0]));
            return Err(twice.at(header.place(line, None)).cure("Keep one of the two."));
        }
        let text = |place| match place {
            0 => &pairs[..],
            _ if place == label_place => label,
            _ => "",
        };
        batch.push(line, |place| values[place].unwrap_or(0.0), text);
        Ok(())
    }))
}
