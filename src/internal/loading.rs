//! Loading a sample file, for the benchmark.

use std::path::Path;

use crate::{
    Result,
    source::Source,
    spec::{InputSpec, SplitSpec},
    split,
};

/// What loading left in memory.
pub struct Kept {
    pub rows: usize,
    pub inputs: usize,
    pub positives: usize,
}

/// Loads and splits `file` as `scan` does.
pub fn load(file: &Path, max_samples: Option<u64>) -> Result<Kept> {
    let spec = SplitSpec { max_samples, ..SplitSpec::default() };
    let samples =
        split::load(&Source::files([file.to_owned()]), &InputSpec::default(), &spec, &Default::default())?.samples;
    let (rows, inputs) = samples.inputs.dim();
    Ok(Kept { rows, inputs, positives: samples.targets.iter().filter(|&&target| target == 1.0).count() })
}
