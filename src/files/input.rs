//! A file or stdin as a stream of decompressed UTF-8.

use std::{
    fs::File,
    io::{self, Cursor, Read},
    path::Path,
};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::is_standard;
use crate::{Error, Result};

const MAX_TEXT_BYTES: u64 = 2 << 30;
/// What `niffler` needs to tell formats apart.
const MAGIC_BYTES: usize = 5;

pub type Input = Box<dyn Read + Send>;

/// The name of an input in messages.
pub fn display_name(path: &Path) -> String {
    if is_standard(path) { "stdin".to_owned() } else { path.display().to_string() }
}

/// Whether opening `path` again gives the same bytes, which a pipe does not.
pub fn can_reread(path: &Path) -> bool {
    !is_standard(path) && !path.starts_with("/dev") && path.is_file()
}

/// Without an `encoding` or a byte-order mark, bytes pass through unchecked.
pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<Input> {
    let name = display_name(path);
    let failed = |cause| Error::io("read", &name, &cause);
    let mut raw: Input =
        if is_standard(path) { Box::new(io::stdin()) } else { Box::new(File::open(path).map_err(failed)?) };

    // `niffler` calls every early failure "too short", and takes a header that starts `BZ` for bzip2.
    let mut magic = Vec::new();
    raw.by_ref().take(MAGIC_BYTES as u64).read_to_end(&mut magic).map_err(failed)?;
    let is_plain =
        magic.len() < MAGIC_BYTES || (magic.starts_with(b"BZ") && !matches!(magic[2..], [b'h', b'1'..=b'9', _]));
    let mut bytes: Input = Box::new(Cursor::new(magic).chain(raw));
    if !is_plain {
        (bytes, _) = niffler::send::get_reader(bytes).map_err(|_| {
            Error::failure(format!("{name} is compressed, but not with gzip or zstd"))
                .cure("Decompress it first, or pipe it in and give - as the file.")
        })?;
    }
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
