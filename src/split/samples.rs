//! Parsed samples in memory, and their split into parts.

use ndarray::{Array2, Axis};

use super::{Grouping, own_group};
use crate::{
    math::random::mix,
    notice::Notice,
    ragged::Inputs,
    schema::{Profile, Schema},
    spec::SplitSpec,
    task::Rules,
};

#[derive(Clone, Debug)]
pub struct Samples {
    pub inputs: Inputs,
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
    /// The input that is the time of the rows.
    pub timeline: Option<usize>,
    /// The input that the label is an amount over.
    pub exposure: Option<usize>,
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
    /// One sample's inputs.
    pub fn row(&self, row: u32) -> &[f32] {
        self.inputs.row(row as usize).to_slice().expect("samples are row-major")
    }

    pub fn inputs_of(&self, rows: &[u32]) -> Inputs {
        self.inputs.select_rows(rows.iter().map(|&row| row as usize))
    }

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

    /// The same as one part.
    pub fn learned_part(&self) -> Part {
        let mut whole = Part { rows: self.learned().collect(), ..self.training.clone() };
        if let Validation::HeldOut(Part { kept, found, .. }) = &self.validation {
            let counts = whole.kept.iter_mut().zip(kept).chain(whole.found.iter_mut().zip(found));
            counts.for_each(|(rows, more)| *rows += more);
        }
        whole
    }
}

impl Dataset {
    /// Only some of the rows that are learned from, split anew. A row may be on both sides.
    pub fn resplit(&self, training: &[u32], held_out: &[u32], task: &dyn Rules) -> Self {
        let (rows, all) = (Vec::from_iter(training.iter().chain(held_out).map(|&row| row as usize)), &self.samples);
        fn select<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| values[row]).collect()
        }
        let samples = Samples {
            inputs: all.inputs.select_rows(rows.iter().copied()),
            targets: all.targets.select(Axis(0), &rows),
            weights: all.weights.as_ref().map(|weights| select(weights, &rows)),
            groups: all.groups.as_ref().map(|_| rows.iter().map(|&row| all.group(row as u32)).collect()),
            origins: select(&all.origins, &rows),
        };
        let whole = self.split.learned_part();
        let part = |rows: std::ops::Range<usize>| {
            let mut kept = vec![0; whole.kept.len()];
            rows.clone().for_each(|row| kept[task.class(samples.targets[[row, 0]])] += 1);
            let found = kept
                .iter()
                .zip(whole.found.iter().zip(&whole.kept))
                .map(|(kept, (found, all))| kept * found / all.max(&1));
            Part { rows: rows.map(|row| row as u32).collect(), found: found.collect(), kept }
        };
        let (training, validation) = (part(0..training.len()), Validation::HeldOut(part(training.len()..rows.len())));
        Self {
            schema: self.schema.clone(),
            split: Split { training, validation, calibration: None, test: None },
            samples,
            grouping: self.grouping.clone(),
            fingerprints: self.fingerprints.clone(),
            notices: Vec::new(),
            stale_rows: Vec::new(),
            profile: self.profile.clone(),
            split_spec: self.split_spec.clone(),
            ..*self
        }
    }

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
