//! Which way each feature goes as the constrained inputs push a prediction up.

use super::{Encoder, Feature};
use crate::schema::{Constraint, Schema};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slope {
    /// It depends on no constrained input.
    Flat,
    Rising,
    Falling,
    /// It may go either way, so nothing may read it.
    Unknown,
}

impl Slope {
    pub fn sign(self) -> f32 {
        match self {
            Self::Rising => 1.0,
            Self::Falling => -1.0,
            Self::Flat | Self::Unknown => 0.0,
        }
    }
}

impl Encoder {
    pub fn slope(&self, schema: &Schema, column: usize) -> Slope {
        let own = |input: usize| match schema.inputs[input].constraint {
            Constraint::Increasing => Slope::Rising,
            Constraint::Decreasing => Slope::Falling,
            Constraint::None | Constraint::Proportional => Slope::Flat,
        };
        match self.inputs_of(column).map(own).find(|&slope| slope != Slope::Flat) {
            Some(_) if column >= self.inputs() => Slope::Unknown,
            slope => slope.unwrap_or(Slope::Flat),
        }
    }

    /// `None` unless some input is monotone.
    pub fn slopes(&self, schema: &Schema, features: &[Feature]) -> Option<Vec<Slope>> {
        let slope = |feature: &Feature| match (feature, self.slope(schema, feature.column())) {
            (Feature::Missing { .. }, _) | (_, Slope::Flat) => Slope::Flat,
            (Feature::Raw { .. } | Feature::Scaled { .. } | Feature::PiecewiseLinear { .. }, slope) => slope,
            _ => Slope::Unknown,
        };
        schema.is_monotone().then(|| features.iter().map(slope).collect())
    }
}
