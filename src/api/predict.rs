//! A model's answers for new samples.

use std::{path::Path, sync::Arc};

use ndarray::{Array2, ArrayView2};

use super::{Event, Model, Samples, Session, Settings};
use crate::{
    Error, Frame, Prediction, Result,
    explain::{Reasons, WARNING_ROWS, warn_of_drift},
    frame::FrameWriter,
    model::{self, Subset, Summary},
    notice::Notice,
    report::predictions::{self, Layout},
    schema::{Chunk, Reader, Wanted},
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

    /// For a regression: a row of its [`Model::quantiles`] for each row of the samples.
    pub fn quantiles_of(&self, samples: &Samples<'_>) -> Result<Array2<f64>> {
        self.require(&[TaskKind::Regression], "a quantile")?;
        let (outputs, Task::Regression(task)) = (self.outputs_of(samples)?, &self.inner.task) else { unreachable!() };
        let values =
            Vec::from_iter(outputs.chunks(2).flat_map(|it| task.quantile_values(it)).map(|it| it + task.offset));
        let width = task.quantiles.len();
        Ok(Array2::from_shape_fn((outputs.len() / 2, width), |(row, place)| values[row * width + place]))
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

    /// (rows, scored outputs), row-major.
    fn outputs(&self, inputs: ArrayView2<'_, f64>) -> Result<Vec<f32>> {
        self.inner.schema.refuse_ragged()?;
        let columns = &self.inner.schema.inputs;
        if inputs.ncols() != columns.len() {
            let (takes, given) = (columns.len(), inputs.ncols());
            return Err(Error::usage(format!("the model takes {takes} inputs, but the rows have {given}")));
        }
        let inputs = Array2::from_shape_fn(inputs.dim(), |(row, column)| columns[column].cell(inputs[[row, column]]));
        if let Some(((row, column), _)) = inputs.indexed_iter().find(|(_, value)| value.is_infinite()) {
            return Err(Error::failure(format!("the input at [{row}, {column}] is beyond the limit of 3.4e38"))
                .cure("Use NaN for a missing value."));
        }
        let exposures = self.inner.schema.exposure().into_iter().flat_map(|input| inputs.column(input));
        if let Some(row) = exposures.into_iter().position(|&it| it.is_nan() || it <= 0.0) {
            return Err(
                Error::failure(format!("the exposure of row {row} is not above 0")).cure("Give it a positive one.")
            );
        }
        Ok(self.inner.outputs(&inputs.into(), self.inner.task.scored_outputs()))
    }

    /// Scores each row of samples that need no label, and whose columns are found by name.
    pub fn predict_samples(&self, samples: &Samples<'_>) -> Result<Vec<Prediction>> {
        Ok(self.predictions(&self.outputs_of(samples)?))
    }

    fn outputs_of(&self, samples: &Samples<'_>) -> Result<Vec<f32>> {
        let wanted = Wanted::Inputs { copy: Vec::new() };
        let mut reader = self.inner.open(&samples.0, &InputSpec::default(), wanted)?;
        let mut outputs = Vec::new();
        while let Some(chunk) = reader.next_chunk(self.inner.chunk_rows(0))? {
            outputs.extend(self.inner.outputs(&chunk.inputs, self.inner.task.scored_outputs()));
        }
        Ok(outputs)
    }

    fn predictions(&self, outputs: &[f32]) -> Vec<Prediction> {
        outputs.chunks(self.inner.task.scored_outputs()).map(|outputs| self.inner.task.prediction(outputs)).collect()
    }
}

impl Session {
    /// What `seedscan predict` prints. Of the settings it takes those that read samples, `copy`, `raw`, `reasons` and `adverse`.
    pub fn predict(&self, model: &Model, samples: &Samples<'_>, settings: &Settings) -> Result<Frame> {
        let mut whole = None::<Frame>;
        let notices = self.predict_in_parts(model, samples, settings, |part| {
            match &mut whole {
                Some(whole) => whole.append(&part),
                None => whole = Some(part),
            }
            Ok(())
        })?;
        self.notify(&notices);
        Ok(whole.expect("there is at least one part"))
    }

    /// Hands the same to `take` a part at a time, in flat memory.
    pub fn stream_predictions(
        &self,
        model: &Model,
        samples: &Samples<'_>,
        settings: &Settings,
        take: impl FnMut(Frame) -> Result<()>,
    ) -> Result<()> {
        self.predict_in_parts(model, samples, settings, take).map(|notices| self.notify(&notices))
    }

    /// Writes the same in flat memory, as [`Frame::save`] would.
    pub fn write_predictions(
        &self,
        model: &Model,
        samples: &Samples<'_>,
        settings: &Settings,
        path: impl AsRef<Path>,
    ) -> Result<()> {
        let mut writer = FrameWriter::create(path.as_ref())?;
        let notices = self.predict_in_parts(model, samples, settings, |part| writer.write(&part))?;
        writer.finish().map(|()| self.notify(&notices))
    }

    /// Gives what the samples turned out to need saying.
    pub(super) fn predict_in_parts(
        &self,
        model: &Model,
        samples: &Samples<'_>,
        settings: &Settings,
        write: impl FnMut(Frame) -> Result<()>,
    ) -> Result<Vec<Notice>> {
        model.objective(&settings.choices)?;
        if settings.choices.raw == Some(true) {
            model.require(&[TaskKind::Binary, TaskKind::Multiclass], "--raw")?;
        }
        let is_adverse = settings.choices.adverse == Some(true);
        if is_adverse {
            model.require(&[TaskKind::Binary, TaskKind::Regression], "--adverse")?;
        }
        if model.lacks_cutoff() {
            self.emit(Event::Warning(
                "the model has no cutoff, so `predicted` is empty; `seedscan calibrate` chooses one",
            ));
        }
        let wanted = Wanted::Inputs { copy: settings.choices.copy.clone().unwrap_or_default() };
        let mut reader = model.inner.open(&samples.0, &settings.choices.input, wanted)?;
        let (model, mut first) = (&model.inner, Vec::new());
        let typical =
            |count| Ok(Reasons::new(model, self.typical_row(model, &mut reader, &mut first)?, count, is_adverse));
        let (reasons, shown) = (
            settings.choices.reasons.map(typical).transpose()?,
            if settings.choices.raw == Some(true) { Shown::Outputs } else { Shown::Scores },
        );
        let (layout, mut subset) =
            (Layout { model: Arc::clone(model), shown, reasons }, Subset::new(WARNING_ROWS, model.schema.inputs.len()));
        let unscored =
            self.guarded(|| predictions::write(layout, (first, &mut reader), &mut subset, &self.machine, write))?;

        let profile = reader.finish();
        let mut notices = [&profile.notices, profile.blank_inputs(model.complete_columns()).as_slice()].concat();
        notices.extend(warn_of_drift(model, &subset.inputs()));
        notices.extend((unscored > 0).then(|| {
            let rows = counted(unscored, "row");
            Notice::Warning(format!(
                "the score of {rows} is empty: this network cannot take missing or huge values, so fill them in"
            ))
        }));
        Ok(notices)
    }

    /// A model without a summary has to go by the `first` rows, which are read for that.
    fn typical_row(&self, model: &model::Model, reader: &mut Reader<'_>, first: &mut Vec<Chunk>) -> Result<Vec<f32>> {
        if let Some(summary) = &model.history.summary {
            return Ok(summary.typical_row());
        }
        self.emit(Event::Warning(
            "the model holds no summary of its training rows, so reasons depend on what is typical of the first rows \
             here; give --reference FILE",
        ));
        let mut subset = Subset::new(WARNING_ROWS, model.schema.inputs.len());
        while subset.rows < WARNING_ROWS as u64
            && let Some(chunk) = reader.next_chunk(predictions::REASONED_ROWS)?
        {
            subset.add(&chunk.inputs);
            first.push(chunk);
        }
        let inputs =
            if first.is_empty() { Array2::zeros((1, model.schema.inputs.len())).into() } else { subset.inputs() };
        Ok(Summary::of(&inputs, &model.schema).with_medians(&model.encoder).typical_row())
    }
}
