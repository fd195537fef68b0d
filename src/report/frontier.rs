//! What `shrink` set out to do and what it made, in words and as a table.

use super::{Line, model};
use crate::{
    Result, export,
    frame::{CellType, Frame},
    notice::Notice,
    shrink::{Course, Race, Shrunk, Sizes},
    spec::Named,
    text::{count, counted, exact, listed, shortened},
    train::Rows,
};

pub fn notices(course: &Course, sizes: Sizes) -> Vec<Notice> {
    let (problem, weights) = (&course.problem, course.teacher.stored_weights());
    let is_small = matches!(sizes, Sizes::One(most) if weights <= most);
    let small = is_small
        .then(|| Notice::Note(format!("the model has only {}, and so fits already", counted(weights, "weight"))));
    let few = problem.task.warnings(&problem.truth, "validation", "add samples");
    [&problem.dataset.notices[..], &course.notices, &few, small.as_slice()].concat()
}

pub fn plan(race: &Race) -> Line {
    let ([real, made_up], sizes) =
        (race.lessons.rows().map(count), listed(race.sizes.iter().rev().map(|&size| size.to_string())));
    ("shrink", format!("to {sizes} weights, on {real} real rows and {made_up} made-up ones"))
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

pub fn optimism(course: &Course) -> Option<Notice> {
    let cure = match course.problem.dataset.split.test {
        Some(_) => "go by the test figures",
        None => "--test FILE gives unbiased ones",
    };
    let warning =
        format!("the validation figures are optimistic, since the teacher may have learned from those rows; {cure}");
    course.is_optimistic.then_some(Notice::Warning(warning))
}

/// Each column's name, with its cell for a student that is saved at `place`.
pub fn cells(course: &Course, Shrunk { model, dropped, .. }: &Shrunk, place: &str) -> Result<Vec<(String, String)>> {
    let (columns, figures) = (model.task.columns(), &model.history.figures);
    let mut cells = vec![
        ("model_weights".to_owned(), model.stored_weights().to_string()),
        ("bytes".to_owned(), export::c_bytes(model)?.to_string()),
        ("model".to_owned(), place.to_owned()),
    ];
    for (side, wanted, prefix) in [(Rows::Validation, columns.judged, ""), (Rows::Test, columns.test, "test_")] {
        let Some(figures) = figures.get(&side) else { continue };
        cells.extend(wanted.iter().map(|&it| (format!("{prefix}{}", it.name()), exact(figures.value(it)))));
    }
    cells.extend([
        ("optimistic".to_owned(), u8::from(course.is_optimistic).to_string()),
        ("dims".to_owned(), model::dims(model, &model.members[0])),
        ("dropped".to_owned(), dropped.join("|")),
    ]);
    Ok(cells)
}

pub fn frame(course: &Course, students: &[Shrunk], places: &[String]) -> Result<Frame> {
    let rows = students.iter().zip(places).map(|(student, place)| cells(course, student, place));
    let typed = [
        (CellType::Integer, &["model_weights", "bytes", "optimistic"][..]),
        (CellType::Text, &["model", "dims", "dropped"]),
    ];
    Ok(Frame::of_named(&rows.collect::<Result<Vec<_>>>()?, &typed))
}
