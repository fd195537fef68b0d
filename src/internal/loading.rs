//! Loading a sample file, for the benchmark.

use std::path::Path;

use crate::{
    Result,
    data::{self, InputOptions, SplitOptions},
};

/// What loading left in memory.
pub struct Kept {
    pub rows: usize,
    pub inputs: usize,
    pub positives: usize,
}

/// Loads and splits `file` as `scan` does.
pub fn load(file: &Path, max_samples: Option<u64>) -> Result<Kept> {
    let split = SplitOptions { max_samples, ..SplitOptions::default() };
    let samples = data::load(&[file.to_owned()], &InputOptions::default(), &split)?.samples;
    let (rows, inputs) = samples.inputs.dim();
    Ok(Kept { rows, inputs, positives: (0..rows).filter(|&row| samples.is_positive(row)).count() })
}
