//! A log that lines are added to, even after its last was cut short.
//!
//! A line is a checksum in 16 hexadecimal digits, a space, and JSON. The first has the format, and the setup that a
//! resumed run must match. One that passes its checksum but cannot be read is an error, and is left in place.

use std::{fs::File, io::Write, path::PathBuf};

use super::{Checkpoint, LOG, NEWEST_FORMAT, Stored};
use crate::{Error, Result, files};

pub struct Lines {
    path: PathBuf,
    file: File,
}

impl Lines {
    /// That of a `rank`, given the `logs` that are whole enough to go on from.
    pub(super) fn open(checkpoint: &Checkpoint, rank: u64, logs: &[Stored]) -> Result<Self> {
        let path = checkpoint.path(rank, LOG);
        let ours = logs.iter().find(|log| log.path == path);
        if ours.is_none_or(|log| log.header.format < NEWEST_FORMAT) {
            files::write(Some(&path), &[&checkpoint.header(0)[..], ours.map_or(&[][..], |log| &log.body)].concat())?;
        }
        let open = || {
            let mut file = File::options().append(true).open(&path)?;
            if ours.and_then(|log| log.body.last()).is_some_and(|&last| last != b'\n') {
                file.write_all(b"\n")?;
            }
            Ok(file)
        };
        Ok(Self { file: open().map_err(|cause| Error::io("write", &path, &cause))?, path })
    }

    /// The line is with the system when this returns, so it outlives the process.
    pub fn append(&self, line: &[u8]) -> Result<()> {
        (&self.file).write_all(line).map_err(|cause| Error::io("write", &self.path, &cause))
    }
}
