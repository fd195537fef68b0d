//! gzip and zstd: known by their first bytes when read, and by the name's extension when written.

use std::{
    io::{self, Cursor, Read, Write},
    path::{Path, PathBuf},
};

use flate2::write::GzEncoder;

use super::Input;
use crate::{Error, Result};

/// What `niffler` needs to tell formats apart.
const MAGIC_BYTES: u64 = 5;
/// The most that `zstd --long` can ask for, as a power of two.
const LONGEST_WINDOW: u32 = if usize::BITS < 64 { 30 } else { 31 };

pub fn decompressed(mut raw: Input, name: &str) -> Result<Input> {
    let failed = |cause| Error::io("read", name, &cause);
    let mut magic = Vec::new();
    raw.by_ref().take(MAGIC_BYTES).read_to_end(&mut magic).map_err(failed)?;
    let bytes: Input = Box::new(Cursor::new(magic.clone()).chain(raw));
    match magic[..] {
        // A frame, or the skippable one that `pzstd` starts with.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            let mut decoder = zstd::Decoder::new(bytes).map_err(failed)?;
            decoder.window_log_max(LONGEST_WINDOW).map_err(failed)?;
            Ok(Box::new(decoder))
        }
        // `niffler` calls every early failure "too short", and takes a header that starts `BZ` for bzip2.
        [b'B', b'Z', b'h', b'1'..=b'9', _] => Err(unknown(name)),
        [b'B', b'Z', ..] => Ok(bytes),
        _ if (magic.len() as u64) < MAGIC_BYTES => Ok(bytes),
        _ => niffler::send::get_reader(bytes).map(|(bytes, _)| bytes).map_err(|_| unknown(name)),
    }
}

fn unknown(name: &str) -> Error {
    Error::failure(format!("{name} is compressed, but not with gzip or zstd"))
        .cure("Decompress it first, or pipe it in and give - as the file.")
}

enum Format {
    Gzip,
    Zstd,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Self::Gzip),
            "zst" | "zstd" => Some(Self::Zstd),
            _ => None,
        }
    }
}

/// The name without an extension that asks for compression, so that its own extension says what the file holds.
pub fn plain_name(path: &Path) -> PathBuf {
    if Format::of(path).is_some() { path.with_extension("") } else { path.to_owned() }
}

pub enum Compressor<W: Write> {
    Plain(W),
    Gzip(GzEncoder<W>),
    Zstd(zstd::Encoder<'static, W>),
}

impl<W: Write> Compressor<W> {
    pub fn new(name: &Path, sink: W) -> io::Result<Self> {
        Ok(match Format::of(name) {
            None => Self::Plain(sink),
            Some(Format::Gzip) => Self::Gzip(GzEncoder::new(sink, flate2::Compression::default())),
            Some(Format::Zstd) => {
                let mut encoder = zstd::Encoder::new(sink, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Self::Zstd(encoder)
            }
        })
    }

    pub fn finish(self) -> io::Result<W> {
        match self {
            Self::Plain(sink) => Ok(sink),
            Self::Gzip(encoder) => encoder.finish(),
            Self::Zstd(encoder) => encoder.finish(),
        }
    }
}

impl<W: Write> Write for Compressor<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(sink) => sink.write(bytes),
            Self::Gzip(encoder) => encoder.write(bytes),
            Self::Zstd(encoder) => encoder.write(bytes),
        }
    }

    /// Flushing an encoder would end a block, and so make the bytes depend on when that was done.
    fn flush(&mut self) -> io::Result<()> {
        if let Self::Plain(sink) = self { sink.flush() } else { Ok(()) }
    }
}
