//! An encoder's columns as boosted trees take them.

use ndarray::Array2;

use super::{Encoder, Encoding, FeatureSpec};
use crate::forest::Binned;

impl Encoder {
    /// Those of the `spec` that vary in the `rows` of `cells`. Only a category with a feature of its own has a bin.
    pub fn binned(&self, spec: FeatureSpec, cells: &Array2<f32>, rows: &[u32]) -> Vec<Binned> {
        let binned = |(column, encoding): (usize, &Encoding)| {
            let cells = Vec::from_iter(rows.iter().map(|&row| cells[[row as usize, column]]));
            match encoding {
                Encoding::Category { codes, .. } if column < self.inputs() => {
                    Some(Binned::of_categories(column, &cells, codes))
                }
                Encoding::Date { .. } | Encoding::Ragged { .. } | Encoding::Level => None,
                _ => Some(Binned::of_numbers(column, &cells)),
            }
        };
        self.columns_in(spec).filter_map(binned).filter(Binned::varies).collect()
    }
}
