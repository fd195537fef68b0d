//! Where labelled samples come from.

use std::path::{Path, PathBuf};

use ndarray::ArrayView2;

use crate::{
    Result,
    data::{self, Dataset, InputOptions, SplitOptions},
};

/// Labelled samples, in files or in memory. They are read when they are used.
#[derive(Clone, Debug)]
pub struct Samples<'a>(pub(super) Source<'a>);

#[derive(Clone, Debug)]
pub(super) enum Source<'a> {
    Files(Vec<PathBuf>),
    Arrays(ArrayView2<'a, f64>, &'a [bool]),
}

impl<'a> Samples<'a> {
    /// Sample files, read as one table in the way that the command line reads them.
    pub fn from_files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(Source::Files(paths.into_iter().map(|path| path.as_ref().to_owned()).collect()))
    }

    /// One row of numbers for each sample, NaN where one is missing, and whether each sample is positive.
    pub fn from_arrays(inputs: ArrayView2<'a, f64>, labels: &'a [bool]) -> Self {
        Self(Source::Arrays(inputs, labels))
    }

    pub(super) fn load(&self, input: &InputOptions, split: &SplitOptions) -> Result<Dataset> {
        match &self.0 {
            Source::Files(files) => data::load(some(files)?, input, split),
            Source::Arrays(inputs, labels) => data::from_arrays(inputs.view(), labels, split),
        }
    }
}

pub(super) fn some(files: &[PathBuf]) -> Result<&[PathBuf]> {
    if files.is_empty() { Err(crate::Error::usage("no sample files were given")) } else { Ok(files) }
}
