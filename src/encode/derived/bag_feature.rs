//! One number from the terms of a text or the entries of a sparse row.

use serde::{Deserialize, Serialize};

use super::{Cells, Derivation, Statistic};
use crate::{graph::Value, ragged::Bag, schema::ColumnKind};

/// Bounds a weighted sum, which the training rows keep near 1.
const LARGEST: f32 = 20.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BagFeature {
    pub source: BagSource,
    /// For a sum: one for each of the first terms, [rounded](crate::math::halves::rounded).
    pub weights: Vec<f32>,
    /// The mean of that sum, which is taken off.
    pub centre: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BagSource {
    /// Of a text, in characters.
    Length,
    Term(u32),
    /// A sum: a principal component.
    Component,
    /// A sum: the input's part of a ridge regression of the label, in standard deviations of that.
    Score {
        statistic: Statistic,
        prior: Prior,
    },
}

/// How far a ridge regression trusts its terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prior {
    pub penalty: f32,
    /// The share of the variance that goes to character n-grams, and not to words. For sparse columns, the share that
    /// is spread evenly, and not by rarity.
    pub fragments: f32,
}

impl BagFeature {
    pub fn new(source: BagSource) -> Self {
        Self { source, weights: Vec::new(), centre: 0.0 }
    }

    pub fn is_sum(&self) -> bool {
        matches!(self.source, BagSource::Component | BagSource::Score { .. })
    }

    /// What an export works out as it reads the cell, and passes to the graph.
    fn read(&self, bag: &Bag) -> f32 {
        match self.source {
            BagSource::Length => bag.length as f32,
            BagSource::Term(term) => bag.value(term),
            BagSource::Component | BagSource::Score { .. } => bag.dot(&self.weights),
        }
    }

    /// A missing cell has no length and no term, and its sums are average.
    pub fn of(&self, bag: Option<&Bag>) -> f32 {
        match bag.map_or(f32::NAN, |bag| self.read(bag)) {
            length if self.source == BagSource::Length => length,
            read if read.is_nan() => 0.0,
            sum if self.is_sum() => Self::bounded(sum - self.centre),
            value => value,
        }
    }

    pub(in crate::encode) fn bounded(sum: f32) -> f32 {
        sum.clamp(-LARGEST, LARGEST)
    }

    /// The terms that it reads, rising.
    pub fn terms(&self) -> impl Iterator<Item = u32> {
        let own = if let BagSource::Term(term) = self.source { Some(term) } else { None };
        (0..).zip(&self.weights).filter(|&(_, &weight)| weight != 0.0).map(|(term, _)| term).chain(own)
    }

    /// For a vocabulary of only the terms at these rising places, which include all that it reads.
    pub fn keep(&mut self, kept: &[u32]) {
        self.weights = kept.iter().map_while(|&term| self.weights.get(term as usize).copied()).collect();
        if let BagSource::Term(term) = &mut self.source {
            *term = kept.partition_point(|it| it < term) as u32;
        }
    }
}

impl Derivation for BagFeature {
    fn apply(&self, cells: Cells<'_>) -> f32 {
        self.of(cells.bag(0))
    }

    fn graph<'g>(&self, cells: &[Value<'g>]) -> Value<'g> {
        match cells[0] {
            length if self.source == BagSource::Length => length,
            sum if self.is_sum() => {
                (sum - f64::from(self.centre)).clamp(f64::from(-LARGEST), f64::from(LARGEST)).unless(sum.is_nan(), 0.0)
            }
            value => value.unless(value.is_nan(), 0.0),
        }
    }

    fn numbers(&self) -> usize {
        self.terms().count() + usize::from(self.is_sum())
    }

    fn suits(&self, inputs: &[&ColumnKind]) -> bool {
        let [ColumnKind::Ragged(vocabulary)] = inputs else { return false };
        let is_fit = match self.source {
            BagSource::Length => vocabulary.is_text(),
            BagSource::Term(term) => (term as usize) < vocabulary.len(),
            BagSource::Component => true,
            BagSource::Score { prior, .. } => prior.penalty > 0.0 && prior.fragments > 0.0 && prior.fragments < 1.0,
        };
        let most = if self.is_sum() { vocabulary.len() } else { 0 };
        is_fit && self.weights.len() <= most && self.weights.iter().chain([&self.centre]).all(|it| it.is_finite())
    }
}
