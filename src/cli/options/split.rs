//! The flags that say how rows are divided and thinned.

use std::path::PathBuf;

use super::one_of;
use crate::api::program::{Choices, HeldOut, MaxSamples, SplitOrder, TestRule, ValidationRule, values};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Split")]
pub struct SplitArgs {
    /// Rank networks on the samples of this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["validation_fraction", "folds"])]
    pub validation: Option<PathBuf>,

    /// Rank networks on this share of the rows [default: 0.2, or 5 folds below 10,000 rows]
    #[arg(long, value_name = "SHARE", value_parser = values::rate, conflicts_with = "folds")]
    pub validation_fraction: Option<f64>,

    /// Rank networks by cross-validation in this many folds
    #[arg(long, value_name = "K")]
    pub folds: Option<usize>,

    /// Report figures on the samples of this file, which take part in no choice
    #[arg(long, value_name = "FILE", conflicts_with = "test_fraction")]
    pub test: Option<PathBuf>,

    /// Set this share of the rows aside as test rows [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = values::rate)]
    pub test_fraction: Option<f64>,

    /// Set this share of the rows aside for --confidence or --coverage [default: 0.2]
    #[arg(long, value_name = "SHARE", value_parser = values::rate)]
    pub calibration_fraction: Option<f64>,

    /// How rows are given to the sides [default: stratified]
    #[arg(long, value_name = "HOW", value_parser = one_of::<SplitOrder>())]
    pub split: Option<SplitOrder>,

    /// Order the split by this column of dates or numbers, so that the held-out rows are the latest
    #[arg(long, value_name = "COL")]
    pub time_column: Option<String>,

    /// Keep the rows that share a value of this column on one side
    #[arg(long, value_name = "COL")]
    pub group: Option<String>,

    /// Keep all rows that have the same inputs on one side, even those that repeat by chance
    #[arg(long, conflicts_with = "group")]
    pub group_copies: bool,

    /// Do not look for copies, or for rows of one person, to keep on one side
    #[arg(long)]
    pub no_auto_group: bool,

    /// Decides the split and the thinning [default: 0]
    #[arg(long, value_name = "SEED")]
    pub split_seed: Option<u64>,

    /// Keep at most this many training rows, thinning the common class first [default: 100k for scan, all for train]
    #[arg(long, value_name = "N|all", value_parser = values::max_samples)]
    pub max_samples: Option<MaxSamples>,
}

impl SplitArgs {
    pub fn fill(self, choices: Choices) -> Choices {
        let Self { time_column, calibration_fraction, split, group, split_seed, max_samples, .. } = self;
        let validation = (self.validation.map(HeldOut::File).map(ValidationRule::Given))
            .or(self.validation_fraction.map(ValidationRule::Fraction))
            .or(self.folds.map(ValidationRule::Folds));
        let test = self.test.map(HeldOut::File).map(TestRule::Given).or(self.test_fraction.map(TestRule::share));
        let group_copies = self.group_copies.then_some(true);
        Choices {
            validation,
            test,
            time_column,
            calibration_fraction,
            split,
            group,
            group_copies,
            no_auto_group: self.no_auto_group.then_some(true),
            split_seed,
            max_samples,
            ..choices
        }
    }

    /// The sample files that these flags name.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.validation.iter().chain(&self.test)
    }
}
