//! From trained candidates to one model, with its own decision rule and figures.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use super::{
    Expectation, Forecast, History, Model, Summary, Widening,
    fold_models::FoldModels,
    fold_outputs::Scoring,
    later::Backtests,
    retrained::Retrained,
    seen::FEWEST_FRESH_ROWS,
    withholding::{many_values, useless_inputs},
};
use crate::{
    Error, Result,
    notice::Notice,
    parallel::{Machine, Workers},
    spec::{ReadingRules, SplitOrder},
    split::{Dataset, Part, SeenRecord},
    task::{Scored, Task},
    train::{Growing, Outcome, Problem, Rows},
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
        Self::of(fold_models, None, &[], outcome.ranking.candidates, parent, workers)
    }

    /// The same, with what takes more training: the problem's `forests`, a refit and backtests.
    pub fn new(
        problem: &Arc<Problem>,
        (outcome, forests): (&Outcome, Growing),
        parent: Option<&Model>,
        machine: &Machine,
    ) -> Result<Self> {
        let chosen = FoldModels::choose(problem, &outcome.winners, &machine.workers)?;
        let mut fold_models = FoldModels::new(problem, &chosen);
        fold_models.round(&machine.workers)?;
        fold_models.add_trees(forests.finish(machine)?, &machine.workers)?;
        // No seed rebuilds the networks that came from a parent.
        let Retrained { refitted, backtests } = fold_models.retrained(&chosen, parent.is_none(), machine)?;
        Self::of(fold_models, refitted, &backtests, outcome.ranking.candidates, parent, &machine.workers)
    }

    /// The `fold_models` give the figures of the validation rows, and any `refitted` networks all else. A ranking of an
    /// old recipe does not count its `candidates`, and so its model expects nothing.
    fn of(
        fold_models: FoldModels,
        refitted: Option<FoldModels>,
        backtests: &[FoldModels],
        candidates: Option<u64>,
        parent: Option<&Model>,
        workers: &Workers,
    ) -> Result<Self> {
        let (problem, kept) = (Arc::clone(&fold_models.problem), refitted.as_ref().unwrap_or(&fold_models));
        let (dataset, split) = (&problem.dataset, &problem.dataset.split);
        let validation = Scored { outputs: fold_models.outputs(workers)?, truth: problem.true_labels().clone() };
        let pruned = kept.pruned((&fold_models.rows(), &validation), workers)?;
        let (members, trees) = pruned.unwrap_or_else(|| (kept.members.concat(), kept.all_trees()));
        let mut model = Model {
            schema: dataset.schema.clone(),
            encoder: kept.problem.encoder.clone(),
            members,
            trees,
            task: kept.problem.task.clone(),
            integer: None,
            widening: None,
            history: History::default(),
            tags: parent.map(|parent| parent.tags.clone()).unwrap_or_default(),
        };
        model.drop_unused_features();
        if problem.spec.recipe.widens_intervals {
            model.record_ranges(dataset, !backtests.is_empty() || parent.is_some_and(|it| it.widening.is_some()));
        }
        if problem.spec.recipe.pools_rare_values {
            useless_inputs(&fold_models, &validation.outputs, workers)?
                .into_iter()
                .for_each(|input| model.silence(input, &[]));
        }
        if problem.spec.recipe.estimates_errors {
            model.balance(dataset, workers)?;
            if let Task::Regression(task) = &mut model.task {
                *task = task.leaning(&validation);
            }
        }
        let forecast = candidates.map(|it| forecast(&fold_models, &validation, it, workers)).transpose()?.flatten();
        let mut held_out = BTreeMap::from([(problem.validated_on(), (fold_models.rows(), validation))]);
        let scored = |model: &Model, part: &Part| {
            let outputs = outputs(Arc::new(model.clone()), dataset, &part.rows, workers)?;
            Ok::<_, Error>((part.rows.clone(), Scored { outputs, truth: problem.truth_of(part) }))
        };
        held_out.extend(
            split.calibration.as_ref().map(|part| scored(&model, part)).transpose()?.map(|it| (Rows::Calibration, it)),
        );
        check_finite(&held_out)?;
        let calibration = held_out.get(&Rows::Calibration).map(|(_, scored)| scored);
        let usual = calibration.unwrap_or(&held_out[&problem.validated_on()].1);
        model.task = match forecast.as_ref().filter(|_| calibration.is_none()) {
            Some((forecast, _)) => forecast.with_cutoff(model.task.calibrated(&forecast.scored)?, problem.rank_by),
            None => model.task.calibrated(usual)?,
        };
        if refitted.is_some() && calibration.is_none() {
            model.shift_quantiles(&fold_models, workers)?;
        }
        let (backtests, is_ordered) =
            (Backtests::of(backtests, &model, workers)?, dataset.split_spec.order == SplitOrder::Ordered);
        let inherited = parent.and_then(|parent| parent.widening_for(&model.task));
        model.widening =
            inherited.map(|it| Widening { times: model.encoder.timeline().map_or(it.times, |(_, times)| times), ..it });
        if let Some(backtests) = &backtests {
            model.task = backtests.stricter(&model.task);
            model.widening = backtests.widening(&model, usual, !is_ordered);
        }
        held_out.extend(split.test.as_ref().map(|part| scored(&model, part)).transpose()?.map(|it| (Rows::Test, it)));
        check_finite(&held_out)?;

        let validated = forecast.and_then(|(forecast, known)| Expectation::of(&model.task, &forecast, &known));
        let later = backtests.and_then(|it| Expectation::of(&model.task, &it.forecast(), &[]));
        let known = validated.as_ref().filter(|_| !is_ordered).map(|it| it.expected);
        let expectation = later.map(|later| Expectation { known, is_backtested: true, ..later }).or(validated);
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
            expectation,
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

fn check_finite(held_out: &BTreeMap<Rows, (Vec<u32>, Scored)>) -> Result<()> {
    match held_out.values().flat_map(|(_, scored)| &scored.outputs).all(|output| output.is_finite()) {
        true => Ok(()),
        false => Err(Error::failure("the model's outputs overflow").cure("Use a lower --learning-rate.")),
    }
}

pub(super) fn outputs(model: Arc<Model>, dataset: &Arc<Dataset>, rows: &[u32], workers: &Workers) -> Result<Vec<f32>> {
    let dataset = Arc::clone(dataset);
    let score = move |_, rows: &[usize]| {
        model.outputs(&dataset.samples.inputs.select_rows(rows.iter().copied()), model.task.scored_outputs())
    };
    Scoring::start(&[rows], score, workers).finish()
}

/// From those of the validation rows that no earlier model has seen, with the places of the ones whose categories are known.
fn forecast(
    fold_models: &FoldModels,
    validation: &Scored,
    candidates: u64,
    workers: &Workers,
) -> Result<Option<(Forecast, Vec<usize>)>> {
    let (Problem { dataset, task, .. }, rows) = (&*fold_models.problem, fold_models.rows());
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
    let constant = || task.constant(&validation.truth).outputs[..task.scored_outputs()].to_vec();
    let forecast = dataset
        .exposure
        .iter()
        .fold(forecast, |it, _| it.with_guesses(fold_models.problem.guesses(&constant(), &rows)));
    let pooled = dataset.schema.inputs.iter().enumerate().filter_map(|(input, it)| Some((input, many_values(it)?)));
    let pooled: Vec<(usize, usize)> = pooled.collect();
    let is_known =
        |row: u32| pooled.iter().all(|&(input, values)| dataset.samples.inputs[[row as usize, input]] != values as f32);
    let known = (0..fresh.len()).filter(|&place| is_known(rows[fresh[place]])).collect();
    Ok(Some((forecast.select(&fresh), known)))
}
