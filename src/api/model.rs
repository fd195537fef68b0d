//! Using a model.

use std::{path::Path, sync::Arc};

use ndarray::{Array2, ArrayView2};

use super::{Samples, samples::some};
use crate::{
    Error, Evaluation, Result, Target,
    metrics::Truth,
    model::{self, Aim, Scored, every_row},
    parallel::{Machine, usable_cores},
    schema::{ColumnKind, InputColumn, Reader, Wanted},
    source::Source,
    spec::InputSpec,
};

/// A classifier: the encoding of the input columns, one or more networks, and a cutoff. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Model(pub(super) Arc<model::Model>);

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
    /// Opens a model file, or a BBTools `.bbnet`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        model::Model::load(path.as_ref()).map(|model| Self(Arc::new(model)))
    }

    /// Writes the model file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.0.save(path.as_ref())
    }

    /// The names of the input columns, in the order that [`Model::predict`] takes them.
    pub fn inputs(&self) -> Vec<&str> {
        self.0.schema.inputs.iter().map(|input| input.name.as_str()).collect()
    }

    /// The number that stands for `text` in a text column of [`Model::inputs`]; `None` for any other column.
    pub fn category_code(&self, input: usize, text: &str) -> Option<f64> {
        match &self.0.schema.inputs.get(input)?.kind {
            ColumnKind::Category { values } => {
                Some(values.iter().position(|it| it == text).unwrap_or(values.len()) as f64)
            }
            ColumnKind::Number { .. } => None,
        }
    }

    /// The lowest score that is called positive. An imported network may have none.
    pub fn cutoff(&self) -> Option<f64> {
        self.0.cutoff.map(|cutoff| cutoff.score)
    }

    /// Scores each row: one number for each of [`Model::inputs`], NaN where it is missing.
    pub fn predict(&self, inputs: ArrayView2<'_, f64>) -> Result<Vec<Prediction>> {
        Ok(self.outputs(inputs)?.into_iter().map(|output| self.prediction(output)).collect())
    }

    /// Scores each row of a sample file, whose columns are found by name.
    pub fn predict_file(&self, path: impl AsRef<Path>) -> Result<Vec<Prediction>> {
        let (files, wanted) = ([path.as_ref().to_owned()], Wanted::Inputs { copy: Vec::new() });
        let mut reader = Reader::open(&Source::files(files), &self.0.schema, &InputSpec::default(), wanted)?;
        let mut predictions = Vec::new();
        while let Some(chunk) = reader.next_chunk(self.0.chunk_rows(0))? {
            let outputs = self.0.first_outputs(&chunk.inputs, &every_row(&chunk.inputs));
            predictions.extend(outputs.into_iter().map(|output| self.prediction(output)));
        }
        Ok(predictions)
    }

    /// Measures the model at its cutoff. The figures are honest only for samples that it has not seen.
    pub fn evaluate(&self, samples: &Samples<'_>) -> Result<Evaluation> {
        let machine = Machine::local(usable_cores())?;
        self.0.evaluate(&self.score(samples, &machine)?, self.0.rates(), &machine)
    }

    /// The same networks, with a cutoff chosen on samples that they have not seen. With a `confidence`, an FPR or FNR
    /// holds on new data with that probability.
    pub fn calibrate(&self, samples: &Samples<'_>, target: Target, confidence: Option<f64>) -> Result<Self> {
        let scored = self.score(samples, &Machine::local(usable_cores())?)?;
        self.0.calibrated(&scored, Aim { target, rates: self.0.rates(), confidence }).map(|model| Self(Arc::new(model)))
    }

    fn score(&self, samples: &Samples<'_>, machine: &Machine) -> Result<Scored> {
        match &samples.0 {
            Source::Files(files) => self.0.score_files(some(files)?, &InputSpec::default(), machine),
            Source::Arrays(inputs, labels) if inputs.nrows() != labels.len() => {
                Err(Error::usage(format!("there are {} rows of inputs, but {} labels", inputs.nrows(), labels.len())))
            }
            Source::Arrays(inputs, labels) => Scored::new(
                self.outputs(inputs.view())?,
                Truth::new(labels.iter().copied().map(f32::from).collect(), None),
            ),
        }
    }

    fn outputs(&self, inputs: ArrayView2<'_, f64>) -> Result<Vec<f32>> {
        let columns = &self.0.schema.inputs;
        if inputs.ncols() != columns.len() {
            return Err(Error::usage(format!(
                "the model takes {} inputs, but the rows have {}",
                columns.len(),
                inputs.ncols()
            )));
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
        Ok(self.0.first_outputs(&inputs, &every_row(&inputs)))
    }

    fn prediction(&self, output: f32) -> Prediction {
        Prediction { score: self.0.scale.score(output.into()), output: output.into(), positive: self.0.decide(output) }
    }
}
