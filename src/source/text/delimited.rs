//! Rows of cells between delimiters, whatever the dialect.

use super::{
    dialect,
    records::{Record, Records},
    top::{Clues, Top, find_top},
    vectors,
};
use crate::{
    Error, Result,
    source::{
        Batch, ColumnType, Expected, FileProfile, Format, Header, Table, batch::Rows, header::Vectors,
        missing::Missing, spelling::is_spreadsheet_error,
    },
    spec::InputSpec,
    text::{DecimalMark, counted, quoted},
};

struct Delimited {
    records: Records,
    /// The header as it is written.
    names: Option<Vec<String>>,
    decimal_mark: DecimalMark,
    has_empty_rows: bool,
    /// Whether the current record is still to be given, and how many rows for blank lines go before it.
    is_record_due: bool,
    blank_lines: u64,
}

pub fn open(mut records: Records, spec: &InputSpec, expected: &Expected) -> Result<Table<'static>> {
    let lines = dialect::settle_delimiter(&mut records, spec, expected)?;
    let clues = Clues { header: spec.header, expected, missing: &Missing::of(spec) };
    let top = (!lines.is_empty()).then(|| find_top(&lines, &clues, &records.file)).transpose()?;
    match top.filter(|top| top.width > 0) {
        Some(top) => open_below(top, None, records, spec, expected),
        None => {
            Err(Error::failure(format!("{} holds no table", records.file)).cure("Check that it is the right file."))
        }
    }
}

pub fn open_below(
    top: Top,
    vectors: Option<Vectors>,
    mut records: Records,
    spec: &InputSpec,
    expected: &Expected,
) -> Result<Table<'static>> {
    records.skip_to_line(top.body_line)?;
    let (name, delimiter) = (records.file.clone(), records.delimiter);
    let header = Header::new(&name, top.header.as_deref(), vec![ColumnType::Unknown; top.width], Missing::of(spec));
    let mut head = Batch::new(Header { vectors, padded_width: top.padded_width, ..header });
    let mut rows = Delimited {
        records,
        names: top.header,
        decimal_mark: DecimalMark::Point,
        has_empty_rows: expected.has_empty_rows,
        is_record_due: false,
        blank_lines: 0,
    };
    head.start_head();
    rows.peek(&mut head);
    rows.decimal_mark = dialect::find_decimal_mark(&head, delimiter);
    head.decimal_mark = rows.decimal_mark;
    head.header.file = Some(FileProfile {
        name,
        format: if vectors.is_some() { Format::BbtoolsVectors } else { Format::Table },
        delimiter: delimiter.to_string(),
        decimal_comma: rows.decimal_mark == DecimalMark::Comma,
        header: head.header.is_named,
        title_lines: top.title_lines,
    });
    head.header.doubt = dialect::doubtful_point(&head, delimiter).map(|cell| {
        format!(
            "{}: the point in {} is read as a decimal point; if it marks thousands, save the file without it",
            cell.place(),
            quoted(&cell.category())
        )
    });
    Ok(Table::new(head, rows))
}

impl Rows for Delimited {
    fn peek(&mut self, batch: &mut Batch) {
        let _ = self.records.look_ahead(|record| {
            if !record.is_blank() && is_row(record, &batch.header, self.names.as_deref()).unwrap_or(false) {
                batch.push_spans(record.line, record.text, record.spans);
            }
            !batch.is_full()
        });
    }

    fn read(&mut self, batch: &mut Batch) -> Result<()> {
        while !batch.is_full() && (self.is_record_due || self.advance(&batch.header)?) {
            let record = self.records.current();
            self.is_record_due = true;
            if batch.rows() > 0 && batch.decimal_mark != self.decimal_mark {
                break;
            }
            batch.decimal_mark = self.decimal_mark;
            if self.blank_lines > 0 {
                batch.push(record.line - self.blank_lines, |_| f64::NAN, |_| "");
                self.blank_lines -= 1;
            } else {
                batch.push_spans(record.line, record.text, record.spans);
                self.is_record_due = false;
            }
        }
        Ok(())
    }
}

impl Delimited {
    /// Moves to the next record that is a row, if there is one.
    fn advance(&mut self, header: &Header) -> Result<bool> {
        while self.records.advance()? {
            let record = self.records.current();
            let is_row = if !record.is_blank() {
                is_row(record, header, self.names.as_deref())?
            } else if !self.has_empty_rows {
                false
            } else if record.len() > 1 || record.has_quotes {
                record.len() >= header.width()
            } else {
                self.blank_lines += u64::from(header.width() == 1);
                false
            };
            if is_row {
                if self.decimal_mark == DecimalMark::Either {
                    self.decimal_mark = dialect::mark_shown_by(record.cells());
                }
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Comments and repeats of the header are not rows, and a ragged record is an error.
#[inline]
fn is_row(record: Record<'_>, header: &Header, names: Option<&[String]>) -> Result<bool> {
    let width = header.width();
    let fits = record.len() >= width && (width..record.len()).all(|place| record.cell(place).is_empty());
    if record.has_hash {
        if let Some(declared) = header.vectors.filter(|_| !is_spreadsheet_error(record.cell(0))) {
            vectors::check_repeat(declared, record).map_err(|error| error.at(header.place(record.line, None)))?;
            return Ok(false);
        }
        let is_padded = record.cells().skip(1).all(str::is_empty) && record.len() > 1;
        if !fits || (is_padded && !header.missing.has_word(record.cell(0))) {
            return Ok(false);
        }
    }
    if !fits {
        return Err(ragged(record, header));
    }
    let is_name = |(name, cell): (&String, &str)| name == cell.trim_start_matches(['#', '\u{feff}']);
    Ok(!names.is_some_and(|names| width > 1 && names.iter().zip(record.cells()).all(is_name)))
}

fn ragged(record: Record<'_>, header: &Header) -> Error {
    let (cells, width) = (record.len(), header.width());
    let cure = if header.vectors.is_some() {
        "Fix the row, or the counts of inputs and outputs at the top of the file."
    } else if cells > width {
        "Remove the extra cells, or put quotes round a cell that holds the delimiter."
    } else {
        "Complete the row, or remove it; a line that starts with # is a comment."
    };
    Error::failure(format!("the row has {}, but the table has {}", counted(cells, "cell"), counted(width, "column")))
        .at(header.place(record.line, Some(cells.min(width))))
        .cure(cure)
}
