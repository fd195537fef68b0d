//! From a sample's columns to the features that a network's first layer sees.

mod feature;
mod fit;

use serde::{Deserialize, Serialize};

pub use feature::Feature;

use crate::schema::{ColumnKind, Schema};

/// The finest division of a column into bins. Coarser ones use some of its knots.
pub const MOST_BINS: usize = 64;

/// One encoding for each input column, fitted on training rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Encoder {
    pub columns: Vec<Encoding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Encoding {
    /// Passed on as it is, as imported networks expect.
    Raw,
    Number(Scaling),
    /// Each of `codes` has a feature, and all other codes share one.
    Category {
        codes: Vec<u32>,
        marks_missing: bool,
    },
}

/// A number `x` becomes `(signed_log((x - median) × scale) - mean) × gain`. A missing one counts as the median.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    pub median: f32,
    pub scale: f32,
    pub mean: f32,
    pub gain: f32,
    pub marks_missing: bool,
    /// Rising values that bound the column's bins; empty if it has too few values for bins.
    pub knots: Vec<f32>,
}

impl Encoder {
    pub fn raw(columns: usize) -> Self {
        Self { columns: vec![Encoding::Raw; columns] }
    }

    /// Every column's plain features, then a ramp across each of up to `bins` bins of each number.
    pub fn features(&self, bins: usize) -> Vec<Feature> {
        let mut features = Vec::new();
        for (column, encoding) in self.columns.iter().enumerate() {
            let marks_missing = match *encoding {
                Encoding::Raw => {
                    features.push(Feature::Raw { column });
                    false
                }
                Encoding::Number(Scaling { median, scale, mean, gain, marks_missing, .. }) => {
                    features.push(Feature::Scaled { column, median, scale, mean, gain });
                    marks_missing
                }
                Encoding::Category { ref codes, marks_missing } => {
                    features.extend(codes.iter().map(|&code| Feature::Category { column, code }));
                    features.push(Feature::OtherCategory { column, named: codes.len() });
                    marks_missing
                }
            };
            features.extend(marks_missing.then_some(Feature::Missing { column }));
        }
        for (column, encoding) in self.columns.iter().enumerate() {
            if let Encoding::Number(scaling) = encoding {
                features.extend(scaling.ramps(column, bins));
            }
        }
        features
    }

    /// Whether each column has an encoding of its kind.
    pub fn suits(&self, schema: &Schema) -> bool {
        self.columns.len() == schema.inputs.len()
            && self.columns.iter().zip(&schema.inputs).all(|(encoding, column)| match (encoding, &column.kind) {
                (Encoding::Raw, ColumnKind::Number { .. }) => true,
                (Encoding::Number(scaling), ColumnKind::Number { .. }) => scaling.is_sound(),
                (Encoding::Category { codes, .. }, ColumnKind::Category { values }) => {
                    codes.is_sorted_by(|a, b| a < b) && codes.iter().all(|&code| (code as usize) < values.len())
                }
                _ => false,
            })
    }
}

impl Scaling {
    fn is_sound(&self) -> bool {
        [self.median, self.scale, self.mean, self.gain].iter().chain(&self.knots).all(|value| value.is_finite())
            && self.knots.is_sorted_by(|a, b| a < b)
    }

    fn ramps(&self, column: usize, bins: usize) -> impl Iterator<Item = Feature> {
        let finest = self.knots.len().saturating_sub(1);
        let bins = bins.min(finest);
        (0..bins).map(move |bin| {
            let [from, to] = [bin, bin + 1].map(|edge| self.knots[edge * finest / bins]);
            let slope = (1.0 / (to - from)).min(f32::MAX);
            Feature::Ramp { column, from, slope, at_median: ((self.median - from) * slope).clamp(0.0, 1.0) }
        })
    }
}
