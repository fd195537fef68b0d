//! The checkpoint of `shrink`: a log with a line for each stage that a student has finished.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Checkpoint, LOG, line, lines::Lines, parse, read, unreadable};
use crate::{
    Result,
    shrink::{Stage, Student},
    store::model::{StoredEncoding, StoredLayer},
};

#[derive(Serialize, Deserialize)]
struct Record {
    shape: usize,
    size: u64,
    is_final: bool,
    encodings: Vec<Option<StoredEncoding>>,
    layers: Vec<StoredLayer>,
}

pub struct Students {
    pub known: HashMap<Stage, Student>,
    lines: Lines,
    _lock: Checkpoint,
}

impl Students {
    pub fn open(checkpoint: Checkpoint) -> Result<Self> {
        let (logs, mut known) = (read(&checkpoint.folder, LOG)?, HashMap::new());
        for log in &logs {
            for text in log.body.split(|&byte| byte == b'\n') {
                let Some(Record { shape, size, is_final, encodings, layers }) = parse(text, &log.path)? else {
                    continue;
                };
                let units = |layer: StoredLayer| {
                    let inputs = layer.inputs();
                    layer.into_units(inputs).map_err(|why| unreadable(&log.path, why))
                };
                let encodings = encodings.into_iter().map(|encoding| encoding.map(Into::into)).collect();
                let layers = layers.into_iter().map(units).collect::<Result<Vec<_>>>()?;
                known
                    .extend(Student::new(encodings, &layers).map(|student| (Stage { shape, size, is_final }, student)));
            }
        }
        Ok(Self { known, lines: Lines::open(&checkpoint, 0, &logs)?, _lock: checkpoint })
    }

    pub fn append(&self, Stage { shape, size, is_final }: Stage, student: &Student) -> Result<()> {
        let encodings = student.encodings.iter().map(|encoding| encoding.clone().map(Into::into)).collect();
        let layers = student.network.units().into_iter().map(StoredLayer::of).collect();
        self.lines.append(&line(&Record { shape, size, is_final, encodings, layers }))
    }
}
