//! What `shrink` set out to do and what it made, in words and as a table.

use super::{Line, model};
use crate::{
    Result, export,
    frame::{Cell, CellType, Frame},
    notice::Notice,
    shrink::{Distillation, Race, Shrunk, Sizes},
    spec::Named,
    text::{count, counted, listed, shortened},
    train::Rows,
};

pub fn notices(distillation: &Distillation, sizes: Sizes) -> Vec<Notice> {
    let (problem, weights) = (&distillation.problem, distillation.teacher.stored_weights());
    let is_small = matches!(sizes, Sizes::One(most) if weights <= most);
    let small = is_small
        .then(|| Notice::Note(format!("the model has only {}, and so fits already", counted(weights, "weight"))));
    let few = problem.task.warnings(&problem.truth, "validation", "add samples");
    [&problem.dataset.notices[..], &distillation.notices, &few, small.as_slice()].concat()
}

pub fn plan(race: &Race) -> Line {
    let ([real, synthetic], sizes) =
        (race.transfer.rows().map(count), listed(race.sizes.iter().rev().map(|&size| size.to_string())));
    ("shrink", format!("to {sizes} weights, on {real} real rows and {synthetic} synthetic ones"))
}

pub fn student(Shrunk { model, dropped, .. }: &Shrunk) -> Line {
    let mut line = format!("{}: {}", counted(model.stored_weights(), "weight"), model::shape(model, &model.members[0]));
    if !dropped.is_empty() {
        let all = counted(dropped.len() + model.schema.inputs.len(), "input");
        line += &format!(
            "; drops {} of {all}: {}",
            count(dropped.len()),
            listed(dropped.iter().map(|name| shortened(name)))
        );
    }
    ("student", line)
}

pub fn optimism(distillation: &Distillation) -> Option<Notice> {
    let cure = match distillation.problem.dataset.split.test {
        Some(_) => "go by the test metrics",
        None => "--test FILE gives unbiased ones",
    };
    let warning =
        format!("the validation metrics are optimistic, since the teacher may have learned from those rows; {cure}");
    distillation.is_optimistic.then_some(Notice::Warning(warning))
}

/// Each column's name, with its cell for a student that is saved at `place`.
pub fn cells(
    distillation: &Distillation,
    Shrunk { model, dropped, .. }: &Shrunk,
    place: &str,
) -> Result<Vec<(String, Cell)>> {
    let (columns, figures) = (model.task.columns(), &model.history.figures);
    let mut cells = vec![
        ("model_weights".to_owned(), Cell::Text(model.stored_weights().to_string())),
        ("bytes".to_owned(), Cell::Text(export::c_bytes(model)?.to_string())),
        ("model".to_owned(), Cell::Text(place.to_owned())),
    ];
    for (side, wanted, prefix) in [(Rows::Validation, columns.validation, ""), (Rows::Test, columns.test, "test_")] {
        let Some(figures) = figures.get(&side) else { continue };
        cells.extend(wanted.iter().map(|&it| (format!("{prefix}{}", it.name()), figures.value(it).into())));
    }
    cells.extend([
        ("optimistic".to_owned(), Cell::Text(u8::from(distillation.is_optimistic).to_string())),
        ("dims".to_owned(), Cell::Text(model::dims(model, &model.members[0]))),
        ("dropped".to_owned(), Cell::Text(dropped.join("|"))),
    ]);
    Ok(cells)
}

pub fn frame(distillation: &Distillation, students: &[Shrunk], places: &[String]) -> Result<Frame> {
    let rows = students.iter().zip(places).map(|(student, place)| cells(distillation, student, place));
    let typed = [
        (CellType::Integer, &["model_weights", "bytes", "optimistic"][..]),
        (CellType::Text, &["model", "dims", "dropped"]),
    ];
    Ok(Frame::of_named(&rows.collect::<Result<Vec<_>>>()?, &typed))
}
