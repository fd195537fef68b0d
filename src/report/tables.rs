//! The CSV of `evaluate`, `calibrate` and `--scores`.

use crate::{
    Error, Result,
    model::Ensemble,
    parallel::Workers,
    spec::Named,
    task::{Binary, Evaluation, Multiclass, Scored, Task, binary::Roc, multiclass},
    text::{exact, inert},
    train::Rows,
};

/// Quotes the cells that need it.
pub fn csv<R: IntoIterator<Item: AsRef<[u8]>>>(rows: impl IntoIterator<Item = R>) -> Result<String> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| csv.write_record(row)).map_err(unwritable)?;
    String::from_utf8(csv.into_inner().map_err(unwritable)?).map_err(unwritable)
}

fn unwritable(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("cannot format a table: {cause}"))
}

/// A header and one row. An undefined figure is an empty cell.
pub fn evaluation(task: &Task, figures: &Evaluation) -> String {
    let (names, cells): (Vec<_>, Vec<_>) =
        task.evaluation_columns(figures).into_iter().map(|(name, value)| (name, cell(value))).unzip();
    format!("{}\n{}\n", names.join(","), cells.join(","))
}

/// One row for each cut, from the highest cutoff down.
pub fn curve(task: &Binary, scored: &Scored) -> String {
    let (roc, rates) = (Roc::new(&scored.outputs, &scored.truth), task.objective.unwrap_or_default().rates);
    let points = roc.cuts().map(|cut| {
        let (confusion, output) = (roc.confusion(cut), roc.cutoff(cut));
        let (fpr, fnr) = confusion.rates(rates, roc.inflation);
        let tpr = confusion.true_positives / confusion.positives();
        [task.scale.score(output), fpr, fnr, tpr, output].map(|value| cell(Some(value))).join(",") + "\n"
    });
    ["cutoff,fpr,fnr,tpr,raw_cutoff\n".to_owned()].into_iter().chain(points).collect()
}

/// A row for each of the `classes` that the samples could have, and a column for each that can be predicted.
pub fn confusion(task: &Multiclass, scored: &Scored, classes: &[String]) -> Result<String> {
    let name = |class: &String| inert(class).into_owned();
    let header = ["label".to_owned()].into_iter().chain(task.classes.iter().map(name)).collect::<Vec<_>>();
    let counts = multiclass::confusion(&scored.outputs, &scored.truth, task.classes.len());
    let rows = classes
        .iter()
        .zip(counts)
        .map(|(class, counts)| [name(class)].into_iter().chain(counts.into_iter().map(exact)).collect());
    csv([header].into_iter().chain(rows))
}

/// Every sample that was kept, in file order.
pub fn scores(ensemble: &Ensemble, workers: &Workers) -> Result<String> {
    let (dataset, task, training) =
        (&ensemble.problem.dataset, &ensemble.model.task, ensemble.training_outputs(workers)?);
    let held_out = ensemble.held_out.iter().map(|(&side, (rows, scored))| (side, rows, &scored.outputs));
    let mut lines = Vec::new();
    for (side, rows, outputs) in
        held_out.chain(training.iter().map(|it| (Rows::Training, &dataset.split.training.rows, it)))
    {
        lines.extend(
            rows.iter().zip(outputs.chunks(task.judged_outputs())).map(|(&row, outputs)| (row as usize, side, outputs)),
        );
    }
    lines.sort_by_key(|&(row, ..)| row);
    let header = [vec!["row".to_owned(), "split".to_owned()], task.score_columns()].concat();
    let lines = lines.into_iter().map(|(row, side, outputs)| {
        let place = vec![dataset.samples.origins[row].to_string(), side.name().to_owned()];
        [place, task.score_cells(outputs, dataset.samples.targets[[row, 0]])].concat()
    });
    csv([header].into_iter().chain(lines))
}

pub fn cell(value: Option<f64>) -> String {
    value.filter(|value| value.is_finite()).map(exact).unwrap_or_default()
}
