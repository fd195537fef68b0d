//! Parsed samples in memory, and their split into parts.

use ndarray::Array2;

use super::{Grouping, own_group};
use crate::{
    math::random::mix,
    notice::Notice,
    schema::{Profile, Schema},
    spec::SplitSpec,
    task::Rules,
};

#[derive(Clone, Debug)]
pub struct Samples {
    /// (rows, input columns), row-major: a number minus its column's offset, a category code, or NaN if missing.
    pub inputs: Array2<f32>,
    /// (rows, outputs), row-major, as the label gives them.
    pub targets: Array2<f32>,
    /// Positive and finite.
    pub weights: Option<Vec<f32>>,
    /// A hash of the group of each sample of the main files.
    pub groups: Option<Vec<u64>>,
    /// Each sample's place among the data rows of its file or files, from 1.
    pub origins: Vec<u64>,
}

/// One side of a split.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// Rows of [`Samples`], in file order.
    pub rows: Vec<u32>,
    /// Rows by class number.
    pub kept: Vec<u64>,
    /// The rows that fell on this side before `--max-samples` thinned it.
    pub found: Vec<u64>,
}

/// The rows that candidates are validated on.
#[derive(Clone, Debug)]
pub enum Validation {
    HeldOut(Part),
    /// The training rows, divided into folds: each lists rows of [`Samples`] in file order.
    Folds(Vec<Vec<u32>>),
}

#[derive(Clone, Debug)]
pub struct Split {
    pub training: Part,
    pub validation: Validation,
    pub calibration: Option<Part>,
    pub test: Option<Part>,
}

/// Hashes of parsed samples: a letter, then hexadecimal digits.
#[derive(Clone, Debug, PartialEq)]
pub struct Fingerprints {
    /// All the rows of the main files, whatever the split and the thinning.
    pub main: String,
    /// Their groups, which shape the split but are no part of a sample.
    pub groups: Option<String>,
    pub validation_file: Option<String>,
    pub test_file: Option<String>,
}

/// Everything that training needs from the sample files.
#[derive(Clone, Debug)]
pub struct Dataset {
    pub schema: Schema,
    pub samples: Samples,
    pub split: Split,
    pub grouping: Grouping,
    /// The input that ordered the split.
    pub time_input: Option<usize>,
    pub fingerprints: Fingerprints,
    pub notices: Vec<Notice>,
    /// The validation rows that trained the model which training goes on from, rising.
    pub stale_rows: Vec<u32>,
    /// How the main files were read. Its notices are among `notices`.
    pub profile: Profile,
    /// The spec that gave `split`, with [`ValidationRule::Automatic`](crate::spec::ValidationRule) resolved.
    pub split_spec: SplitSpec,
}

impl Samples {
    /// A row that has no group is one of its own.
    pub fn group(&self, row: u32) -> u64 {
        self.groups.as_ref().and_then(|groups| groups.get(row as usize).copied()).unwrap_or(own_group(row.into()))
    }
}

impl Split {
    /// The rows that train and choose networks.
    pub fn learned(&self) -> impl Iterator<Item = u32> + Clone {
        let validation = if let Validation::HeldOut(part) = &self.validation { &part.rows[..] } else { &[] };
        self.training.rows.iter().chain(validation).copied()
    }
}

impl Dataset {
    /// Up to `most` of the rows that are learned from, with the classes in the shares that they had before thinning.
    pub fn representative_rows(&self, most: usize, task: &dyn Rules) -> Vec<usize> {
        let Part { kept, found, .. } = &self.split.training;
        let stands_for = |row: u32| {
            let class = task.class(self.samples.targets[[row as usize, 0]]);
            kept.get(class).filter(|&&kept| kept > 0).map_or(1.0, |&kept| found[class] as f64 / kept as f64)
        };
        let rows = self.split.learned();
        let step = rows.clone().map(stands_for).fold(rows.clone().map(stands_for).sum::<f64>() / most as f64, f64::max);
        rows.filter(|&row| mix(!u64::from(row)) as f64 / u64::MAX as f64 * step <= stands_for(row))
            .map(|row| row as usize)
            .collect()
    }
}
