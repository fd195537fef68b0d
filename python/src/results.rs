//! What a scan or a shrinking gives back.

use pyo3::{prelude::*, types::PyDict};
use seedscan::Kept;

use crate::{checked, frames::to_dict, model::Model};

#[pyclass(module = "seedscan._native", frozen)]
pub struct Found(pub seedscan::Found);

#[pymethods]
impl Found {
    fn model(&self) -> Model {
        Model(self.0.model.clone())
    }

    fn ranking<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        to_dict(py, &self.0.ranking().frame())
    }

    fn importances(&self, py: Python<'_>) -> PyResult<Vec<f64>> {
        py.detach(|| checked(|| self.0.importances()))
    }

    fn report(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| checked(|| self.0.report_html(Kept::InMemory)))
    }
}

#[pyclass(module = "seedscan._native", frozen)]
pub struct Frontier(pub seedscan::Frontier);

#[pymethods]
impl Frontier {
    fn models(&self) -> Vec<Model> {
        self.0.models.iter().cloned().map(Model).collect()
    }

    fn table<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        to_dict(py, &checked(|| self.0.frame(|_| String::new()))?)
    }

    fn report(&self) -> PyResult<String> {
        checked(|| self.0.report_html())
    }
}
