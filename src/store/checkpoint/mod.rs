//! A folder that holds unfinished work: a scan's logs of results, or snapshots of a training run.
//!
//! Every file opens with a line that says what work it belongs to. Each line and snapshot has a checksum. What fails it
//! was cut short, and counts as work not done; what passes it and still cannot be read is refused, and left as it is.

mod figures;
mod format1;
mod layout;
mod lines;
mod log;
mod setup;
mod snapshots;
mod students;

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub use log::Log;
pub use setup::Setup;
pub use snapshots::Snapshots;
pub use students::Students;

use crate::{Error, Result, math::random::hash_bytes, notice::Notice, spec::StoredSettings};

const NEWEST_FORMAT: u64 = 3;
const LOG: &str = "log";
const SNAPSHOT: &str = "snapshot";

#[derive(Serialize, Deserialize)]
struct Header {
    format: u64,
    setup: Setup,
    /// Counts snapshots.
    #[serde(default)]
    number: u64,
}

pub struct Checkpoint {
    folder: PathBuf,
    setup: Setup,
    /// The system releases it when the process ends, however it ends.
    lock: Option<File>,
}

/// A child process that is just being started shares the handle, so closing it is not enough.
impl Drop for Checkpoint {
    fn drop(&mut self) {
        self.lock.iter().for_each(|lock| drop(lock.unlock()));
    }
}

/// A file whose header is whole, with what follows the header.
struct Stored {
    path: PathBuf,
    header: Header,
    body: Vec<u8>,
}

impl Checkpoint {
    /// Creates the folder if need be, and refuses it if it is in use or holds other work.
    pub fn lock(folder: &Path, setup: Setup) -> Result<(Self, Option<Notice>)> {
        let failed = |cause: io::Error| Error::io("keep a checkpoint in", folder, &cause);
        fs::create_dir_all(folder).map_err(failed)?;
        // Windows locks no handle that can only append.
        let lock = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(folder.join("seedscan.lock"))
            .map_err(failed)?;
        let warning = judge_lock(folder, lock.try_lock())?;
        for kind in [LOG, SNAPSHOT] {
            read(folder, kind)?.iter().try_for_each(|file| setup.check(&file.header.setup, folder))?;
        }
        Ok((Self { folder: folder.to_owned(), setup, lock: Some(lock) }, warning))
    }

    /// For the other ranks of a job whose leader holds the lock.
    pub fn share(folder: &Path, setup: Setup) -> Self {
        Self { folder: folder.to_owned(), setup, lock: None }
    }

    fn path(&self, number: u64, kind: &str) -> PathBuf {
        self.folder.join(format!("seedscan-{number}.{kind}"))
    }

    fn header(&self, number: u64) -> Vec<u8> {
        line(&Header { format: NEWEST_FORMAT, setup: self.setup.clone(), number })
    }
}

/// Those of the work in a folder, if it holds any. Its faults are reported when it is opened.
pub fn settings(folder: &Path) -> Option<StoredSettings> {
    [LOG, SNAPSHOT].into_iter().find_map(|kind| read(folder, kind).ok()?.first()?.header.setup.settings())
}

/// Lustre and some NFS mounts have no locks, which is no reason to lose work.
fn judge_lock(folder: &Path, attempt: Result<(), TryLockError>) -> Result<Option<Notice>> {
    let folder = folder.display();
    match attempt {
        Ok(()) => Ok(None),
        Err(TryLockError::WouldBlock) => Err(Error::failure(format!("the checkpoint in {folder} is in use"))
            .cure("Wait for the other run, or give --checkpoint a folder of its own.")),
        Err(TryLockError::Error(cause)) => Ok(Some(Notice::Warning(format!(
            "cannot lock the checkpoint in {folder}: {cause}; make sure that no other run has the same --checkpoint"
        )))),
    }
}

fn read(folder: &Path, kind: &str) -> Result<Vec<Stored>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(|cause| Error::io("read", folder, &cause))?.flatten() {
        let (path, is_ours) = (entry.path(), entry.file_name().to_string_lossy().starts_with("seedscan-"));
        if is_ours && path.extension().is_some_and(|extension| extension == kind) {
            let mut body = fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
            let Some(end) = memchr::memchr(b'\n', &body) else { continue };
            let Some(header) = parse::<serde_json::Value>(&body[..end], &path)? else { continue };
            if let Some(format) = header["format"].as_u64().filter(|&format| format > NEWEST_FORMAT) {
                let newer = format!("the checkpoint in {} has the newer format {format}", folder.display());
                return Err(Error::failure(newer).cure("Upgrade seedscan."));
            }
            let header = serde_json::from_value(header).map_err(|cause| unreadable(&path, cause))?;
            body.drain(..=end);
            let mut file = Stored { path, header, body };
            if kind == LOG && file.header.format == 1 {
                file.body = format1::log_body(&file)?;
            }
            files.push(file);
        }
    }
    Ok(files)
}

fn line(record: &impl Serialize) -> Vec<u8> {
    let json = serde_json::to_string(record).unwrap_or_default();
    format!("{:016x} {json}\n", hash_bytes(json.as_bytes())).into_bytes()
}

/// `None` if the line fails its checksum.
fn parse<T: DeserializeOwned>(line: &[u8], path: &Path) -> Result<Option<T>> {
    let parts = str::from_utf8(line).ok().and_then(|line| line.split_once(' '));
    let whole = parts.filter(|(checksum, json)| u64::from_str_radix(checksum, 16) == Ok(hash_bytes(json.as_bytes())));
    whole.map(|(_, json)| serde_json::from_str(json).map_err(|cause| unreadable(path, cause))).transpose()
}

fn unreadable(path: &Path, why: impl std::fmt::Display) -> Error {
    Error::failure(format!("{} is whole, but this seedscan cannot read it: {why}", path.display()))
        .cure("It is left as it is. Use the version that wrote it, or give --checkpoint a new folder.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_without_locks_gets_a_warning() {
        for cause in [io::ErrorKind::Unsupported.into(), io::Error::other("No locks available")] {
            let warning = judge_lock(Path::new("work"), Err(TryLockError::Error(cause))).unwrap();
            assert!(
                matches!(warning, Some(Notice::Warning(text)) if text.starts_with("cannot lock the checkpoint in work"))
            );
        }
    }
}
