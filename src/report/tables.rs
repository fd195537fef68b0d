//! The tables of `evaluate`, `calibrate` and `--scores`.

use crate::{
    Result,
    frame::{Cell, CellType, Frame, typed_columns},
    model::Ensemble,
    parallel::Workers,
    spec::Named,
    task::{Binary, Evaluation, Multiclass, Scored, Task, binary::Roc, multiclass},
    train::Rows,
};

/// The columns of an evaluation that count rows, whatever their weights.
pub const COUNTS: (CellType, &[&str]) = (CellType::Integer, &["rows", "positives", "negatives"]);

/// One row. An undefined figure is an empty cell.
pub fn evaluation(task: &Task, figures: &Evaluation) -> Frame {
    let cells = task.evaluation_columns(figures).into_iter().map(|(name, value)| (name, value.into()));
    Frame::of_named(&[cells.collect()], &[COUNTS])
}

/// One row for each cut, from the highest cutoff down.
pub fn curve(task: &Binary, scored: &Scored) -> Frame {
    let (roc, rates) = (Roc::new(&scored.outputs, &scored.truth), task.objective.unwrap_or_default().rates);
    let mut frame = Frame::new(typed_columns(["cutoff", "fpr", "fnr", "tpr", "raw_cutoff"], &[]));
    for cut in roc.cuts() {
        let (confusion, output) = (roc.confusion(cut), roc.cutoff(cut));
        let (fpr, fnr) = confusion.rates(rates, roc.inflation);
        let tpr = confusion.true_positives / confusion.positives();
        frame.push([task.scale.score(output), fpr, fnr, tpr, output].map(Cell::from).iter().map(Cell::borrowed));
    }
    frame
}

/// A row for each of the `classes` that the samples could have, and a column for each that can be predicted.
pub fn confusion(task: &Multiclass, scored: &Scored, classes: &[String]) -> Frame {
    let mut frame =
        Frame::new([vec![("label".to_owned(), CellType::Text)], typed_columns(task.classes.iter(), &[])].concat());
    for (class, counts) in classes.iter().zip(multiclass::confusion(&scored.outputs, &scored.truth, task.classes.len()))
    {
        frame.push([Cell::Text(&class[..])].into_iter().chain(counts.into_iter().map(Cell::Number)));
    }
    frame
}

/// Every sample that was kept, in file order.
pub fn scores(ensemble: &Ensemble, workers: &Workers) -> Result<Frame> {
    let (dataset, task, training) =
        (&ensemble.problem.dataset, &ensemble.model.task, ensemble.training_outputs(workers)?);
    let held_out = ensemble.held_out.iter().map(|(&side, (rows, scored))| (side, rows, &scored.outputs));
    let mut lines = Vec::new();
    for (side, rows, outputs) in
        held_out.chain(training.iter().map(|it| (Rows::Training, &dataset.split.training.rows, it)))
    {
        lines.extend(
            rows.iter().zip(outputs.chunks(task.scored_outputs())).map(|(&row, outputs)| (row as usize, side, outputs)),
        );
    }
    lines.sort_by_key(|&(row, ..)| row);
    let names = [vec!["row".to_owned(), "split".to_owned()], task.score_columns()].concat();
    let typed = [(CellType::Integer, &["row"][..]), (CellType::Text, &["split"]), task.decision_columns()];
    let mut frame = Frame::new(typed_columns(names, &typed));
    for (row, side, outputs) in lines {
        frame.push([&dataset.samples.origins[row].to_string(), side.name()].map(Cell::Text));
        frame.push(task.score_cells(outputs, dataset.samples.targets[[row, 0]]).iter().map(Cell::borrowed));
    }
    Ok(frame)
}
