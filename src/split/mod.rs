//! Dividing rows into training, validation, calibration and test rows, and thinning them, while they stream by.

mod arrays;
mod dealer;
mod load;
mod parts;
mod sampler;
mod samples;
mod store;
#[cfg(test)]
mod tests;
mod thinning;
mod timeline;

pub use load::{load, load_as};
pub use parts::Seated;
pub use sampler::Sampler;
pub use samples::{Dataset, Fingerprints, Part, Samples, Split, Validation};

const PILES: usize = 4;

/// The part of a split that a row goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pile {
    Training,
    Validation,
    Calibration,
    Test,
}

impl Pile {
    const ALL: [Self; PILES] = [Self::Training, Self::Validation, Self::Calibration, Self::Test];

    /// The pile at a `point` from 0 to 1, when the piles are laid end to end.
    fn at(point: f64, shares: crate::spec::Shares) -> Self {
        match 1.0 - point {
            left if left <= shares.test => Self::Test,
            left if left <= shares.test + shares.calibration => Self::Calibration,
            left if left <= shares.test + shares.calibration + shares.validation => Self::Validation,
            _ => Self::Training,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Seat {
    pile: Pile,
    /// For training and validation rows, in case folds are used.
    fold: u8,
}
