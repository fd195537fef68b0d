//! What a model looks at, and whether its samples have changed.

use std::sync::Arc;

use super::{Event, Model, Samples, Session, Settings};
use crate::{
    Error, Frame, Result,
    explain::{self, ExplainedRows, Importance},
    model::{self, Retention, ScoredSamples, Subset, Summary},
    ragged::Inputs,
    report::explanation,
    schema::{ColumnProfile, Wanted},
    spec::InputSpec,
    text::{count, counted},
};

/// The rows that are held in memory.
pub(super) const HELD_ROWS: usize = 200_000;
/// Each column is shuffled in as many of them as this many multiplications allow, within these bounds.
const WORK: u64 = 25_000_000_000;
const SCORED_ROWS: (usize, usize) = (4_000, 30_000);
const DRIFT_ROWS: usize = 50_000;

/// What a model looks at in some samples.
#[derive(Clone)]
pub struct Explanation {
    explained_rows: Arc<ExplainedRows>,
    importance: Vec<Importance>,
}

impl Explanation {
    /// For each of [`Model::inputs`]: the rise in loss when it is shuffled, or for an imported network the fall in AUC.
    pub fn importances(&self) -> Vec<f64> {
        by_input(&self.importance)
    }

    /// What `seedscan explain` prints.
    pub fn frame(&self) -> Frame {
        explanation::frame(&explanation::importance(&self.explained_rows.model, &self.importance))
    }
}

impl std::fmt::Debug for Explanation {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.importance.fmt(out)
    }
}

impl Session {
    /// Measures each column's importance on labelled samples, as `seedscan explain` does.
    pub fn explain(&self, model: &Model, samples: &Samples<'_>, settings: &Settings) -> Result<Explanation> {
        model.objective(&settings.choices)?;
        let scored =
            self.score(&model.inner, samples, settings, Retention { has_outputs: false, rows: HELD_ROWS, by: None })?;
        self.notify(&model.inner.warn_if_seen(&scored));
        let explained_rows = explained_rows(&model.inner, &scored);
        let importance = self.guarded(|| explained_rows.importance(&self.machine.workers, &self.machine.stop))?;
        let figure = if model.inner.task.is_imported() { "the fall in AUC" } else { "the rise in loss" };
        let rows = format!("{} of {}", count(explained_rows.rows()), counted(scored.subset.rows, "row"));
        self.say([("importance", format!("{figure} when a column is shuffled, with its 95% interval, on {rows}"))]);
        self.emit(Event::Note(
            "correlated features share their importance, so each may seem to matter less than it does",
        ));
        Ok(Explanation { explained_rows, importance })
    }

    /// What `explain --effects` writes.
    pub fn effects(&self, explanation: &Explanation) -> Result<Frame> {
        let inputs = explanation.importance.iter().map(|it| it.input).collect();
        let effects = self.guarded(|| {
            explain::effects(&explanation.explained_rows, inputs, &self.machine.workers, &self.machine.stop)
        })?;
        Ok(explanation::frame(&explanation::effects(&explanation.explained_rows.model, &effects)))
    }

    /// What `explain --terms` writes.
    pub fn terms(&self, Explanation { explained_rows, .. }: &Explanation) -> Result<Frame> {
        Model::unnamed(Arc::clone(&explained_rows.model)).require_terms()?;
        Ok(explanation::frame(&explanation::terms(&explained_rows.model, &explain::term_effects(explained_rows))))
    }

    /// What `seedscan drift` prints. The samples need no label.
    pub fn drift(&self, model: &Model, samples: &Samples<'_>, settings: &Settings) -> Result<Frame> {
        let summary = model.inner.history.summary.as_ref().ok_or_else(|| {
            Error::failure(format!("{} holds no summary of its training rows", model.name))
                .cure("Give those rows with --reference FILE.")
        })?;
        let (inputs, read) = self.inputs(model, samples, settings)?;
        Ok(explanation::frame(&explanation::drift(
            &model.inner,
            &explain::drift(&model.inner, summary, &inputs, &read),
        )))
    }

    /// The same model, with these samples in place of its training rows for drift and reasons, as `--reference` does.
    pub fn with_reference(&self, model: &Model, samples: &Samples<'_>, settings: &Settings) -> Result<Model> {
        let (summary, mut model) =
            (Summary::of(&self.inputs(model, samples, settings)?.0, &model.inner.schema), model.clone());
        Arc::make_mut(&mut model.inner).history.summary = Some(summary);
        Ok(model)
    }

    fn inputs(
        &self,
        model: &Model,
        samples: &Samples<'_>,
        settings: &Settings,
    ) -> Result<(Inputs, Vec<ColumnProfile>)> {
        let wanted = Wanted::Inputs { copy: Vec::new() };
        // Drift is there to describe a mismatch.
        let spec = InputSpec { allows_mismatch: true, ..settings.choices.input.clone() };
        let mut reader = model.inner.open(&samples.0, &spec, wanted)?;
        let mut subset = Subset::new(DRIFT_ROWS, model.inner.schema.inputs.len());
        while let Some(chunk) = reader.next_chunk(model.inner.chunk_rows(0))? {
            self.guarded(|| self.machine.stop.check())?;
            subset.add(&chunk.inputs);
        }
        let profile = reader.finish();
        self.notify(&profile.notices);
        match subset.rows {
            0 => Err(Error::failure("there are no rows to measure").cure("Check that it is the right file.")),
            _ => Ok((subset.inputs(), profile.columns)),
        }
    }
}

pub(super) fn by_input(importance: &[Importance]) -> Vec<f64> {
    let mut all = vec![0.0; importance.len()];
    importance.iter().for_each(|it| all[it.input] = it.rise);
    all
}

pub(super) fn explained_rows(
    model: &Arc<model::Model>,
    ScoredSamples { scored, subset, .. }: &ScoredSamples,
) -> Arc<ExplainedRows> {
    let rows: Vec<usize> = subset.places.iter().map(|&place| place as usize).collect();
    let most = (WORK / model.stored_weights()) as usize / model.schema.inputs.len();
    ExplainedRows::new(model, &subset.inputs(), &scored.truth.select(&rows), most.clamp(SCORED_ROWS.0, SCORED_ROWS.1))
}
