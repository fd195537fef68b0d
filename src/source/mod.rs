//! Where samples come from: tables in files or in memory, read as batches of typed columns.
//!
//! A format is one file that opens a [`Table`]. Text formats are listed in `text`.

mod amount;
mod batch;
mod cell;
mod date;
mod decimal;
mod expected;
mod header;
mod measure;
mod memory;
mod missing;
mod names;
mod notation;
#[cfg(feature = "parquet")]
mod parquet;
mod slot;
mod small;
mod spelling;
mod text;

use std::path::{Path, PathBuf};

use ndarray::ArrayView2;

pub use amount::{conversion, measure_stem};
pub use batch::{Batch, Table};
pub use cell::Cell;
#[cfg(test)]
pub use date::spellings as date_spellings;
pub use date::{DAY_SECONDS, DateStyle, Day, Written, clock_text, day_text, time_text};
pub use expected::Expected;
pub use header::{ColumnType, Declared, FileProfile, Format, Header, MAX_COLUMNS, SPARSE_COLUMN, stays_sparse};

pub use measure::DURATION;
pub use missing::USUAL_MISSING;
pub use names::Names;
#[cfg(feature = "parquet")]
pub use parquet::check_output;
pub use small::{SmallTable, read_small_table};
pub use spelling::{FEW_NUMBERS, Vote, is_impossible_date, like_band, like_date, like_short_code};

use crate::{
    Error, Result, files,
    frame::Columns,
    spec::{HeldOut, InputSpec, ReadingRules},
};

/// Where samples are. Nothing is read until they are used.
#[derive(Clone, Debug)]
pub enum Source<'a> {
    Files(Vec<PathBuf>),
    /// A bare matrix and one truth value for each of its rows.
    Arrays(ArrayView2<'a, f64>, &'a [bool]),
    Columns(Columns),
}

/// Tables that are opened as their turn comes.
pub type Tables<'a> = Box<dyn Iterator<Item = Result<Table<'a>>> + Send + 'a>;

impl From<&HeldOut> for Source<'_> {
    fn from(samples: &HeldOut) -> Self {
        match samples {
            HeldOut::File(path) => Self::files([path.clone()]),
            HeldOut::Columns(columns) => Self::Columns(columns.clone()),
        }
    }
}

impl<'a> Source<'a> {
    pub fn files(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self::Files(paths.into_iter().collect())
    }

    pub fn arrays(inputs: ArrayView2<'a, f64>, labels: &'a [bool]) -> Self {
        Self::Arrays(inputs, labels)
    }

    /// Empty for samples in memory.
    pub fn paths(&self) -> &[PathBuf] {
        if let Self::Files(paths) = self { paths } else { &[] }
    }

    /// The columns of a bare matrix, which is taken as it is, whatever an [`InputSpec`] says.
    pub fn matrix_width(&self) -> Option<usize> {
        if let Self::Arrays(inputs, _) = self { Some(inputs.ncols()) } else { None }
    }

    pub fn can_reread(&self) -> bool {
        self.paths().iter().all(|path| files::can_reread(path))
    }

    /// The first table, and those after it.
    pub fn open(&self, spec: &InputSpec, expected: Expected) -> Result<(Table<'a>, Tables<'a>)> {
        let only = |table| (table, Box::new(std::iter::empty()) as Tables<'a>);
        match self {
            Self::Files(paths) => open_files(paths.clone(), spec.clone(), expected),
            Self::Arrays(inputs, labels) => memory::open_arrays(*inputs, labels).map(only),
            Self::Columns(columns) => memory::open_columns(columns, spec, &expected).map(only),
        }
    }
}

fn open_files<'a>(paths: Vec<PathBuf>, spec: InputSpec, mut expected: Expected) -> Result<(Table<'a>, Tables<'a>)> {
    let is_stdin = |path: &&PathBuf| path.as_os_str() == "-";
    if paths.iter().filter(is_stdin).count() > 1 {
        return Err(Error::usage("stdin is given twice").cure("Give - only once."));
    }
    // A wrong name at the end of the list should not cost the reading of the files before it.
    for path in paths.iter().filter(|path| !is_stdin(path)) {
        path.metadata().map_err(|cause| Error::io("read", path, &cause))?;
    }
    let mut paths = paths.into_iter();
    let first = open_file(&paths.next().ok_or_else(|| Error::usage("no sample files were given"))?, &spec, &expected)?;
    if expected.is_new_table() {
        expected.columns = first.batch.header.columns.all().to_vec();
        expected.first_sparse_index = first
            .batch
            .header
            .declarations
            .iter()
            .find_map(|declared| if let Declared::Sparse(layout) = declared { Some(layout.first) } else { None });
        expected.decimal_mark = (0..expected.columns.len())
            .filter(|_| spec.rules >= ReadingRules::V2)
            .find_map(|it| first.batch.mark_beside_separators(it));
    }
    Ok((first, Box::new(paths.map(move |path| open_file(&path, &spec, &expected)))))
}

fn open_file(path: &Path, spec: &InputSpec, expected: &Expected) -> Result<Table<'static>> {
    #[cfg(feature = "parquet")]
    if parquet::recognises(path) {
        return parquet::open(path, spec);
    }
    text::open(path, spec, expected)
}
