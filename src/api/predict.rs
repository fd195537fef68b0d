//! A model's answers for new samples.

use std::path::Path;

use ndarray::{Array2, ArrayView2};

use super::{Event, Model, Samples, Session, Settings};
use crate::{
    Error, Prediction, Result,
    files::Output,
    report,
    schema::{ColumnKind, InputColumn, Reader, Wanted, minutes},
    spec::{InputSpec, TaskKind},
    task::{Shown, Task, multiclass},
    text::counted,
};

impl Model {
    /// Scores each row: one number for each of [`Model::inputs`], NaN where it is missing. A date is in seconds
    /// since 1970.
    pub fn predict(&self, inputs: ArrayView2<'_, f64>) -> Result<Vec<Prediction>> {
        Ok(self.predictions(&self.outputs(inputs)?))
    }

    /// For many classes: a row of scores for each row of [`Model::predict`]'s inputs, in the order of
    /// [`Model::classes`].
    pub fn class_scores(&self, inputs: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
        self.softmax(&self.outputs(inputs)?)
    }

    /// The same for samples, as [`Model::predict_samples`] takes them.
    pub fn class_scores_of(&self, samples: &Samples<'_>) -> Result<Array2<f64>> {
        self.softmax(&self.outputs_of(samples)?)
    }

    /// The set for one row of class scores, as places in [`Model::classes`], the likeliest first. `None` without a
    /// coverage.
    pub fn set(&self, scores: &[f64]) -> Option<Vec<usize>> {
        if let Task::Multiclass(task) = &self.inner.task { task.set(scores) } else { None }
    }

    fn softmax(&self, outputs: &[f32]) -> Result<Array2<f64>> {
        self.require(&[TaskKind::Multiclass], "a score for each class")?;
        let width = self.classes().len();
        let scores: Vec<Vec<f64>> = outputs.chunks(width).map(multiclass::scores).collect();
        Ok(Array2::from_shape_fn((scores.len(), width), |(row, class)| scores[row][class]))
    }

    /// (rows, judged outputs), row-major.
    fn outputs(&self, inputs: ArrayView2<'_, f64>) -> Result<Vec<f32>> {
        let columns = &self.inner.schema.inputs;
        if inputs.ncols() != columns.len() {
            let (takes, given) = (columns.len(), inputs.ncols());
            return Err(Error::usage(format!("the model takes {takes} inputs, but the rows have {given}")));
        }
        let stored = |InputColumn { kind, .. }: &InputColumn, value: f64| match kind {
            ColumnKind::Number { offset } => (value - offset) as f32,
            ColumnKind::Category { .. } => value as f32,
            ColumnKind::Date { origin, .. } => minutes(value, *origin),
        };
        let inputs =
            Array2::from_shape_fn(inputs.dim(), |(row, column)| stored(&columns[column], inputs[[row, column]]));
        if let Some(((row, column), _)) = inputs.indexed_iter().find(|(_, value)| value.is_infinite()) {
            return Err(Error::failure(format!("the input at [{row}, {column}] is beyond the limit of 3.4e38"))
                .cure("Use NaN for a missing value."));
        }
        Ok(self.inner.outputs(&inputs, self.inner.task.judged_outputs()))
    }

    /// Scores each row of a sample file, whose columns are found by name.
    pub fn predict_file(&self, path: impl AsRef<Path>) -> Result<Vec<Prediction>> {
        self.predict_samples(&Samples::from_files([path]))
    }

    /// Scores each row of samples that need no label, and whose columns are found by name.
    pub fn predict_samples(&self, samples: &Samples<'_>) -> Result<Vec<Prediction>> {
        Ok(self.predictions(&self.outputs_of(samples)?))
    }

    fn outputs_of(&self, samples: &Samples<'_>) -> Result<Vec<f32>> {
        let wanted = Wanted::Inputs { copy: Vec::new() };
        let mut reader = Reader::open(&samples.0, &self.inner.schema, &InputSpec::default(), wanted)?;
        let mut outputs = Vec::new();
        while let Some(chunk) = reader.next_chunk(self.inner.chunk_rows(0))? {
            outputs.extend(self.inner.outputs(&chunk.inputs, self.inner.task.judged_outputs()));
        }
        Ok(outputs)
    }

    fn predictions(&self, outputs: &[f32]) -> Vec<Prediction> {
        outputs.chunks(self.inner.task.judged_outputs()).map(|outputs| self.inner.task.prediction(outputs)).collect()
    }
}

impl Session {
    /// Writes what `seedscan predict` does, in flat memory; `-` is stdout. Of the settings it takes those that read
    /// samples, `copy` and `raw`.
    pub fn write_predictions(
        &self,
        model: &Model,
        samples: &Samples<'_>,
        settings: &Settings,
        path: impl AsRef<Path>,
    ) -> Result<()> {
        model.objective(&settings.choices)?;
        if settings.raw {
            model.require(&[TaskKind::Binary, TaskKind::Multiclass], "--raw")?;
        }
        if model.lacks_cutoff() {
            self.emit(Event::Warning(
                "the model has no cutoff, so `predicted` is empty; `seedscan calibrate` chooses one",
            ));
        }
        let wanted = Wanted::Inputs { copy: settings.copy.clone() };
        let mut reader = Reader::open(&samples.0, &model.inner.schema, &settings.choices.input, wanted)?;
        let mut output = Output::create(Some(path.as_ref()))?;
        let shown = if settings.raw { Shown::Outputs } else { Shown::Scores };
        let unscored =
            self.guarded(|| report::predictions::write(&model.inner, &mut reader, shown, &self.machine, &mut output))?;
        output.finish()?;

        let profile = reader.finish();
        self.notify(&profile.notices);
        self.notify(profile.blank_inputs(model.inner.encoder.complete_columns()).as_slice());
        if unscored > 0 {
            let rows = counted(unscored, "row");
            let warning = format!(
                "the score of {rows} is empty: this network cannot take missing or huge values, so fill them in"
            );
            self.emit(Event::Warning(&warning));
        }
        Ok(())
    }
}
