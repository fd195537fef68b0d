//! The noise of an AUC, from each row's part in it (DeLong, DeLong and Clarke-Pearson, 1988).

use super::{Roc, is_positive};
use crate::task::{Scored, Truth};

/// For each row, the share of the other class that it is rightly ordered against. Either class's mean is the AUC.
pub fn placements(Scored { outputs, truth }: &Scored) -> Vec<f64> {
    let roc = Roc::new(outputs, truth);
    outputs.iter().zip(&truth.targets).map(|(&output, &target)| roc.placement(output, is_positive(target))).collect()
}

/// The AUC that placements give, or the difference that their differences give, and its standard error.
pub fn mean_placement(values: &[f64], truth: &Truth) -> (f64, f64) {
    let [(_, negative), (mean, positive)] = [false, true].map(|class| {
        let rows = || {
            (0..values.len())
                .filter(|&row| is_positive(truth.targets[row]) == class)
                .map(|row| (truth.weight(row), values[row]))
        };
        let (all, count) = (rows().map(|(weight, _)| weight).sum::<f64>(), rows().count() as f64);
        let mean = rows().map(|(weight, value)| weight * value).sum::<f64>() / all;
        let squares: f64 = rows().map(|(weight, value)| weight * (value - mean) / all).map(|part| part * part).sum();
        (mean, squares * count / (count - 1.0))
    });
    (mean, (negative + positive).sqrt())
}
