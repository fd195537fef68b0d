//! Outputs that appear whole or not at all.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

use super::is_standard;
use crate::{Error, Result};

const BUFFER_BYTES: usize = 64 << 10;

/// A buffered output. A file is replaced by [`Output::finish`], and left alone if that is never called.
pub struct Output {
    name: PathBuf,
    writer: BufWriter<Sink>,
}

enum Sink {
    Stdout(io::Stdout),
    Device(File),
    Replacement(AtomicWriteFile),
}

impl Output {
    /// `None` and `-` are stdout.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        let (name, sink) = match path.filter(|path| !is_standard(path)) {
            None => (Path::new("stdout"), Sink::Stdout(io::stdout())),
            Some(path) => (path, Sink::open(path).map_err(|cause| Error::io("create", path, &cause))?),
        };
        Ok(Self { name: name.to_owned(), writer: BufWriter::with_capacity(BUFFER_BYTES, sink) })
    }

    /// A failed write, with this output's name.
    pub fn error(&self, cause: &io::Error) -> Error {
        Error::io("write", &self.name, cause)
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush().map_err(|cause| self.error(&cause))?;
        match self.writer.into_parts().0 {
            Sink::Replacement(file) => file.commit().map_err(|cause| Error::io("write", &self.name, &cause)),
            Sink::Stdout(_) | Sink::Device(_) => Ok(()),
        }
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
        if is_device(path) {
            File::options().append(true).open(path).map(Self::Device)
        } else {
            AtomicWriteFile::open(resolve(path)?).map(Self::Replacement)
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::Device(file) => file,
            Self::Replacement(file) => file,
        }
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

/// Writes a whole output at once.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    let mut output = Output::create(path)?;
    output.write_all(bytes).map_err(|cause| output.error(&cause))?;
    output.finish()
}

/// Refuses, before any work is done, outputs that could not be written or that would destroy something.
pub fn check_outputs<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let outputs: Vec<&Path> = outputs.into_iter().map(PathBuf::as_path).collect();
    let inputs: Vec<&Path> = inputs.into_iter().map(PathBuf::as_path).collect();
    if outputs.iter().filter(|path| is_standard(path)).count() > 1 {
        return Err(Error::usage("two outputs go to stdout").cure("Give one of them a file name."));
    }
    let mut taken = Vec::new();
    for &output in outputs.iter().filter(|path| !is_standard(path) && !is_device(path)) {
        let name = output.display();
        if output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(Error::failure(format!("{name} is a folder")).cure("Give the name of a file in it."));
        }
        let refused = |cause| Error::io("create", output, &cause).cure("Choose a folder that exists and is writable.");
        let target = resolve(output).map_err(refused)?;
        if inputs
            .iter()
            .any(|input| is_same_file(&target, if is_standard(input) { Path::new("/dev/stdin") } else { input }))
        {
            return Err(Error::failure(format!("{name} is also an input")).cure("Give the output another name."));
        }
        if taken.contains(&target) {
            return Err(Error::usage(format!("two outputs go to {name}")).cure("Give each its own file."));
        }
        AtomicWriteFile::open(&target).and_then(AtomicWriteFile::discard).map_err(refused)?;
        taken.push(target);
    }
    Ok(())
}

/// Devices, pipes and open descriptors cannot be replaced by renaming.
fn is_device(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|descriptor| path.starts_with(descriptor))
        || fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Follows links, so that the file behind one is replaced and the link stays.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|missing| {
        let path = std::path::absolute(path)?;
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => Ok(folder.canonicalize()?.join(name)),
            _ => Err(missing),
        }
    })
}

#[cfg(unix)]
fn is_same_file(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    identity(one).is_some_and(|file| Some(file) == identity(other))
}

#[cfg(not(unix))]
fn is_same_file(resolved: &Path, other: &Path) -> bool {
    other.canonicalize().is_ok_and(|other| other == resolved)
}
