//! A model's answer for one row.

/// A model's answer for one sample. Each task fills its own fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// From 0 to 1: the chance of the positive class, or of the predicted one among many. An imported network's is its
    /// raw output, and a regression's is NaN.
    pub score: f64,
    /// The network output behind the answer: for classes, log-odds.
    pub output: f64,
    /// For two classes. `None` if the model has no cutoff, or cannot score the sample.
    pub positive: Option<bool>,
    /// For many classes: a place in `Model::classes`.
    pub class: Option<usize>,
    /// For a regression, in the label's units.
    pub value: Option<f64>,
    /// For a regression with a coverage: the lowest and the highest likely value.
    pub interval: Option<(f64, f64)>,
}

impl Prediction {
    pub(super) fn scored(score: f64, output: f32) -> Self {
        Self { score, output: output.into(), positive: None, class: None, value: None, interval: None }
    }
}
