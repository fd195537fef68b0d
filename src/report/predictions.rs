//! The table of `predict`, of any length: one thread reads and writes, and the workers score and format.

use std::{collections::VecDeque, sync::Arc};

use crate::{
    Result,
    explain::Reasons,
    frame::{Cell, CellType, Frame, typed_columns},
    model::{Model, Subset},
    parallel::{Machine, Pending},
    schema::{Chunk, Reader},
    spec::{ReadingRules, TaskKind},
    task::{Shown, Task, multiclass},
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

/// The classes of a model whose predictions have a `mean`.
fn whole_classes(model: &Model) -> Option<Vec<f64>> {
    let Task::Multiclass(task) = &model.task else { return None };
    task.whole_numbers().filter(|_| model.schema.rules >= ReadingRules::V3)
}

/// Gives `write` one row for each that is read, in at least one part, and `subset` their inputs. `first` are those
/// that have been read already. Returns how many had no finite output, and so have an empty score.
pub fn write(
    layout: Layout,
    (first, reader): (Vec<Chunk>, &mut Reader),
    subset: &mut Subset,
    machine: &Machine,
    mut write: impl FnMut(Frame) -> Result<()>,
) -> Result<usize> {
    let copied = reader.copied_columns();
    let (rows, empty) = (layout.chunk_rows(copied.len()), Frame::new(columns(&layout, copied)));
    let (layout, mut first, mut unscored) = (Arc::new(layout), first.into_iter(), 0);
    let mut read = || first.next().map_or_else(|| reader.next_chunk(rows), |chunk| Ok(Some(chunk)));
    let (mut next, mut pending) = (read()?, VecDeque::<Pending<(Frame, usize)>>::new());
    while next.is_some() || !pending.is_empty() {
        machine.stop.check()?;
        if let Some(chunk) = next.take_if(|_| pending.len() < 2 * machine.workers.threads()) {
            let layout = Arc::clone(&layout);
            subset.add(&chunk.inputs);
            let job = move |(chunk, frame)| Ok(filled(frame, &layout, &chunk));
            pending.push_back(machine.workers.submit(vec![(chunk, empty.clone())], job));
            next = read()?;
        } else if let Some(oldest) = pending.pop_front() {
            for (part, without_score) in oldest.gather(|_| Ok(()))? {
                unscored += without_score;
                write(part)?;
            }
        }
    }
    write(empty).map(|()| unscored)
}

fn columns(Layout { model, reasons, .. }: &Layout, mut copied: Vec<(String, CellType)>) -> Vec<(String, CellType)> {
    let mut ours = typed_columns(model.task.prediction_columns(), &[model.task.decision_columns()]);
    ours.extend(whole_classes(model).map(|_| ("mean".to_owned(), CellType::Number)));
    ours.extend((1..=reasons.as_ref().map_or(0, |it| it.count)).flat_map(|place| {
        [(format!("reason_{place}"), CellType::Text), (format!("effect_{place}"), CellType::Number)]
    }));
    for (name, _) in &mut copied {
        if ours.iter().any(|(own, _)| own.to_lowercase() == name.to_lowercase()) {
            name.push_str("_copied");
        }
    }
    [copied, ours].concat()
}

fn filled(mut frame: Frame, Layout { model, shown, reasons }: &Layout, chunk: &Chunk) -> (Frame, usize) {
    let (width, copied) = (model.task.outputs(), chunk.copied.len() / chunk.inputs.nrows());
    let (outputs, mut cells) = (model.outputs(&chunk.inputs, width), Vec::new());
    let is_unscored = |outputs: &&[f32]| !outputs[..model.task.scored_outputs()].iter().all(|it| it.is_finite());
    let classes = whole_classes(model);
    for (row, outputs) in outputs.chunks_exact(width).enumerate() {
        frame.push(chunk.copied[row * copied..][..copied].iter().map(|cell| Cell::Text(&cell.text[..])));
        model.task.predict(outputs, *shown, &mut cells);
        if let Some(classes) = &classes {
            cells.push(
                classes.iter().zip(multiclass::scores(outputs)).map(|(class, score)| class * score).sum::<f64>().into(),
            );
        }
        // Only two classes have a cell that stays when an output is no number.
        if model.task.kind() != TaskKind::Binary && is_unscored(&outputs) {
            cells.fill(Cell::MISSING);
        }
        frame.push(cells.iter().map(Cell::borrowed));
        cells.clear();
        if let Some(reasons) = reasons {
            let found =
                if is_unscored(&outputs) { Vec::new() } else { reasons.of(model, (&chunk.inputs, row), outputs) };
            for reason in (0..reasons.count).map(|place| found.get(place)) {
                let name = reason.map_or("", |&(input, _)| &model.schema.inputs[input].name);
                frame.push([Cell::Text(name), Cell::from(reason.map(|it| it.1)).borrowed()]);
            }
        }
    }
    frame.print_ahead();
    (frame, outputs.chunks_exact(width).filter(is_unscored).count())
}
