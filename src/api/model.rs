//! Using a model.

use std::{path::Path, sync::Arc};

use ndarray::{Array2, ArrayView2};

use super::{Event, ExportFormat, Samples, Session, Settings, session::pretty};
use crate::{
    Error, Result, export,
    files::{self, Output},
    model, report,
    schema::{ColumnKind, InputColumn, Reader, Wanted},
    spec::InputSpec,
    store,
    task::{Shown, Task},
    text::counted,
};

/// A classifier: the encoding of the input columns, one or more networks, and a cutoff. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Model {
    pub(super) inner: Arc<model::Model>,
    /// For messages.
    pub(super) name: String,
}

/// A model's answer for one sample.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// From 0 to 1; an imported network's is its raw output.
    pub score: f64,
    /// The log-odds behind the score.
    pub output: f64,
    /// `None` if the model has no cutoff, or cannot score the sample.
    pub positive: Option<bool>,
}

impl Model {
    pub(super) fn unnamed(inner: Arc<model::Model>) -> Self {
        Self { inner, name: "the model".to_owned() }
    }

    /// Opens a model file, or a BBTools `.bbnet`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { inner: store::model::load(path.as_ref())?.into(), name: files::display_name(path.as_ref()) })
    }

    /// Writes the model file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        store::model::save(&self.inner, path.as_ref())
    }

    /// What it holds, as `seedscan inspect` prints it: in words, or as JSON.
    pub fn inspect(&self, json: bool) -> Result<String> {
        if json { pretty(&report::model::outline(&self.inner)) } else { Ok(report::model::describe(&self.inner)) }
    }

    /// With a tag, which files and exports keep. An empty value removes one.
    #[must_use]
    pub fn tagged(mut self, key: &str, value: &str) -> Self {
        let tags = &mut Arc::make_mut(&mut self.inner).tags;
        tags.insert(key.to_owned(), value.to_owned());
        tags.retain(|_, value| !value.is_empty());
        self
    }

    /// The names of the input columns, in the order that [`Model::predict`] takes them.
    pub fn inputs(&self) -> Vec<&str> {
        self.inner.schema.inputs.iter().map(|input| input.name.as_str()).collect()
    }

    /// The number that stands for `text` in a text column of [`Model::inputs`]; `None` for any other column.
    pub fn category_code(&self, input: usize, text: &str) -> Option<f64> {
        match &self.inner.schema.inputs.get(input)?.kind {
            ColumnKind::Category { values } => {
                Some(values.iter().position(|it| it == text).unwrap_or(values.len()) as f64)
            }
            ColumnKind::Number { .. } => None,
        }
    }

    /// The lowest score that is called positive. An imported network may have none.
    pub fn cutoff(&self) -> Option<f64> {
        let Task::Binary(task) = &self.inner.task;
        task.cutoff.map(|cutoff| cutoff.score)
    }

    /// Scores each row: one number for each of [`Model::inputs`], NaN where it is missing.
    pub fn predict(&self, inputs: ArrayView2<'_, f64>) -> Result<Vec<Prediction>> {
        let columns = &self.inner.schema.inputs;
        if inputs.ncols() != columns.len() {
            let (takes, given) = (columns.len(), inputs.ncols());
            return Err(Error::usage(format!("the model takes {takes} inputs, but the rows have {given}")));
        }
        let stored = |InputColumn { kind, .. }: &InputColumn, value: f64| match kind {
            ColumnKind::Number { offset } => (value - offset) as f32,
            ColumnKind::Category { .. } => value as f32,
        };
        let inputs =
            Array2::from_shape_fn(inputs.dim(), |(row, column)| stored(&columns[column], inputs[[row, column]]));
        if let Some(((row, column), _)) = inputs.indexed_iter().find(|(_, value)| value.is_infinite()) {
            return Err(Error::failure(format!("the input at [{row}, {column}] is beyond the limit of 3.4e38"))
                .cure("Use NaN for a missing value."));
        }
        Ok(self.predictions(&inputs))
    }

    /// Scores each row of a sample file, whose columns are found by name.
    pub fn predict_file(&self, path: impl AsRef<Path>) -> Result<Vec<Prediction>> {
        self.predict_samples(&Samples::from_files([path]))
    }

    /// Scores each row of samples that need no label, and whose columns are found by name.
    pub fn predict_samples(&self, samples: &Samples<'_>) -> Result<Vec<Prediction>> {
        let wanted = Wanted::Inputs { copy: Vec::new() };
        let mut reader = Reader::open(&samples.0, &self.inner.schema, &InputSpec::default(), wanted)?;
        let mut predictions = Vec::new();
        while let Some(chunk) = reader.next_chunk(self.inner.chunk_rows(0))? {
            predictions.extend(self.predictions(&chunk.inputs));
        }
        Ok(predictions)
    }

    fn predictions(&self, inputs: &Array2<f32>) -> Vec<Prediction> {
        let Task::Binary(task) = &self.inner.task;
        let prediction = |output: f32| Prediction {
            score: task.scale.score(output.into()),
            output: output.into(),
            positive: task.decide(output),
        };
        self.inner.outputs(inputs, 1).into_iter().map(prediction).collect()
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
        if model.cutoff().is_none() {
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

        self.notify(&reader.finish().notices);
        if unscored > 0 {
            let rows = counted(unscored, "row");
            let warning = format!(
                "the score of {rows} is empty: this network cannot take missing or huge values, so fill them in"
            );
            self.emit(Event::Warning(&warning));
        }
        Ok(())
    }

    /// The file that `seedscan export` writes. The observer hears where it will not behave as the model does.
    pub fn export(&self, model: &Model, format: ExportFormat) -> Result<Vec<u8>> {
        let (bytes, notices) = export::export(&model.inner, format)?;
        self.notify(&notices);
        Ok(bytes)
    }
}
