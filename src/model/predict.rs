//! Scoring a file of any length: one thread reads and writes, and the workers score and format.

use std::{collections::VecDeque, io::Write, sync::Arc};

use super::{Model, every_row};
use crate::{
    Error, Result,
    files::Output,
    parallel::{Pending, Workers},
    schema::{Chunk, Reader},
    text::{exact, inert},
};

const CHUNK_CELLS: usize = 1 << 16;
const MOST_CHUNK_ROWS: usize = 4096;

/// What the `score` columns hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    Scores,
    Outputs,
}

/// The layout of the predictions.
#[derive(Clone, Copy)]
struct Columns {
    copied: usize,
    shown: Shown,
}

struct Lines {
    text: Vec<u8>,
    unscored: u64,
}

impl Model {
    /// Rows enough to be worth a job, and few enough to keep memory flat.
    pub fn chunk_rows(&self, copied: usize) -> usize {
        (CHUNK_CELLS / (self.schema.inputs.len() + copied)).clamp(32, MOST_CHUNK_ROWS)
    }

    /// Writes one row for each that is read. Returns how many had no finite output, and so have an empty score.
    pub fn predict(
        self: &Arc<Self>,
        reader: &mut Reader,
        shown: Shown,
        workers: &Workers,
        output: &mut Output,
    ) -> Result<u64> {
        let columns = Columns { copied: reader.copied_names().len(), shown };
        let mut unscored = 0;
        let mut write = |lines: Lines| {
            unscored += lines.unscored;
            output.write_all(&lines.text).map_err(|cause| output.error(&cause))
        };
        // A file that fails at once gets no header.
        let mut next = reader.next_chunk(self.chunk_rows(columns.copied))?;
        write(self.header(&reader.copied_names())?)?;
        let mut pending: VecDeque<Pending<Lines>> = VecDeque::new();
        while next.is_some() || !pending.is_empty() {
            if let Some(chunk) = next.take_if(|_| pending.len() < 2 * workers.threads()) {
                let model = Arc::clone(self);
                pending.push_back(workers.submit(vec![chunk], move |chunk| model.lines(&chunk, columns)));
                next = reader.next_chunk(self.chunk_rows(columns.copied))?;
            } else if let Some(oldest) = pending.pop_front() {
                oldest.gather(|_| Ok(()))?.into_iter().try_for_each(&mut write)?;
            }
        }
        Ok(unscored)
    }

    fn header(&self, copied: &[String]) -> Result<Lines> {
        let further = (2..=self.schema.outputs()).map(|output| format!("score_{output}"));
        let ours: Vec<String> = ["score", "predicted"].map(String::from).into_iter().chain(further).collect();
        let copied = copied.iter().map(|name| match ours.contains(&name.to_lowercase()) {
            true => format!("{name}_copied"),
            false => inert(name).into_owned(),
        });
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(copied.chain(ours.iter().cloned())).map_err(unwritable)?;
        Ok(Lines { text: csv.into_inner().map_err(unwritable)?, unscored: 0 })
    }

    fn lines(&self, chunk: &Chunk, columns: Columns) -> Result<Lines> {
        let outputs = self.outputs(&chunk.inputs, &every_row(&chunk.inputs));
        let score = |&output: &f32| match (output.is_finite(), columns.shown) {
            (false, _) => String::new(),
            (true, Shown::Scores) => exact(self.scale.score(output.into())),
            (true, Shown::Outputs) => exact(output.into()),
        };
        let (mut csv, mut unscored) = (csv::Writer::from_writer(Vec::new()), 0);
        for (row, outputs) in outputs.chunks_exact(self.schema.outputs()).enumerate() {
            for cell in &chunk.copied[row * columns.copied..][..columns.copied] {
                csv.write_field(inert(cell).as_bytes()).map_err(unwritable)?;
            }
            csv.write_field(score(&outputs[0])).map_err(unwritable)?;
            let predicted = self.decide(outputs[0]).map_or("", |positive| if positive { "1" } else { "0" });
            csv.write_field(predicted).map_err(unwritable)?;
            csv.write_record(outputs[1..].iter().map(score)).map_err(unwritable)?;
            unscored += u64::from(!outputs[0].is_finite());
        }
        Ok(Lines { text: csv.into_inner().map_err(unwritable)?, unscored })
    }

    /// Whether an output is positive, if there is a cutoff and the output is a number.
    pub fn decide(&self, output: f32) -> Option<bool> {
        self.cutoff.filter(|_| output.is_finite()).map(|cutoff| f64::from(output) >= cutoff.output)
    }
}

fn unwritable(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("cannot format the predictions: {cause}"))
}
