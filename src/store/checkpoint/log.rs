//! A scan's checkpoint: the result of each seed in each round, in one log for each rank.

use std::{collections::HashMap, fs, fs::File, io::Write, path::PathBuf};

use super::{
    Checkpoint, LOG,
    layout::{Format1, Format2, Record, Score},
    line, parse, read,
};
use crate::{
    Error, Result,
    parallel::Cluster,
    train::{Candidate, Row},
};

pub struct Log {
    known: HashMap<(u64, u32), Option<Score>>,
    path: PathBuf,
    file: File,
    checkpoint: Checkpoint,
}

impl Log {
    /// Every rank reads every log, so the work can go on at another rank count.
    pub fn open(checkpoint: Checkpoint, cluster: &Cluster) -> Result<Self> {
        // Nobody reads until the leader has the lock, and nobody writes until all have read.
        cluster.all_gather(())?;
        let (logs, path) = (read(&checkpoint.folder, LOG)?, checkpoint.path(cluster.rank() as u64, LOG));
        let mut known = HashMap::new();
        for log in &logs {
            for line in log.body.split(|&byte| byte == b'\n') {
                known.extend(match log.header.format {
                    1 => parse(line, &log.path)?.map(Record::<Format1>::entry),
                    _ => parse(line, &log.path)?.map(Record::<Format2>::entry),
                });
            }
        }
        cluster.all_gather(())?;

        let open = || {
            let ours = logs.iter().find(|log| log.path == path);
            if ours.is_none() {
                fs::write(&path, checkpoint.header(0))?;
            }
            let mut file = File::options().append(true).open(&path)?;
            if ours.and_then(|log| log.body.last()).is_some_and(|&last| last != b'\n') {
                file.write_all(b"\n")?;
            }
            Ok(file)
        };
        let file = open().map_err(|cause| Error::io("write", &path, &cause))?;
        Ok(Self { known, path, file, checkpoint })
    }

    /// The results that were there when it was opened.
    pub fn results(&self) -> usize {
        self.known.len()
    }

    /// `Some(None)` for a candidate that is known to diverge.
    pub fn recall(&self, candidate: &Candidate, epochs: u32) -> Option<Option<Row>> {
        self.known.get(&(candidate.seed, epochs)).map(|score| score.as_ref().map(|it| it.row(candidate, epochs)))
    }

    /// The record is with the system when this returns, so it outlives the process.
    pub fn append(&self, seed: u64, epochs: u32, row: Option<&Row>) -> Result<()> {
        let record = match self.checkpoint.format() {
            1 => line(&Record::<Format1>::of(seed, epochs, row)),
            _ => line(&Record::<Format2>::of(seed, epochs, row)),
        };
        (&self.file).write_all(&record).map_err(|cause| Error::io("write", &self.path, &cause))
    }
}
