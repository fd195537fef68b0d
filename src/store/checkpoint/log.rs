//! A scan's checkpoint: the result of each candidate in each round, in one log for each rank.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{
    Checkpoint, LOG,
    layout::{Record, Score, StoredCandidate},
    line,
    lines::Lines,
    parse, read,
};
use crate::{
    Result,
    math::random::hash_bytes,
    parallel::Cluster,
    train::{Candidate, Row},
};

pub struct Log {
    /// By seed, epochs, and the hash of the candidate if the log has it.
    known: HashMap<(u64, u32, Option<u64>), Option<Score>>,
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
                known.extend(
                    parse(line, &log.path)?.map(|it: Record| ((it.seed, it.epochs, it.candidate.map(hash)), it.score)),
                );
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
        let keys =
            [Some(hash(json!(StoredCandidate::of(candidate)))), None].map(|drawn| (candidate.seed, epochs, drawn));
        keys.iter().find_map(|key| self.known.get(key)).map(|score| score.clone().map(|it| it.row(candidate, epochs)))
    }

    pub fn append(&self, candidate: &Candidate, epochs: u32, row: Option<&Row>) -> Result<()> {
        self.lines.append(&line(&Record::of(candidate, epochs, row)))
    }
}

fn hash(candidate: Value) -> u64 {
    hash_bytes(candidate.to_string().as_bytes())
}
