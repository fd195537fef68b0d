//! A model on labelled samples: its figures, and a new decision rule.

use std::sync::Arc;

use super::{Event, Model, Samples, Session, Settings, diagnose::evaluate_segments, explain::HELD_ROWS};
use crate::{
    Error, Evaluation, Frame, Result, Target,
    explain::{self, Segment},
    files,
    model::{self, Retention, ScoredSamples},
    notice::Notice,
    report::{explanation, tables},
    source::Names,
    spec::{Choices, Knowledge, Objective, TaskFlags, TaskKind},
    store,
    task::Task,
    text::listed,
};

/// How a model did on some samples.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurement {
    /// Its figures.
    pub figures: Evaluation,
    pub(super) model: Arc<model::Model>,
    pub(super) samples: ScoredSamples,
    /// With the name of their column.
    pub(super) segments: Option<(String, Vec<(Segment, Evaluation)>)>,
    /// For a page.
    pub(super) title: String,
    pub(super) notices: Vec<Notice>,
}

impl Measurement {
    fn new(model: &Arc<model::Model>, samples: ScoredSamples) -> Self {
        let (figures, notices) = (model.task.evaluate(&samples.scored), samples.notices.clone());
        Self { figures, model: Arc::clone(model), samples, segments: None, title: "Evaluation".to_owned(), notices }
    }

    /// The row that `seedscan evaluate` prints.
    pub fn frame(&self) -> Frame {
        tables::evaluation(&self.model.task, &self.figures)
    }

    /// What `evaluate --by` prints, if the settings had a `by`.
    pub fn segments(&self) -> Result<Frame> {
        let (_, segments) = self.segments.as_ref().ok_or_else(|| Error::usage("segments need a column to group by"))?;
        Ok(explanation::frame(&explanation::segments(&self.model.task, segments)))
    }

    /// For two classes, the points of the ROC curve, as `--curve` writes them.
    pub fn curve(&self) -> Result<Frame> {
        let Task::Binary(task) = &self.model.task else {
            return Err(Error::usage("only two classes have a ROC curve"));
        };
        Ok(tables::curve(task, &self.samples.scored))
    }

    /// For many classes, the table that `--confusion` writes.
    pub fn confusion(&self) -> Result<Frame> {
        let Task::Multiclass(task) = &self.model.task else {
            return Err(Error::usage("only a multiclass model has a confusion table"));
        };
        Ok(tables::confusion(task, &self.samples.scored, &self.samples.classes))
    }
}

impl Model {
    /// The model's objective as `choices` change it, unless they are for another task.
    pub(super) fn objective(&self, choices: &Choices) -> Result<Objective> {
        let checked = TaskFlags::of(choices).check(self.inner.task.kind(), &format!("{} is for", self.name));
        checked.map_err(|error| error.cure("Leave it out."))?;
        Ok(choices.objective(self.inner.task.objective().unwrap_or_default()))
    }

    fn with_objective(&self, objective: Objective) -> Result<Arc<model::Model>> {
        Ok(Arc::new(model::Model { task: self.inner.task.with_objective(objective)?, ..(*self.inner).clone() }))
    }
}

impl Session {
    /// Measures a model, as `seedscan evaluate` does. Of the settings it takes those that read samples, `rates`, `by`, and a
    /// `cutoff` in place of the model's.
    pub fn evaluate(&self, model: &Model, samples: &Samples<'_>, settings: &Settings) -> Result<Measurement> {
        let (choices, objective) = (&settings.choices, model.objective(&settings.choices)?);
        if choices.coverage.is_some() || choices.target.is_some_and(|target| !matches!(target, Target::Cutoff(_))) {
            return Err(
                Error::usage(format!("evaluating chooses nothing for {objective}")).cure("Calibrate the model.")
            );
        }
        let (name, own) = (&model.name, model.inner.task.objective().unwrap_or_default().target);
        let mut model = Model::unnamed(model.with_objective(objective)?);
        // A cost keeps its price at another cutoff.
        if let Target::Cost(_) = own {
            model.inner = model.with_objective(Objective { target: own, ..objective })?;
        }
        if model.lacks_cutoff() {
            let warning =
                "the model has no cutoff, so the rates are empty; give --cutoff, or `seedscan calibrate` chooses one";
            self.emit(Event::Warning(warning));
        }
        let (model, kept) = (&model.inner, Retention { has_outputs: true, rows: HELD_ROWS, by: choices.by.as_deref() });
        let mut measurement = Measurement::new(model, self.score(model, samples, settings, kept)?);
        let Measurement { samples: scored, segments, title, notices, .. } = &mut measurement;
        let few = scored.subset.first(explain::WARNING_ROWS);
        let findings =
            Vec::from_iter(model.warn_if_seen(scored).into_iter().chain(explain::warn_of_drift(model, &few)));
        self.notify(&findings);
        notices.extend(findings);
        let (columns, names) =
            (std::mem::take(&mut scored.segments), Names::new(model.schema.inputs.iter().map(|it| &it.name)));
        let of_column = |(column, cells): &(String, Vec<_>)| {
            explain::segments(
                column,
                cells,
                names.find(column).map(|it| &model.schema.inputs[it]),
                choices.input.date_format,
            )
        };
        if !columns.is_empty() {
            let found = explain::crossed(&columns.iter().map(of_column).collect::<Result<Vec<_>>>()?)?;
            *segments = Some((
                Vec::from_iter(columns.iter().map(|it| &it.0[..])).join(" and "),
                evaluate_segments(&model.task, &scored.scored, found),
            ));
        }
        let files = listed(samples.0.paths().iter().map(|path| files::display_name(path)));
        *title =
            if files.is_empty() { format!("Evaluation of {name}") } else { format!("Evaluation of {name} on {files}") };
        Ok(measurement)
    }

    /// Chooses a model's decision rule on fresh samples, as `seedscan calibrate` does: for the settings' target or
    /// coverage, or else for its own. Also gives its figures on those samples.
    pub fn calibrate(&self, model: &Model, samples: &Samples<'_>, settings: &Settings) -> Result<(Model, Measurement)> {
        let objective = model.objective(&settings.choices)?;
        let mut task = model.inner.task.with_objective(objective)?;
        if let (Task::Regression(own), Some(levels)) = (&mut task, &settings.choices.quantiles) {
            if model.inner.schema.is_monotone() {
                return Err(Knowledge::monotone_quantiles());
            }
            *own = own.clone().with_quantiles(levels);
        }
        let has_quantiles = matches!(&task, Task::Regression(task) if !task.quantiles.is_empty());
        if task.kind() != TaskKind::Binary && objective.coverage.is_none() && !has_quantiles {
            return Err(Error::usage(format!("{} has no cutoff to choose, and no coverage", model.name))
                .cure("Give one, such as --coverage 0.9."));
        }
        let model = Arc::new(model::Model { task, ..(*model.inner).clone() });
        objective.check_guarantee()?;
        let mut scored = self.score(&model, samples, settings, Retention { has_outputs: true, rows: 0, by: None })?;
        let (withheld, notices) = match objective.target {
            Target::Cutoff(_) => (None, Vec::from_iter(model.warn_if_seen(&scored))),
            _ => model.keep_fresh(&mut scored, objective)?,
        };
        let calibrated = model.calibrated(&scored).map_err(|error| withheld.into_iter().fold(error, Error::at))?;
        self.notify(notices.iter().chain(&calibrated.task.calibration_notices(&scored.scored)));
        let calibrated = Arc::new(calibrated);
        Ok((Model::unnamed(Arc::clone(&calibrated)), Measurement::new(&calibrated, scored)))
    }

    pub(super) fn score(
        &self,
        model: &Arc<model::Model>,
        samples: &Samples<'_>,
        settings: &Settings,
        kept: Retention<'_>,
    ) -> Result<ScoredSamples> {
        self.guarded(|| {
            if self.machine.cluster.ranks() > 1 {
                self.machine.cluster.agree("their model", &store::model::fingerprint(model)?)?;
            }
            model
                .score(&samples.0, &settings.choices.input, kept, &self.machine)
                .inspect(|scored| self.notify(&scored.notices))
        })
    }
}
