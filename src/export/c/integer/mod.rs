//! An integer model in C, which needs no floating point and no library.

use super::{Linkage, constants::Constants, literals::string, macros};
use crate::{
    integer::{IntegerInput, IntegerNetwork},
    model::Model,
    schema::{ColumnKind, InputColumn},
    task::Task,
    text::exact,
};

/// The lines of the first comment, and the code after it.
pub fn text(
    model: &Model,
    network: &IntegerNetwork,
    linkage: Linkage,
    constants: &mut Constants,
) -> (Vec<String>, String) {
    let (mut bytes, mut words) = (Vec::new(), Vec::new());
    for input in &network.inputs {
        match input {
            IntegerInput::Number(it) => {
                bytes.extend([i8::from(it.marks_missing), it.knots.len() as i8]);
                words.extend([it.low, it.high, it.median, it.spread].iter().chain(&it.knots));
            }
            IntegerInput::Category(codes) => {
                bytes.extend([2, codes.len() as i8]);
                words.extend(codes.iter().map(|&code| code as i32));
            }
        }
    }
    for units in &network.layers {
        words.extend([units.len() as i32].into_iter().chain(units.iter().map(|unit| unit.bias)));
        bytes.extend(units.iter().flat_map(|unit| [unit.shift as i8].into_iter().chain(unit.weights.iter().copied())));
    }
    constants.add("SEEDSCAN_FLASH int8_t seedscan_bytes", size_of::<i8>(), bytes.iter().map(i8::to_string));
    constants.add("SEEDSCAN_FLASH int32_t seedscan_words", size_of::<i32>(), words.iter().map(i32::to_string));
    let (meaning, rule) = outputs(&model.task, network);
    let sizes = [
        ("INPUTS", network.inputs.len()),
        ("OUTPUTS", network.steps.len()),
        ("LAYERS", network.layers.len()),
        ("WIDEST", network.layers.iter().map(|units| units[0].weights.len()).fold(1, usize::max)),
        ("COMPLETE_NUMBER", 0),
        ("CATEGORY", 2),
    ];
    let sizes = sizes.into_iter().map(|(name, size)| (name, size.to_string()));
    let definitions = macros(sizes.chain(rule).chain([("API", linkage.keywords().to_owned())]));
    let inputs = (0..)
        .zip(model.schema.inputs.iter().zip(&network.inputs))
        .map(|(place, (column, it))| input(place, column, it));
    let lines = meaning
        .into_iter()
        .chain(["Inputs, with SEEDSCAN_MISSING for a missing value:".to_owned()])
        .chain(inputs.flatten());
    (
        lines.collect(),
        [&definitions, include_str!("interface.h"), &constants.text, include_str!("network.c")].join("\n"),
    )
}

/// What they mean, and the macros that `seedscan_predict` and its caller need.
fn outputs(task: &Task, network: &IntegerNetwork) -> (Vec<String>, Vec<(&'static str, String)>) {
    let step = f64::from(network.steps[0]);
    match task {
        Task::Binary(task) => {
            let cutoff = task.cutoff.map(|it| ("CUTOFF", format!("({}L)", network.threshold(it.output))));
            (
                vec!["The log-odds are the output times SEEDSCAN_STEP.".into()],
                [("STEP", exact(step))].into_iter().chain(cutoff).collect(),
            )
        }
        Task::Multiclass(task) => {
            let classes = task.classes.iter().enumerate().map(|(place, name)| format!("{place:>5}  {}", string(name)));
            let first = "The scores are a softmax of the outputs times SEEDSCAN_STEP. Classes:".to_owned();
            (
                [first].into_iter().chain(classes).collect(),
                vec![("STEP", exact(step)), ("CLASSES", task.classes.len().to_string())],
            )
        }
        Task::Regression(task) => {
            let (scale, number) = (task.scale, super::literals::double);
            let scaled =
                if task.loss.is_logarithmic() { "exp((output) * SEEDSCAN_STEP)" } else { "(output) * SEEDSCAN_STEP" };
            let value = format!("({} + {} * {scaled})", number(scale.centre + task.offset), number(scale.unit));
            let [low, high] = scale.limits().map(|limit| exact(limit + task.offset));
            let line = format!("SEEDSCAN_VALUE(output) is the prediction, which `predict` keeps from {low} to {high}.");
            (vec![line], vec![("STEP", exact(step)), ("VALUE(output)", value)])
        }
    }
}

fn input(place: usize, column: &InputColumn, input: &IntegerInput) -> Vec<String> {
    let first = format!("{place:>5}  {}", string(&column.name));
    match (&column.kind, input) {
        (&ColumnKind::Number { offset }, IntegerInput::Number(it)) => {
            let less = if offset == 0.0 { String::new() } else { format!(" less {},", exact(offset)) };
            vec![format!("{first}{less} times 1e{}, rounded; it saturates at {} and {}", it.decimals, it.low, it.high)]
        }
        (ColumnKind::Category { values }, IntegerInput::Category(codes)) => {
            let codes =
                codes.iter().filter_map(|&code| Some(format!("{code:>11}  {}", string(values.get(code as usize)?))));
            [format!("{first}, as a code; -1 for any other value")].into_iter().chain(codes).collect()
        }
        _ => vec![first],
    }
}
