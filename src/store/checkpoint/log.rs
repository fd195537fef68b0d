//! A scan's checkpoint: the result of each seed in each round, in one log for each rank.

use std::collections::HashMap;

use super::{
    Checkpoint, LOG,
    layout::{Format1, Format2, Record, Score},
    line,
    lines::Lines,
    parse, read,
};
use crate::{
    Result,
    parallel::Cluster,
    train::{Candidate, Row},
};

pub struct Log {
    known: HashMap<(u64, u32), Option<Score>>,
    lines: Lines,
    checkpoint: Checkpoint,
}

impl Log {
    /// Every rank reads every log, so the work can go on at another rank count.
    pub fn open(checkpoint: Checkpoint, cluster: &Cluster) -> Result<Self> {
        // Nobody reads until the leader has the lock, and nobody writes until all have read.
        cluster.all_gather(())?;
        let logs = read(&checkpoint.folder, LOG)?;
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

        Ok(Self { known, lines: Lines::open(&checkpoint, cluster.rank() as u64, &logs)?, checkpoint })
    }

    /// The results that were there when it was opened.
    pub fn results(&self) -> usize {
        self.known.len()
    }

    /// `Some(None)` for a candidate that is known to diverge.
    pub fn recall(&self, candidate: &Candidate, epochs: u32) -> Option<Option<Row>> {
        self.known.get(&(candidate.seed, epochs)).map(|score| score.as_ref().map(|it| it.row(candidate, epochs)))
    }

    pub fn append(&self, seed: u64, epochs: u32, row: Option<&Row>) -> Result<()> {
        let record = match self.checkpoint.format() {
            1 => line(&Record::<Format1>::of(seed, epochs, row)),
            _ => line(&Record::<Format2>::of(seed, epochs, row)),
        };
        self.lines.append(&record)
    }
}
