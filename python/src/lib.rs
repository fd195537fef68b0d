//! `seedscan._native`: the library's API, as the Python package needs it. `seedscan/_native.pyi` has its types.

#![forbid(unsafe_code)]

mod frames;
mod model;
mod results;
mod samples;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        model::Model,
        results::{Found, Frontier},
        samples::Samples,
        work::Work,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn stays_sparse(columns: usize, rows: usize, entries: usize) -> bool {
        seedscan::internal::stays_sparse(columns, rows, entries)
    }

    #[pyfunction]
    fn run_command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| seedscan::internal::run_command_line(arguments))
    }
}

/// `OSError` for a file, and otherwise `ValueError`. A panic has become an error by now, or does so here.
fn checked<T>(work: impl FnOnce() -> seedscan::Result<T>) -> PyResult<T> {
    seedscan::internal::contain_panic(work).map_err(|error| match error.io_kind() {
        Some(kind) => std::io::Error::new(kind, error.to_string()).into(),
        None => pyo3::exceptions::PyValueError::new_err(error.to_string()),
    })
}
