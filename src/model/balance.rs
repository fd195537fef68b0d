//! With a logarithmic loss, making the predictions add up to the labels, as those of a generalised linear model do.

use std::sync::Arc;

use super::{Model, ensemble::outputs};
use crate::{Result, parallel::Workers, split::Dataset, task::Task};

impl Model {
    /// Early stopping, a mean of logarithms, and any loss but Poisson's all leave the total of the learned rows off.
    pub(super) fn balance(&mut self, dataset: &Arc<Dataset>, workers: &Workers) -> Result<()> {
        let Task::Regression(task) = &self.task else { return Ok(()) };
        if !task.loss.is_logarithmic() {
            return Ok(());
        }
        let (rows, samples, mut totals) = (Vec::from_iter(dataset.split.learned()), &dataset.samples, [0.0; 2]);
        for (&row, outputs) in rows.iter().zip(outputs(Arc::new(self.clone()), dataset, &rows, workers)?.chunks(2)) {
            let weight = samples.weights.as_ref().map_or(1.0, |it| f64::from(it[row as usize]));
            let both = [self.task.winsorised(samples.targets[[row as usize, 0]]).into(), task.value(outputs)];
            totals.iter_mut().zip(both).for_each(|(total, target)| *total += weight * (target + task.offset));
        }
        let shift = libm::log(totals[0] / totals[1]) as f32 / (1.0 - self.trees.as_ref().map_or(0.0, |it| it.share));
        for member in self.members.iter_mut().filter(|_| shift.is_finite()) {
            // A link applies its gain afterwards.
            let gain = if member.network.architecture.link.is_some() { 1.0 } else { member.gain };
            member.network.shift_outputs([shift * gain]);
        }
        Ok(())
    }
}
