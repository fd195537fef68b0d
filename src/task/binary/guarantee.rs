//! Cutoffs that hold on new data: Neyman-Pearson order statistics (Tong, Feng and Li, 2018).

use super::{ByClass, Cutoff, Roc, Scale};
use crate::{
    Error, Result,
    spec::{Objective, Rates, Target},
    task::binomial,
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
    pub fn of(Objective { target, confidence, .. }: Objective) -> Option<Self> {
        Some(Self { target, rate: target.held_rate()?, confidence: confidence? })
    }

    /// The most errors that the held class may have among `rows`.
    pub fn allowed_errors(self, rows: ByClass<u64>) -> Result<u64> {
        let (rows, class) = match self.target {
            Target::Fpr(_) => (rows.negative, "negative"),
            _ => (rows.positive, "positive"),
        };
        binomial::allowed_events(rows, self.rate, self.confidence).map_err(|needed| {
            let (target, confidence) = (self.target, exact(self.confidence));
            let (needed, rows) = (count(needed), count(rows));
            Error::failure(format!("{target} --confidence {confidence} needs at least {needed} {class} calibration rows, and there are {rows}"
            ))
            .cure("Calibrate on more rows (a larger --calibration-fraction, or a larger file), or ask for less.")
        })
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
