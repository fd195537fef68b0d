//! One file as rows of text cells, whatever its dialect.

use std::path::Path;

use super::{
    Dims, Expected, Line, Record, dialect,
    header::{self, Clues},
    records::Records,
    vectors,
};
use crate::{
    Error, Result,
    schema::{
        cells::{DecimalMark, Missing},
        looks,
        names::Names,
    },
    spec::{Delimiter, InputSpec},
    text::{counted, quoted, shortened},
};

pub const MAX_COLUMNS: usize = 100_000;
/// The first rows, from which column types are guessed. The limits count cells and not bytes, which vary by dialect.
const HEAD_ROWS: usize = 1_000;
const HEAD_CELLS: usize = 200_000;
const FEWEST_HEAD_ROWS: usize = 20;

/// What to do with a row whose cells are all empty.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EmptyRows {
    Skip,
    /// `,,,` is a row of missing cells, and so is an inner blank line in a table of one column.
    Keep,
}

pub struct Table {
    pub shape: Shape,
    pub decimal_mark: DecimalMark,
    pub title_lines: usize,
    /// A warning about a guess that may be wrong.
    pub doubt: Option<String>,
    records: Records,
    empty_rows: EmptyRows,
    /// Rows still to give for blank lines, before the record in `records`, and whether that is still to give too.
    blank_lines: u64,
    is_record_due: bool,
}

/// The columns of a table.
pub struct Shape {
    pub names: Names,
    /// As written; `None` if the names are only numbers.
    pub header: Option<Vec<String>>,
    pub dims: Option<Dims>,
    pub padded_width: usize,
    missing: Missing,
}

impl Table {
    pub fn open(path: &Path, options: &InputSpec, expected: &Expected, empty_rows: EmptyRows) -> Result<Self> {
        if !options.delimiter.is_none_or(Delimiter::can_separate) {
            return Err(Error::usage("the delimiter must be an ASCII character, and no quote or line end"));
        }
        let mut records = Records::open(path, options)?;
        let vectors = vectors::find(&mut records)?;
        records.delimiter =
            options.delimiter.map_or_else(|| dialect::find_delimiter(&mut records, &expected.names), Ok)?;
        let lines = dialect::sample(&mut records)?;
        let missing = Missing::given_or_usual(options.missing.as_deref());
        let empty =
            || Error::failure(format!("{} holds no table", records.file)).cure("Check that it is the right file.");
        let (dims, top) = match vectors {
            Some(vectors::Header { dims, names: header, body_line }) => {
                let width = dims.width();
                (Some(dims), header::Top { header, width, padded_width: width, body_line, title_lines: 0 })
            }
            None if lines.is_empty() => return Err(empty()),
            None => {
                let clues = Clues { header: options.header, expected, missing: &missing };
                (None, header::find_top(&lines, &clues, &records.file)?)
            }
        };
        if top.width == 0 {
            return Err(empty());
        }
        records.skip_to_line(top.body_line)?;
        let names = top.header.as_ref().map_or_else(|| Names::numbered(top.width), Names::new);
        let mut table = Self {
            shape: Shape { names, header: top.header, dims, padded_width: top.padded_width, missing },
            decimal_mark: DecimalMark::Point,
            title_lines: top.title_lines,
            doubt: None,
            records,
            empty_rows,
            blank_lines: 0,
            is_record_due: false,
        };
        let head = table.head();
        table.decimal_mark = dialect::find_decimal_mark(&head, table.delimiter());
        table.doubt = dialect::doubtful_point(&head, table.delimiter()).map(|(row, place)| {
            format!(
                "{}: the point in {} is read as a decimal point; if it marks thousands, save the file without it",
                table.place(row.number, Some(place)),
                quoted(row.cell(place))
            )
        });
        Ok(table)
    }

    pub fn file(&self) -> &str {
        &self.records.file
    }

    pub fn delimiter(&self) -> Delimiter {
        self.records.delimiter
    }

    /// The first rows, without using them up. Faults are left for [`Self::advance`] to report in their turn.
    pub fn head(&mut self) -> Vec<Line> {
        let wanted = head_rows(self.shape.width());
        let mut rows = Vec::new();
        let _ = self.records.look_ahead(|record| {
            if !record.is_blank() && self.shape.is_row(record).unwrap_or(false) {
                rows.push(record.to_line());
            }
            rows.len() < wanted
        });
        rows
    }

    /// Moves to the next row, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        if self.is_record_due {
            self.blank_lines -= 1;
            self.is_record_due = self.blank_lines > 0;
            return Ok(true);
        }
        while self.records.advance()? {
            let record = self.records.current();
            let is_row = if !record.is_blank() {
                self.shape.is_row(record).map_err(|(error, column)| error.at(self.place(record.line, column)))?
            } else if self.empty_rows == EmptyRows::Skip {
                false
            } else if record.len() > 1 || record.has_quotes {
                record.len() >= self.shape.width()
            } else {
                self.blank_lines += u64::from(self.shape.width() == 1);
                false
            };
            if is_row {
                if self.decimal_mark == DecimalMark::Either {
                    self.decimal_mark = DecimalMark::shown_by(record.cells());
                }
                self.is_record_due = self.blank_lines > 0;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The row that [`Self::advance`] moved to.
    #[inline]
    pub fn row(&self) -> Record<'_> {
        let record = self.records.current();
        if self.is_record_due { Record::blank(record.line - self.blank_lines) } else { record }
    }

    /// A line, and perhaps a column, as messages name them.
    pub fn place(&self, line: u64, column: Option<usize>) -> String {
        let name = |place: usize| self.shape.names.all().get(place).filter(|_| self.shape.header.is_some());
        let column = column.map_or_else(String::new, |place| match name(place) {
            Some(name) => format!(", column {} ({})", place + 1, shortened(name)),
            None => format!(", column {}", place + 1),
        });
        format!("{}, line {line}{column}", self.file())
    }
}

impl Shape {
    pub fn width(&self) -> usize {
        self.names.all().len()
    }

    /// Whether the first column holds the unnamed row index that pandas and R write.
    pub fn has_index(&self) -> bool {
        self.header.as_ref().is_some_and(|header| header[0].is_empty())
    }

    /// Comments and repeats of the header are not rows, and a ragged record is an error, which comes with its column.
    #[inline]
    fn is_row(&self, record: Record<'_>) -> Result<bool, (Error, Option<usize>)> {
        let width = self.width();
        let fits = record.len() >= width && (width..record.len()).all(|place| record.cell(place).is_empty());
        if record.has_hash {
            if let Some(dims) = self.dims.filter(|_| !looks::is_spreadsheet_error(record.cell(0))) {
                return dims.check_repeat(record).map(|()| false).map_err(|error| (error, None));
            }
            let is_padded = record.cells().skip(1).all(str::is_empty) && record.len() > 1;
            if !fits || (is_padded && !self.missing.has_word(record.cell(0))) {
                return Ok(false);
            }
        }
        if !fits {
            return Err((self.ragged(record), Some(record.len().min(width))));
        }
        let is_name = |(name, cell): (&String, &str)| name == cell.trim_start_matches(['#', '\u{feff}']);
        Ok(!self.header.as_ref().is_some_and(|header| width > 1 && header.iter().zip(record.cells()).all(is_name)))
    }

    fn ragged(&self, record: Record<'_>) -> Error {
        let cure = if self.dims.is_some() {
            "Fix the row, or the counts of inputs and outputs at the top of the file."
        } else if record.len() > self.width() {
            "Remove the extra cells, or put quotes round a cell that holds the delimiter."
        } else {
            "Complete the row, or remove it; a line that starts with # is a comment."
        };
        Error::failure(format!(
            "the row has {}, but the table has {}",
            counted(record.len(), "cell"),
            counted(self.width(), "column")
        ))
        .cure(cure)
    }
}

pub fn head_rows(width: usize) -> usize {
    (HEAD_CELLS / width).clamp(FEWEST_HEAD_ROWS, HEAD_ROWS)
}

pub fn too_many_columns() -> Error {
    Error::failure(format!("there are more than {} columns, the limit", crate::text::count(MAX_COLUMNS)))
        .cure("Put each sample on a line of its own, with fewer columns.")
}
