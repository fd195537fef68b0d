//! What each term of a text, or each sparse column, does to the output.

use ndarray::Array2;

use super::ExplainedRows;
use crate::{encode::BagSource, ragged::Bag};

const ROWS: usize = 500;
/// How far a derived column is moved each way to find its slope, in units that are about its deviation.
const STEP: f32 = 0.25;

#[derive(Clone, Debug)]
pub struct TermEffect {
    pub input: usize,
    pub term: usize,
    /// For each of the task's explained outputs: about what the term adds to a cell of the usual length, or what a sparse
    /// column adds for a value of 1. A word includes its character n-grams, and a pair its words.
    pub effects: Vec<f64>,
}

/// The largest first, within each input.
pub fn term_effects(ExplainedRows { model, donors, .. }: &ExplainedRows) -> Vec<TermEffect> {
    let (rows, width) = (donors.select_rows(0..donors.nrows().min(ROWS)), model.task.scored_outputs());
    let columns = model.encoder.derive(&rows);
    let mean = |column: usize, edit: &dyn Fn(f32) -> f32| {
        let mut columns: Array2<f32> = (*columns).clone();
        columns.column_mut(column).mapv_inplace(edit);
        super::effects::mean_explained(model, &model.outputs_of_columns(&columns, width))
    };
    let mut all = Vec::new();
    for (input, vocabulary) in model.schema.ragged_inputs() {
        let factors = Vec::from_iter(rows.bags(input).map(|bag| f64::from(bag.factor())));
        let (factor, mut own) = (if factors.is_empty() { 1.0 } else { crate::math::median(factors) }, Vec::new());
        for (column, derived) in
            (model.encoder.inputs()..).zip(&model.encoder.derived).filter(|it| it.1.inputs == [input])
        {
            let Some(feature) = derived.bag_feature() else { continue };
            let (high, low, unit) = match feature.source {
                BagSource::Length => continue,
                BagSource::Term(term) => {
                    let values = Vec::from_iter(
                        donors.bags(input).map(|bag| bag.value(term).abs().into()).filter(|&it| it > 0.0),
                    );
                    let usual = if values.is_empty() { 1.0 } else { crate::math::median(values) };
                    (mean(column, &|_| usual as f32), mean(column, &|_| 0.0), 1.0 / usual)
                }
                _ => (mean(column, &|it| it + STEP), mean(column, &|it| it - STEP), factor / f64::from(2.0 * STEP)),
            };
            own.resize(vocabulary.len(), vec![0.0; high.len()]);
            for term in feature.terms().map(|term| term as usize) {
                let weight = unit * feature.weights.get(term).map_or(1.0, |&it| it.into());
                (0..high.len()).for_each(|output| own[term][output] += weight * (high[output] - low[output]));
            }
        }
        let effect = |term: usize| {
            let within =
                vocabulary.terms().map_or(Bag::of_pairs(vec![(term as u32, 1.0)]), |it| it.within(&it.terms[term]));
            let total = |output: usize| within.indices.iter().map(|&part| own[part as usize][output]).sum();
            TermEffect { input, term, effects: (0..own[term].len()).map(total).collect() }
        };
        let size = |it: &TermEffect| it.effects.iter().fold(0.0, |most, effect| effect.abs().max(most));
        let mut effects = Vec::from_iter((0..own.len()).map(effect));
        effects.sort_by(|a, b| size(b).total_cmp(&size(a)));
        all.extend(effects);
    }
    all
}
