//! A file or stdin as a stream of decompressed UTF-8.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{compression::decompressed, is_standard, place::Place};
use crate::{Error, Result};

const MAX_TEXT_BYTES: u64 = 2 << 30;

pub type Input = Box<dyn Read + Send>;

/// The name of an input in messages.
pub fn display_name(path: &Path) -> String {
    if is_standard(path) { "stdin".to_owned() } else { path.display().to_string() }
}

/// Whether opening `path` again gives the same bytes, which a pipe does not.
pub fn can_reread(path: &Path) -> bool {
    // Linux opens the file behind a descriptor afresh; elsewhere the two share their position.
    let is_afresh = || cfg!(target_os = "linux") || matches!(Place::of(path), Ok(Place::File(_)));
    !is_standard(path) && (path.is_dir() || (path.is_file() && is_afresh()))
}

/// Without an `encoding` or a byte-order mark, bytes pass through unchecked.
pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<Input> {
    let name = display_name(path);
    let failed = |cause| Error::io("read", &name, &cause);
    let raw: Input =
        if is_standard(path) { Box::new(io::stdin()) } else { Box::new(File::open(path).map_err(failed)?) };
    let bytes = decompressed(raw, &name)?;
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(Box::new(decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true).build(bytes)))
}

/// A whole model or ranking.
pub fn read_text(path: &Path) -> Result<String> {
    let name = display_name(path);
    let too_large = || Error::failure(format!("{name} is larger than 2 GiB, the limit for a model or a ranking"));
    if !is_standard(path) && path.metadata().is_ok_and(|file| file.len() > MAX_TEXT_BYTES) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    let mut input = open(path, None)?.take(MAX_TEXT_BYTES + 1);
    input.read_to_end(&mut bytes).map_err(|cause| Error::io("read", &name, &cause))?;
    if input.limit() == 0 {
        return Err(too_large());
    }
    String::from_utf8(bytes).map_err(|_| Error::failure(format!("{name} is not UTF-8 text")))
}
