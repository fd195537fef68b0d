//! Files of text.
//!
//! The `csv` crate cannot read them. Detecting a dialect splits the same first lines of a pipe by several delimiters,
//! runs of spaces among them, and that crate silently reads an unclosed quote to the end of the file.

mod arff;
mod buffer;
mod cells;
mod delimited;
mod dialect;
mod evidence;
mod libsvm;
mod lines;
mod marks;
mod records;
mod top;
mod vectors;

use std::path::Path;

use self::records::Records;
use super::{Expected, Table};
use crate::{
    Error, Result,
    spec::{Delimiter, InputSpec},
};

struct TextFormat {
    /// Looks ahead, and uses nothing up.
    recognises: fn(&mut Records, &InputSpec, &Expected) -> Result<bool>,
    open: fn(Records, &InputSpec, &Expected) -> Result<Table<'static>>,
}

/// The formats that announce themselves. Any other file is a delimited table.
const FORMATS: [TextFormat; 3] = [vectors::FORMAT, arff::FORMAT, libsvm::FORMAT];

pub fn open(path: &Path, spec: &InputSpec, expected: &Expected) -> Result<Table<'static>> {
    if !spec.delimiter.is_none_or(Delimiter::can_separate) {
        return Err(Error::usage("the delimiter must be an ASCII character, and no quote or line end"));
    }
    let mut records = Records::open(path, spec)?;
    for format in FORMATS {
        if (format.recognises)(&mut records, spec, expected)? {
            return (format.open)(records, spec, expected);
        }
    }
    delimited::open(records, spec, expected)
}
