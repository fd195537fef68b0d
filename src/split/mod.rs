//! Dividing samples into training, validation, calibration and test rows, and thinning them, while they stream by.
//!
//! Until the end a row is known by its stratum, so no draw depends on what the classes turn out to be.

mod copies;
mod groups;
mod load;
mod near_copies;
mod ordered;
mod parts;
mod rare_values;
mod reservoir;
mod samples;
mod seen;
mod sketch;
mod small_classes;
mod splitter;
mod stratifier;
#[cfg(test)]
mod tests;
mod thinning;
mod timed;
mod timeline;
mod vocabularies;

pub use copies::hash_inputs;
pub use groups::{Grouping, one_of_each, own_group};
pub use load::{load, load_as};
pub use samples::{Dataset, Fingerprints, Part, Samples, Split, Validation};

pub use seen::{Overlap, RowKey, SeenRecord, SeenRows};
pub use sketch::Sketch;

use crate::spec::{Shares, SplitSpec};

const PARTITIONS: usize = 4;

/// The side of a split that a row goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Partition {
    Training,
    Validation,
    Calibration,
    Test,
}

impl Partition {
    /// The partition at a `point` from 0 to 1, when they are laid end to end.
    fn at(point: f64, shares: Shares) -> Self {
        match 1.0 - point {
            left if left <= shares.test => Self::Test,
            left if left <= shares.test + shares.calibration => Self::Calibration,
            left if left <= shares.test + shares.calibration + shares.validation => Self::Validation,
            _ => Self::Training,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Assignment {
    partition: Partition,
    /// For training and validation rows, in case folds are used.
    fold: u8,
}

impl Assignment {
    /// At a `moment` from 0 to 1 of an ordered split, whose folds are consecutive runs of the training rows.
    fn at(moment: f64, spec: &SplitSpec) -> Self {
        let (shares, folds) = (spec.shares(), spec.folds() as f64);
        Self {
            partition: Partition::at(moment, shares),
            fold: (moment / shares.training() * folds).min(folds - 1.0) as u8,
        }
    }
}

impl From<Partition> for Assignment {
    fn from(partition: Partition) -> Self {
        Self { partition, fold: 0 }
    }
}
