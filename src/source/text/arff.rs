//! Weka's ARFF: a name and a type for each column, then rows that are dense or sparse.

mod dates;
mod sparse;
mod words;

use std::{borrow::Cow, collections::HashSet};

use self::{
    dates::DatePattern,
    sparse::Packing,
    words::{spaced_words, unquoted, word, words},
};
use super::{TextFormat, lines, records::Records};
use crate::{
    Error, Result,
    source::{
        Batch, ColumnType, Declared, Expected, FileProfile, Format, Header, MAX_COLUMNS, Table,
        header::too_many_columns, missing::Missing,
    },
    spec::{Delimiter, InputSpec, ReadingRules},
    text::{DecimalMark, counted, quoted},
};

pub const FORMAT: TextFormat = TextFormat { recognises, open };

const CURE: &str = "Fix the cell or its @attribute line, or write ? if it is missing.";

#[derive(Clone)]
struct Attribute {
    name: String,
    kind: ColumnType,
    /// The values of a nominal attribute.
    values: HashSet<String>,
    /// What a sparse row leaves unsaid: zero, or the first of the values.
    unsaid: String,
    dates: Option<DatePattern>,
}

impl Attribute {
    fn is_string(&self) -> bool {
        self.kind == ColumnType::Category && self.values.is_empty() && self.dates.is_none()
    }

    fn declared(&self) -> Declared {
        match () {
            () if self.is_string() => Declared::Text,
            () if self.values.is_empty() => Declared::Nothing,
            () => Declared::Categories,
        }
    }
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

fn open(mut records: Records, spec: &InputSpec, expected: &Expected) -> Result<Table<'static>> {
    let is_new = spec.rules >= ReadingRules::V3;
    let attributes = declarations(&mut records, spec.rules)?;
    let (packing, own) = Packing::of(&attributes, &mut records, spec, expected).unzip();
    let attributes = own.unwrap_or(attributes);
    let names: Vec<String> = attributes.iter().map(|attribute| attribute.name.clone()).collect();
    let has_quoted_mark = is_new && attributes.iter().any(Attribute::is_string) && shows_quoted_mark(&mut records);
    let is_value =
        |word: &str| (word == "?" && has_quoted_mark) || attributes.iter().any(|it| it.values.contains(word));
    let missing = Missing::unless_declared(spec, is_value);
    let mut header = Header {
        file: Some(FileProfile::new(&records.file, Format::Arff, Delimiter::COMMA, true)),
        declarations: attributes.iter().filter(|_| is_new).map(Attribute::declared).collect(),
        ..Header::new(&records.file, Some(&names), attributes.iter().map(|it| it.kind).collect(), missing)
    };
    packing.iter().for_each(|packing| header.declarations[0] = Declared::Sparse(packing.layout()));
    Ok(lines::table(header, records, move |batch, line, text| {
        // A word may hold a `%`, so one that follows no space opens a comment only if the row fits no other way.
        push((&attributes, packing.as_ref()), is_new, batch, line, text).or_else(|error| match unquoted(text, '%') {
            Some(comment) => {
                push((&attributes, packing.as_ref()), is_new, batch, line, &text[..comment]).map_err(|_| error)
            }
            None => Err(error),
        })
    }))
}

fn shows_quoted_mark(records: &mut Records) -> bool {
    let mut is_shown = false;
    // A fault in the text itself comes up again when the rows are read.
    let _ = records.look_ahead(|record| {
        is_shown = ["'?'", "\"?\""].iter().any(|mark| record.cell(0).contains(mark));
        !is_shown
    });
    is_shown
}

fn after_keyword<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    word.eq_ignore_ascii_case(keyword).then_some(rest)
}

/// Reads up to `@data`.
fn declarations(records: &mut Records, rules: ReadingRules) -> Result<Vec<Attribute>> {
    let mut attributes = Vec::new();
    while records.advance()? {
        let (line, text) = (records.current().line, records.current().cell(0));
        let at = |error: Error| error.at(format_args!("{}, line {line}", records.file));
        if let Some(declaration) = after_keyword(text, "@attribute") {
            attributes.push(attribute(declaration, rules).map_err(at)?);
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

fn attribute(mut text: &str, rules: ReadingRules) -> Result<Attribute> {
    let name = word(&mut text, &[' ', '\t', '{'])?.into_owned();
    if let Some(mut list) = text.strip_prefix('{') {
        let mut spaced = &list[..unquoted(list, '}').unwrap_or(list.len())];
        let mut values =
            if unquoted(spaced, ',').is_none() { spaced_words(&mut spaced, MAX_COLUMNS)? } else { Vec::new() };
        // Without commas, this adds the whole as one value.
        values.extend(words(&mut list, &[',', '}'])?);
        let unsaid = values[0].to_string();
        let values = values.iter().map(|value| value.trim().to_owned()).collect();
        return Ok(Attribute { name, kind: ColumnType::Category, values, unsaid, dates: None });
    }
    let mut dates = None;
    let (kind, unsaid) = match word(&mut text, &[' ', '\t', '[', '('])?.to_ascii_lowercase().as_str() {
        "numeric" | "real" | "integer" => (ColumnType::Number, "0"),
        "date" if rules >= ReadingRules::V3 => {
            let pattern = word(&mut text, &[])?;
            let unread = || {
                Error::failure(format!("the date format {} of {} cannot be read", quoted(&pattern), quoted(&name)))
                    .cure("Use the letters y, M, d, H, m and s, or declare it as a string.")
            };
            dates = (!pattern.is_empty()).then(|| DatePattern::new(&pattern).ok_or_else(unread)).transpose()?;
            (ColumnType::Category, "")
        }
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
    Ok(Attribute { name, kind, values: HashSet::new(), unsaid: unsaid.to_owned(), dates })
}

/// One for each of the table's `own` attributes.
fn cells<'a>(own: &'a [Attribute], packing: Option<&Packing>, mut text: &'a str) -> Result<Vec<Cow<'a, str>>> {
    let attributes = packing.map_or(own, |packing| &packing.all);
    let mut row: Vec<Cow<'a, str>> = own.iter().map(|attribute| attribute.unsaid.as_str().into()).collect();
    let mut set = |index: usize, cell| match packing {
        Some(packing) => packing.set(&mut row, index, cell),
        None => {
            row[index] = cell;
            Ok(())
        }
    };
    let (is_sparse, cells) = match text.strip_prefix('{') {
        Some(pairs) => {
            text = pairs;
            sparse_cells(attributes.len(), &mut text, &mut set)?;
            (true, Vec::new())
        }
        // Weka also lets tabs or spaces separate cells.
        None if unquoted(text, ',').is_none() => (false, spaced_words(&mut text, attributes.len() + 1)?),
        None => (false, words(&mut text, &[','])?),
    };
    let last = if text.is_empty() { cells.get(attributes.len()).map_or("", AsRef::as_ref) } else { text };
    if last.trim_start_matches([',', ' ']).starts_with('{') {
        Err(Error::failure("the row ends in a weight in braces").cure("Make the weights an attribute, for --weight."))
    } else if !is_sparse
        && (cells.len() < attributes.len() || cells[attributes.len()..].iter().any(|cell| !cell.is_empty()))
    {
        let (cells, attributes) = (counted(cells.len(), "cell"), counted(attributes.len(), "attribute"));
        Err(Error::failure(format!("the row has {cells}, but the file declares {attributes}"))
            .cure("Give it a cell for each, with ? where one is missing."))
    } else if !(text.is_empty() || text.starts_with('%')) {
        Err(Error::failure(format!("{} follows the last cell", quoted(text))).cure("Put commas between cells."))
    } else {
        cells
            .into_iter()
            .take(attributes.len())
            .enumerate()
            .try_for_each(|(index, cell)| set(index, cell))
            .map(|()| row)
    }
}

/// `text` starts after the opening brace.
fn sparse_cells<'a>(
    columns: usize,
    text: &mut &'a str,
    mut set: impl FnMut(usize, Cow<'a, str>) -> Result<()>,
) -> Result<()> {
    loop {
        if let Some(rest) = text.trim_start().strip_prefix('}') {
            *text = rest.trim_start();
            return Ok(());
        }
        let index = word(text, &[' ', '\t', ',', '}'])?;
        let place = index.parse().ok().filter(|&index: &usize| index < columns).ok_or_else(|| {
            Error::failure(format!("{} is no index from 0 to {}", quoted(&index), columns - 1))
                .cure("Write a sparse row like {0 1.5, 3 red}.")
        })?;
        set(place, word(text, &[',', '}'])?)?;
        *text = text.strip_prefix(',').unwrap_or(text);
    }
}

fn push(
    (attributes, packing): (&[Attribute], Option<&Packing>),
    heeds_quotes: bool,
    batch: &mut Batch,
    line: u64,
    text: &str,
) -> Result<()> {
    if text.starts_with('%') {
        return Ok(());
    }
    let header = &batch.header;
    let mut cells = cells(attributes, packing, text).map_err(|error| error.at(header.place(line, None)))?;
    for (place, (cell, attribute)) in cells.iter_mut().zip(attributes).enumerate() {
        let may_be_mark = attribute.is_string() || attribute.values.contains("?");
        if cell == "?" && !(heeds_quotes && may_be_mark && matches!(cell, Cow::Owned(_))) {
            *cell = "".into();
        } else if let Some(pattern) = attribute.dates.as_ref().filter(|_| !header.missing.has_word(cell)) {
            let unlike = || {
                Error::failure(format!("{} is not a date like {}", quoted(cell), quoted(&pattern.declared)))
                    .at(header.place(line, Some(place)))
                    .cure(CURE)
            };
            *cell = pattern.respell(cell.trim()).ok_or_else(unlike)?.into();
        }
    }
    let cell = |place: usize| cells[place].trim();
    let number = |(place, attribute): (usize, &Attribute)| {
        let (cell, is_number) = (cell(place), attribute.kind == ColumnType::Number);
        let number = DecimalMark::Point.parse(cell).filter(|_| is_number);
        let is_declared = !is_number && (attribute.values.is_empty() || attribute.values.contains(cell));
        if number.is_some() || is_declared || header.missing.has_word(cell) {
            return Ok(number.unwrap_or(f64::NAN));
        }
        let what = if is_number { "a number" } else { "among the declared values" };
        Err(Error::failure(format!("{} is not {what}", quoted(cell))).at(header.place(line, Some(place))).cure(CURE))
    };
    let numbers: Vec<f64> = attributes.iter().enumerate().map(number).collect::<Result<_>>()?;
    batch.push(line, |place| numbers[place], cell);
    Ok(())
}
