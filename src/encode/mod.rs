//! From a sample's columns to the features that a network's first layer sees.
//!
//! Each kind of column has a file, which fits its encoding, lists its features and computes them.

mod category;
mod feature;
mod number;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use feature::Feature;
pub use number::{MOST_BINS, Scaling};

use crate::{
    Result,
    parallel::Machine,
    schema::{ColumnKind, Schema},
    split::Dataset,
};

/// One encoding for each input column, fitted on training rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Encoder {
    pub columns: Vec<Encoding>,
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
}

impl Encoder {
    /// Labels take no part, so folds can share one encoder. Columns are divided among the machine's threads and ranks.
    pub fn fit(dataset: &Arc<Dataset>, machine: &Machine) -> Result<Self> {
        let columns = (0..dataset.schema.inputs.len()).collect();
        let dataset = Arc::clone(dataset);
        let fitted = machine.map(columns, move |column: usize| {
            let rows = &dataset.split.training.rows;
            let cells = rows.iter().map(|&row| dataset.samples.inputs[[row as usize, column]]);
            let present: Vec<f32> = cells.filter(|value| !value.is_nan()).collect();
            let marks_missing = present.len() < rows.len();
            Ok(match &dataset.schema.inputs[column].kind {
                ColumnKind::Number { .. } => Encoding::Number(Scaling::fit(present, marks_missing)),
                ColumnKind::Category { values } => {
                    Encoding::Category { codes: category::fit(&present, values.len()), marks_missing }
                }
            })
        })?;
        Ok(Self { columns: fitted })
    }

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
                Encoding::Number(ref scaling) => {
                    features.push(scaling.feature(column));
                    scaling.marks_missing
                }
                Encoding::Category { ref codes, marks_missing } => {
                    features.extend(category::features(codes, column));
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

    /// For each column, whether training showed it no missing cell. An imported network does not say.
    pub fn complete_columns(&self) -> impl Iterator<Item = bool> {
        self.columns.iter().map(|encoding| match encoding {
            Encoding::Raw => false,
            Encoding::Number(Scaling { marks_missing, .. }) | Encoding::Category { marks_missing, .. } => {
                !marks_missing
            }
        })
    }

    /// Whether each column has an encoding of its kind.
    pub fn suits(&self, schema: &Schema) -> bool {
        self.columns.len() == schema.inputs.len()
            && self.columns.iter().zip(&schema.inputs).all(|(encoding, column)| match (encoding, &column.kind) {
                (Encoding::Raw, ColumnKind::Number { .. }) => true,
                (Encoding::Number(scaling), ColumnKind::Number { .. }) => scaling.is_sound(),
                (Encoding::Category { codes, .. }, ColumnKind::Category { values }) => {
                    category::is_sound(codes, values.len())
                }
                _ => false,
            })
    }
}
