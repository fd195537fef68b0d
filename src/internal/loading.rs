//! Loading a sample file, for the benchmark.

use std::path::Path;

use crate::{
    Result,
    spec::{InputSpec, SplitSpec},
};

/// What loading left in memory.
pub struct Kept {
    pub rows: usize,
    pub inputs: usize,
    pub positives: usize,
}

/// Loads and splits `file` as `scan` does.
pub fn load(file: &Path, max_samples: Option<u64>) -> Result<Kept> {
    let split = SplitSpec { max_samples, ..SplitSpec::default() };
    let samples =
        crate::split::load(&crate::source::Source::files([file.to_owned()]), &InputSpec::default(), &split)?.samples;
    let (rows, inputs) = samples.inputs.dim();
    Ok(Kept { rows, inputs, positives: (0..rows).filter(|&row| samples.is_positive(row)).count() })
}
