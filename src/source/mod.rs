//! Where samples come from.

mod buffer;
mod dialect;
mod expected;
mod header;
mod records;
mod small;
mod split;
mod vectors;

mod table;

use std::path::PathBuf;

use ndarray::ArrayView2;

pub use expected::Expected;
pub use records::{Line, Record};
pub use small::{SmallTable, read_small_table};
pub use vectors::Dims;

pub use table::{EmptyRows, MAX_COLUMNS, Shape, Table, head_rows, too_many_columns};

/// Where samples are. Nothing is read until they are used.
#[derive(Clone, Debug)]
pub enum Source<'a> {
    Files(Vec<PathBuf>),
    Arrays(ArrayView2<'a, f64>, &'a [bool]),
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
        match self {
            Self::Files(paths) => paths,
            Self::Arrays(..) => &[],
        }
    }
}
