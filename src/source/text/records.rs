//! The records of an input, one at a time, with a way to look ahead.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use super::{buffer::Buffer, cells::Cells};
use crate::{
    Error, Result, files,
    source::spelling::trimmed,
    spec::{Delimiter, InputSpec},
};

const MAX_LINE_BYTES: usize = 64 << 20;
const MAX_LOOK_AHEAD_BYTES: usize = 16 << 20;

pub struct Records {
    pub file: String,
    /// With none, each line is one cell.
    pub delimiter: Option<Delimiter>,
    /// Whether a line that is one quoted cell holds the cells, as after a spreadsheet took a table for one column.
    pub unwraps_lines: bool,
    path: PathBuf,
    spec: InputSpec,
    buffer: Buffer,
    cells: Cells,
    current: Mark,
    next: Mark,
    /// Where to come back to; the buffer keeps everything after it.
    pinned: Option<Mark>,
}

#[derive(Clone, Copy)]
struct Mark {
    byte: usize,
    line: u64,
}

/// One line of cells, or several lines if a quoted cell spans them.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub line: u64,
    /// Whether the line starts with `#`.
    pub has_hash: bool,
    pub has_quotes: bool,
    /// May go on past the record.
    pub text: &'a str,
    pub spans: &'a [Range<u32>],
}

/// A record that outlives the buffer.
#[derive(Clone, Debug)]
pub struct Line {
    pub number: u64,
    pub has_hash: bool,
    pub cells: Vec<String>,
}

impl Records {
    pub fn open(path: &Path, spec: &InputSpec) -> Result<Self> {
        let input = files::open(path, spec.encoding.and_then(|encoding| encoding.decoder()))?;
        let start = Mark { byte: 0, line: 1 };
        Ok(Self {
            file: files::display_name(path),
            delimiter: None,
            unwraps_lines: false,
            path: path.to_owned(),
            spec: spec.clone(),
            buffer: Buffer::new(input),
            cells: Cells::default(),
            current: start,
            next: start,
            pinned: None,
        })
    }

    /// The same input from its start, unless it can be read only once.
    pub fn reopened(&self) -> Result<Option<Self>> {
        files::can_reread(&self.path).then(|| Self::open(&self.path, &self.spec)).transpose()
    }

    /// Moves to the next record, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        self.cut_next().map_err(|error| error.at(format_args!("{}, line {}", self.file, self.next.line)))
    }

    fn cut_next(&mut self) -> Result<bool> {
        loop {
            let (rest, is_complete) = (&self.buffer.text[self.next.byte..], self.buffer.is_complete());
            if rest.is_empty() && is_complete {
                return Ok(false);
            }
            let is_skipped = self.spec.skip_lines.contains(self.next.line);
            let extent = self.cells.cut(rest, self.delimiter.filter(|_| !is_skipped), is_complete)?;
            let length = extent.as_ref().map_or(rest.len(), |extent| extent.bytes);
            if length > MAX_LINE_BYTES {
                return Err(if self.cells.has_quotes && rest.contains(['\n', '\r']) && extent.is_none() {
                    self.cells.unclosed_quote()
                } else {
                    Error::failure("the line is longer than 64 MiB, the limit")
                        .cure("Put each sample on a line of its own.")
                });
            }
            if let Some(extent) = extent {
                self.current = self.next;
                self.next = Mark { byte: self.next.byte + extent.bytes, line: self.next.line + extent.lines };
                if !is_skipped {
                    if self.unwraps_lines && self.cells.has_quotes && self.cells.spans.len() == 1 {
                        self.unwrap_line();
                    }
                    return Ok(true);
                } else if self.pinned.is_some_and(|start| self.next.byte - start.byte > MAX_LINE_BYTES) {
                    return Err(Error::failure("the skipped lines are longer than 64 MiB, the limit")
                        .cure("Remove them from the file."));
                }
                continue;
            }
            if self.pinned.is_none() {
                self.buffer.text.drain(..std::mem::take(&mut self.next.byte));
            }
            // Doubling keeps the work on a long line linear.
            self.buffer.extend(length.min(MAX_LINE_BYTES + 1 - length))?;
        }
    }

    /// A line that cannot be cut stays one cell, and is then reported as too short.
    fn unwrap_line(&mut self) {
        let (line, mut cells) = (&self.cells.unquoted, Cells::default());
        if cells.cut(line, self.delimiter, true).is_ok_and(|extent| extent.is_some_and(|it| it.bytes == line.len())) {
            let unquoted = if cells.has_quotes { cells.unquoted } else { line.clone() };
            self.cells = Cells { spans: cells.spans, unquoted, has_quotes: true };
        }
    }

    /// The record that [`Self::advance`] moved to.
    #[inline]
    pub fn current(&self) -> Record<'_> {
        let raw = &self.buffer.text[self.current.byte..];
        Record {
            line: self.current.line,
            has_hash: raw.starts_with('#'),
            has_quotes: self.cells.has_quotes,
            text: if self.cells.has_quotes { &self.cells.unquoted } else { raw },
            spans: &self.cells.spans,
        }
    }

    /// Shows `visit` the coming records until it returns false, and then comes back.
    pub fn look_ahead(&mut self, mut visit: impl FnMut(Record<'_>) -> bool) -> Result<()> {
        let start = *self.pinned.insert(self.next);
        let outcome = loop {
            match self.advance() {
                Ok(true) if visit(self.current()) && self.next.byte - start.byte < MAX_LOOK_AHEAD_BYTES => {}
                outcome => break outcome,
            }
        };
        (self.next, self.pinned) = (start, None);
        outcome.map(drop)
    }

    pub fn skip_to_line(&mut self, line: u64) -> Result<()> {
        // Advancing over a skipped line would use up the record after it.
        while (self.next.line..line).any(|it| !self.spec.skip_lines.contains(it)) && self.advance()? {}
        Ok(())
    }
}

impl<'a> Record<'a> {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Without the spaces round it; empty past the end of the record.
    #[inline]
    pub fn cell(&self, place: usize) -> &'a str {
        self.spans.get(place).map_or("", |span| trimmed(self.text, span))
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> {
        (0..self.len()).map(move |place| self.cell(place))
    }

    pub fn is_blank(&self) -> bool {
        self.cells().all(str::is_empty)
    }

    pub fn to_line(self) -> Line {
        Line { number: self.line, has_hash: self.has_hash, cells: self.cells().map(String::from).collect() }
    }
}

impl Line {
    pub fn cell(&self, place: usize) -> &str {
        self.cells.get(place).map_or("", String::as_str)
    }

    /// The number of cells, not counting empty ones at the end.
    pub fn filled(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}
