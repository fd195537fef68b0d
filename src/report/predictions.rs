//! The CSV of `predict`, of any length: one thread reads and writes, and the workers score and format.

use std::{collections::VecDeque, sync::Arc};

use super::tables::{cell, csv};
use crate::{
    Result,
    explain::Reasons,
    model::{Model, Subset},
    parallel::{Machine, Pending},
    schema::{Chunk, Reader},
    spec::TaskKind,
    task::Shown,
    text::inert,
};

/// Reasons take long enough that a few rows are worth a job.
pub const REASONED_ROWS: usize = 64;

/// What each row gets.
pub struct Layout {
    pub model: Arc<Model>,
    pub shown: Shown,
    pub reasons: Option<Reasons>,
}

impl Layout {
    fn chunk_rows(&self, copied: usize) -> usize {
        if self.reasons.is_some() { REASONED_ROWS } else { self.model.chunk_rows(copied) }
    }
}

/// Gives `write` one row for each that is read, in parts, and `subset` their inputs. `first` are those that have been
/// read already. Returns how many had no finite output, and so have an empty score.
pub fn write(
    layout: Layout,
    (first, reader): (Vec<Chunk>, &mut Reader),
    subset: &mut Subset,
    machine: &Machine,
    mut write: impl FnMut(&str) -> Result<()>,
) -> Result<usize> {
    let (copied, layout, mut first, mut unscored) = (reader.copied_names(), Arc::new(layout), first.into_iter(), 0);
    let mut read =
        || first.next().map_or_else(|| reader.next_chunk(layout.chunk_rows(copied.len())), |chunk| Ok(Some(chunk)));
    // A file that fails at once gets no header.
    let (mut next, mut header) = (read()?, header(&layout, &copied)?);
    let mut pending: VecDeque<Pending<(String, usize)>> = VecDeque::new();
    while next.is_some() || !pending.is_empty() {
        machine.stop.check()?;
        if let Some(chunk) = next.take_if(|_| pending.len() < 2 * machine.workers.threads()) {
            let layout = Arc::clone(&layout);
            subset.add(&chunk.inputs);
            pending.push_back(machine.workers.submit(vec![chunk], move |chunk| lines(&layout, &chunk)));
            next = read()?;
        } else if let Some(oldest) = pending.pop_front() {
            for (text, without_score) in oldest.gather(|_| Ok(()))? {
                unscored += without_score;
                write(&if header.is_empty() { text } else { std::mem::take(&mut header) + &text })?;
            }
        }
    }
    write(&header).map(|()| unscored)
}

fn header(Layout { model, reasons, .. }: &Layout, copied: &[String]) -> Result<String> {
    let mut ours = model.task.prediction_columns();
    ours.extend(
        (1..=reasons.as_ref().map_or(0, |it| it.count))
            .flat_map(|place| [format!("reason_{place}"), format!("effect_{place}")]),
    );
    let copied = copied.iter().map(|name| match ours.iter().any(|it| it.to_lowercase() == name.to_lowercase()) {
        true => format!("{name}_copied"),
        false => inert(name).into_owned(),
    });
    csv([copied.chain(ours.iter().cloned())])
}

fn lines(Layout { model, shown, reasons }: &Layout, chunk: &Chunk) -> Result<(String, usize)> {
    let (width, copied) = (model.task.outputs(), chunk.copied.len() / chunk.inputs.nrows());
    let outputs = model.outputs(&chunk.inputs, width);
    let is_unscored = |outputs: &&[f32]| !outputs[..model.task.judged_outputs()].iter().all(|it| it.is_finite());
    let rows = outputs.chunks_exact(width).enumerate().map(|(row, outputs)| {
        let mut cells: Vec<String> =
            chunk.copied[row * copied..][..copied].iter().map(|cell| inert(&cell.text).into_owned()).collect();
        model.task.predict(outputs, *shown, &mut cells);
        // Only two classes have a cell that stays when an output is no number.
        if model.task.kind() != TaskKind::Binary && is_unscored(&outputs) {
            cells[copied..].fill(String::new());
        }
        for (input, effect) in reasons.iter().flat_map(|reasons| reasons.of(model, chunk.inputs.row(row), outputs)) {
            let name = if is_unscored(&outputs) { "" } else { &model.schema.inputs[input].name };
            cells.extend([inert(name).into_owned(), cell(Some(effect).filter(|_| !is_unscored(&outputs)))]);
        }
        cells
    });
    Ok((csv(rows)?, outputs.chunks_exact(width).filter(is_unscored).count()))
}
