//! Weka's ARFF: a name and a type for each column, then rows that are dense or sparse.

use std::{borrow::Cow, collections::HashSet};

use super::{TextFormat, lines, records::Records};
use crate::{
    Error, Result,
    source::{
        Batch, ColumnType, Expected, FileProfile, Format, Header, MAX_COLUMNS, Table, header::too_many_columns,
        missing::Missing,
    },
    spec::{Delimiter, InputSpec},
    text::{DecimalMark, counted, quoted},
};

pub const FORMAT: TextFormat = TextFormat { recognises, open };

struct Attribute {
    name: String,
    kind: ColumnType,
    /// The values of a nominal attribute.
    values: HashSet<String>,
    /// What a sparse row leaves unsaid: zero, or the first of the values.
    unsaid: String,
}

fn recognises(records: &mut Records, spec: &InputSpec, _: &Expected) -> Result<bool> {
    let mut is_arff = false;
    records.delimiter = None;
    // A fault in the text itself comes up again when the rows are read.
    let _ = records.look_ahead(|record| {
        is_arff = after_keyword(record.cell(0), "@relation").is_some();
        record.is_blank() || record.cell(0).starts_with('%')
    });
    Ok(is_arff && spec.knows_formats())
}

fn open(mut records: Records, spec: &InputSpec, _: &Expected) -> Result<Table<'static>> {
    let attributes = declarations(&mut records)?;
    let names: Vec<String> = attributes.iter().map(|attribute| attribute.name.clone()).collect();
    let missing = Missing::unless_declared(spec, |word| attributes.iter().any(|it| it.values.contains(word)));
    let header = Header {
        file: Some(FileProfile::new(&records.file, Format::Arff, Delimiter::COMMA, true)),
        ..Header::new(&records.file, Some(&names), attributes.iter().map(|it| it.kind).collect(), missing)
    };
    Ok(lines::table(header, records, move |batch, line, text| push(&attributes, batch, line, text)))
}

fn after_keyword<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    word.eq_ignore_ascii_case(keyword).then_some(rest)
}

/// Reads up to `@data`.
fn declarations(records: &mut Records) -> Result<Vec<Attribute>> {
    let mut attributes = Vec::new();
    while records.advance()? {
        let (line, text) = (records.current().line, records.current().cell(0));
        let at = |error: Error| error.at(format_args!("{}, line {line}", records.file));
        if let Some(declaration) = after_keyword(text, "@attribute") {
            attributes.push(attribute(declaration).map_err(at)?);
            if attributes.len() > MAX_COLUMNS {
                return Err(at(too_many_columns()));
            }
        } else if after_keyword(text, "@data").is_some() && !attributes.is_empty() {
            return Ok(attributes);
        } else if !(text.is_empty() || text.starts_with('%') || after_keyword(text, "@relation").is_some()) {
            let cure = "Declare each column with @attribute, and put @data between those lines and the rows.";
            return Err(at(Error::failure(format!("{} is out of place in an ARFF header", quoted(text))).cure(cure)));
        }
    }
    Err(Error::failure(format!("{} has no @data line", records.file)).cure("Check that the file is complete."))
}

fn attribute(mut text: &str) -> Result<Attribute> {
    let name = word(&mut text, &[' ', '\t', '{'])?.into_owned();
    if let Some(mut list) = text.strip_prefix('{') {
        let values = words(&mut list, &[',', '}'])?;
        let unsaid = values[0].to_string();
        let values = values.iter().map(|value| value.trim().to_owned()).collect();
        return Ok(Attribute { name, kind: ColumnType::Category, values, unsaid });
    }
    let (kind, unsaid) = match word(&mut text, &[' ', '\t', '[', '('])?.to_ascii_lowercase().as_str() {
        "numeric" | "real" | "integer" => (ColumnType::Number, "0"),
        "string" | "date" => (ColumnType::Category, ""),
        other => {
            return Err(Error::failure(format!(
                "{} has the type {}, which cannot be read",
                quoted(&name),
                quoted(other)
            ))
            .cure("Declare it as numeric, string, date, or a list of values in braces."));
        }
    };
    Ok(Attribute { name, kind, values: HashSet::new(), unsaid: unsaid.to_owned() })
}

/// Takes a word off `text`: in either kind of quotes, or up to one of `ends` or a comment.
fn word<'a>(text: &mut &'a str, ends: &[char]) -> Result<Cow<'a, str>> {
    let start = text.trim_start();
    let Some(quote) = start.chars().next().filter(|letter| matches!(letter, '\'' | '"')) else {
        let opens_comment = |at: usize| start[at..].starts_with('%') && (at == 0 || start[..at].ends_with([' ', '\t']));
        let end = start.char_indices().find(|&(at, letter)| ends.contains(&letter) || opens_comment(at));
        let (word, rest) = start.split_at(end.map_or(start.len(), |(at, _)| at));
        *text = rest.trim_start();
        return Ok(word.trim_end().into());
    };
    let (mut letters, mut word) = (start[1..].chars(), String::new());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => word.extend(letters.next().map(|escaped| match escaped {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            })),
            _ if letter == quote => {
                *text = letters.as_str().trim_start();
                return Ok(word.into());
            }
            _ => word.push(letter),
        }
    }
    Err(Error::failure("a quote is never closed").cure("Close it; a quote inside quotes takes a backslash before it."))
}

/// One word or more, with commas between.
fn words<'a>(text: &mut &'a str, ends: &[char]) -> Result<Vec<Cow<'a, str>>> {
    let mut words = vec![word(text, ends)?];
    while let Some(rest) = text.strip_prefix(',') {
        *text = rest;
        words.push(word(text, ends)?);
        if words.len() > MAX_COLUMNS + 1 {
            return Err(too_many_columns());
        }
    }
    Ok(words)
}

fn cells<'a>(attributes: &'a [Attribute], mut text: &'a str) -> Result<Vec<Cow<'a, str>>> {
    let cells = match text.strip_prefix('{') {
        Some(pairs) => {
            text = pairs;
            sparse_cells(attributes, &mut text)?
        }
        // Weka also lets tabs or spaces separate cells.
        None if !text.contains(',') => {
            let more = |text: &str| !text.is_empty() && !text.starts_with('%');
            let cells = std::iter::from_fn(|| more(text).then(|| word(&mut text, &[' ', '\t'])));
            cells.take(attributes.len() + 1).collect::<Result<_>>()?
        }
        None => words(&mut text, &[','])?,
    };
    let last = if text.is_empty() { cells.get(attributes.len()).map_or("", AsRef::as_ref) } else { text };
    if last.trim_start_matches([',', ' ']).starts_with('{') {
        Err(Error::failure("the row ends in a weight in braces").cure("Make the weights an attribute, for --weight."))
    } else if cells.len() < attributes.len() || cells[attributes.len()..].iter().any(|cell| !cell.is_empty()) {
        let (cells, attributes) = (counted(cells.len(), "cell"), counted(attributes.len(), "attribute"));
        Err(Error::failure(format!("the row has {cells}, but the file declares {attributes}"))
            .cure("Give it a cell for each, with ? where one is missing."))
    } else if !(text.is_empty() || text.starts_with('%')) {
        Err(Error::failure(format!("{} follows the last cell", quoted(text))).cure("Put commas between cells."))
    } else {
        Ok(cells)
    }
}

/// `text` starts after the opening brace.
fn sparse_cells<'a>(attributes: &'a [Attribute], text: &mut &'a str) -> Result<Vec<Cow<'a, str>>> {
    let mut cells: Vec<Cow<'a, str>> = attributes.iter().map(|attribute| attribute.unsaid.as_str().into()).collect();
    loop {
        if let Some(rest) = text.trim_start().strip_prefix('}') {
            *text = rest.trim_start();
            return Ok(cells);
        }
        let index = word(text, &[' ', '\t', ',', '}'])?;
        let cell = index.parse().ok().and_then(|index: usize| cells.get_mut(index)).ok_or_else(|| {
            Error::failure(format!("{} is no index from 0 to {}", quoted(&index), attributes.len() - 1))
                .cure("Write a sparse row like {0 1.5, 3 red}.")
        })?;
        *cell = word(text, &[',', '}'])?;
        *text = text.strip_prefix(',').unwrap_or(text);
    }
}

fn push(attributes: &[Attribute], batch: &mut Batch, line: u64, text: &str) -> Result<()> {
    if text.starts_with('%') {
        return Ok(());
    }
    let header = &batch.header;
    let cells = cells(attributes, text).map_err(|error| error.at(header.place(line, None)))?;
    let cell = |place: usize| if cells[place] == "?" { "" } else { cells[place].trim() };
    let number = |(place, attribute): (usize, &Attribute)| {
        let (cell, is_number) = (cell(place), attribute.kind == ColumnType::Number);
        let number = DecimalMark::Point.parse(cell).filter(|_| is_number);
        let is_declared = !is_number && (attribute.values.is_empty() || attribute.values.contains(cell));
        if number.is_some() || is_declared || header.missing.has_word(cell) {
            return Ok(number.unwrap_or(f64::NAN));
        }
        let what = if is_number { "a number" } else { "among the declared values" };
        Err(Error::failure(format!("{} is not {what}", quoted(cell)))
            .at(header.place(line, Some(place)))
            .cure("Fix the cell or its @attribute line, or write ? if it is missing."))
    };
    let numbers: Vec<f64> = attributes.iter().enumerate().map(number).collect::<Result<_>>()?;
    batch.push(line, |place| numbers[place], cell);
    Ok(())
}
