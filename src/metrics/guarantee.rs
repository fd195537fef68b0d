//! Cutoffs that hold on new data: Neyman-Pearson order statistics (Tong, Feng and Li, 2018).

use super::{ByClass, Cutoff, Rates, Roc, Scale, Target, binomial};
use crate::{
    Error, Result,
    text::{count, exact},
};

/// A promise that an FPR or FNR holds on new data with some probability.
#[derive(Clone, Copy, Debug)]
pub struct Guarantee {
    target: Target,
    rate: f64,
    confidence: f64,
}

impl Guarantee {
    pub fn new(target: Target, rates: Rates, confidence: f64) -> Result<Self> {
        if !(confidence > 0.0 && confidence < 1.0) {
            return Err(Error::usage("--confidence must lie between 0 and 1").cure("Use a value such as 0.95."));
        }
        if rates == Rates::All {
            return Err(Self::refuse_with("--rates all"));
        }
        match target.held_rate() {
            Some(rate) if rate > 0.0 => Ok(Self { target, rate, confidence }),
            _ => {
                Err(Error::usage(format!("--confidence cannot guarantee {target}"))
                    .cure("Give an --fpr or --fnr above 0."))
            }
        }
    }

    pub fn refuse_with(obstacle: &str) -> Error {
        Error::usage(format!("--confidence cannot be used with {obstacle}"))
            .cure("Its proof needs the independent, unweighted rows of one class; drop one of the two.")
    }

    /// The most errors that the held class may have among `rows`.
    pub fn allowed_errors(self, rows: ByClass<u64>) -> Result<u64> {
        let (rows, class) = match self.target {
            Target::Fpr(_) => (rows.negative, "negative"),
            _ => (rows.positive, "positive"),
        };
        let holds = |errors| binomial::cdf(errors, rows, self.rate) <= 1.0 - self.confidence;
        if !holds(0) {
            let needed = (libm::log1p(-self.confidence) / libm::log1p(-self.rate)).ceil() as u64;
            let (target, confidence) = (self.target, exact(self.confidence));
            let (needed, rows) = (count(needed), count(rows));
            return Err(Error::failure(format!(
                "{target} --confidence {confidence} needs at least {needed} {class} calibration rows, and there are {rows}"
            ))
            .cure("Calibrate on more rows (a larger --calibration-fraction, or a larger file), or ask for less."));
        }
        let (mut allowed, mut too_many) = (0, rows);
        while too_many - allowed > 1 {
            let middle = allowed.midpoint(too_many);
            *if holds(middle) { &mut allowed } else { &mut too_many } = middle;
        }
        Ok(allowed)
    }

    /// `roc` must be of unweighted rows that took no part in scaling, training or ranking.
    pub fn cutoff(self, roc: &Roc, scale: Scale) -> Result<Cutoff> {
        let all = roc.confusion(0);
        let allowed =
            self.allowed_errors(ByClass { negative: all.negatives() as u64, positive: all.positives() as u64 })?;
        let on_these_rows = match self.target {
            Target::Fpr(_) => Target::Fpr(allowed as f64 / all.negatives()),
            _ => Target::Fnr(allowed as f64 / all.positives()),
        };
        Ok(on_these_rows.cutoff(roc, Rates::Class, scale))
    }
}
