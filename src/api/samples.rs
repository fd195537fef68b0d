//! Where labelled samples come from.

use std::path::{Path, PathBuf};

use ndarray::ArrayView2;

use crate::{
    Result,
    source::Source,
    spec::{InputSpec, SplitSpec},
    split::Dataset,
};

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

    pub(super) fn load(&self, input: &InputSpec, split: &SplitSpec) -> Result<Dataset> {
        crate::split::load(&self.0, input, split)
    }
}

pub(super) fn some(files: &[PathBuf]) -> Result<&[PathBuf]> {
    if files.is_empty() { Err(crate::Error::usage("no sample files were given")) } else { Ok(files) }
}
