//! Outputs that appear whole or not at all.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

use super::{
    compression::Compressor,
    is_standard,
    place::{Place, is_same_file},
};
use crate::{Error, Result};

const BUFFER_BYTES: usize = 64 << 10;
/// File systems allow 255 bytes, and the temporary name is 8 longer.
const MOST_NAME_BYTES: usize = 247;

/// A buffered output, compressed if its name ends in `.gz` or `.zst`. A file is replaced by [`Output::finish`], and
/// left alone if that is never called.
pub struct Output {
    name: PathBuf,
    writer: BufWriter<Compressor<Sink>>,
}

enum Sink {
    Stdout(io::Stdout),
    Stream(File),
    Replacement(AtomicWriteFile),
}

impl Output {
    /// `None` and `-` are stdout.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        let (name, sink) = match path.filter(|path| !is_standard(path)) {
            None => (Path::new("stdout"), Ok(Sink::Stdout(io::stdout()))),
            Some(path) => (path, Sink::open(path)),
        };
        let sink = sink.and_then(|sink| Compressor::new(name, sink)).map_err(|cause| Error::io("create", name, &cause));
        Ok(Self { name: name.to_owned(), writer: BufWriter::with_capacity(BUFFER_BYTES, sink?) })
    }

    /// A failed write, with this output's name.
    pub fn error(&self, cause: &io::Error) -> Error {
        Error::io("write", &self.name, cause)
    }

    pub fn finish(self) -> Result<()> {
        let sink = self.writer.into_inner().map_err(io::Error::from).and_then(Compressor::finish);
        sink.and_then(Sink::finish).map_err(|cause| Error::io("write", &self.name, &cause))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        match Place::of(path)? {
            Place::Stdout => Ok(Self::Stdout(io::stdout())),
            Place::Stream => File::options().append(true).open(path).map(Self::Stream),
            Place::File(target) => replacement(&target).map(Self::Replacement),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::Stream(file) => file,
            Self::Replacement(replacement) => replacement,
        }
    }

    fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        if let Self::Replacement(replacement) = self { replacement.commit() } else { Ok(()) }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// A name that is too long would otherwise be found out only at the rename, when the work is done.
fn replacement(target: &Path) -> io::Result<AtomicWriteFile> {
    match target.file_name().is_some_and(|name| name.len() > MOST_NAME_BYTES) {
        true => Err(io::Error::other(format!("its name has over {MOST_NAME_BYTES} bytes"))),
        false => AtomicWriteFile::open(target),
    }
}

/// Writes a whole output at once.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    let mut output = Output::create(path)?;
    output.write_all(bytes).map_err(|cause| output.error(&cause))?;
    output.finish()
}

/// The same, but only its owner may read the file.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let mut file = replacement(&std::path::absolute(path)?)?;
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|cause| Error::io("write", path, &cause))
}

/// Whether a name is that of a file, and not of a stream or a device.
pub fn is_plain_file(path: &Path) -> bool {
    !is_standard(path) && matches!(Place::of(path), Ok(Place::File(_)))
}

/// Refuses, before any work is done, outputs that could not be written or that would destroy something.
pub fn check_outputs<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let outputs: Vec<&Path> = outputs.into_iter().map(PathBuf::as_path).collect();
    let inputs: Vec<&Path> =
        inputs.into_iter().map(|input| if is_standard(input) { Path::new("/dev/stdin") } else { input }).collect();
    if outputs.iter().filter(|path| is_standard(path)).count() > 1 {
        return Err(Error::usage("two outputs go to stdout").cure("Give one of them a file name."));
    }
    let mut taken = Vec::new();
    for &output in outputs.iter().filter(|path| !is_standard(path)) {
        let name = output.display();
        if output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(Error::failure(format!("{name} is a folder")).cure("Give the name of a file in it."));
        }
        if output.is_file() && inputs.iter().any(|input| is_same_file(output, input)) {
            return Err(Error::failure(format!("{name} is also an input")).cure("Give the output another name."));
        }
        let refused = |cause| Error::io("create", output, &cause).cure("Choose a folder that exists and is writable.");
        let Place::File(target) = Place::of(output).map_err(refused)? else { continue };
        if taken.contains(&target) {
            return Err(Error::usage(format!("two outputs go to {name}")).cure("Give each its own file."));
        }
        replacement(&target).map_err(refused)?;
        taken.push(target);
    }
    Ok(())
}
