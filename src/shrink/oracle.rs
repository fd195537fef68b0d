//! A teacher that is no seedscan model. It labels the transfer set, and a model of the same table lends its encoding.

use ndarray::Array2;

use crate::{Error, Result, task::Task};

/// A row of the transfer set, in terms of the samples.
#[derive(Clone, Debug)]
pub struct Blend {
    /// The place of its own row among the samples, from 0, and that of its partner.
    pub rows: [u64; 2],
    /// For each input, how far it is from its own cell to its partner's. Empty for a real row.
    pub shares: Vec<f32>,
}

/// Gives a row for each blend: the chance of the positive class, those of all classes in the model's order, or the value.
pub type Oracle<'a> = &'a dyn Fn(&[Blend]) -> Result<Array2<f64>>;

/// Replaces the `targets` that stand for the label. A regression keeps the errors that the model expects.
pub fn relabel(oracle: Oracle<'_>, blends: &[Blend], task: &Task, targets: &mut Array2<f32>) -> Result<()> {
    let answers = oracle(blends)?;
    if answers.dim() != (blends.len(), task.label_outputs()) || !answers.iter().all(|answer| answer.is_finite()) {
        return Err(Error::failure("the teacher has no prediction for some rows")
            .cure("It must give finite numbers for any mixture of two rows' cells."));
    }
    for (place, &answer) in answers.indexed_iter() {
        targets[place] = match task {
            Task::Regression(task) => task.scale.scaled((answer - task.offset).clamp(task.scale.low, task.scale.high)),
            _ => answer.clamp(0.0, 1.0),
        } as f32;
    }
    Ok(())
}
