//! Cutoffs that hold on new data: Neyman-Pearson order statistics (Tong, Feng and Li, 2018).

use super::{ByClass, Cutoff, Roc, Scale};
use crate::{
    Error, Result,
    notice::Notice,
    spec::{Objective, Rates, Target},
    task::binomial,
    text::{count, counted, exact, percent},
};

/// A share of the class that is not held. A third of what is got right counts too.
const NOTABLE_PRICE: f64 = 0.1;

/// A guarantee that an FPR or FNR holds on new data with some probability.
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

    /// Says when the guarantee gives up much of what the same rate without it would get right.
    pub fn price(self, roc: &Roc, scale: Scale) -> Option<Notice> {
        let (all, is_fpr) = (roc.confusion(0), matches!(self.target, Target::Fpr(_)));
        let right = |cutoff: Cutoff| {
            let cut = roc.cuts().rfind(|&cut| roc.cutoff(cut) >= cutoff.output).unwrap_or(0);
            let (fpr, fnr) = roc.confusion(cut).rates(Rates::Class, roc.inflation);
            1.0 - if is_fpr { fnr } else { fpr }
        };
        let (safe, plain) = (right(self.cutoff(roc, scale).ok()?), right(self.target.cutoff(roc, Rates::Class, scale)));
        let rows = ByClass { negative: all.negatives() as u64, positive: all.positives() as u64 };
        let (does, held) = if is_fpr {
            ("finds", counted(rows.negative, "negative calibration row"))
        } else {
            ("clears", counted(rows.positive, "positive calibration row"))
        };
        let (class, errors) =
            (if is_fpr { "positives" } else { "negatives" }, counted(self.allowed_errors(rows).ok()?, "error"));
        (plain - safe > NOTABLE_PRICE.min(plain / 3.0).max(0.02)).then(|| {
            Notice::Warning(format!(
                "--confidence costs much here: the cutoff {does} {} of the {class}, and one without the guarantee {}, \
                 because {held} allow {errors}; a larger --calibration-fraction, or more rows to calibrate on, narrows the gap",
                percent(safe),
                percent(plain)
            ))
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
