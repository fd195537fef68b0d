//! A measurement in depth: by segment, against another model, and as a page.

use std::sync::Arc;

use super::{Measurement, Session, explain::explained_rows};
use crate::{
    Error, Evaluation, Frame, Result,
    explain::{self, Difference, Segment},
    report::{explanation, page::EvaluationPage},
    task::{Scored, Task},
};

/// The most important columns, whose effects a page draws, and by which it divides the rows unless `by` names one.
const DRAWN_COLUMNS: usize = 5;
const SEGMENTED_COLUMNS: usize = 2;

/// What a row's label is to a model: a class's name, or a number.
type Label<'a> = (Option<&'a String>, f64);

/// Two models on the same samples.
#[derive(Clone, Debug)]
pub struct Comparison(Vec<Difference>);

impl Comparison {
    /// What `evaluate --against` prints.
    pub fn frame(&self) -> Frame {
        explanation::frame(&explanation::comparison(&self.0))
    }
}

pub(super) fn evaluate_segments(task: &Task, scored: &Scored, segments: Vec<Segment>) -> Vec<(Segment, Evaluation)> {
    let figures: Vec<Evaluation> =
        segments.iter().map(|segment| task.evaluate(&scored.select(&segment.rows))).collect();
    segments.into_iter().zip(figures).collect()
}

impl Measurement {
    fn labels(&self) -> impl Iterator<Item = Label<'_>> {
        let Self { model, samples, .. } = self;
        samples.scored.truth.targets.iter().map(|&target| match &model.task {
            Task::Binary(_) => (None, target.into()),
            Task::Multiclass(_) => (samples.classes.get(target as usize), 0.0),
            Task::Regression(task) => (None, f64::from(target) + task.offset),
        })
    }
}

impl Session {
    /// Each figure of one measurement less that of another on the same samples, as `evaluate --against` gives it.
    pub fn compare(&self, model: &Measurement, against: &Measurement) -> Result<Comparison> {
        let agree = |((class, ours), (other, theirs)): (Label<'_>, Label<'_>)| {
            let names = [class, other].map(|name| name.map(|it| crate::task::label_key(it)));
            names[0] == names[1] && (ours - theirs).abs() <= 1e-6 * (1.0 + ours.abs())
        };
        let [ours, theirs] =
            [model, against].map(|it| (it.model.task.kind(), it.figures.rows, &it.samples.scored.truth.weights));
        if ours != theirs || !model.labels().zip(against.labels()).all(agree) {
            return Err(Error::failure("the two models do not read the same labels and weights from these samples")
                .cure("Compare models of one task, and give --label, --positive or --weight if theirs differ."));
        }
        let mut models = [model, against].map(|it| (it.model.task.clone(), it.samples.scored.clone()));
        // Costs at different prices cannot be compared, so the first model's holds for both.
        if let [(Task::Binary(ours), _), (Task::Binary(theirs), _)] = &mut models {
            theirs.objective = ours.objective;
        }
        self.guarded(|| explain::compare(models, &self.machine)).map(Comparison)
    }

    /// One offline page about a measurement, as `evaluate --report` writes it.
    pub fn evaluation_html(&self, measurement: &Measurement, comparison: Option<&Comparison>) -> Result<String> {
        let (Measurement { model, samples, figures, title, notices, .. }, machine) = (measurement, &*self.machine);
        let (explained_rows, inputs) = (explained_rows(model, samples), samples.subset.inputs());
        // One class alone has no AUC to fall.
        let is_defined = !model.task.is_imported() || figures.auc.is_some();
        let importance = if is_defined {
            self.guarded(|| explained_rows.importance(&machine.workers, &machine.stop))?
        } else {
            Vec::new()
        };
        let first = |columns: usize| importance.iter().take(columns).map(|it| it.input);
        let effects = self.guarded(|| {
            explain::effects(&explained_rows, first(DRAWN_COLUMNS).collect(), &machine.workers, &machine.stop)
        })?;
        let by_input = |input: usize| {
            let mut segments = explain::segments_of_input(&model.schema.inputs[input], inputs.column(input));
            segments.iter_mut().flat_map(|it| &mut it.rows).for_each(|row| *row = samples.subset.places[*row] as usize);
            (model.schema.inputs[input].name.clone(), evaluate_segments(&model.task, &samples.scored, segments))
        };
        let segments = measurement
            .segments
            .clone()
            .map_or_else(|| first(SEGMENTED_COLUMNS).map(by_input).collect(), |given| vec![given]);
        let drift = model
            .history
            .summary
            .as_ref()
            .map(|summary| explain::drift(model, summary, &inputs, &[]))
            .unwrap_or_default();
        let (model, scored, comparison) = (Arc::as_ref(model), &samples.scored, comparison.map(|it| &it.0[..]));
        let (importance, effects, segments, drift) = (&importance, &effects, &segments, &drift);
        Ok(EvaluationPage { model, title, scored, figures, notices, importance, effects, segments, drift, comparison }
            .html())
    }
}
