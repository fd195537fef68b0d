//! The cutoff that meets a target.

use super::{ByClass, Roc, confusion::Confusion};
use crate::{
    math::{logit, sigmoid},
    notice::Notice,
    spec::{Objective, Rates, Target},
    text::{count, significant},
};

/// What a network's output means, and so how it is shown as a score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// The score is its sigmoid.
    LogOdds,
    /// The score is the output, as for imported networks.
    Raw,
}

/// Decisions compare outputs, because scores saturate; `score` is the same cutoff as it is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cutoff {
    pub output: f64,
    pub score: f64,
}

impl Cutoff {
    /// The score, unless rounding would hide what decides.
    pub fn in_words(self, digits: usize) -> String {
        let score = significant(self.score, digits);
        let is_saturated = self.output != self.score && self.output.abs() < 1e30 && !(1e-6..1.0).contains(&score);
        if is_saturated { format!("log-odds {}", significant(self.output, digits)) } else { score.to_string() }
    }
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

impl Target {
    pub(super) fn error(self, confusion: Confusion, rates: Rates, inflation: ByClass<f64>) -> f64 {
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
    pub(super) fn cutoff(self, roc: &Roc, rates: Rates, scale: Scale) -> Cutoff {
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

/// An `f32` reaches this exactly when it reaches `cutoff`.
pub fn least_f32_from(cutoff: f64) -> f32 {
    let nearest = cutoff as f32;
    if f64::from(nearest) < cutoff { nearest.next_up() } else { nearest }
}

/// Warns when the `rows` of some `side` are too few for the held rate to allow one error.
pub fn unresolved(
    Objective { target, rates, .. }: Objective,
    rows: ByClass<u64>,
    side: &str,
    cure: &str,
) -> Option<Notice> {
    let (class, held) = match (rates, target) {
        (Rates::All, _) => ("", rows.negative + rows.positive),
        (_, Target::Fnr(_)) => ("positive ", rows.positive),
        _ => ("negative ", rows.negative),
    };
    let needed = (1.0 / target.held_rate().filter(|&rate| rate > 0.0)? - 1e-6).ceil() as u64;
    (needed > held).then(|| {
        let (needed, held) = (count(needed), count(held));
        Notice::Warning(format!(
            "{target} needs at least {needed} {class}{side} rows to allow a single error, and there are {held}, so it \
             acts as 0 and may not hold on new data; {cure}"
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cutoff_between_two_neighbours_keeps_them_apart() {
        for low in [-3.0, -1e-45, 0.0, 0.1, 1.0_f32] {
            let (wide, high) = (f64::from(low), low.next_up());
            assert_eq!(least_f32_from(wide), low);
            assert_eq!(least_f32_from(wide.midpoint(high.into())), high);
            assert_eq!(least_f32_from(wide.next_up()), high);
        }
        assert_eq!((least_f32_from(f64::MIN), least_f32_from(f64::MAX)), (f32::MIN, f32::INFINITY));
    }
}
