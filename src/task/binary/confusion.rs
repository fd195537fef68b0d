//! The four outcomes at a cutoff, and the loss.

use std::ops::Range;

use super::is_positive;
use crate::{
    spec::Rates,
    task::{CHUNK_ROWS, Truth},
};

/// One value for each class.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ByClass<T> {
    pub negative: T,
    pub positive: T,
}

impl ByClass<u64> {
    pub fn rows(truth: &Truth) -> Self {
        let positive = truth.targets.iter().filter(|&&target| is_positive(target)).count() as u64;
        Self { negative: truth.targets.len() as u64 - positive, positive }
    }
}

/// The weight of rows with each outcome: their number, if they have no weights.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Confusion {
    pub true_positives: f64,
    pub false_positives: f64,
    pub false_negatives: f64,
    pub true_negatives: f64,
}

impl Confusion {
    pub fn positives(self) -> f64 {
        self.true_positives + self.false_negatives
    }

    pub fn negatives(self) -> f64 {
        self.false_positives + self.true_negatives
    }

    pub fn total(self) -> f64 {
        self.positives() + self.negatives()
    }

    /// As it would be without thinning.
    pub fn inflated(self, by: ByClass<f64>) -> Self {
        Self {
            true_positives: self.true_positives * by.positive,
            false_positives: self.false_positives * by.negative,
            false_negatives: self.false_negatives * by.positive,
            true_negatives: self.true_negatives * by.negative,
        }
    }

    /// FPR and FNR.
    pub fn rates(self, rates: Rates, inflation: ByClass<f64>) -> (f64, f64) {
        match rates {
            Rates::Class => (self.false_positives / self.negatives(), self.false_negatives / self.positives()),
            Rates::All => {
                let all = self.inflated(inflation);
                (all.false_positives / all.total(), all.false_negatives / all.total())
            }
        }
    }

    pub fn precision(self) -> f64 {
        self.true_positives / (self.true_positives + self.false_positives)
    }
}

/// The outcomes at one cutoff, and each class's summed cross-entropy.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub confusion: Confusion,
    negative_loss: f64,
    positive_loss: f64,
}

impl Tally {
    pub fn of(outputs: &[f32], truth: &Truth, cutoff: f64) -> Self {
        let part = |first: usize| Self::of_part(outputs, truth, first..outputs.len().min(first + CHUNK_ROWS), cutoff);
        (0..outputs.len()).step_by(CHUNK_ROWS).map(part).fold(Self::default(), Self::merge)
    }

    pub fn of_part(outputs: &[f32], truth: &Truth, rows: Range<usize>, cutoff: f64) -> Self {
        let mut tally = Self::default();
        for row in rows {
            let (output, weight) = (f64::from(outputs[row]), truth.weight(row));
            let softplus = crate::math::softplus(output);
            let Self { confusion, negative_loss, positive_loss } = &mut tally;
            let (outcome, loss) = match (is_positive(truth.targets[row]), output >= cutoff) {
                (true, true) => (&mut confusion.true_positives, positive_loss),
                (true, false) => (&mut confusion.false_negatives, positive_loss),
                (false, true) => (&mut confusion.false_positives, negative_loss),
                (false, false) => (&mut confusion.true_negatives, negative_loss),
            };
            *outcome += weight;
            *loss += weight * (softplus - f64::from(truth.targets[row]) * output);
        }
        tally
    }

    pub fn merge(self, other: Self) -> Self {
        let (ours, theirs) = (self.confusion, other.confusion);
        Self {
            confusion: Confusion {
                true_positives: ours.true_positives + theirs.true_positives,
                false_positives: ours.false_positives + theirs.false_positives,
                false_negatives: ours.false_negatives + theirs.false_negatives,
                true_negatives: ours.true_negatives + theirs.true_negatives,
            },
            negative_loss: self.negative_loss + other.negative_loss,
            positive_loss: self.positive_loss + other.positive_loss,
        }
    }

    /// Mean cross-entropy.
    pub fn loss(self, inflation: ByClass<f64>) -> f64 {
        let sum = self.negative_loss * inflation.negative + self.positive_loss * inflation.positive;
        sum / self.confusion.inflated(inflation).total()
    }
}
