//! A model on labelled samples: its figures, and a new decision rule.

use std::sync::Arc;

use super::{Event, Model, Samples, Session, Settings};
use crate::{
    Error, Evaluation, Result, Target,
    model::{self, ScoredSamples},
    report::tables,
    spec::Choices,
    store,
    task::{Scored, Task},
};

/// How a model did on some samples.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurement {
    /// Its figures.
    pub figures: Evaluation,
    task: Task,
    scored: Scored,
}

impl Measurement {
    fn new(task: &Task, scored: Scored) -> Self {
        Self { figures: task.evaluate(&scored), task: task.clone(), scored }
    }

    /// The row that `seedscan evaluate` prints.
    pub fn to_csv(&self) -> String {
        tables::evaluation(&self.task, &self.figures)
    }

    /// The points of the ROC curve, as `--curve` writes them.
    pub fn curve_csv(&self) -> Result<String> {
        let Task::Binary(task) = &self.task;
        Ok(tables::curve(task, &self.scored))
    }
}

impl Model {
    /// Measures the model at its cutoff. The figures are honest only for samples that it has not seen.
    pub fn evaluate(&self, samples: &Samples<'_>) -> Result<Evaluation> {
        Ok(Session::new(None)?.evaluate(self, samples, &Settings::default())?.figures)
    }

    /// The same networks, with a cutoff chosen on samples that they have not seen. With a `confidence`, an FPR or FNR
    /// holds on new data with that probability.
    pub fn calibrate(&self, samples: &Samples<'_>, target: Target, confidence: Option<f64>) -> Result<Self> {
        let choices = Choices { target: Some(target), confidence, ..Choices::default() };
        let objective =
            crate::spec::Objective { confidence, ..choices.objective(self.inner.task.objective().unwrap_or_default()) };
        let model = model::Model { task: self.inner.task.with_objective(objective)?, ..(*self.inner).clone() };
        Ok(Session::new(None)?.calibrate(&Self::unnamed(model.into()), samples, &choices.into())?.0)
    }

    fn with_choices(&self, choices: &Choices) -> Result<Arc<model::Model>> {
        let task =
            self.inner.task.with_objective(choices.objective(self.inner.task.objective().unwrap_or_default()))?;
        Ok(Arc::new(model::Model { task, ..(*self.inner).clone() }))
    }
}

impl Session {
    /// Measures a model, as `seedscan evaluate` does. Of the settings it takes those that read samples, `rates`, and a
    /// `cutoff` in place of the model's.
    pub fn evaluate(&self, model: &Model, samples: &Samples<'_>, settings: &Settings) -> Result<Measurement> {
        if let Some(target) = settings.choices.target.filter(|target| !matches!(target, Target::Cutoff(_))) {
            return Err(Error::usage(format!("evaluating chooses no cutoff for {target}")).cure("Calibrate the model."));
        }
        let model = Model::unnamed(model.with_choices(&settings.choices)?);
        if model.cutoff().is_none() {
            let warning =
                "the model has no cutoff, so the rates are empty; give --cutoff, or `seedscan calibrate` chooses one";
            self.emit(Event::Warning(warning));
        }
        Ok(Measurement::new(&model.inner.task, self.score(&model.inner, samples, settings)?.scored))
    }

    /// Chooses a model's decision rule on fresh samples, as `seedscan calibrate` does: for the settings' target, or
    /// else for its own. Also gives its figures on those samples.
    pub fn calibrate(&self, model: &Model, samples: &Samples<'_>, settings: &Settings) -> Result<(Model, Measurement)> {
        let model = model.with_choices(&settings.choices)?;
        model.task.objective().unwrap_or_default().check_promise()?;
        let scored = self.score(&model, samples, settings)?;
        let calibrated = model.calibrated(&scored)?;
        self.notify(&calibrated.task.calibration_notices(&scored.scored.truth));
        let measurement = Measurement::new(&calibrated.task, scored.scored);
        Ok((Model::unnamed(calibrated.into()), measurement))
    }

    fn score(&self, model: &Arc<model::Model>, samples: &Samples<'_>, settings: &Settings) -> Result<ScoredSamples> {
        self.guarded(|| {
            if self.machine.cluster.ranks() > 1 {
                self.machine.cluster.agree("their model", &store::model::fingerprint(model)?)?;
            }
            model
                .score(&samples.0, &settings.choices.input, &self.machine)
                .inspect(|scored| self.notify(&scored.notices))
        })
    }
}
