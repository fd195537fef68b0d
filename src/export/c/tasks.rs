//! The public functions of a C file, which differ by task. They only pass on the graph's results.

use super::{constants::Constants, function::field};
use crate::{task::Task, text::exact};

pub struct TaskParts {
    /// A line for the comment at the top.
    pub rule: String,
    pub interface: &'static str,
    pub functions: String,
    /// Those that take or give text.
    pub of_text: &'static str,
}

pub fn parts(task: &Task, constants: &mut Constants) -> TaskParts {
    let coverage = task.objective().and_then(|objective| objective.coverage);
    let rule = format!("Coverage: {}", coverage.map_or("none".to_owned(), exact));
    match task {
        Task::Binary(task) => {
            let further: String = (2..=task.outputs).map(|output| format!(", results.score_{output}[0]")).collect();
            TaskParts {
                rule: format!("Cutoff: {}", task.cutoff.map_or("none".to_owned(), |cutoff| exact(cutoff.score))),
                interface: include_str!("tasks/binary.h"),
                of_text: include_str!("tasks/binary_text.c"),
                functions: format!(
                    "#define SEEDSCAN_SCORES results.score[0]{further}\n\n{}",
                    include_str!("tasks/binary.c")
                ),
            }
        }
        Task::Multiclass(task) => {
            constants.texts("seedscan_classes", task.classes.iter());
            let (interface, functions) =
                (include_str!("tasks/multiclass.h"), include_str!("tasks/multiclass.c").into());
            TaskParts { rule, interface, functions, of_text: include_str!("tasks/multiclass_text.c") }
        }
        Task::Regression(task) => {
            let (interface, names) =
                (include_str!("tasks/regression.h"), Vec::from_iter(task.quantiles.iter().map(|it| it.name())));
            let fields = String::from_iter(names.iter().map(|name| format!("results.{}[0], ", field(name))));
            let functions = format!(
                "#define SEEDSCAN_QUANTILES {}\n#define SEEDSCAN_QUANTILE_VALUES {fields}0\n\n{}",
                names.len(),
                include_str!("tasks/regression.c")
            );
            let rule = if names.is_empty() { rule } else { format!("{rule}; quantiles: {}", names.join(", ")) };
            TaskParts { rule, interface, functions, of_text: include_str!("tasks/regression_text.c") }
        }
    }
}
