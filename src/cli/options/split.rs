//! The flags that say how rows are divided and thinned.

use std::path::PathBuf;

use super::values;
use crate::{
    Result,
    spec::{SplitOrder, SplitSpec, TestRule, ValidationRule},
};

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

    /// Set this share of the rows aside to choose the cutoff for --confidence [default: 0.2]
    #[arg(long, value_name = "SHARE", value_parser = values::rate)]
    pub calibration_fraction: Option<f64>,

    /// How rows are given to the sides [default: stratified]
    #[arg(long, value_name = "HOW")]
    pub split: Option<Order>,

    /// Keep the rows that share a value of this column on one side
    #[arg(long, value_name = "COL")]
    pub group: Option<String>,

    /// Decides the split and the thinning [default: 0]
    #[arg(long, value_name = "SEED")]
    pub split_seed: Option<u64>,

    /// Keep at most this many training rows, thinning the common class first [default: 100k for scan, all for train]
    #[arg(long, value_name = "N|all", value_parser = max_samples)]
    pub max_samples: Option<MaxSamples>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Order {
    /// At random, with each class in the same shares
    Stratified,
    /// Training, validation, calibration and test rows in file order
    Ordered,
}

#[derive(Clone, Copy, Debug)]
pub enum MaxSamples {
    All,
    Rows(u64),
}

fn max_samples(text: &str) -> Result<MaxSamples, String> {
    if text.eq_ignore_ascii_case("all") { Ok(MaxSamples::All) } else { values::count(text).map(MaxSamples::Rows) }
}

impl SplitArgs {
    /// Overrides what was given, and leaves the rest of `base`.
    pub fn apply(&self, base: SplitSpec) -> Result<SplitSpec> {
        let validation = (self.validation.clone().map(ValidationRule::File))
            .or(self.validation_fraction.map(ValidationRule::Fraction))
            .or(self.folds.map(ValidationRule::Folds));
        let test_share = |share| if share == 0.0 { TestRule::None } else { TestRule::Fraction(share) };
        let test = self.test.clone().map(TestRule::File).or(self.test_fraction.map(test_share));
        let options = SplitSpec {
            validation: validation.unwrap_or(base.validation),
            test: test.unwrap_or(base.test),
            calibration_fraction: self.calibration_fraction.or(base.calibration_fraction),
            order: match self.split {
                Some(Order::Stratified) => SplitOrder::Stratified,
                Some(Order::Ordered) => SplitOrder::Ordered,
                None => base.order,
            },
            group: self.group.clone().or(base.group),
            seed: self.split_seed.unwrap_or(base.seed),
            max_samples: match self.max_samples {
                Some(MaxSamples::All) => None,
                Some(MaxSamples::Rows(rows)) => Some(rows),
                None => base.max_samples,
            },
            target_rate: base.target_rate,
        };
        options.check()?;
        Ok(options)
    }

    /// The sample files that these flags name.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.validation.iter().chain(&self.test)
    }
}
