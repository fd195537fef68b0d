//! From a sample's columns to the features that a network's first layer sees.
//!
//! Each kind of column has a file, which fits its encoding, lists its features and computes them.

mod category;
mod date;
mod derived;
mod feature;
mod fit;
mod graph;
mod means;
mod number;

use serde::{Deserialize, Serialize};

pub use date::Cycle;
pub use derived::{Derived, Rule, Teaching};
pub use feature::Feature;
pub use means::{Means, Statistic};
pub use number::{MOST_BINS, Scaling};

use crate::schema::{ColumnKind, Schema};

/// Fitted on training rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Encoder {
    /// One for each input, and then for each derived column.
    pub columns: Vec<Encoding>,
    pub derived: Vec<Derived>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Encoding {
    /// Passed on as it is, as imported networks expect.
    Raw,
    Number(Scaling),
    /// Each of `codes` has a feature, and all other codes share one.
    Category {
        codes: Vec<u32>,
        marks_missing: bool,
    },
    /// Its features are those of its derived columns. `typical` is its median.
    Date {
        typical: f32,
        marks_missing: bool,
    },
}

/// Every column's plain features, then a ramp across each of up to `bins` bins of each number.
pub fn features<'a>(columns: impl Iterator<Item = (usize, &'a Encoding)> + Clone, bins: usize) -> Vec<Feature> {
    let mut features = Vec::new();
    for (column, encoding) in columns.clone() {
        match encoding {
            Encoding::Raw => features.push(Feature::Raw { column }),
            Encoding::Number(scaling) => features.push(scaling.feature(column)),
            Encoding::Category { codes, .. } => features.extend(category::features(codes, column)),
            Encoding::Date { .. } => {}
        }
        features.extend(encoding.marks_missing().then_some(Feature::Missing { column }));
    }
    for (column, encoding) in columns {
        if let Encoding::Number(scaling) = encoding {
            features.extend(scaling.ramps(column, bins));
        }
    }
    features
}

impl Encoding {
    fn marks_missing(&self) -> bool {
        match *self {
            Self::Raw => false,
            Self::Number(Scaling { marks_missing, .. })
            | Self::Category { marks_missing, .. }
            | Self::Date { marks_missing, .. } => marks_missing,
        }
    }

    pub fn unmark_missing(&mut self) {
        if let Self::Number(Scaling { marks_missing, .. })
        | Self::Category { marks_missing, .. }
        | Self::Date { marks_missing, .. } = self
        {
            *marks_missing = false;
        }
    }

    /// With only the knots that bound so many bins.
    pub fn with_bins(&self, bins: usize) -> Self {
        let Self::Number(scaling) = self else { return self.clone() };
        let knots = if bins > 1 { scaling.edges(bins).collect() } else { Vec::new() };
        Self::Number(Scaling { knots, ..*scaling })
    }

    /// How many it stores for a prediction.
    pub fn numbers(&self, has_ramps: bool) -> usize {
        match self {
            Self::Raw => 0,
            Self::Number(scaling) => 4 + if has_ramps { scaling.knots.len() } else { 0 },
            Self::Category { codes, .. } => codes.len(),
            Self::Date { .. } => 1,
        }
    }
}

impl Encoder {
    pub fn raw(columns: usize) -> Self {
        Self { columns: vec![Encoding::Raw; columns], derived: Vec::new() }
    }

    pub fn inputs(&self) -> usize {
        self.columns.len() - self.derived.len()
    }

    pub fn features(&self, bins: usize) -> Vec<Feature> {
        features(self.columns.iter().enumerate(), bins)
    }

    /// The input that a column is, or is derived from.
    pub fn input_of(&self, column: usize) -> usize {
        self.derived.get(column.wrapping_sub(self.inputs())).map_or(column, |derived| derived.input)
    }

    /// The numbers that it takes to derive a column; none for an input.
    pub fn derivation(&self, column: usize) -> usize {
        match self.derived.get(column.wrapping_sub(self.inputs())).map(|derived| &derived.rule) {
            None => 0,
            Some(Rule::Cycle(_)) => 4,
            Some(Rule::Means(means)) => means.table.len(),
        }
    }

    /// For each input, whether training showed it no missing cell. An imported network does not say.
    pub fn complete_columns(&self) -> impl Iterator<Item = bool> {
        self.columns[..self.inputs()].iter().map(|encoding| *encoding != Encoding::Raw && !encoding.marks_missing())
    }

    /// Whether each column has an encoding of its kind.
    pub fn suits(&self, schema: &Schema) -> bool {
        let suits_input = |Derived { input, rule }: &Derived| match (schema.inputs.get(*input).map(|it| &it.kind), rule)
        {
            (Some(ColumnKind::Date { .. }), Rule::Cycle(cycle)) => cycle.is_sound(),
            (Some(kind @ (ColumnKind::Date { .. } | ColumnKind::Category { .. })), Rule::Means(means)) => {
                means.first_day.is_some() == kind.is_date()
                    && !means.table.is_empty()
                    && means.table.iter().all(|it| it.is_finite())
            }
            _ => false,
        };
        let is_sound = |encoding: &Encoding| match encoding {
            Encoding::Raw => true,
            Encoding::Number(scaling) => scaling.is_sound(),
            Encoding::Category { codes, .. } => category::is_sound(codes, date::WEEK_DAYS),
            Encoding::Date { .. } => false,
        };
        self.columns.len() == schema.inputs.len() + self.derived.len()
            && self.derived.iter().all(suits_input)
            && self.columns[schema.inputs.len()..].iter().all(is_sound)
            && !self.features(0).is_empty()
            && self.columns.iter().zip(&schema.inputs).all(|(encoding, column)| match (encoding, &column.kind) {
                (Encoding::Raw, ColumnKind::Number { .. }) | (Encoding::Date { .. }, ColumnKind::Date { .. }) => true,
                (Encoding::Number(scaling), ColumnKind::Number { .. }) => scaling.is_sound(),
                (Encoding::Category { codes, .. }, ColumnKind::Category { values }) => {
                    category::is_sound(codes, values.len())
                }
                _ => false,
            })
    }
}
