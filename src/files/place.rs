//! What a path names, once its links are followed.

use std::{
    fs, io,
    path::{Path, PathBuf},
    process,
};

/// An output that nobody wants.
pub const NOWHERE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };
/// As Linux allows.
const MOST_LINKS: usize = 40;

#[derive(PartialEq)]
pub enum Place {
    /// This process's own, by a name such as `/dev/stdout`.
    Stdout,
    /// A device, a pipe, or a file that a process holds open. Renaming cannot replace it.
    Stream,
    /// It need not exist. Its path holds no links, so that a link stays when the file behind it is replaced.
    File(PathBuf),
}

impl Place {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new(NOWHERE) {
            return Ok(Self::Stream);
        }
        let mut path = std::path::absolute(path)?;
        // One link at a time: the last may dangle, and that of a descriptor must not be followed.
        for _ in 0..MOST_LINKS {
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
            let folder = folder.canonicalize()?;
            let is_own = folder == Path::new("/dev/fd") || folder.starts_with(format!("/proc/{}", process::id()));
            if folder.ends_with("fd") && (is_own || folder.starts_with("/proc")) {
                return Ok(if is_own && name == "1" { Self::Stdout } else { Self::Stream });
            }
            let entry = folder.join(name);
            match fs::read_link(&entry) {
                Ok(target) => path = folder.join(target),
                Err(_) if entry.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) => {
                    return Ok(Self::Stream);
                }
                // Where letter case does not matter, this gives the spelling that the file has.
                Err(_) => return Ok(Self::File(entry.canonicalize().unwrap_or(entry))),
            }
        }
        Err(io::Error::other("its symbolic links form a loop"))
    }
}

/// Whether writing to one would replace the other. Neither need exist.
pub fn is_same_place(one: &Path, other: &Path) -> bool {
    matches!((Place::of(one), Place::of(other)), (Ok(Place::File(one)), Ok(Place::File(other))) if one == other)
}

#[cfg(unix)]
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    identity(one).is_some_and(|file| Some(file) == identity(other))
}

#[cfg(not(unix))]
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
