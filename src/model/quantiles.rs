//! Quantiles for a model whose networks are not those that were validated.

use std::sync::Arc;

use super::{Model, ensemble::outputs, fold_models::FoldModels};
use crate::{Result, parallel::Workers, task::Task};

const MOST_ROWS: usize = 20_000;

impl Model {
    /// Refitted networks lean a little otherwise than the `validated` ones. Each quantile moves by as much as the two
    /// differ on the rows that trained both.
    pub(super) fn shift_quantiles(&mut self, validated: &FoldModels, workers: &Workers) -> Result<()> {
        let (problem, Task::Regression(task)) = (&validated.problem, &self.task) else { return Ok(()) };
        if task.quantiles.is_empty() {
            return Ok(());
        }
        let mut part = problem.dataset.split.training.clone();
        part.rows = part.rows.iter().copied().step_by(part.rows.len().div_ceil(MOST_ROWS)).collect();
        let fitted = |model: Self| {
            let outputs = outputs(Arc::new(model), &problem.dataset, &part.rows, workers)?;
            Ok::<_, crate::Error>(task.fitted_quantiles(&outputs, &problem.truth_of(&part)))
        };
        let (before, after) = (fitted(validated.models(self).swap_remove(0))?, fitted(self.clone())?);
        let mut quantiles = task.quantiles.to_vec();
        let mut least = f64::MIN;
        for (own, (before, after)) in quantiles.iter_mut().zip(before.iter().zip(&*after)) {
            least = least.max(own.errors + after.errors - before.errors);
            own.errors = least;
        }
        self.task = Task::Regression(crate::task::Regression { quantiles: quantiles.into(), ..task.clone() });
        Ok(())
    }
}
