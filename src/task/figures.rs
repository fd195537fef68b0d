//! The few figures that networks are ranked by.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::spec::{Named, RankBy, named};

named! {
    /// Its word is its column in a ranking.
    pub enum Figure {
        /// The cutoff as an output, which is what decides
        RawCutoff = "raw_cutoff",
        /// The cutoff as a score
        Cutoff = "cutoff",
        /// The false positive rate
        Fpr = "fpr",
        /// The false negative rate
        Fnr = "fnr",
        /// What the task is measured by
        Error = "error",
        /// The area under the ROC curve
        Auc = "auc",
        /// What training minimises
        Loss = "loss",
        /// The mean absolute error
        Mae = "mae",
        /// The share of the label's variance that is explained
        R2 = "r2",
        /// The share of rows whose set or interval holds the truth
        Coverage = "coverage",
        /// The mean number of classes in a set
        SetSize = "set_size",
        /// The mean width of an interval
        Width = "width",
    }
}

/// How good some outputs are. Each task has its own few.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures([Option<f64>; Figure::ALL.len()]);

/// The figures in a task's ranking, and those that it repeats for test rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Columns {
    pub validation: &'static [Figure],
    pub test: &'static [Figure],
}

impl From<RankBy> for Figure {
    fn from(by: RankBy) -> Self {
        match by {
            RankBy::Error => Self::Error,
            RankBy::Auc => Self::Auc,
            RankBy::Loss => Self::Loss,
        }
    }
}

impl Figures {
    pub fn get(&self, figure: Figure) -> Option<f64> {
        self.0[figure as usize]
    }

    /// NaN if the task has no such figure.
    pub fn value(&self, figure: impl Into<Figure>) -> f64 {
        self.get(figure.into()).unwrap_or(f64::NAN)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Figure, f64)> {
        Figure::ALL.iter().filter_map(|&(figure, ..)| Some((figure, self.get(figure)?)))
    }

    pub fn only(&self, wanted: &[Figure]) -> Self {
        self.iter().filter(|(figure, _)| wanted.contains(figure)).collect()
    }

    pub fn mean(all: &[Self]) -> Self {
        let mean = |figure| all.iter().map(|figures| figures.value(figure)).sum::<f64>() / all.len() as f64;
        all.iter().take(1).flat_map(Self::iter).map(|(figure, _)| (figure, mean(figure))).collect()
    }

    /// `Less` if these are the better: by one column, then by AUC, then by loss.
    pub fn compare(&self, other: &Self, by: RankBy) -> Ordering {
        let order = |by: RankBy| match self.value(by).total_cmp(&other.value(by)) {
            rising if by == RankBy::Auc => rising.reverse(),
            rising => rising,
        };
        order(by).then_with(|| order(RankBy::Auc)).then_with(|| order(RankBy::Loss))
    }
}

impl FromIterator<(Figure, f64)> for Figures {
    fn from_iter<I: IntoIterator<Item = (Figure, f64)>>(values: I) -> Self {
        let mut figures = Self::default();
        values.into_iter().for_each(|(figure, value)| figures.0[figure as usize] = Some(value));
        figures
    }
}

impl Figure {
    pub fn limited(self, value: f64) -> f64 {
        value.clamp(self.range().0, self.range().1)
    }

    pub fn range(self) -> (f64, f64) {
        match self {
            Self::RawCutoff => (f64::NEG_INFINITY, f64::INFINITY),
            Self::Cutoff | Self::Fpr | Self::Fnr | Self::Auc | Self::Coverage => (0.0, 1.0),
            Self::R2 => (f64::NEG_INFINITY, 1.0),
            Self::Error | Self::Loss | Self::Mae | Self::SetSize | Self::Width => (0.0, f64::INFINITY),
        }
    }
}
