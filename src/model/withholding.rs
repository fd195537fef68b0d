//! Keeping the values of a many-valued category out of a model, where it has no use for them or no right to them.

use std::{borrow::Cow, sync::Arc};

use ndarray::Array2;

use super::{Model, fold_models::FoldModels};
use crate::{
    Result,
    encode::{Encoding, Feature, Rule, Statistic},
    forest::Split,
    parallel::Workers,
    schema::{ColumnKind, FEW_VALUES, InputColumn, is_personal},
    split::Dataset,
};

/// The standard errors by which hiding a column must raise the loss, if the label's means show nothing in it.
const SURE_RISE: f64 = 2.0;
/// No cell has it.
const NO_CODE: f32 = -1.0;

/// The number of its values, if it is a category that had many before the rare ones were pooled.
pub fn many_values(input: &InputColumn) -> Option<usize> {
    let ColumnKind::Category { values } = &input.kind else { return None };
    (values.len() > FEW_VALUES || input.rare_share > 0.0).then_some(values.len())
}

/// The many-valued inputs without which the validation rows do as well. `outputs` are theirs with every input.
pub fn useless_inputs(fold_models: &FoldModels, outputs: &[f32], workers: &Workers) -> Result<Vec<usize>> {
    let problem = &fold_models.problem;
    let (task, weights) = (&problem.task, problem.task.row_weights(&problem.truth));
    let losses = |outputs: &[f32]| -> Vec<f64> {
        let rows = outputs.chunks(task.scored_outputs()).zip(&problem.truth.targets).zip(&weights);
        rows.map(|((outputs, &target), weight)| weight * task.loss(outputs, target)).collect()
    };
    let (mut plain, mut useless) = (None, Vec::new());
    for (input, column) in problem.dataset.schema.inputs.iter().enumerate() {
        let Some(values) = many_values(column) else { continue };
        // Those before it stay hidden, or two columns that say the same would both go.
        let (shared, hidden) = (Arc::clone(problem), [&useless[..], &[(input, values)]].concat());
        let hide = move |columns: &mut Array2<f32>| {
            for mut row in columns.rows_mut() {
                hidden.iter().for_each(|&(input, values)| shared.encoder.hide(input, values, row.view_mut()));
            }
        };
        let without = losses(&fold_models.start_outputs_of(hide, workers).finish()?);
        let with = plain.get_or_insert_with(|| losses(outputs));
        let rises = || without.iter().zip(&*with).map(|(without, with)| without - with);
        let mut means = problem
            .encoder
            .target_encodings()
            .filter(|&(_, from, it)| from == input && it.statistic != Statistic::IsKnown);
        let errors = if means.any(|(.., means)| means.table.iter().any(|&it| it != 0.0)) { 0.0 } else { SURE_RISE };
        if rises().sum::<f64>() <= errors * rises().map(|rise| rise * rise).sum::<f64>().sqrt() {
            useless.push((input, values));
            *with = without;
        }
    }
    Ok(useless.into_iter().map(|(input, _)| input).collect())
}

impl Model {
    /// Makes every category of an input count as a new one, but those with the rising codes that are `kept`.
    pub fn silence(&mut self, input: usize, kept: &[u32]) {
        let is_kept = |code: u32| kept.binary_search(&code).is_ok();
        for derived in &mut self.encoder.derived {
            derived.place_of(input).into_iter().for_each(|place| derived.rule.forget(place, &is_kept));
        }
        if let Encoding::Category { codes, .. } = &mut self.encoder.columns[input] {
            codes.retain(|&code| is_kept(code));
        }
        self.splits_on(input).filter(|split| !is_kept(split.value as u32)).for_each(|split| split.value = NO_CODE);
        self.rebuild(
            |feature| !matches!(feature, Feature::Category { column, code } if column == input && !is_kept(code)),
        );
    }

    fn splits_on(&mut self, input: usize) -> impl Iterator<Item = &mut Split> {
        let splits = self.trees.iter_mut().flat_map(|it| &mut it.forest.splits);
        splits.filter(move |split| split.column == input && split.value != NO_CODE)
    }

    /// Gives each network the encoder's features, which stand for those of its own that `stay`.
    fn rebuild(&mut self, stays: impl Fn(Feature) -> bool) {
        for member in &mut self.members {
            let mut layers = member.network.units();
            for unit in &mut layers[0] {
                let mut features = member.network.architecture.features.iter();
                unit.weights.retain(|_| features.next().is_some_and(|&feature| stays(feature)));
            }
            member.network = member.network.with_units(self.encoder.features(member.spec), &layers);
        }
    }

    /// For a recipe that trains on every category: drops those that would give someone away. Gives the samples with the
    /// codes that are left.
    pub fn withhold<'a>(&mut self, dataset: &'a Dataset) -> Cow<'a, Dataset> {
        let mut recoded = Cow::Borrowed(dataset);
        for (input, InputColumn { name, kind, .. }) in dataset.schema.inputs.iter().enumerate() {
            let ColumnKind::Category { values } = kind else { continue };
            let kept = if is_personal(name, values) { Some(Vec::new()) } else { dataset.shared_codes(input) };
            let Some(kept) = kept.filter(|kept| kept.len() < values.len()) else { continue };
            self.silence(input, &kept);
            for derived in self.encoder.derived.iter_mut().filter(|derived| derived.inputs == [input]) {
                let Rule::TargetEncoding(means) = &mut derived.rule else { continue };
                // The last is for any other value, since a table is never empty.
                means.table = kept.iter().map(|&code| means.table[code as usize]).chain([0.0]).collect();
            }
            if let Encoding::Category { codes, .. } = &mut self.encoder.columns[input] {
                codes.iter_mut().for_each(|code| *code = kept.partition_point(|it| it < code) as u32);
            }
            self.splits_on(input)
                .for_each(|split| split.value = kept.partition_point(|&it| it < split.value as u32) as f32);
            self.rebuild(|_| true);
            recoded.to_mut().keep_categories(input, &kept);
        }
        self.schema = recoded.schema.clone();
        recoded
    }
}
