//! Where labelled samples come from.

use std::path::Path;

use ndarray::ArrayView2;

use crate::source::Source;

/// Labelled samples, in files or in memory. They are read when they are used.
#[derive(Clone, Debug)]
pub struct Samples<'a>(pub(crate) Source<'a>);

impl<'a> Samples<'a> {
    /// Sample files, read as one table in the way that the command line reads them.
    pub fn from_files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(Source::files(paths.into_iter().map(|path| path.as_ref().to_owned())))
    }

    /// One row of numbers for each sample, NaN where one is missing, and whether each sample is positive.
    pub fn from_arrays(inputs: ArrayView2<'a, f64>, labels: &'a [bool]) -> Self {
        Self(Source::arrays(inputs, labels))
    }
}
