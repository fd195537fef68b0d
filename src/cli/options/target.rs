//! The flags that give the operating point.

use super::one_of;
use crate::{
    Target,
    api::program::{Choices, Rates, values},
};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Target")]
pub struct TargetArgs {
    /// Minimise the larger of FPR and M × FNR [default: 1]
    #[arg(long, value_name = "M", value_parser = values::real, group = "target")]
    crossover: Option<f64>,

    /// Hold the false positive rate at or below this, such as 0.01 or 1%
    #[arg(long, value_name = "RATE", value_parser = values::rate, group = "target")]
    fpr: Option<f64>,

    /// Hold the false negative rate at or below this
    #[arg(long, value_name = "RATE", value_parser = values::rate, group = "target")]
    fnr: Option<f64>,

    /// Minimise the cost, where a false negative costs R false positives
    #[arg(long, value_name = "R", value_parser = values::real, group = "target")]
    cost: Option<f64>,

    /// Call scores from this one up positive
    #[arg(long, value_name = "SCORE", value_parser = values::real, group = "target", allow_negative_numbers = true)]
    cutoff: Option<f64>,

    /// What false positives and false negatives are divided by [default: class]
    #[arg(long, value_name = "BY", value_parser = one_of::<Rates>())]
    rates: Option<Rates>,

    /// For many classes or a number: give sets or intervals that hold the truth for this share of rows, such as 0.9
    #[arg(long, value_name = "P", value_parser = values::rate)]
    coverage: Option<f64>,

    /// Make the model's --fpr, --fnr or --coverage hold on new data with this probability, such as 0.95
    #[arg(long, value_name = "P", value_parser = values::rate)]
    confidence: Option<f64>,
}

impl TargetArgs {
    pub fn fill(self, choices: Choices) -> Choices {
        let target = (self.crossover.map(Target::Crossover))
            .or(self.fpr.map(Target::Fpr))
            .or(self.fnr.map(Target::Fnr))
            .or(self.cost.map(Target::Cost))
            .or(self.cutoff.map(Target::Cutoff));
        Choices { target, rates: self.rates, coverage: self.coverage, confidence: self.confidence, ..choices }
    }
}
