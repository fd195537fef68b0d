//! A number against its mean in the row's category, such as a price against those of its region.

use serde::{Deserialize, Serialize};

use super::{Cells, Derivation, Derived, Generator, Rule, generated::Sources};
use crate::{
    graph::Value,
    schema::{ColumnKind, FEWEST_SHARERS},
};

const MOST_NUMBERS: usize = 6;
const MOST_CATEGORIES: usize = 1_000;
/// Each category's mean is shrunk as if it had this many more rows at the mean of all.
const PRIOR_ROWS: f64 = 2.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deviation {
    /// Each category's mean less that of all rows. A rare, new or missing one has 0.
    pub means: Vec<f32>,
}

impl Derivation for Deviation {
    fn apply(&self, cells: Cells<'_>) -> f32 {
        let mean = Some(cells.get(1)).filter(|&code| code >= 0.0).and_then(|code| self.means.get(code as usize));
        Some(cells.get(0) - mean.unwrap_or(&0.0)).filter(|it| it.is_finite()).unwrap_or(f32::NAN)
    }

    fn graph<'g>(&self, cells: &[Value<'g>]) -> Value<'g> {
        let deviation = cells[0] - cells[1].entries_in(&self.means);
        deviation.when(deviation.is_finite(), f64::NAN)
    }

    fn numbers(&self) -> usize {
        self.means.len()
    }

    fn suits(&self, inputs: &[&ColumnKind]) -> bool {
        matches!(inputs, [ColumnKind::Number { .. }, ColumnKind::Category { .. }])
            && self.means.iter().all(|it| it.is_finite())
    }

    fn name(&self, inputs: &[&str]) -> Option<String> {
        Some(inputs.join(" - its mean by "))
    }

    fn tells_apart(&self, _: usize) -> bool {
        self.means.iter().any(|&mean| mean != 0.0)
    }

    fn forget(&mut self, _: usize, is_kept: &dyn Fn(u32) -> bool) {
        self.means.iter_mut().zip(0..).filter(|&(_, code)| !is_kept(code)).for_each(|(mean, _)| *mean = 0.0);
    }

    fn generator() -> Option<Generator> {
        Some(Generator { family: "crosses", propose: every_pair })
    }
}

/// The means read no label, so all folds share them.
fn every_pair(Sources { numbers, categories, training }: &Sources<'_>) -> Vec<Derived> {
    let deviation = |number: usize, (category, codes): (usize, usize)| {
        let cells = training.dataset.training_cells(number).zip(training.dataset.training_cells(category));
        let mut sums = vec![[0.0; 2]; codes];
        for (cell, code) in cells.filter(|(cell, code)| !(cell + code).is_nan()) {
            let [rows, sum] = &mut sums[(code as usize).min(codes - 1)];
            (*rows, *sum) = (*rows + 1.0, *sum + f64::from(cell));
        }
        let all = sums.iter().map(|it| it[1]).sum::<f64>() / sums.iter().map(|it| it[0]).sum::<f64>();
        let mean = |&[rows, sum]: &[f64; 2]| match rows >= FEWEST_SHARERS as f64 {
            true => (((sum - rows * all) / (rows + PRIOR_ROWS)) as f32).clamp(f32::MIN, f32::MAX),
            false => 0.0,
        };
        Derived::new(
            vec![number, category],
            Rule::Deviation(Deviation { means: sums[..codes - 1].iter().map(mean).collect() }),
        )
    };
    let categories = categories.iter().filter(|(_, codes)| *codes <= MOST_CATEGORIES);
    categories
        .flat_map(|&category| numbers.iter().take(MOST_NUMBERS).map(move |&number| deviation(number, category)))
        .collect()
}
