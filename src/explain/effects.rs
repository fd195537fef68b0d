//! What each value of a column does to the output, on average over the other columns (Friedman, 2001).

use std::sync::Arc;

use super::{ExplainedRows, importance::MOST_SINGLE_COLUMNS};
use crate::{
    Result,
    model::{Distribution, Model},
    parallel::{Stop, Workers},
    ragged::Inputs,
    schema::ColumnKind,
};

const ROWS: usize = 200;
/// Each column takes time by the width of the table, so a wide one has the effects of only so many.
const COLUMNS_IF_WIDE: usize = 64;

#[derive(Clone, Debug)]
pub struct Effect {
    pub input: usize,
    /// NaN for a missing cell.
    pub value: f32,
    /// For each of the task's explained outputs: its mean with this value in every row, less its mean as they are.
    pub effects: Vec<f64>,
}

/// For each of the `inputs`, from the most important: its quantiles or its commonest categories, and a missing cell if it has any.
/// A ragged input has the effects of its terms instead.
pub fn effects(
    explained_rows: &Arc<ExplainedRows>,
    mut inputs: Vec<usize>,
    workers: &Workers,
    stop: &Stop,
) -> Result<Vec<Effect>> {
    let (explained_rows, stop) = (Arc::clone(explained_rows), stop.clone());
    let rows = explained_rows.donors.select_rows(0..explained_rows.donors.nrows().min(ROWS));
    inputs.retain(|&input| explained_rows.model.schema.inputs[input].kind.vocabulary().is_none());
    if inputs.len() > MOST_SINGLE_COLUMNS {
        inputs.truncate(COLUMNS_IF_WIDE);
    }
    let plain = means(&explained_rows, &rows);
    let all = workers.map_in_order(inputs, move |input| {
        let found =
            Distribution::of(explained_rows.donors.column(input), &explained_rows.model.schema.inputs[input].kind);
        let mut values: Vec<f32> = found.common.iter().chain(&found.quantiles).map(|&(value, _)| value).collect();
        if !matches!(explained_rows.model.schema.inputs[input].kind, ColumnKind::Category { .. }) {
            values.sort_unstable_by(f32::total_cmp);
        }
        let mut rows = rows.clone();
        let effect = |value: f32| {
            rows.column_mut(input).fill(value);
            let effects =
                means(&explained_rows, &rows).into_iter().zip(&plain).map(|(mean, plain)| mean - plain).collect();
            stop.check().map(|()| Effect { input, value, effects })
        };
        values.into_iter().chain((found.missing > 0.0).then_some(f32::NAN)).map(effect).collect::<Result<Vec<_>>>()
    })?;
    Ok(all.concat())
}

fn means(ExplainedRows { model, .. }: &ExplainedRows, rows: &Inputs) -> Vec<f64> {
    mean_explained(model, &model.outputs(rows, model.task.scored_outputs()))
}

pub(super) fn mean_explained(model: &Model, outputs: &[f32]) -> Vec<f64> {
    let (rows, mut sums) = (outputs.chunks(model.task.scored_outputs()), Vec::new());
    for explained in rows.clone().map(|outputs| model.task.explained(outputs)) {
        sums.resize(explained.len(), 0.0);
        sums.iter_mut().zip(explained).for_each(|(sum, output)| *sum += output / rows.len() as f64);
    }
    sums
}
