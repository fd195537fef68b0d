//! The full account of a model on some rows.

use super::{Cutoff, Rates, Roc, Scale, Tally, Truth, binomial};

/// How a model did on labelled samples: the row that `seedscan evaluate` prints.
///
/// A figure is `None` where it is undefined: with no cutoff, without one of the classes, or (the intervals) with
/// weighted rows. With weights, the four outcomes are sums of weights.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// The number of rows.
    pub rows: u64,
    /// The number of positive rows.
    pub positives: u64,
    /// The lowest score that is called positive.
    pub cutoff: Option<f64>,
    /// Positives called positive.
    pub true_positives: Option<f64>,
    /// Negatives called positive.
    pub false_positives: Option<f64>,
    /// Positives called negative.
    pub false_negatives: Option<f64>,
    /// Negatives called negative.
    pub true_negatives: Option<f64>,
    /// The false positive rate.
    pub fpr: Option<f64>,
    /// The false negative rate.
    pub fnr: Option<f64>,
    /// The exact 95% interval of `fpr`.
    pub fpr_interval: Option<(f64, f64)>,
    /// The exact 95% interval of `fnr`.
    pub fnr_interval: Option<(f64, f64)>,
    /// The share of positives called positive.
    pub sensitivity: Option<f64>,
    /// The share of negatives called negative.
    pub specificity: Option<f64>,
    /// The share of rows called positive that are.
    pub precision: Option<f64>,
    /// The area under the ROC curve.
    pub auc: Option<f64>,
    /// The mean of the classes' error rates, where they are nearest.
    pub eer: Option<f64>,
    /// The area under the precision-recall steps.
    pub average_precision: Option<f64>,
    /// Mean cross-entropy; imported networks have none.
    pub loss: Option<f64>,
}

impl Evaluation {
    /// `tally` is at `cutoff`, if there is one.
    pub(crate) fn new(
        truth: &Truth,
        roc: &Roc,
        tally: Tally,
        cutoff: Option<Cutoff>,
        rates: Rates,
        scale: Scale,
    ) -> Self {
        let defined = |value: f64| value.is_finite().then_some(value);
        let at_cutoff = |value: f64| cutoff.and(defined(value));
        let counts = tally.confusion;
        let (fpr, fnr) = counts.rates(rates, truth.inflation);
        let interval = |errors: f64, class: f64| {
            let trials = if rates == Rates::All { counts.total() } else { class };
            let countable = cutoff.is_some() && truth.weights.is_none() && trials > 0.0;
            countable.then(|| binomial::interval(errors as u64, trials as u64))
        };
        Self {
            rows: truth.targets.len() as u64,
            positives: truth.rows().positive,
            cutoff: cutoff.map(|cutoff| cutoff.score),
            true_positives: at_cutoff(counts.true_positives),
            false_positives: at_cutoff(counts.false_positives),
            false_negatives: at_cutoff(counts.false_negatives),
            true_negatives: at_cutoff(counts.true_negatives),
            fpr: at_cutoff(fpr),
            fnr: at_cutoff(fnr),
            fpr_interval: interval(counts.false_positives, counts.negatives()),
            fnr_interval: interval(counts.false_negatives, counts.positives()),
            sensitivity: at_cutoff(counts.true_positives / counts.positives()),
            specificity: at_cutoff(counts.true_negatives / counts.negatives()),
            precision: at_cutoff(counts.inflated(truth.inflation).precision()),
            auc: defined(roc.auc()),
            eer: defined(roc.equal_error_rate()),
            average_precision: defined(roc.average_precision()),
            loss: defined(tally.loss(truth.inflation)).filter(|_| scale == Scale::LogOdds),
        }
    }
}
