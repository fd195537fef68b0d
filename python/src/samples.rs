//! Columns from Arrow and from NumPy.

use arrow_array::{
    Array, RecordBatch,
    cast::AsArray,
    types::{Date32Type, Float32Type, Float64Type, Int64Type, TimestampSecondType},
};
use arrow_pyarrow::PyArrowType;
use arrow_schema::{DataType, TimeUnit};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::{exceptions::PyValueError, prelude::*};
use seedscan::Column;

use crate::checked;

const DAY_SECONDS: f64 = 86_400.0;

/// The columns of a table, until they are used.
#[pyclass(module = "seedscan._native")]
#[derive(Default)]
pub struct Samples(Vec<(String, Column)>);

#[derive(FromPyObject)]
pub enum Matrix<'py> {
    Doubles(PyReadonlyArray2<'py, f64>),
    Singles(PyReadonlyArray2<'py, f32>),
    Integers(PyReadonlyArray2<'py, i64>),
}

#[pymethods]
impl Samples {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Takes only the few types that `_columns.py` casts to.
    #[pyo3(signature = (batch, *, are_classes = false, are_categories = false))]
    fn add_arrow(
        &mut self,
        py: Python<'_>,
        batch: PyArrowType<RecordBatch>,
        are_classes: bool,
        are_categories: bool,
    ) -> PyResult<()> {
        let PyArrowType(batch) = batch;
        for (field, array) in batch.schema_ref().fields().iter().zip(batch.columns()) {
            self.0.push((field.name().clone(), py.detach(|| column(array, are_classes, are_categories))?));
        }
        Ok(())
    }

    /// From the three arrays of a CSR matrix.
    fn add_sparse(
        &mut self,
        name: String,
        starts: PyReadonlyArray1<'_, u64>,
        places: PyReadonlyArray1<'_, u32>,
        values: PyReadonlyArray1<'_, f32>,
    ) -> PyResult<()> {
        let (places, values) = (places.as_slice()?, values.as_slice()?);
        let row = |ends: &[u64]| {
            let span = ends[0] as usize..ends[1] as usize;
            Some(places.get(span.clone())?.iter().copied().zip(values.get(span)?.iter().copied()))
        };
        let rows: Option<Vec<_>> = starts.as_slice()?.windows(2).map(row).collect();
        self.0.push((name, Column::sparse(rows.ok_or_else(|| PyValueError::new_err("the sparse matrix is damaged"))?)));
        Ok(())
    }

    fn add_matrix(&mut self, names: Vec<String>, matrix: Matrix<'_>) -> PyResult<()> {
        let columns = match &matrix {
            Matrix::Doubles(it) => by_column(it, Column::numbers),
            Matrix::Singles(it) => by_column(it, Column::singles),
            Matrix::Integers(it) => by_column(it, |values| Column::integers(values.into_iter().map(Some))),
        };
        self.0.extend(names.into_iter().zip(columns?));
        Ok(())
    }
}

impl Samples {
    pub fn take(&mut self) -> Vec<(String, Column)> {
        std::mem::take(&mut self.0)
    }

    pub fn take_samples(&mut self) -> seedscan::Samples<'static> {
        seedscan::Samples::from_columns(self.take())
    }
}

/// Goes through a few rows at a time, so that a row-major matrix is read from memory only once.
fn by_column<T: numpy::Element + Copy>(
    matrix: &PyReadonlyArray2<'_, T>,
    column: fn(Vec<T>) -> Column,
) -> PyResult<Vec<Column>> {
    let (py, matrix) = (matrix.py(), matrix.as_array());
    let mut columns: Vec<Vec<T>> = (0..matrix.ncols()).map(|_| Vec::with_capacity(matrix.nrows())).collect();
    for rows in matrix.axis_chunks_iter(numpy::ndarray::Axis(0), 256) {
        columns.iter_mut().zip(rows.columns()).for_each(|(all, some)| all.extend(some));
        py.check_signals()?;
    }
    columns.into_iter().map(|values| py.check_signals().map(|()| column(values))).collect()
}

fn column(array: &dyn Array, are_classes: bool, are_categories: bool) -> PyResult<Column> {
    let texts = || array.as_string::<i64>().iter().map(Option::unwrap_or_default);
    let seconds = || array.as_primitive::<TimestampSecondType>().iter().map(|it| it.map_or(f64::NAN, |it| it as f64));
    Ok(match array.data_type() {
        DataType::Float64 => {
            Column::numbers(array.as_primitive::<Float64Type>().iter().map(|it| it.unwrap_or(f64::NAN)))
        }
        DataType::Float32 => {
            Column::singles(array.as_primitive::<Float32Type>().iter().map(|it| it.unwrap_or(f32::NAN)))
        }
        DataType::Int64 => Column::integers(array.as_primitive::<Int64Type>()),
        DataType::Date32 => Column::days(
            array.as_primitive::<Date32Type>().iter().map(|it| it.map_or(f64::NAN, |it| f64::from(it) * DAY_SECONDS)),
        ),
        DataType::Timestamp(TimeUnit::Second, None) => Column::dates(seconds()),
        DataType::Timestamp(TimeUnit::Second, Some(zone)) => checked(|| Column::dates_in_zone(seconds(), zone))?,
        DataType::LargeUtf8 if are_classes => Column::classes(texts()),
        DataType::LargeUtf8 if are_categories => Column::categories(texts()),
        DataType::LargeUtf8 => Column::texts(texts()),
        other => return Err(PyValueError::new_err(format!("a column of type {other} cannot be read"))),
    })
}
