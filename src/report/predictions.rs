//! The CSV of `predict`, of any length: one thread reads and writes, and the workers score and format.

use std::{collections::VecDeque, io::Write, sync::Arc};

use super::tables::csv;
use crate::{
    Result,
    files::Output,
    model::Model,
    parallel::{Machine, Pending},
    schema::{Chunk, Reader},
    spec::TaskKind,
    task::Shown,
    text::inert,
};

/// Writes one row for each that is read. Returns how many had no finite output, and so have an empty score.
pub fn write(
    model: &Arc<Model>,
    reader: &mut Reader,
    shown: Shown,
    machine: &Machine,
    output: &mut Output,
) -> Result<usize> {
    let (copied, mut unscored) = (reader.copied_names(), 0);
    let mut write = |(text, without_score): (String, usize)| {
        unscored += without_score;
        output.write_all(text.as_bytes()).map_err(|cause| output.error(&cause))
    };
    // A file that fails at once gets no header.
    let rows = model.chunk_rows(copied.len());
    let mut next = reader.next_chunk(rows)?;
    write((header(model, &copied)?, 0))?;

    let mut pending: VecDeque<Pending<_>> = VecDeque::new();
    while next.is_some() || !pending.is_empty() {
        machine.stop.check()?;
        if let Some(chunk) = next.take_if(|_| pending.len() < 2 * machine.workers.threads()) {
            let model = Arc::clone(model);
            pending.push_back(machine.workers.submit(vec![chunk], move |chunk| lines(&model, &chunk, shown)));
            next = reader.next_chunk(rows)?;
        } else if let Some(oldest) = pending.pop_front() {
            oldest.gather(|_| Ok(()))?.into_iter().try_for_each(&mut write)?;
        }
    }
    Ok(unscored)
}

fn header(model: &Model, copied: &[String]) -> Result<String> {
    let ours = model.task.prediction_columns();
    let copied = copied.iter().map(|name| match ours.iter().any(|it| it.to_lowercase() == name.to_lowercase()) {
        true => format!("{name}_copied"),
        false => inert(name).into_owned(),
    });
    csv([copied.chain(ours.iter().cloned())])
}

fn lines(model: &Model, chunk: &Chunk, shown: Shown) -> Result<(String, usize)> {
    let (width, copied) = (model.task.outputs(), chunk.copied.len() / chunk.inputs.nrows());
    let outputs = model.outputs(&chunk.inputs, width);
    let rows = outputs.chunks_exact(width).enumerate().map(|(row, outputs)| {
        let mut cells: Vec<String> =
            chunk.copied[row * copied..][..copied].iter().map(|cell| inert(cell).into_owned()).collect();
        model.task.predict(outputs, shown, &mut cells);
        // Only two classes have a cell that stays when an output is no number.
        if model.task.kind() != TaskKind::Binary && !outputs.iter().all(|output| output.is_finite()) {
            cells[copied..].fill(String::new());
        }
        cells
    });
    let is_unscored = |outputs: &&[f32]| !outputs[..model.task.judged_outputs()].iter().all(|it| it.is_finite());
    Ok((csv(rows)?, outputs.chunks_exact(width).filter(is_unscored).count()))
}
