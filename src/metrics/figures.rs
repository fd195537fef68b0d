//! The few figures that networks are ranked by.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::{Cutoff, Rates, Roc, Scale, Tally, Target, Truth};

/// How well log-odds separate the classes of some rows, at one cutoff.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub cutoff: Cutoff,
    pub fpr: f64,
    pub fnr: f64,
    pub error: f64,
    pub auc: f64,
    pub loss: f64,
}

/// The column that orders networks which trained equally long.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RankBy {
    Error,
    Auc,
    Loss,
}

impl Figures {
    /// At the cutoff given, or else at the one that meets the target on these rows. `None` if an output is not finite.
    pub fn measure(
        outputs: &[f32],
        truth: &Truth,
        target: Target,
        rates: Rates,
        given: Option<Cutoff>,
    ) -> Option<Self> {
        if !outputs.iter().all(|output| output.is_finite()) {
            return None;
        }
        let roc = Roc::new(outputs, truth);
        let cutoff = given.unwrap_or_else(|| target.cutoff(&roc, rates, Scale::LogOdds));
        let tally = Tally::of(outputs, truth, cutoff.output);
        let (fpr, fnr) = tally.confusion.rates(rates, truth.inflation);
        let error = target.error(tally.confusion, rates, truth.inflation);
        Some(Self { cutoff, fpr, fnr, error, auc: roc.auc(), loss: tally.loss(truth.inflation) })
    }
}

impl RankBy {
    /// At crossover 1, AUC chooses as well as the error does, and flatters the winner less.
    pub fn default_for(target: Target) -> Self {
        if target == Target::default() { Self::Auc } else { Self::Error }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Auc => "auc",
            Self::Loss => "loss",
        }
    }

    /// `Less` if `a` is the better: by this column, then by AUC, then by loss.
    pub fn compare(self, a: &Figures, b: &Figures) -> Ordering {
        let (by_auc, by_loss) = (b.auc.total_cmp(&a.auc), a.loss.total_cmp(&b.loss));
        let first = match self {
            Self::Error => a.error.total_cmp(&b.error),
            Self::Auc => by_auc,
            Self::Loss => by_loss,
        };
        first.then(by_auc).then(by_loss)
    }
}
