//! The operating point that the user cares about, and the cutoff that meets it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{ByClass, Confusion, Roc};
use crate::{
    Error, Result,
    math::{logit, sigmoid},
    text::exact,
};

/// The operating point: how a cutoff is chosen, and which error is left to minimise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Target {
    /// The least of the larger of FPR and this multiple of FNR.
    Crossover(f64),
    /// The least FNR with at most this FPR.
    Fpr(f64),
    /// The least FPR with at most this FNR.
    Fnr(f64),
    /// The least cost a row, where a false negative costs this many false positives.
    Cost(f64),
    /// This score; the error is FPR + FNR.
    Cutoff(f64),
}

/// What false positives and false negatives are divided by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Rates {
    /// The rows of their own class
    #[default]
    Class,
    /// All rows, as BBTools does
    All,
}

/// What a network's output means, and so how it is shown as a score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    /// The score is its sigmoid.
    LogOdds,
    /// The score is the output, as for imported networks.
    Raw,
}

/// Decisions compare outputs, because scores saturate; `score` is the same cutoff as it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cutoff {
    pub output: f64,
    pub score: f64,
}

impl Scale {
    pub fn score(self, output: f64) -> f64 {
        if self == Self::LogOdds { sigmoid(output) } else { output }
    }

    pub fn cutoff_at_output(self, output: f64) -> Cutoff {
        Cutoff { output, score: self.score(output) }
    }

    pub fn cutoff_at_score(self, score: f64) -> Cutoff {
        // Scores of 0 and 1 have infinite log-odds, which a model file could not hold.
        Cutoff { output: if self == Self::LogOdds { logit(score).clamp(f64::MIN, f64::MAX) } else { score }, score }
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::Crossover(1.0)
    }
}

impl Target {
    /// The flag, without its dashes, and its value.
    pub(crate) fn spelled(self) -> (&'static str, f64) {
        match self {
            Self::Crossover(ratio) => ("crossover", ratio),
            Self::Fpr(rate) => ("fpr", rate),
            Self::Fnr(rate) => ("fnr", rate),
            Self::Cost(ratio) => ("cost", ratio),
            Self::Cutoff(score) => ("cutoff", score),
        }
    }

    pub(crate) fn check(self, scale: Scale) -> Result<()> {
        let (valid, range) = match self {
            Self::Crossover(ratio) | Self::Cost(ratio) => ((1e-12..=1e12).contains(&ratio), "from 1e-12 to 1e12"),
            Self::Fpr(rate) | Self::Fnr(rate) => ((0.0..1.0).contains(&rate), "from 0 to below 1, such as 0.01 or 1%"),
            Self::Cutoff(score) if scale == Scale::Raw => (score.is_finite(), "that is finite"),
            Self::Cutoff(score) => ((0.0..=1.0).contains(&score), "from 0 to 1"),
        };
        if valid {
            Ok(())
        } else {
            Err(Error::usage(format!("{self} is out of range")).cure(format!("Give a value {range}.")))
        }
    }

    /// The rate that is held, if one is.
    pub(crate) fn held_rate(self) -> Option<f64> {
        match self {
            Self::Fpr(rate) | Self::Fnr(rate) => Some(rate),
            _ => None,
        }
    }

    pub(crate) fn error(self, confusion: Confusion, rates: Rates, inflation: ByClass<f64>) -> f64 {
        let (fpr, fnr) = confusion.rates(rates, inflation);
        match self {
            Self::Crossover(ratio) => fpr.max(ratio * fnr),
            Self::Fpr(_) => fnr,
            Self::Fnr(_) => fpr,
            Self::Cost(ratio) => {
                let all = confusion.inflated(inflation);
                (all.false_positives + ratio * all.false_negatives) / all.total()
            }
            Self::Cutoff(_) => fpr + fnr,
        }
    }

    /// `roc` must hold both classes.
    pub(crate) fn cutoff(self, roc: &Roc, rates: Rates, scale: Scale) -> Cutoff {
        // Values that are equal on paper can differ in their last bits.
        let at_most = |value: f64, limit: f64| value <= limit * (1.0 + 1e-13);
        let rates_at = |cut| roc.confusion(cut).rates(rates, roc.inflation);
        let cut = match self {
            Self::Cutoff(score) => return scale.cutoff_at_score(score),
            Self::Fpr(limit) => roc.cuts().rfind(|&cut| at_most(rates_at(cut).0, limit)),
            Self::Fnr(limit) => roc.cuts().find(|&cut| at_most(rates_at(cut).1, limit)),
            Self::Crossover(_) | Self::Cost(_) => {
                let error = |cut| self.error(roc.confusion(cut), rates, roc.inflation);
                let least = roc.cuts().map(error).fold(f64::INFINITY, f64::min);
                roc.cuts().rfind(|&cut| at_most(error(cut), least))
            }
        };
        scale.cutoff_at_output(roc.cutoff(cut.unwrap_or_default()))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (flag, value) = self.spelled();
        write!(out, "--{flag} {}", exact(value))
    }
}
