//! Rows of cells between delimiters, whatever the dialect.

use super::{
    dialect, marks,
    records::{Record, Records},
    top::{Clues, Top, find_top},
    vectors,
};
use crate::{
    Error, Result,
    source::{
        Batch, ColumnType, Expected, FileProfile, Format, Header, Table,
        batch::Rows,
        header::Vectors,
        missing::Missing,
        spelling::{is_spreadsheet_error, trimmed},
    },
    spec::{Delimiter, InputSpec},
    text::{DecimalMark, counted},
};

struct Delimited {
    records: Records,
    /// The header as it is written.
    names: Option<Vec<String>>,
    decimal_mark: DecimalMark,
    nearing_thousands: Vec<bool>,
    has_empty_rows: bool,
    has_rows: bool,
    /// Whether the current record is still to be given, and how many empty rows go before it.
    is_record_due: bool,
    empty_rows: u64,
}

pub fn open(mut records: Records, spec: &InputSpec, expected: &Expected) -> Result<Table<'static>> {
    let (delimiter, lines) = dialect::settle_delimiter(&mut records, spec, expected)?;
    let clues = Clues { header: spec.header, expected, missing: &Missing::of(spec), skipped: &spec.skip_lines };
    let top = (!lines.is_empty()).then(|| find_top(&lines, &clues, &records.file)).transpose()?;
    match top.filter(|top| top.width > 0) {
        Some(top) => open_below(top, None, (records, delimiter), spec, expected),
        None => {
            Err(Error::failure(format!("{} holds no table", records.file)).cure("Check that it is the right file."))
        }
    }
}

pub fn open_below(
    top: Top,
    vectors: Option<Vectors>,
    (mut records, delimiter): (Records, Delimiter),
    spec: &InputSpec,
    expected: &Expected,
) -> Result<Table<'static>> {
    records.skip_to_line(top.body_line)?;
    let name = records.file.clone();
    let header = Header::new(&name, top.header.as_deref(), vec![ColumnType::Unknown; top.width], Missing::of(spec));
    let mut head =
        Batch::new(Header { vectors, padded_width: top.padded_width, skipped: spec.skip_lines.clone(), ..header });
    let mut rows = Delimited {
        records,
        names: top.header,
        decimal_mark: DecimalMark::Point,
        nearing_thousands: Vec::new(),
        has_empty_rows: expected.has_empty_rows,
        has_rows: false,
        is_record_due: false,
        empty_rows: 0,
    };
    head.start_head();
    rows.peek(&mut head);
    let format = if vectors.is_some() { Format::BbtoolsVectors } else { Format::Table };
    let file = FileProfile {
        title_lines: top.title_lines,
        ..FileProfile::new(&name, format, delimiter, head.header.is_named)
    };
    head.header.file = Some(file);
    (head.marks, head.header.doubt) = marks::find(&head, delimiter, spec, expected);
    rows.decimal_mark = head.marks.plain;
    head.header.file.iter_mut().for_each(|file| file.decimal_comma = rows.decimal_mark == DecimalMark::Comma);
    head.header.first_line = head.lines.first().copied();
    head.header.missing.remember(Missing::usual_among(head.spans.iter().map(|span| trimmed(&head.text, span))));
    head.notations = vec![None; top.width];
    head.settle_notations();
    rows.nearing_thousands = marks::nearing_thousands(&head);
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
        while !batch.is_full() && (self.is_record_due || self.advance(&mut batch.header)?) {
            let record = self.records.current();
            self.is_record_due = true;
            if batch.rows() > 0 && batch.marks.plain != self.decimal_mark {
                break;
            }
            batch.marks.plain = self.decimal_mark;
            if self.empty_rows > 0 {
                batch.push(record.line - self.empty_rows, |_| f64::NAN, |_| "");
                self.empty_rows -= 1;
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
    fn advance(&mut self, header: &mut Header) -> Result<bool> {
        // Spreadsheets leave rows of delimiters below a table, so these count only once another row follows.
        let mut padding_rows = 0;
        while self.records.advance()? {
            let record = self.records.current();
            let is_row = if !record.is_blank() {
                is_row(record, header, self.names.as_deref())?
            } else if !self.has_empty_rows || record.len().max(1) < header.width() {
                false
            } else if (header.width() == 1 && record.has_quotes) || (record.len() > 1 && !self.has_rows) {
                true
            } else {
                self.empty_rows += 1;
                padding_rows += u64::from(record.len() > 1);
                false
            };
            if is_row {
                self.has_rows |= !record.is_blank();
                if self.decimal_mark == DecimalMark::Either {
                    let (mark, doubt) = marks::shown_by(record.cells(), &self.nearing_thousands, |column| {
                        header.place(record.line, Some(column))
                    });
                    (self.decimal_mark, header.doubt) = (mark, header.doubt.take().or(doubt));
                }
                return Ok(true);
            }
        }
        header.padding_rows += padding_rows;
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
        .cure(format!("{cure} If the line is no sample, give {}.", header.skipped.flag_adding(record.line)))
}
