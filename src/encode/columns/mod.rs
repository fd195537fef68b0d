//! The kinds of input column. Each has a file, which fits its encoding, lists its features, and computes them both as a
//! kernel and as a graph.

pub(super) mod category;
pub(super) mod date;
pub(super) mod number;
pub(super) mod periodic;

use serde::{Deserialize, Serialize};

pub use number::{MOST_BINS, Scaling};

use super::{
    Feature, Rule,
    derived::{cycle::WEEK_DAYS, exposure::Exposure},
};
use crate::{schema::ColumnKind, spec::Recipe, split::Dataset};

/// An input's own encoding, and the columns that are derived from it.
pub type Fitted = (Encoding, Vec<(Rule, Encoding)>);

/// From the training rows. Labels only decide whether a category gets an is-known indicator, so folds can share the choice.
pub fn fit(dataset: &Dataset, recipe: &Recipe, input: usize) -> Fitted {
    let present: Vec<f32> = dataset.training_cells(input).filter(|value| !value.is_nan()).collect();
    let marks_missing = present.len() < dataset.split.training.rows.len();
    match &dataset.schema.inputs[input].kind {
        _ if dataset.schema.exposure() == Some(input) => Exposure::fit(&present),
        ColumnKind::Number { .. } => (Encoding::Number(Scaling::fit(present, marks_missing)), Vec::new()),
        ColumnKind::Category { values } => category::fit(dataset, recipe, input, &present, values.len(), marks_missing),
        ColumnKind::Ragged(_) => (Encoding::Ragged { marks_missing }, Vec::new()),
        ColumnKind::Date { .. } => date::fit(dataset, recipe, input, present, marks_missing),
    }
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
    /// It has no features: a network's link reads it.
    Level,
    /// Its features are those of its derived columns.
    Ragged {
        marks_missing: bool,
    },
}

/// Every column's plain features, then the embedding of each number in up to `bins` bins or waves.
pub fn features<'a>(
    columns: impl Iterator<Item = (usize, &'a Encoding)>,
    bins: usize,
    is_periodic: bool,
) -> Vec<Feature> {
    let (mut features, mut embedding) = (Vec::new(), Vec::new());
    for (column, encoding) in columns {
        match encoding {
            Encoding::Raw => features.push(Feature::Raw { column }),
            Encoding::Number(scaling) => {
                match is_periodic {
                    true => embedding.extend(periodic::features(
                        column,
                        features.len(),
                        scaling.ramps(column, bins).count(),
                    )),
                    false => embedding.extend(scaling.ramps(column, bins)),
                }
                features.push(scaling.feature(column));
            }
            Encoding::Category { codes, .. } => features.extend(category::features(codes, column)),
            Encoding::Date { .. } | Encoding::Ragged { .. } | Encoding::Level => {}
        }
        features.extend(encoding.marks_missing().then_some(Feature::Missing { column }));
    }
    [features, embedding].concat()
}

impl Encoding {
    /// Whether it is sound, and is for an input of this `kind`, or else for a derived column.
    pub(super) fn suits(&self, kind: Option<&ColumnKind>) -> bool {
        match (self, kind) {
            (Self::Level, None | Some(ColumnKind::Number { .. }))
            | (Self::Ragged { .. }, Some(ColumnKind::Ragged(_)))
            | (Self::Raw, None | Some(ColumnKind::Number { .. }))
            | (Self::Date { .. }, Some(ColumnKind::Date { .. })) => true,
            (Self::Number(scaling), None | Some(ColumnKind::Number { .. })) => scaling.is_sound(),
            (Self::Category { codes, .. }, Some(ColumnKind::Category { values })) => {
                category::is_sound(codes, values.len())
            }
            (Self::Category { codes, .. }, None) => category::is_sound(codes, WEEK_DAYS),
            _ => false,
        }
    }

    pub(super) fn marks_missing(&self) -> bool {
        match *self {
            Self::Raw | Self::Level => false,
            Self::Number(Scaling { marks_missing, .. })
            | Self::Category { marks_missing, .. }
            | Self::Date { marks_missing, .. }
            | Self::Ragged { marks_missing } => marks_missing,
        }
    }

    pub fn unmark_missing(&mut self) {
        if let Self::Number(Scaling { marks_missing, .. })
        | Self::Category { marks_missing, .. }
        | Self::Date { marks_missing, .. }
        | Self::Ragged { marks_missing } = self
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
            Self::Raw | Self::Level | Self::Ragged { .. } => 0,
            Self::Number(scaling) => 4 + if has_ramps { scaling.knots.len() } else { 0 },
            Self::Category { codes, .. } => codes.len(),
            Self::Date { .. } => 1,
        }
    }
}
