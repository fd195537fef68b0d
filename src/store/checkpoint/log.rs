//! A scan's checkpoint: the result of each seed in each round, in one log for each rank.

use std::collections::HashMap;

use super::{
    Checkpoint, LOG,
    layout::{Record, Score},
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
    _lock: Checkpoint,
}

impl Log {
    /// All ranks read every log, so the work can go on at another rank count.
    pub fn open(checkpoint: Checkpoint, cluster: &Cluster) -> Result<Self> {
        // Nobody reads until the leader has the lock, and nobody writes until all have read.
        cluster.all_gather(())?;
        let logs = read(&checkpoint.folder, LOG)?;
        let mut known = HashMap::new();
        for log in &logs {
            for line in log.body.split(|&byte| byte == b'\n') {
                known.extend(parse(line, &log.path)?.map(|Record { seed, epochs, score }| ((seed, epochs), score)));
            }
        }
        cluster.all_gather(())?;

        Ok(Self { known, lines: Lines::open(&checkpoint, cluster.rank() as u64, &logs)?, _lock: checkpoint })
    }

    /// The results that were there when it was opened.
    pub fn results(&self) -> usize {
        self.known.len()
    }

    /// `Some(None)` for a candidate that is known to diverge.
    pub fn recall(&self, candidate: &Candidate, epochs: u32) -> Option<Option<Row>> {
        self.known.get(&(candidate.seed, epochs)).map(|score| score.clone().map(|it| it.row(candidate, epochs)))
    }

    pub fn append(&self, seed: u64, epochs: u32, row: Option<&Row>) -> Result<()> {
        self.lines.append(&line(&Record::of(seed, epochs, row)))
    }
}
