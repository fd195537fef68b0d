//! A feature cross: the target encoding of each pair of values of two categories.

use serde::{Deserialize, Serialize};

use super::{Cells, Derivation, Derived, Generator, Rule, Statistic, TargetEncoding, generated::Sources};
use crate::{graph::Value, schema::ColumnKind};

/// Each pair takes a number in the model.
const MOST_PAIRS: usize = 2_500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cross {
    /// How many codes the second category has, with the one for new values.
    pub stride: usize,
    pub means: TargetEncoding,
}

impl Cross {
    /// The code of a pair, which is missing if either value is.
    pub fn key(&self, cells: Cells<'_>) -> f32 {
        cells.get(0) * self.stride as f32 + cells.get(1).clamp(0.0, (self.stride - 1) as f32)
    }
}

impl Derivation for Cross {
    fn apply(&self, cells: Cells<'_>) -> f32 {
        self.means.of(self.key(cells))
    }

    fn graph<'g>(&self, cells: &[Value<'g>]) -> Value<'g> {
        let last = (self.stride - 1) as f64;
        let second = cells[1].unless(cells[1].at_least(last), last).unless(cells[1].less(0.0), 0.0);
        (cells[0] * self.stride as f64 + second).entries_in(&self.means.table)
    }

    fn numbers(&self) -> usize {
        self.means.table.len()
    }

    fn suits(&self, inputs: &[&ColumnKind]) -> bool {
        matches!(inputs, [_, ColumnKind::Category { .. }]) && self.stride > 0 && self.means.suits(&inputs[..1])
    }

    fn name(&self, inputs: &[&str]) -> Option<String> {
        Some(format!("mean label by {}", inputs.join(" and ")))
    }

    fn tells_apart(&self, _: usize) -> bool {
        self.means.tells_apart(0)
    }

    fn forget(&mut self, place: usize, is_kept: &dyn Fn(u32) -> bool) {
        let stride = self.stride as u32;
        self.means.forget(0, &|key| is_kept([key / stride, key % stride][place]));
    }

    fn generator() -> Option<Generator> {
        Some(Generator { family: "crosses", propose: every_pair })
    }
}

fn every_pair(Sources { categories, training, .. }: &Sources<'_>) -> Vec<Derived> {
    let statistic = Statistic::of_label(training.dataset)[0];
    let pairs = categories.iter().flat_map(|a| categories.iter().filter(move |b| a < b).map(move |b| (*a, *b)));
    let cross = |((a, rows), (b, stride)): ((usize, usize), (usize, usize))| {
        let means = TargetEncoding { first_day: None, statistic, table: vec![0.0; rows * stride] };
        Derived::new(vec![a, b], Rule::Cross(Cross { stride, means }))
    };
    pairs.filter(|(a, b)| a.1 * b.1 <= MOST_PAIRS).map(cross).collect()
}
