//! A model, and what it can do at once.

use std::path::PathBuf;

use numpy::{
    IntoPyArray, PyArray2, PyReadonlyArray2,
    ndarray::{Array2, Axis},
};
use pyo3::{exceptions::PyValueError, prelude::*};
use seedscan::{Prediction, internal::as_written};

use crate::checked;

#[pyclass(module = "seedscan._native", frozen)]
pub struct Model(pub seedscan::Model);

#[derive(FromPyObject)]
pub enum Rows<'py> {
    Doubles(PyReadonlyArray2<'py, f64>),
    Singles(PyReadonlyArray2<'py, f32>),
}

#[pymethods]
impl Model {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        checked(|| seedscan::Model::from_json(json)).map(Self)
    }

    /// A pickle holds the model file, which every later version opens.
    fn __getnewargs__(&self) -> PyResult<(String,)> {
        checked(|| self.0.to_json()).map(|json| (json,))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| checked(|| seedscan::Model::load(path))).map(Self)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| checked(|| self.0.save(path)))
    }

    fn inspect(&self, json: bool) -> PyResult<String> {
        checked(|| self.0.inspect(json))
    }

    fn tagged(&self, key: &str, value: &str) -> Self {
        Self(self.0.clone().tagged(key, value))
    }

    /// What `Work.answers` gives, without its threads and warnings. The model's inputs are at `places` in the rows.
    fn answers<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'py>,
        places: Vec<usize>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let answers = checked(|| {
            let inputs = match rows {
                Rows::Doubles(rows) => rows.as_array().select(Axis(1), &places),
                Rows::Singles(rows) => rows.as_array().select(Axis(1), &places).mapv(as_written),
            };
            if !self.0.classes().is_empty() {
                return self.0.class_scores(inputs.view());
            }
            let cells: Vec<Vec<f64>> = self.0.predict(inputs.view())?.into_iter().map(cells).collect();
            Ok(Array2::from_shape_fn((cells.len(), cells.first().map_or(0, Vec::len)), |(row, place)| {
                cells[row][place]
            }))
        })?;
        Ok(answers.into_pyarray(py))
    }

    /// For each row of class scores.
    fn sets(&self, scores: PyReadonlyArray2<'_, f64>) -> PyResult<Vec<Vec<usize>>> {
        let sets = checked(|| {
            Ok(scores.as_array().rows().into_iter().map(|row| self.0.set(&row.to_vec())).collect::<Option<_>>())
        })?;
        sets.ok_or_else(|| PyValueError::new_err("the model has no coverage"))
    }
}

fn cells(prediction: Prediction) -> Vec<f64> {
    match prediction.value {
        Some(value) => [value].into_iter().chain(prediction.interval.into_iter().flat_map(<[f64; 2]>::from)).collect(),
        None => vec![prediction.score, prediction.positive.map_or(f64::NAN, f64::from)],
    }
}
