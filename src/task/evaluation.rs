//! The full account of a model on some rows.

/// How a model did on labelled samples: the row that `seedscan evaluate` prints.
///
/// A figure is `None` if it is another task's, or where it is undefined: with no cutoff, without one of the classes,
/// or (the intervals) with weighted rows. With weights, the four outcomes are sums of weights.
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
    /// The area under the ROC curve; for many classes, its mean for each against the rest.
    pub auc: Option<f64>,
    /// For two classes, DeLong's 95% interval of `auc`.
    pub auc_interval: Option<(f64, f64)>,
    /// The mean gap between score and share of positives, over tenths of the rows by score.
    pub calibration_error: Option<f64>,
    /// For a cost target: the mean cost of a row, in false positives.
    pub cost: Option<f64>,
    /// The mean of the classes' error rates, where they are nearest.
    pub eer: Option<f64>,
    /// The area under the precision-recall steps.
    pub average_precision: Option<f64>,
    /// Mean cross-entropy, or a regression's loss on the scaled label. Imported networks have none.
    pub loss: Option<f64>,
    /// For many classes: the share of rows whose class is predicted.
    pub accuracy: Option<f64>,
    /// The exact 95% interval of `accuracy`.
    pub accuracy_interval: Option<(f64, f64)>,
    /// The mean of the classes' accuracies.
    pub balanced_accuracy: Option<f64>,
    /// The root of the mean squared error.
    pub rmse: Option<f64>,
    /// The mean absolute error.
    pub mae: Option<f64>,
    /// The share of the label's variance that is explained.
    pub r2: Option<f64>,
    /// The mean of the predicted value less the label.
    pub bias: Option<f64>,
    /// The share of rows whose set or interval holds their label.
    pub coverage: Option<f64>,
    /// The mean number of classes in a set.
    pub set_size: Option<f64>,
    /// The mean width of an interval.
    pub width: Option<f64>,
    /// For a regression with a log link: the mean deviance, in the label's units.
    pub deviance: Option<f64>,
    /// The pinball loss, as a mean over the rows and the quantiles.
    pub pinball: Option<f64>,
    /// For each of the model's quantiles, the share of labels below it.
    pub below_quantiles: Vec<f64>,
}
