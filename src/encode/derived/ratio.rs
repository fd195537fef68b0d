//! One number over another. It is missing if either is, or if the quotient is not finite.

use serde::{Deserialize, Serialize};

use super::{Cells, Derivation, Derived, Generator, Rule};
use crate::{graph::Value, schema::ColumnKind};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ratio;

impl Derivation for Ratio {
    fn apply(&self, cells: Cells<'_>) -> f32 {
        Some(cells.get(0) / cells.get(1)).filter(|ratio| ratio.is_finite()).unwrap_or(f32::NAN)
    }

    fn graph<'g>(&self, cells: &[Value<'g>]) -> Value<'g> {
        let ratio = cells[0] / cells[1];
        ratio.when(ratio.is_finite(), f64::NAN)
    }

    fn numbers(&self) -> usize {
        0
    }

    fn suits(&self, inputs: &[&ColumnKind]) -> bool {
        matches!(inputs, [ColumnKind::Number { .. }, ColumnKind::Number { .. }])
    }

    fn generator() -> Option<Generator> {
        Some(Generator { family: "arithmetic", propose: every_pair, name: |names| names.join(" / ") })
    }
}

fn every_pair(inputs: &[usize]) -> Vec<Derived> {
    let pairs = inputs.iter().flat_map(|&above| inputs.iter().map(move |&below| vec![above, below]));
    pairs.filter(|pair| pair[0] != pair[1]).map(|inputs| Derived { inputs, rule: Rule::Ratio(Ratio) }).collect()
}
