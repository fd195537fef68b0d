//! What each task adds to a C file.

use super::{
    constants::Constants,
    literals::{double, float},
    networks,
};
use crate::{
    math::Activation,
    spec::Loss,
    task::{
        Regression, Task,
        binary::{Scale, least_f32_from},
    },
    text::exact,
};

pub struct TaskParts {
    pub noun: &'static str,
    /// A line for the comment at the top.
    pub rule: String,
    pub definitions: Vec<(&'static str, String)>,
    pub interface: &'static str,
    pub functions: &'static str,
}

pub fn parts(task: &Task, constants: &mut Constants) -> TaskParts {
    if let Task::Multiclass(task) = task {
        constants.texts("seedscan_classes", task.classes.iter());
    }
    let coverage = task.objective().and_then(|objective| objective.coverage);
    let rule = format!("Coverage: {}", coverage.map_or("none".to_owned(), exact));
    let or_nan = |value: Option<String>| value.unwrap_or("NAN".to_owned());
    match task {
        Task::Binary(task) => TaskParts {
            noun: "classifier",
            rule: format!("Cutoff: {}", task.cutoff.map_or("none".to_owned(), |cutoff| exact(cutoff.score))),
            definitions: vec![
                (
                    "SCORE",
                    networks::activation(if task.scale == Scale::LogOdds {
                        Activation::Sigmoid
                    } else {
                        Activation::Linear
                    }),
                ),
                ("OUTPUT_CUTOFF", or_nan(task.cutoff.map(|cutoff| float(least_f32_from(cutoff.output))))),
            ],
            interface: include_str!("tasks/binary.h"),
            functions: include_str!("tasks/binary.c"),
        },
        Task::Multiclass(task) => TaskParts {
            noun: "classifier",
            rule,
            definitions: vec![("LEAST_TAIL", or_nan(task.least_tail.map(double)))],
            interface: include_str!("tasks/multiclass.h"),
            functions: include_str!("tasks/multiclass.c"),
        },
        Task::Regression(task) => TaskParts {
            noun: "regression model",
            rule,
            definitions: vec![
                ("CENTRE", double(task.scale.centre + task.offset)),
                ("UNIT", double(task.scale.unit)),
                ("LOWEST", double(task.scale.low + task.offset)),
                ("HIGHEST", double(task.scale.high + task.offset)),
                ("IS_COUNT", u8::from(task.loss == Loss::Poisson).to_string()),
                ("IS_NEVER_NEGATIVE", u8::from(task.floor().is_some()).to_string()),
                ("REACH", or_nan(task.reach.map(double))),
                ("LARGEST_LOG", float(Regression::LARGEST_LOG)),
            ],
            interface: include_str!("tasks/regression.h"),
            functions: include_str!("tasks/regression.c"),
        },
    }
}
