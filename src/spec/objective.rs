//! What a model's decisions aim at.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::named;
use crate::{Error, Result, text::exact};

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

named! {
    /// What false positives and false negatives are divided by.
    pub enum Rates {
        /// The rows of their own class
        Class = "class",
        /// All rows, as BBTools does
        All = "all",
    }
}

named! {
    /// The column that orders networks which trained equally long.
    #[derive(Serialize, Deserialize)]
    pub enum RankBy {
        /// What the target minimises
        Error = "error",
        /// The area under the ROC curve
        Auc = "auc",
        /// What training minimises
        Loss = "loss",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Objective {
    pub target: Target,
    pub rates: Rates,
    /// In place of a target, for other tasks: the share of new rows whose truth is in their set or interval.
    pub coverage: Option<f64>,
    /// The probability that the target's rate, or the coverage, holds on new data.
    pub confidence: Option<f64>,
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

    /// An imported network's scores are not probabilities, so its cutoff may be any number.
    pub(crate) fn check(self, scores_are_probabilities: bool) -> Result<()> {
        let (valid, range) = match self {
            Self::Crossover(ratio) | Self::Cost(ratio) => ((1e-12..=1e12).contains(&ratio), "from 1e-12 to 1e12"),
            Self::Fpr(rate) | Self::Fnr(rate) => ((0.0..1.0).contains(&rate), "from 0 to below 1, such as 0.01 or 1%"),
            Self::Cutoff(score) if scores_are_probabilities => ((0.0..=1.0).contains(&score), "from 0 to 1"),
            Self::Cutoff(score) => (score.is_finite(), "that is finite"),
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

    /// At crossover 1, AUC chooses as well as the error does, and flatters the winner less.
    pub(crate) fn rank_by(self) -> RankBy {
        if self == Self::default() { RankBy::Auc } else { RankBy::Error }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (flag, value) = self.spelled();
        write!(out, "--{flag} {}", exact(value))
    }
}

impl Default for Objective {
    fn default() -> Self {
        Self { target: Target::default(), rates: Rates::Class, coverage: None, confidence: None }
    }
}

impl Objective {
    /// Refuses a guarantee that cannot be given.
    pub fn check_guarantee(self) -> Result<()> {
        if self.coverage.is_some_and(|coverage| !(coverage > 0.0 && coverage < 1.0)) {
            return Err(Error::usage("--coverage must lie between 0 and 1").cure("Use a value such as 0.9."));
        }
        let Some(confidence) = self.confidence else { return Ok(()) };
        if !(confidence > 0.0 && confidence < 1.0) {
            return Err(Error::usage("--confidence must lie between 0 and 1").cure("Use a value such as 0.95."));
        }
        if self.rates == Rates::All {
            return self.refuse_guarantee_with("--rates all");
        }
        if self.coverage.is_none() && !self.target.held_rate().is_some_and(|rate| rate > 0.0) {
            return Err(Error::usage(format!("--confidence cannot guarantee {}", self.target))
                .cure("Give an --fpr or --fnr above 0 or, for many classes or a number, a --coverage."));
        }
        Ok(())
    }

    /// Whether it says something of new data, and so needs calibration rows.
    pub fn is_guarantee(self) -> bool {
        self.confidence.or(self.coverage).is_some()
    }

    /// The flag that makes the guarantee.
    pub fn guarantee_flag(self) -> &'static str {
        if self.coverage.is_some() { "--coverage" } else { "--confidence" }
    }

    pub fn refuse_guarantee_with(self, obstacle: &str) -> Result<()> {
        if !self.is_guarantee() {
            return Ok(());
        }
        Err(Error::usage(format!("{} cannot be used with {obstacle}", self.guarantee_flag()))
            .cure("The guarantee needs independent, unweighted rows, counted in their own class; drop one of the two."))
    }
}

/// As flags.
impl fmt::Display for Objective {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.coverage {
            Some(coverage) => write!(out, "--coverage {}", exact(coverage))?,
            None => write!(out, "{}{}", self.target, if self.rates == Rates::All { " --rates all" } else { "" })?,
        }
        self.confidence.iter().try_for_each(|&confidence| write!(out, " --confidence {}", exact(confidence)))
    }
}
