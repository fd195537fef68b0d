//! The rule that chooses a cutoff.

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    metrics::{ByClass, Guarantee, Rates, Target},
    notice::Notice,
    text::count,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    pub target: Target,
    pub rates: Rates,
    pub confidence: Option<f64>,
}

impl Aim {
    pub fn guarantee(self) -> Result<Option<Guarantee>> {
        self.confidence.map(|confidence| Guarantee::new(self.target, self.rates, confidence)).transpose()
    }

    /// Warns when the `rows` of some `side` are too few for the held rate to allow one error.
    pub fn unresolved(self, rows: ByClass<u64>, side: &str, cure: &str) -> Option<Notice> {
        let (class, held) = match (self.rates, self.target) {
            (Rates::All, _) => ("", rows.negative + rows.positive),
            (_, Target::Fnr(_)) => ("positive ", rows.positive),
            _ => ("negative ", rows.negative),
        };
        let needed = (1.0 / self.target.held_rate().filter(|&rate| rate > 0.0)? - 1e-6).ceil() as u64;
        (needed > held).then(|| {
            let (target, needed, held) = (self.target, count(needed), count(held));
            Notice::Warning(format!(
                "{target} needs at least {needed} {class}{side} rows to allow a single error, and there are {held}, so \
                 it acts as 0 and may not hold on new data; {cure}"
            ))
        })
    }
}
