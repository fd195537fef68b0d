//! A sliding window of checked UTF-8 over an input.

use std::io::{ErrorKind, Read};

use crate::{Error, Result, files::Input};

/// Small enough to stay in the processor's cache between reading and parsing.
const BLOCK_BYTES: usize = 64 << 10;
const PARQUET_CURE: &str = match cfg!(feature = "parquet") {
    true => "Parquet is read from its end, so give the file itself: not through a pipe, and not compressed again.",
    false => "Convert it to CSV, or build seedscan with the feature `parquet`.",
};
const NOT_TEXT: [(&[u8], &str, &str); 8] = [
    (b"PK\x03\x04", "a workbook or a zip archive", "Save the sheet as CSV, or unzip the archive."),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook", "Save the sheet as CSV."),
    (b"PAR1\x15", "a Parquet file", PARQUET_CURE),
    (b"ARROW1\0", "an Arrow file", "Convert it to CSV, for example with pandas.read_feather(…).to_csv(…)."),
    (b"\x93NUMPY", "a NumPy array", "Write it as text with numpy.savetxt."),
    (b"SQLite format 3\0", "an SQLite database", "Export the table as CSV."),
    (b"[{\"", "JSON", "Convert it to CSV, for example with pandas.read_json(…).to_csv(…)."),
    (b"{\"", "JSON", "Convert it to CSV, for example with pandas.read_json(…, lines=True).to_csv(…)."),
];

pub struct Buffer {
    pub text: String,
    input: Input,
    /// The start of a character that the last block cut through.
    unchecked: Vec<u8>,
    at_start: bool,
    /// How the input ended. A failure waits here until the text before it has been used, so that it gets its line.
    end: Option<Result<()>>,
}

impl Buffer {
    pub fn new(input: Input) -> Self {
        Self { text: String::new(), input, unchecked: Vec::new(), at_start: true, end: None }
    }

    /// Whether `text` reaches the end of a sound input.
    pub fn is_complete(&self) -> bool {
        matches!(self.end, Some(Ok(())))
    }

    /// Appends about `bytes` more, and at least a block.
    pub fn extend(&mut self, bytes: usize) -> Result<()> {
        if let Some(end) = &self.end {
            return end.clone();
        }
        let wanted = bytes.max(BLOCK_BYTES);
        match self.input.by_ref().take(wanted as u64).read_to_end(&mut self.unchecked) {
            Ok(read) if read < wanted => self.end = Some(Ok(())),
            Ok(_) => {}
            Err(cause) if matches!(cause.kind(), ErrorKind::UnexpectedEof) => {
                let cut = Error::failure("the compressed file is truncated").cure("Copy or download it again.");
                self.end = Some(Err(cut));
            }
            Err(cause) => {
                let failed = Error::failure(format!("cannot read on: {cause}"));
                self.end =
                    Some(Err(failed.cure("If the file is compressed, it is damaged: copy or download it again.")));
            }
        }
        if std::mem::take(&mut self.at_start)
            && let Some(refusal) = refuse_binary(&self.unchecked)
        {
            self.end = Some(Err(refusal.clone()));
            return Err(refusal);
        }
        self.take_valid_text();
        Ok(())
    }

    fn take_valid_text(&mut self) {
        let valid = match str::from_utf8(&self.unchecked) {
            Ok(text) => text,
            Err(fault) => {
                if fault.error_len().is_some() || self.is_complete() {
                    self.end = Some(Err(not_utf8()));
                }
                str::from_utf8(&self.unchecked[..fault.valid_up_to()]).unwrap_or_default()
            }
        };
        self.text.push_str(valid);
        let used = valid.len();
        self.unchecked.drain(..used);
    }
}

fn refuse_binary(start: &[u8]) -> Option<Error> {
    let bare: Vec<u8> = start.iter().take(64).copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let is_ours = bare.strip_prefix(b"{\"format\":").is_some_and(|rest| rest.first().is_some_and(u8::is_ascii_digit));
    if is_ours || bare.starts_with(b"##bbnet") {
        return Some(
            Error::failure("this is a model, not a table")
                .cure("A command takes one model, before its sample files; run it once for each model."),
        );
    }
    match NOT_TEXT.iter().find(|(magic, ..)| start.starts_with(magic)) {
        Some((_, what, cure)) => Some(Error::failure(format!("this is {what}, not a text table")).cure(*cure)),
        None if start.iter().take(512).any(|&byte| byte == 0) => Some(
            Error::failure("this is not UTF-8 text: it holds zero bytes")
                .cure("If it is UTF-16, give --encoding utf-16le or utf-16be; otherwise save it as CSV."),
        ),
        None => None,
    }
}

fn not_utf8() -> Error {
    Error::failure("the text is not UTF-8").cure("Name its character set, such as --encoding windows-1252.")
}
