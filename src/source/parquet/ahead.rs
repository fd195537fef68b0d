//! Decoding on a thread of its own, a little ahead of the reader. It takes about as long as all that follows it.

use std::{collections::VecDeque, mem::take, ops::Range, thread};

use crossbeam_channel::{Receiver, bounded};

use crate::{Error, Result, parallel::contain_panic, source::Batch};

/// Waking a thread costs as much as decoding a small batch, so batches travel together up to this size.
const PARCEL_BYTES: usize = 1 << 20;

/// The rows of one batch. None means the end.
struct Block {
    part: String,
    lines: Vec<u64>,
    stored: Vec<f64>,
    spans: Vec<Range<u32>>,
    text: String,
}

pub struct Ahead {
    parcels: Receiver<VecDeque<Result<Block>>>,
    blocks: VecDeque<Result<Block>>,
    /// The rows of the first block that have been given out.
    given: usize,
}

impl Ahead {
    /// `read` fills `batch`, again and again, until it adds no rows, fails, or this is dropped.
    pub fn start(mut batch: Batch, mut read: impl FnMut(&mut Batch) -> Result<()> + Send + 'static) -> Result<Self> {
        let (sender, parcels) = bounded(2);
        let mut next = move || {
            batch.start(batch.usual_rows());
            contain_panic(|| read(&mut batch))?;
            let Batch { header, lines, stored, spans, text, .. } = &mut batch;
            let (lines, stored, spans, text) = (take(lines), take(stored), take(spans), take(text));
            Ok(Block { part: header.name.clone(), lines, stored, spans, text })
        };
        let decode = move || {
            let mut is_over = false;
            while !is_over {
                let (mut parcel, mut bytes) = (VecDeque::new(), 0);
                while !is_over && bytes < PARCEL_BYTES {
                    let block: Result<Block> = next();
                    let size = block.as_ref().map_or(0, |it| 2 * size_of_val(&it.stored[..]) + it.text.len());
                    (bytes, is_over) = (bytes + size, size == 0);
                    parcel.push_back(block);
                }
                is_over |= sender.send(parcel).is_err();
            }
        };
        let started = thread::Builder::new().name("parquet".into()).spawn(decode);
        started.map_err(|cause| Error::failure(format!("cannot start a thread: {cause}")))?;
        Ok(Self { parcels, blocks: VecDeque::new(), given: 0 })
    }

    /// Fills an empty batch from one block.
    pub fn read(&mut self, batch: &mut Batch) -> Result<()> {
        if self.blocks.is_empty() {
            self.blocks =
                self.parcels.recv().map_err(|_| Error::failure("the thread that decodes Parquet was lost"))?;
        }
        let block = self.blocks[0].as_ref().map_err(Error::clone)?;
        let (width, rows) = (batch.header.width(), self.given..block.lines.len().min(self.given + batch.room()));
        let cells = rows.start * width..rows.end * width;
        batch.header.name.clone_from(&block.part);
        batch.lines.extend(&block.lines[rows.clone()]);
        batch.stored.extend(&block.stored[cells.clone()]);
        batch.spans.extend_from_slice(&block.spans[cells]);
        batch.text.clone_from(&block.text);
        self.given = rows.end;
        if self.given == block.lines.len() && !rows.is_empty() {
            self.blocks.pop_front();
            self.given = 0;
        }
        Ok(())
    }
}
