//! The library's tables, as arrays and lists.

use numpy::{PyArray1, ndarray::Array2};
use pyo3::{IntoPyObjectExt, prelude::*, types::PyDict};
use seedscan::{CellType, Frame};

/// What `pandas.DataFrame` takes.
pub fn to_dict<'py>(py: Python<'py>, frame: &Frame) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    for (place, (name, cell_type)) in frame.columns().iter().enumerate() {
        let cells = || frame.cells(place);
        let integers = match cell_type {
            CellType::Integer | CellType::Unsigned => cells().map(|cell| cell.parse::<i128>().ok()).collect(),
            _ => None::<Vec<i128>>,
        };
        let values = match (cell_type, integers) {
            (_, Some(integers)) => integers.into_bound_py_any(py)?,
            (CellType::Number | CellType::Integer, _) => PyArray1::from_iter(py, frame.numbers(place)).into_any(),
            _ => Vec::from_iter(cells()).into_bound_py_any(py)?,
        };
        columns.set_item(name, values)?;
    }
    Ok(columns)
}

/// The columns that are not text.
pub fn to_matrix(frame: &Frame) -> Array2<f64> {
    let places = (0..frame.columns().len()).filter(|&place| frame.columns()[place].1 != CellType::Text);
    let mut matrix = Array2::zeros((frame.rows(), places.clone().count()));
    for (mut column, place) in matrix.columns_mut().into_iter().zip(places) {
        column.iter_mut().zip(frame.numbers(place)).for_each(|(cell, value)| *cell = value);
    }
    matrix
}
