//! Fitting each column's encoding to the training rows. Labels take no part, so folds can share one encoder.

use std::{cmp::Reverse, sync::Arc};

use super::{Encoder, Encoding, MOST_BINS, Scaling};
use crate::{Result, math::Spread, parallel::Machine, schema::ColumnKind, split::Dataset};

const MOST_CATEGORIES: usize = 64;
/// A category seen once says nothing that would carry over, and such rows teach the shared feature.
const FEWEST_CATEGORY_ROWS: usize = 2;
const FEWEST_BIN_ROWS: usize = 16;

impl Encoder {
    /// Columns are divided among the machine's threads and ranks.
    pub fn fit(dataset: &Arc<Dataset>, machine: &Machine) -> Result<Self> {
        let columns = (0..dataset.schema.inputs.len()).collect();
        let dataset = Arc::clone(dataset);
        let fitted = machine.map(columns, move |column: usize| {
            let rows = &dataset.split.training.rows;
            let cells = rows.iter().map(|&row| dataset.samples.inputs[[row as usize, column]]);
            let present: Vec<f32> = cells.filter(|value| !value.is_nan()).collect();
            let marks_missing = present.len() < rows.len();
            Ok(match &dataset.schema.inputs[column].kind {
                ColumnKind::Number { .. } => Fitted::Number(fit_number(present, marks_missing)),
                ColumnKind::Category { values } => Fitted::Category(commonest(&present, values.len()), marks_missing),
            })
        })?;
        Ok(Self { columns: fitted.into_iter().map(Encoding::from).collect() })
    }
}

/// An [`Encoding`] in a form that messages between ranks can carry: theirs has no field names.
#[derive(serde::Serialize, serde::Deserialize)]
enum Fitted {
    Number(Scaling),
    Category(Vec<u32>, bool),
}

impl From<Fitted> for Encoding {
    fn from(fitted: Fitted) -> Self {
        match fitted {
            Fitted::Number(scaling) => Self::Number(scaling),
            Fitted::Category(codes, marks_missing) => Self::Category { codes, marks_missing },
        }
    }
}

fn fit_number(mut values: Vec<f32>, marks_missing: bool) -> Scaling {
    values.sort_unstable_by(f32::total_cmp);
    let median = values.get(values.len() / 2).copied().unwrap_or_default();
    let centred = |value: f32| f64::from(value) - f64::from(median);
    let scale = inverse(Spread::of(&values, |value| centred(value).abs()).mean());
    let logs =
        Spread::of(&values, |value| libm::log1p(centred(value).abs() * f64::from(scale)).copysign(centred(value)));
    Scaling {
        median,
        scale,
        mean: logs.mean() as f32,
        gain: inverse(logs.deviation()),
        marks_missing,
        knots: knots(&values),
    }
}

/// Zero for a column that does not vary, which silences it: its weights have learned nothing.
fn inverse(size: f64) -> f32 {
    if size > 0.0 { ((1.0 / size) as f32).min(f32::MAX) } else { 0.0 }
}

/// Quantiles in which a value counts as the square root of its rows, so that a column that is mostly zero still gets
/// bins across its other values.
fn knots(sorted: &[f32]) -> Vec<f32> {
    let runs = || sorted.chunk_by(|a, b| a == b);
    let commonest = runs().map(<[f32]>::len).max().unwrap_or_default();
    let bins = MOST_BINS.min((sorted.len() - commonest) / FEWEST_BIN_ROWS);
    let mass = |run: &[f32]| (run.len() as f64).sqrt();
    let total: f64 = runs().map(mass).sum();
    let (mut knots, mut below, mut last_edge) = (Vec::new(), 0.0, None);
    for run in runs() {
        below += mass(run);
        let edge = Some((below / total * bins as f64) as usize);
        if edge != last_edge {
            knots.push(run[0]);
            last_edge = edge;
        }
    }
    // One ramp would only repeat the scaled value.
    if knots.len() > 2 { knots } else { Vec::new() }
}

fn commonest(cells: &[f32], known: usize) -> Vec<u32> {
    let mut rows = vec![0; known + 1];
    cells.iter().for_each(|&code| rows[known.min(code as usize)] += 1);
    let mut codes: Vec<u32> = (0..known as u32).filter(|&code| rows[code as usize] >= FEWEST_CATEGORY_ROWS).collect();
    codes.sort_by_key(|&code| Reverse(rows[code as usize]));
    codes.truncate(MOST_CATEGORIES);
    codes.sort_unstable();
    codes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_of_mostly_zeros_gets_bins_across_the_rest() {
        let values: Vec<f32> = (0..20_000).map(|row| (row - 19_000).max(0) as f32).collect();
        let knots = knots(&values);
        assert!((50..=MOST_BINS + 1).contains(&knots.len()), "{knots:?}");
        assert_eq!((knots[0], knots[knots.len() - 1]), (0.0, 999.0));
    }

    #[test]
    fn empty_and_constant_columns_are_silenced() {
        for values in [vec![], vec![3.0; 10]] {
            let scaling = fit_number(values, false);
            assert_eq!((scaling.gain, scaling.mean, scaling.knots.len()), (0.0, 0.0, 0));
        }
    }

    #[test]
    fn only_the_commonest_categories_get_a_feature() {
        let cells: Vec<f32> = (0..100).flat_map(|code| vec![code as f32; code + 1]).collect();
        assert_eq!(commonest(&cells, 100), (36..100).collect::<Vec<_>>());
    }
}
