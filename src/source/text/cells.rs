//! Cutting the first record off a text, and into cells.

use std::ops::Range;

use crate::{
    Error, Result,
    source::header::{MAX_COLUMNS, too_many_columns},
    spec::Delimiter,
};

/// The cells of a record, as spans of its line, or of `unquoted` if the line has quotes.
#[derive(Default)]
pub struct Cells {
    pub spans: Vec<Range<u32>>,
    pub unquoted: String,
    pub has_quotes: bool,
}

/// How much of the text a record took.
pub struct Extent {
    pub bytes: usize,
    pub lines: u64,
}

impl Cells {
    /// `None` if the record may go on past `text`, which cannot be so if `text` `is_complete`. With no `delimiter`, a
    /// line is one cell, whatever quotes it holds.
    pub fn cut(&mut self, text: &str, delimiter: Option<Delimiter>, is_complete: bool) -> Result<Option<Extent>> {
        let bytes = text.as_bytes();
        self.spans.clear();
        let quote = if delimiter.is_some() { b'"' } else { b'\n' };
        let stop = memchr::memchr3(b'\n', b'\r', quote, bytes).unwrap_or(bytes.len());
        self.has_quotes = bytes.get(stop) == Some(&b'"');
        let end = if let Some(delimiter) = delimiter.filter(|_| self.has_quotes) {
            let Some(end) = self.cut_quoted(text, delimiter, is_complete)? else { return Ok(None) };
            end
        } else {
            match delimiter {
                Some(Delimiter::Byte(byte)) => self.cut_at_byte(&bytes[..stop], byte, 0),
                Some(Delimiter::Spaces) => self.cut_at_spaces(&bytes[..stop]),
                None => self.spans.push(0..stop as u32),
            }
            stop
        };
        if self.spans.len() > MAX_COLUMNS {
            return Err(too_many_columns());
        }
        let line_end = match bytes[end..] {
            [] | [b'\r'] if !is_complete => return Ok(None),
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        let inner_lines = if self.has_quotes { count_line_ends(&bytes[..end]) } else { 0 };
        Ok(Some(Extent { bytes: end + line_end, lines: 1 + inner_lines }))
    }

    /// Cells are a few bytes long, too short to pay for a `memchr` each, so this marks a block's delimiters at once.
    fn cut_at_byte(&mut self, line: &[u8], delimiter: u8, origin: u32) {
        let (blocks, tail) = line.as_chunks::<64>();
        let mut last = [!delimiter; 64];
        last[..tail.len()].copy_from_slice(tail);
        let mut start = origin;
        for (block, offset) in blocks.iter().chain([&last]).zip((origin..).step_by(64)) {
            let mut marks = places_of(delimiter, block);
            self.spans.extend((0..marks.count_ones()).map(|_| {
                let end = offset.wrapping_add(marks.trailing_zeros());
                marks &= marks.wrapping_sub(1);
                std::mem::replace(&mut start, end.wrapping_add(1))..end
            }));
            if self.spans.len() > MAX_COLUMNS {
                return;
            }
        }
        self.spans.push(start..origin + line.len() as u32);
    }

    fn cut_at_spaces(&mut self, line: &[u8]) {
        let mut start = 0;
        let spans = line.split(|&byte| is_space(byte)).map(|cell| {
            let range = start..start + cell.len() as u32;
            start = range.end + 1;
            range
        });
        self.spans.extend(spans.filter(|range| !range.is_empty()).take(MAX_COLUMNS + 1));
    }

    /// Returns where the record's last line ends. A quote is special only at the start of a cell.
    fn cut_quoted(&mut self, text: &str, delimiter: Delimiter, is_complete: bool) -> Result<Option<usize>> {
        let bytes = text.as_bytes();
        let is_delimiter =
            |byte: u8| delimiter == Delimiter::Byte(byte) || (delimiter == Delimiter::Spaces && is_space(byte));
        let is_padding = |byte: u8| is_space(byte) && delimiter != Delimiter::Byte(byte);
        let run = |from: usize, goes_on: &dyn Fn(u8) -> bool| {
            from + bytes[from..].iter().take_while(|&&byte| goes_on(byte)).count()
        };
        // A comment may hold a lone quote, so it never goes on to the next line.
        let is_comment = text.starts_with('#');
        let reach = if is_comment { memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len()) } else { bytes.len() };
        self.unquoted.clear();
        let mut at = 0;
        while self.spans.len() <= MAX_COLUMNS {
            if let Delimiter::Byte(byte) = delimiter
                && bytes.get(at) != Some(&b'"')
            {
                at += self.copy_plain_cells(&text[at..], byte);
            }
            let start = self.unquoted.len();
            at = run(at, &is_padding);
            if delimiter == Delimiter::Spaces && matches!(bytes.get(at), None | Some(b'\n' | b'\r')) {
                break;
            }
            if bytes.get(at) == Some(&b'"') {
                match self.unquote(&text[at..reach]) {
                    Some(length) => at += length,
                    None if is_comment => at = reach,
                    None if is_complete => return Err(self.unclosed_quote()),
                    None => return Ok(None),
                }
            }
            let end = run(at, &|byte| !is_delimiter(byte) && !matches!(byte, b'\n' | b'\r'));
            // What looked like the closing quote opens a cell on a later line.
            if !text[at..end].trim().is_empty() && self.unquoted[start..].contains(['\n', '\r']) {
                return Err(self.unclosed_quote());
            }
            self.unquoted.push_str(&text[at..end]);
            self.spans.push(start as u32..self.unquoted.len() as u32);
            if !bytes.get(end).is_some_and(|&byte| is_delimiter(byte)) {
                return Ok(Some(end));
            }
            at = end + 1;
        }
        Ok(Some(at))
    }

    /// Takes in one go the cells before the next that has a quote or ends the line, and returns their extent.
    fn copy_plain_cells(&mut self, text: &str, delimiter: u8) -> usize {
        let stop = memchr::memchr3(b'\n', b'\r', b'"', text.as_bytes()).unwrap_or(text.len());
        let Some(end) = memchr::memrchr(delimiter, &text.as_bytes()[..stop]) else { return 0 };
        self.cut_at_byte(&text.as_bytes()[..end], delimiter, self.unquoted.len() as u32);
        self.unquoted.push_str(&text[..end]);
        end + 1
    }

    /// Appends what stands between the quotes that `text` starts with, and returns their extent.
    fn unquote(&mut self, text: &str) -> Option<usize> {
        let mut at = 1;
        loop {
            let quote = at + memchr::memchr(b'"', &text.as_bytes()[at..])?;
            self.unquoted.push_str(&text[at..quote]);
            if text.as_bytes().get(quote + 1) != Some(&b'"') {
                return Some(quote + 1);
            }
            self.unquoted.push('"');
            at = quote + 2;
        }
    }

    pub fn unclosed_quote(&self) -> Error {
        Error::failure(format!("the quote that opens column {} is never closed", self.spans.len() + 1))
            .cure("Close it, or remove it; a quote inside a quoted cell is written twice.")
    }
}

/// One bit for each byte of `block`, set where it is `wanted`.
#[inline]
fn places_of(wanted: u8, block: &[u8; 64]) -> u64 {
    /// Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags: [u8; 64] = std::array::from_fn(|at| u8::from(block[at] == wanted));
    let words = flags.as_chunks::<8>().0.iter().rev();
    words.fold(0, |marks, &word| marks << 8 | u64::from_le_bytes(word).wrapping_mul(GATHER) >> 56)
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn count_line_ends(bytes: &[u8]) -> u64 {
    let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(ends_line).count() as u64
}
