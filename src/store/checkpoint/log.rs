//! A scan's checkpoint: the result of each seed in each round, in one log for each rank.

use std::{collections::HashMap, fs, fs::File, io::Write, path::PathBuf};

use super::{
    Checkpoint, LOG, line, parse, read,
    v1::{Record, Score},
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
    _checkpoint: Checkpoint,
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
                known.extend(parse(line, &log.path)?.map(|Record { seed, epochs, score }| ((seed, epochs), score)));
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
        Ok(Self { known, path, file, _checkpoint: checkpoint })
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
        let record = Record { seed, epochs, score: row.map(Score::of) };
        (&self.file).write_all(&line(&record)).map_err(|cause| Error::io("write", &self.path, &cause))
    }
}
