//! Every way to cut a set of outputs without splitting a tie.

use super::{ByClass, confusion::Confusion, is_positive};
use crate::{spec::Rates, task::Truth};

/// Cut `k` calls the `k` highest distinct outputs positive, so cut 0 has the highest cutoff.
#[derive(Clone, Debug)]
pub struct Roc {
    /// Distinct, from high to low.
    outputs: Vec<f32>,
    /// The weight of each class that each cut calls positive.
    called: Vec<ByClass<f64>>,
    pub inflation: ByClass<f64>,
}

impl Roc {
    /// The outputs must be finite.
    pub fn new(outputs: &[f32], truth: &Truth) -> Self {
        let mut order: Vec<u64> =
            outputs.iter().zip(0..).map(|(&output, row)| (u64::from(falling_key(output)) << 32) | row).collect();
        order.sort_unstable();
        let mut sums = ByClass::default();
        let inflation = ByClass { negative: truth.inflation(0), positive: truth.inflation(1) };
        let mut roc = Self { outputs: Vec::new(), called: vec![sums], inflation };
        for tie in order.chunk_by(|a, b| a >> 32 == b >> 32) {
            for row in tie.iter().map(|&key| key as u32 as usize) {
                *if is_positive(truth.targets[row]) { &mut sums.positive } else { &mut sums.negative } +=
                    truth.weight(row);
            }
            roc.outputs.push(outputs[tie[0] as u32 as usize]);
            roc.called.push(sums);
        }
        roc
    }

    pub fn cuts(&self) -> std::ops::Range<usize> {
        0..self.called.len()
    }

    pub fn confusion(&self, cut: usize) -> Confusion {
        let (called, all) = (self.called[cut], self.called[self.outputs.len()]);
        Confusion {
            true_positives: called.positive,
            false_positives: called.negative,
            false_negatives: all.positive - called.positive,
            true_negatives: all.negative - called.negative,
        }
    }

    /// Midway between the outputs on the two sides of a cut, or outside them all.
    pub fn cutoff(&self, cut: usize) -> f64 {
        let output = |place: usize| self.outputs.get(place).copied().map(f64::from);
        let margin = |output: f64| (output.abs() * 1e-6).max(1.0);
        match (cut.checked_sub(1).and_then(output), output(cut)) {
            (Some(above), Some(below)) => above.midpoint(below),
            (Some(lowest), None) => lowest - margin(lowest),
            (None, Some(highest)) => highest + margin(highest),
            (None, None) => 0.0,
        }
    }

    /// The chance that a positive outscores a negative, a tie counting half.
    pub fn auc(&self) -> f64 {
        let strips = self
            .called
            .windows(2)
            .map(|pair| (pair[1].negative - pair[0].negative) * (pair[1].positive + pair[0].positive));
        let all = self.called[self.outputs.len()];
        strips.sum::<f64>() / (2.0 * all.negative * all.positive)
    }

    /// The share of the other class that one of the outputs is rightly ordered against, a tie counting half.
    pub fn placement(&self, output: f32, is_positive: bool) -> f64 {
        let (cut, all) = (self.outputs.partition_point(|&higher| higher > output), self.called[self.outputs.len()]);
        let (above, reached) = (self.called[cut], self.called[cut + 1]);
        match is_positive {
            true => 1.0 - above.negative.midpoint(reached.negative) / all.negative,
            false => above.positive.midpoint(reached.positive) / all.positive,
        }
    }

    /// The mean of the two classes' error rates, where they are nearest.
    pub fn equal_error_rate(&self) -> f64 {
        let rates = self.cuts().map(|cut| self.confusion(cut).rates(Rates::Class, self.inflation));
        let nearest = rates.min_by(|a, b| (a.0 - a.1).abs().total_cmp(&(b.0 - b.1).abs()));
        nearest.map_or(f64::NAN, |(fpr, fnr)| fpr.midpoint(fnr))
    }

    pub fn average_precision(&self) -> f64 {
        let gains = self.cuts().skip(1).map(|cut| {
            let gain = self.called[cut].positive - self.called[cut - 1].positive;
            gain * self.confusion(cut).inflated(self.inflation).precision()
        });
        gains.sum::<f64>() / self.called[self.outputs.len()].positive
    }
}

/// Sorts as an integer from the highest output to the lowest. Adding zero joins −0 to 0.
fn falling_key(output: f32) -> u32 {
    let bits = (output + 0.0).to_bits();
    if bits >> 31 == 1 { bits } else { !bits & (u32::MAX >> 1) }
}
