//! What the user says about dividing the rows.

use std::path::PathBuf;

use crate::{Error, Result, files, frame::Columns};

/// Below this many rows, one held-out part is too small to rank on, and folds are used by default.
pub const SMALL_TABLE_ROWS: u64 = 10_000;
pub const AUTOMATIC_FOLDS: usize = 5;
pub const AUTOMATIC_FRACTION: f64 = 0.2;
const MAX_FOLDS: usize = 100;

/// How to divide the rows. Fractions are shares of all the rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SplitSpec {
    /// The rows that networks are ranked on.
    pub validation: ValidationRule,
    /// The rows that take part in no choice.
    pub test: TestRule,
    /// The share set aside to choose a guaranteed cutoff.
    pub calibration_fraction: Option<f64>,
    /// Whether rows are drawn at random or taken in file order.
    pub order: SplitOrder,
    /// For an ordered split, the column that gives the order in place of the file.
    pub time_column: Option<String>,
    /// Whether a date or the `time_column` may be the table's timeline.
    pub finds_timeline: bool,
    /// Whether the saved model trains on the validation rows of a `time_column` too.
    pub learns_latest: bool,
    /// A column whose rows of one value stay on one side.
    pub group: Option<String>,
    /// Whether rows with the same inputs stay on one side.
    pub groups_copies: bool,
    /// Whether the rows themselves may show that they belong in groups.
    pub groups_automatically: bool,
    /// Whether the categories that few rows share become one, once the split is known.
    pub pools_rare_values: bool,
    /// Whether calibration rows are for a coverage, and so must keep the shares of the classes.
    pub covers: bool,
    /// Decides the split and the thinning.
    pub seed: u64,
    /// The most training rows to keep.
    pub max_samples: Option<u64>,
    /// The smallest rate that the target must resolve: thinning leaves held-out classes enough for 100 errors at it.
    pub target_rate: Option<f64>,
}

/// Where validation rows come from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ValidationRule {
    /// Five folds for a stratified table of under 10,000 rows, and otherwise a fraction of 0.2.
    #[default]
    Automatic,
    /// This share of the rows.
    Fraction(f64),
    /// Each of this many folds of the training rows in turn.
    Folds(usize),
    /// A file of their own.
    Given(HeldOut),
}

/// Where test rows come from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum TestRule {
    /// There are none.
    #[default]
    None,
    /// This share of the rows.
    Fraction(f64),
    /// A file of their own.
    Given(HeldOut),
}

/// How rows are given to the sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SplitOrder {
    /// At random, with each class in the same shares.
    #[default]
    Stratified,
    /// Training, validation, calibration and test rows in file order.
    Ordered,
}

/// The share of the main files that each held-out part takes.
#[derive(Clone, Copy, Debug)]
pub struct Shares {
    pub validation: f64,
    pub calibration: f64,
    pub test: f64,
}

impl Shares {
    pub fn training(self) -> f64 {
        1.0 - self.test - self.calibration - self.validation
    }
}

impl SplitSpec {
    pub fn shares(&self) -> Shares {
        Shares {
            validation: match self.validation {
                ValidationRule::Automatic => AUTOMATIC_FRACTION,
                ValidationRule::Fraction(share) => share,
                ValidationRule::Folds(_) | ValidationRule::Given(_) => 0.0,
            },
            calibration: self.calibration_fraction.unwrap_or(0.0),
            test: if let TestRule::Fraction(share) = self.test { share } else { 0.0 },
        }
    }

    /// The number of folds to deal the training rows into, in case they are needed.
    pub fn folds(&self) -> usize {
        match self.validation {
            ValidationRule::Folds(folds) => folds,
            ValidationRule::Automatic => AUTOMATIC_FOLDS,
            ValidationRule::Fraction(_) | ValidationRule::Given(_) => 1,
        }
    }

    /// Rows that come in order are validated on later ones, whoever they are of.
    pub fn looks_for_people(&self) -> bool {
        self.groups_automatically && self.group.is_none() && self.order == SplitOrder::Stratified
    }

    /// All that decides which side a row of the main files is on.
    pub fn sides(&self) -> Self {
        let test = if let TestRule::Given(_) = self.test { TestRule::None } else { self.test.clone() };
        let validation = if let ValidationRule::Given(_) = self.validation {
            ValidationRule::Automatic
        } else {
            self.validation.clone()
        };
        Self {
            max_samples: None,
            target_rate: None,
            covers: false,
            learns_latest: false,
            test,
            validation,
            ..self.clone()
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let shares = self.shares();
        let is_share = |share: f64| share > 0.0 && share < 1.0;
        match self.validation {
            ValidationRule::Fraction(share) if !is_share(share) => {
                Err(Error::usage("--validation-fraction must be above 0 and below 1"))
            }
            ValidationRule::Folds(folds) if !(2..=MAX_FOLDS).contains(&folds) => {
                Err(Error::usage(format!("--folds must be from 2 to {MAX_FOLDS}")))
            }
            _ if self.time_column.is_some() && self.order != SplitOrder::Ordered => {
                Err(Error::usage("--time-column cannot be used with --split stratified").cure("Drop one of the two."))
            }
            _ if !(0.0..1.0).contains(&shares.test) => {
                Err(Error::usage("--test-fraction must be at least 0 and below 1"))
            }
            _ if !self.calibration_fraction.is_none_or(is_share) => {
                Err(Error::usage("--calibration-fraction must be above 0 and below 1"))
            }
            _ if shares.training() < 1e-9 => {
                Err(Error::usage("the validation, calibration and test fractions leave no rows to train on")
                    .cure("Make them add up to less than 1."))
            }
            _ if self.max_samples.is_some_and(|rows| rows < 2) => {
                Err(Error::usage("--max-samples must be at least 2, a row of each class"))
            }
            _ => Ok(()),
        }
    }
}

/// Validation or test samples that are apart from the main ones.
#[derive(Clone, Debug)]
pub enum HeldOut {
    File(PathBuf),
    Columns(Columns),
}

impl HeldOut {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => files::display_name(path),
            Self::Columns(_) => "the held-out data in memory".to_owned(),
        }
    }
}

impl PartialEq for HeldOut {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(one), Self::File(other)) => one == other,
            (Self::Columns(one), Self::Columns(other)) => Columns::ptr_eq(one, other),
            _ => false,
        }
    }
}
