//! What a set of rows really is, against which outputs are scored.

use crate::{
    notice::Notice,
    text::{count, counted},
};

const FEWEST_ROWS: usize = 30;

/// Sums are taken over parts of this size and added in order, so it does not matter who computed each part.
pub const CHUNK_ROWS: usize = 2048;

#[derive(Clone, Debug, Default)]
pub struct Truth {
    /// Each row's first target.
    pub targets: Vec<f32>,
    pub weights: Option<Vec<f32>>,
    /// How many rows of the file a row of each class stands for. Empty if none was thinned.
    pub inflation: Vec<f64>,
}

/// Rows with their outputs.
#[derive(Clone, Debug)]
pub struct Scored {
    /// (rows, scored outputs), row-major, and finite.
    pub outputs: Vec<f32>,
    pub truth: Truth,
}

impl Truth {
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row].into())
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let pick = |values: &Vec<f32>| rows.iter().map(|&row| values[row]).collect();
        Self {
            targets: pick(&self.targets),
            weights: self.weights.as_ref().map(pick),
            inflation: self.inflation.clone(),
        }
    }

    pub(super) fn too_few(&self, side: &str, cure: &str) -> Option<Notice> {
        let rows = counted(self.targets.len(), &format!("{side} row"));
        (self.targets.len() < FEWEST_ROWS).then(|| {
            Notice::Warning(format!(
                "a ranking needs {FEWEST_ROWS} rows to be more than noise, and has only {rows}; {cure}"
            ))
        })
    }

    pub fn inflation(&self, class: usize) -> f64 {
        self.inflation.get(class).copied().unwrap_or(1.0)
    }
}

impl Scored {
    /// These rows, which may repeat.
    pub fn select(&self, rows: &[usize]) -> Self {
        let width = self.outputs.len() / self.truth.targets.len();
        Self {
            outputs: rows.iter().flat_map(|&row| &self.outputs[row * width..][..width]).copied().collect(),
            truth: self.truth.select(rows),
        }
    }
}

/// Warns when a few rows outweigh the rest, by Kish's effective number of rows.
pub fn uneven_weights(weights: &[f32]) -> Option<Notice> {
    let sum = |term: fn(f64) -> f64| weights.iter().map(|&weight| term(weight.into())).sum::<f64>();
    let effective = sum(|weight| weight) * sum(|weight| weight) / sum(|weight| weight * weight);
    (effective * 10.0 < weights.len() as f64).then(|| {
        let (rows, effective) = (count(weights.len()), counted(effective.round() as u64, "effective row"));
        Notice::Warning(format!(
            "the weights are so uneven that {rows} rows count as {effective}, and the heaviest decide every metric; \
             check the --weight column, or cap it"
        ))
    })
}
