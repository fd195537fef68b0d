//! BBTools vector files: delimited rows under comments that count the inputs and outputs.

use super::{
    TextFormat, delimited, dialect,
    records::{Record, Records},
    top::Top,
};
use crate::{
    Error, Result,
    source::{
        Expected, MAX_COLUMNS, Table,
        header::{Vectors, too_many_columns},
    },
    spec::{Delimiter, InputSpec},
};

pub const FORMAT: TextFormat = TextFormat { recognises: |records, _, _| Ok(find(records)?.is_some()), open };

fn open(mut records: Records, spec: &InputSpec, expected: &Expected) -> Result<Table<'static>> {
    let (top, vectors) = find(&mut records)?.ok_or_else(malformed)?;
    let (delimiter, _) = dialect::settle_delimiter(&mut records, spec, expected)?;
    delimited::open_below(top, Some(vectors), (records, delimiter), spec, expected)
}

/// Concatenated files repeat their headers, which must agree.
pub fn check_repeat(vectors: Vectors, comment: Record<'_>) -> Result<()> {
    let Vectors { inputs, weight, outputs } = vectors;
    let mut declared = Declared { inputs: Some(inputs), outputs: Some(outputs), is_weighted: weight.is_some() };
    declared.read(comment)?;
    if declared.vectors()? == Some(vectors) {
        return Ok(());
    }
    Err(Error::failure("this header line disagrees with the one at the top")
        .cure("Join only vector files of the same shape."))
}

#[derive(Default)]
struct Declared {
    inputs: Option<usize>,
    outputs: Option<usize>,
    is_weighted: bool,
}

impl Declared {
    fn read(&mut self, comment: Record<'_>) -> Result<()> {
        let mut words = words(comment);
        let Some(key @ ("#dims" | "#inputs" | "#outputs")) = words.next() else { return Ok(()) };
        let words: Vec<&str> = words.collect();
        if words.is_empty()
            || !words.iter().all(|word| word.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()))
        {
            return Ok(());
        }
        let count = |word: &str| if word.starts_with('-') { 0 } else { word.parse().unwrap_or(usize::MAX) };
        match (key, &words[..]) {
            ("#inputs", [inputs]) => self.inputs = Some(count(inputs)),
            ("#outputs", [outputs]) => self.outputs = Some(count(outputs)),
            ("#dims", [inputs, outputs, weight @ ..]) if matches!(weight, [] | ["0" | "1"]) => {
                *self =
                    Self { inputs: Some(count(inputs)), outputs: Some(count(outputs)), is_weighted: weight == ["1"] };
            }
            _ => return Err(malformed()),
        }
        Ok(())
    }

    fn vectors(&self) -> Result<Option<Vectors>> {
        let Some(inputs) = self.inputs else { return Ok(None) };
        match self.outputs.unwrap_or(1) {
            outputs if inputs == 0 || outputs == 0 => Err(malformed()),
            outputs if inputs.saturating_add(outputs) > MAX_COLUMNS => Err(too_many_columns()),
            outputs => Ok(Some(Vectors { inputs, weight: self.is_weighted.then_some(inputs), outputs })),
        }
    }
}

/// A spreadsheet saves a header line with its own delimiter, padded to the width of the rows.
fn words(comment: Record<'_>) -> impl Iterator<Item = &str> {
    comment.cells().flat_map(|cell| cell.split([' ', '\t', ',', ';', '|', '"'])).filter(|word| !word.is_empty())
}

fn malformed() -> Error {
    Error::failure("the counts of inputs and outputs make no sense")
        .cure("Write #dims, the inputs, the outputs, and 1 if there is a weight column, separated by tabs.")
}

/// What the leading comments declare. A `##` line names the columns.
fn find(records: &mut Records) -> Result<Option<(Top, Vectors)>> {
    let (mut declared, mut names, mut width, mut body_line) = (Declared::default(), Vec::new(), 0, 1);
    let mut outcome = Ok(());
    records.delimiter = Some(Delimiter::TAB);
    // A fault in the text itself comes up again when the rows are read.
    let _ = records.look_ahead(|record| {
        let is_dims = words(record).next() == Some("#dims");
        if is_dims {
            // No further: a later line that starts with # may be a row, such as `#N/A…`.
            body_line = record.line + 1;
        }
        let is_comment = record.has_hash || is_dims;
        if is_comment {
            outcome =
                declared.read(record).and_then(|()| declared.vectors().map(drop)).map_err(|error| (error, record.line));
            if record.cell(0).starts_with("##") && record.len() > 1 {
                names = record.cells().map(|name| name.trim_start_matches('#').to_owned()).collect();
            }
        } else {
            width = record.len();
        }
        outcome.is_ok() && (is_comment || record.is_blank())
    });
    outcome.map_err(|(error, line)| error.at(format_args!("{}, line {line}", records.file)))?;
    if let (None, Some(outputs)) = (declared.inputs, declared.outputs) {
        declared.inputs = Some(width.saturating_sub(outputs));
    }
    let vectors = declared.vectors().map_err(|error| error.at(&records.file))?;
    Ok(vectors.map(|vectors| {
        let width = vectors.output_places().end;
        let header = (names.len() == width).then_some(names);
        (Top { header, width, padded_width: width, body_line, title_lines: 0 }, vectors)
    }))
}
