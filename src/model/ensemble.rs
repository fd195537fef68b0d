//! From trained candidates to one model, with its own decision rule and figures.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use ndarray::Axis;

use super::{
    Expectation, Forecast, History, Model, Summary,
    fold_models::{Chosen, FoldModels, PART_ROWS},
    seen::FEWEST_FRESH_ROWS,
    withholding::{many_values, useless_inputs},
};
use crate::{
    Error, Result,
    notice::Notice,
    parallel::{Machine, Workers},
    spec::ReadingRules,
    split::{Dataset, SeenRecord},
    task::Scored,
    train::{self, Outcome, Problem, Rows},
};

pub struct Ensemble {
    pub model: Arc<Model>,
    /// The same, but that it still takes the samples' codes if some of their categories were withheld from it.
    pub scorer: Arc<Model>,
    /// The samples that the networks did not train on, with the outputs behind the model's figures.
    pub held_out: BTreeMap<Rows, (Vec<u32>, Scored)>,
    pub fold_models: FoldModels,
    pub problem: Arc<Problem>,
}

impl Ensemble {
    /// `parent` is the model that training went on from. This uses only one rank, and does not poll the stop flag: it
    /// is what saves an interrupted run.
    pub fn interim(
        problem: &Arc<Problem>,
        outcome: &Outcome,
        parent: Option<&Model>,
        workers: &Workers,
    ) -> Result<Self> {
        let fold_models = FoldModels::new(problem, &FoldModels::choose(problem, &outcome.winners, workers)?);
        Self::of(fold_models, None, outcome.ranking.candidates, parent, workers)
    }

    /// The same, but with the networks trained again if the spec asks for that.
    pub fn new(problem: &Arc<Problem>, outcome: &Outcome, parent: Option<&Model>, machine: &Machine) -> Result<Self> {
        if !problem.refits() {
            return Self::interim(problem, outcome, parent, &machine.workers);
        }
        let chosen = FoldModels::choose(problem, &outcome.winners, &machine.workers)?;
        let (whole, refitted) = train::refit(problem, &Vec::from_iter(chosen.iter().map(|it| it.0)), machine)?;
        let refitted: Chosen = refitted.iter().zip(chosen.iter().map(|it| it.1)).collect();
        let (fold_models, refitted) = (FoldModels::new(problem, &chosen), FoldModels::new(&whole, &refitted));
        Self::of(fold_models, Some(refitted), outcome.ranking.candidates, parent, &machine.workers)
    }

    /// The `fold_models` give the figures of the validation rows, and any `refitted` networks all else. A ranking of an old recipe
    /// does not count its `candidates`, and so its model expects nothing.
    fn of(
        fold_models: FoldModels,
        refitted: Option<FoldModels>,
        candidates: Option<u64>,
        parent: Option<&Model>,
        workers: &Workers,
    ) -> Result<Self> {
        let (problem, kept) = (Arc::clone(&fold_models.problem), refitted.as_ref().unwrap_or(&fold_models));
        let (dataset, split) = (&problem.dataset, &problem.dataset.split);
        let validation = Scored { outputs: fold_models.outputs(workers)?, truth: problem.true_labels().clone() };
        let mut model = Model {
            schema: dataset.schema.clone(),
            encoder: kept.problem.encoder.clone(),
            members: kept.members.concat(),
            task: problem.task.clone(),
            history: History::default(),
            tags: parent.map(|parent| parent.tags.clone()).unwrap_or_default(),
        };
        model.drop_unused_features();
        if problem.spec.recipe.widens_intervals {
            model.record_ranges(dataset);
        }
        if problem.spec.recipe.pools_rare_values {
            useless_inputs(&fold_models, &validation.outputs, workers)?
                .into_iter()
                .for_each(|input| model.silence(input, &[]));
        }
        let mut held_out = BTreeMap::from([(problem.validated_on(), (fold_models.rows(), validation))]);
        for (side, part) in [(Rows::Calibration, &split.calibration), (Rows::Test, &split.test)] {
            let Some(part) = part else { continue };
            let outputs = outputs(Arc::new(model.clone()), dataset, &part.rows, workers)?;
            held_out.insert(side, (part.rows.clone(), Scored { outputs, truth: problem.truth_of(part) }));
        }
        if !held_out.values().flat_map(|(_, scored)| &scored.outputs).all(|output| output.is_finite()) {
            return Err(Error::failure("the model's outputs overflow").cure("Use a lower --learning-rate."));
        }

        let (rows, validation) = &held_out[&problem.validated_on()];
        let forecast =
            candidates.map(|it| forecast(&fold_models, rows, validation, it, workers)).transpose()?.flatten();
        model.task = match (held_out.get(&Rows::Calibration), &forecast) {
            (Some((_, calibration)), _) => problem.task.calibrated(calibration)?,
            (None, Some((forecast, _))) => {
                forecast.with_cutoff(problem.task.calibrated(&forecast.scored)?, problem.rank_by)
            }
            (None, None) => problem.task.calibrated(validation)?,
        };
        let figures = held_out
            .iter()
            .filter_map(|(&side, (_, it))| Some((side, model.task.figures(&it.outputs, &it.truth, None)?)));
        let (fingerprints, figures) = (&dataset.fingerprints, figures.collect());
        // A model that was saved since has withheld what it had to, by the rows that trained it.
        let is_pooled = parent.map_or(dataset.schema.rules >= ReadingRules::V3, |it| it.history.stored_name.is_none());
        let scorer = (!is_pooled).then(|| Arc::new(model.clone()));
        let recoded = if is_pooled { Cow::Borrowed(&**dataset) } else { model.withhold(dataset) };
        let is_recoded = matches!(recoded, Cow::Owned(_));
        let earlier = parent.map(|it| if is_recoded { const { &SeenRecord::NONE } } else { &it.history.seen });
        model.history = History {
            settings: Some(problem.settings.clone()),
            trained_on: [&fingerprints.main].into_iter().chain(&fingerprints.validation_file).cloned().collect(),
            seen: SeenRecord::of(recoded.keys(split.learned(), &*model.task), earlier),
            summary: Some(Summary::of_learned(&recoded, &*model.task)),
            figures,
            expectation: forecast.and_then(|(forecast, known)| Expectation::of(&model.task, &forecast, &known)),
            ..History::default()
        };
        let model = Arc::new(model);
        let scorer = scorer.filter(|_| is_recoded).unwrap_or_else(|| Arc::clone(&model));
        Ok(Self { model, scorer, held_out, fold_models, problem: Arc::clone(&problem) })
    }

    /// The test rows, or else those that the networks were validated on.
    pub fn fairest_rows(&self) -> Rows {
        if self.held_out.contains_key(&Rows::Test) { Rows::Test } else { self.problem.validated_on() }
    }

    /// What to know about a guarantee, which was made on the calibration rows.
    pub fn calibration_notices(&self) -> Vec<Notice> {
        self.held_out
            .get(&Rows::Calibration)
            .map(|(_, scored)| self.model.task.calibration_notices(scored))
            .unwrap_or_default()
    }

    /// The outputs for the training rows, unless folds have held each of them out.
    pub fn training_outputs(&self, workers: &Workers) -> Result<Option<Vec<f32>>> {
        let dataset = &self.problem.dataset;
        let scored = || outputs(Arc::clone(&self.scorer), dataset, &dataset.split.training.rows, workers);
        (self.problem.validated_on() == Rows::Validation).then(scored).transpose()
    }
}

fn outputs(model: Arc<Model>, dataset: &Arc<Dataset>, rows: &[u32], workers: &Workers) -> Result<Vec<f32>> {
    let parts = rows.chunks(PART_ROWS).map(|rows| rows.iter().map(|&row| row as usize).collect()).collect();
    let dataset = Arc::clone(dataset);
    let score = move |rows: Vec<usize>| {
        Ok(model.outputs(&dataset.samples.inputs.select(Axis(0), &rows), model.task.scored_outputs()))
    };
    Ok(workers.map_in_order(parts, score)?.concat())
}

/// From those of the validation `rows` that no earlier model has seen, with the places of the ones whose categories are known.
fn forecast(
    fold_models: &FoldModels,
    rows: &[u32],
    validation: &Scored,
    candidates: u64,
    workers: &Workers,
) -> Result<Option<(Forecast, Vec<usize>)>> {
    let Problem { dataset, task, .. } = &*fold_models.problem;
    let fresh =
        Vec::from_iter((0..rows.len()).filter(|&place| dataset.stale_rows.binary_search(&rows[place]).is_err()));
    if fresh.len() < rows.len()
        && ((fresh.len() as u64) < FEWEST_FRESH_ROWS || task.calibrated(&validation.select(&fresh)).is_err())
    {
        return Ok(None);
    }
    let groups = rows.iter().map(|&row| dataset.samples.group(row)).collect();
    let forecast =
        Forecast::of_validation(task, validation.clone(), groups, fold_models.selection(candidates, workers)?);
    let pooled = dataset.schema.inputs.iter().enumerate().filter_map(|(input, it)| Some((input, many_values(it)?)));
    let pooled: Vec<(usize, usize)> = pooled.collect();
    let is_known =
        |row: u32| pooled.iter().all(|&(input, values)| dataset.samples.inputs[[row as usize, input]] != values as f32);
    let known = (0..fresh.len()).filter(|&place| is_known(rows[fresh[place]])).collect();
    Ok(Some((forecast.select(&fresh), known)))
}
