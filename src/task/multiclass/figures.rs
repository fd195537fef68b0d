//! How good scores for many classes are. A row of a class that the model lacks is wrong, and has no loss.

use super::softmax::{best, log_scores};
use crate::task::{Evaluation, Truth, binomial};

pub struct Measured {
    pub error: f64,
    pub loss: Option<f64>,
    /// The mean over the classes that have rows, and not all the rows.
    pub auc: Option<f64>,
}

/// As it would be without thinning.
pub fn weight(truth: &Truth, row: usize) -> f64 {
    truth.weight(row) * truth.inflation(truth.targets[row] as usize)
}

/// `None` if an output is not finite.
pub fn measure(outputs: &[f32], truth: &Truth, width: usize) -> Option<Measured> {
    if !outputs.iter().fold(true, |all, output| all & output.is_finite()) {
        return None;
    }
    let logs = log_scores(outputs, width);
    let (mut all, mut wrong, mut known, mut loss) = (0.0, 0.0, 0.0, 0.0);
    let mut classes = vec![Members::default(); width];
    for (row, (outputs, logs)) in outputs.chunks_exact(width).zip(logs.chunks_exact(width)).enumerate() {
        let (class, weight) = (truth.targets[row] as usize, weight(truth, row));
        all += weight;
        wrong += weight * f64::from(best(outputs) != class);
        if let Some(&log) = logs.get(class) {
            known += weight;
            loss -= weight * f64::from(log);
            classes[class].rows.push((log, weight));
        }
    }
    classes.iter_mut().for_each(Members::sort);
    for (row, logs) in logs.chunks_exact(width).enumerate() {
        let (own, weight) = (truth.targets[row] as usize, weight(truth, row));
        for (class, (members, &log)) in classes.iter_mut().zip(logs).enumerate() {
            if log >= members.lowest && class != own {
                members.lost += weight * members.below(log);
            }
        }
    }
    let contested = classes.iter().filter(|class| (1..truth.targets.len()).contains(&class.rows.len()));
    let aucs: Vec<f64> = contested.map(|class| class.auc(all)).collect();
    Some(Measured {
        error: wrong / all,
        loss: (known > 0.0).then(|| loss / known),
        auc: (!aucs.is_empty()).then(|| aucs.iter().sum::<f64>() / aucs.len() as f64),
    })
}

/// The rows of one class, by their score for it. Most other rows score below them all, and cost one comparison.
#[derive(Clone, Default)]
struct Members {
    /// Once sorted, each has the weight of the rows up to it.
    rows: Vec<(f32, f64)>,
    lowest: f32,
    /// The weight of the pairs in which a row of another class scores higher, a tie counting half.
    lost: f64,
}

impl Members {
    fn sort(&mut self) {
        self.rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        (1..self.rows.len()).for_each(|row| self.rows[row].1 += self.rows[row - 1].1);
        self.lowest = self.rows.first().map_or(f32::INFINITY, |&(log, _)| log);
    }

    fn first(&self, rows: usize) -> f64 {
        rows.checked_sub(1).map_or(0.0, |last| self.rows[last].1)
    }

    fn below(&self, log: f32) -> f64 {
        let lower = self.rows.partition_point(|row| row.0 < log);
        match self.rows.get(lower) {
            Some(row) if row.0 == log => {
                self.first(lower).midpoint(self.first(self.rows.partition_point(|row| row.0 <= log)))
            }
            _ => self.first(lower),
        }
    }

    fn auc(&self, all: f64) -> f64 {
        let own = self.first(self.rows.len());
        (1.0 - self.lost / (own * (all - own)).max(f64::MIN_POSITIVE)).max(0.0)
    }
}

/// The weight of the rows of each class, by the class that is predicted for them.
pub fn confusion(outputs: &[f32], truth: &Truth, width: usize) -> Vec<Vec<f64>> {
    let classes = truth.targets.iter().fold(width, |classes, &target| classes.max(target as usize + 1));
    let mut counts = vec![vec![0.0; width]; classes];
    for (row, outputs) in outputs.chunks_exact(width).enumerate() {
        counts[truth.targets[row] as usize][best(outputs)] += weight(truth, row);
    }
    counts
}

pub fn evaluate(outputs: &[f32], truth: &Truth, width: usize) -> Evaluation {
    let (rows, measured) = (truth.targets.len() as u64, measure(outputs, truth, width));
    let right_of_all =
        |(class, counts): (usize, Vec<f64>)| (counts.get(class).copied().unwrap_or(0.0), counts.iter().sum());
    let classes = confusion(outputs, truth, width).into_iter().enumerate().map(right_of_all);
    let classes: Vec<(f64, f64)> = classes.filter(|&(_, all)| all > 0.0).collect();
    let (right, all) = classes.iter().fold((0.0, 0.0), |sums, class| (sums.0 + class.0, sums.1 + class.1));
    Evaluation {
        rows,
        accuracy: Some(right / all),
        accuracy_interval: truth.weights.is_none().then(|| binomial::interval(right as u64, rows)),
        balanced_accuracy: Some(classes.iter().map(|(right, all)| right / all).sum::<f64>() / classes.len() as f64),
        auc: measured.as_ref().and_then(|it| it.auc),
        loss: measured.and_then(|it| it.loss),
        ..Evaluation::default()
    }
}
