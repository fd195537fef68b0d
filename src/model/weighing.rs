//! Each member's share of a model: greedy selection with replacement (Caruana et al., 2004), by the loss on validation rows.

use std::sync::Arc;

use crate::{Result, parallel::Workers, train::Problem};

/// More than these are averaged as they are: choosing among them would take long, and fit the validation rows.
pub const MOST_MEMBERS: usize = 32;
/// The first members start with a pick each, which keeps a few validation rows from deciding too much.
const SURE_MEMBERS: usize = 5;
const PICKS: usize = 8;

/// They add up to 1. `outputs` are each member's.
pub fn shares(problem: &Arc<Problem>, outputs: Vec<Vec<f32>>, workers: &Workers) -> Result<Vec<f64>> {
    let (mut picks, mut sums) = (vec![0.0; outputs.len()], vec![0.0; outputs[0].len()]);
    let (sure, outputs) = (outputs.len().min(SURE_MEMBERS), Vec::from_iter(outputs.into_iter().map(Arc::new)));
    for picked in 1..=sure + PICKS {
        let (problem, earlier) = (Arc::clone(problem), sums.clone());
        let loss = move |own: &Arc<Vec<f32>>| {
            problem
                .loss(&Vec::from_iter(earlier.iter().zip(&**own).map(|(sum, output)| (sum + output) / picked as f32)))
        };
        let best = if picked <= sure { picked - 1 } else { least(outputs.clone(), loss, workers)? };
        sums.iter_mut().zip(&*outputs[best]).for_each(|(sum, output)| *sum += output);
        picks[best] += 1.0 / (sure + PICKS) as f64;
    }
    Ok(picks)
}

/// The place of the first of the `options` with the least `loss`.
pub fn least<T: Send + 'static>(
    options: Vec<T>,
    loss: impl Fn(&T) -> f64 + Send + Sync + 'static,
    workers: &Workers,
) -> Result<usize> {
    let losses = workers.map_in_order(options, move |it| Ok(loss(&it)))?;
    Ok(losses.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(place, _)| place))
}
