//! What the estimates of a model's errors need from a task: residuals, and the best guess that ignores the inputs.

use ndarray::Array2;

use super::{Binary, LossRows, Scored, Task, Truth};

impl Task {
    /// For each scored output of each row, the label less the prediction: the direction in which the loss falls.
    pub fn residuals(&self, Scored { outputs, truth }: &Scored) -> Vec<f32> {
        let mut residuals = outputs.clone();
        for (row, &target) in residuals.chunks_exact_mut(self.scored_outputs()).zip(&truth.targets) {
            self.soften(row);
            row.iter_mut().for_each(|prediction| *prediction = -*prediction);
            match self {
                Self::Binary(_) => row[0] += target,
                Self::Multiclass(_) => row.iter_mut().skip(target as usize).take(1).for_each(|own| *own += 1.0),
                Self::Regression(task) => {
                    row[0] += task.scale.scaled(self.winsorised(target).into()) as f32;
                    row[1..].fill(0.0);
                }
            }
        }
        residuals
    }

    /// The rows with the constant outputs that have the least loss on them.
    pub fn constant(&self, truth: &Truth) -> Scored {
        let rows = truth.targets.len();
        let weights = self.row_weights(truth);
        let mean = weights.iter().sum::<f64>() / rows as f64;
        let weights = Vec::from_iter(weights.iter().map(|weight| (weight / mean) as f32));
        let targets = Array2::from_shape_fn((rows, self.label_columns()), |(row, _)| truth.targets[row]);
        let all = LossRows { targets: &targets, weights: &weights, rows: &Vec::from_iter(0..rows as u32), scale: 1.0 };
        Scored { outputs: self.priors(all)[..self.scored_outputs()].repeat(rows), truth: truth.clone() }
    }

    fn label_columns(&self) -> usize {
        if let Self::Binary(task) = self { task.outputs } else { 1 }
    }

    /// As they would be without thinning.
    pub fn row_weights(&self, truth: &Truth) -> Vec<f64> {
        truth.targets.iter().enumerate().map(|(row, &it)| truth.weight(row) * truth.inflation(self.class(it))).collect()
    }

    /// With no cutoff yet, so that figures choose their own.
    pub fn without_cutoff(&self) -> Self {
        match self {
            Self::Binary(task) => Self::Binary(Binary { cutoff: None, ..*task }),
            other => other.clone(),
        }
    }
}
