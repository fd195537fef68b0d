//! Each member's share of a model: greedy selection with replacement (Caruana et al., 2004), by the loss on validation rows.

use crate::{task::Figure, train::Problem};

/// More than these are averaged as they are: choosing among them would take long, and fit the validation rows.
pub const MOST_MEMBERS: usize = 32;
/// The first members start with a pick each, which keeps a few validation rows from deciding too much.
const SURE_MEMBERS: usize = 5;
const PICKS: usize = 8;

/// They add up to 1. `outputs` are each member's.
pub fn shares(problem: &Problem, outputs: &[Vec<f32>]) -> Vec<f64> {
    let (mut picks, mut sums) = (vec![0.0; outputs.len()], vec![0.0; outputs[0].len()]);
    let sure = outputs.len().min(SURE_MEMBERS);
    for picked in 1..=sure + PICKS {
        let loss = |outputs: &Vec<f32>| {
            let mean: Vec<f32> = sums.iter().zip(outputs).map(|(sum, output)| (sum + output) / picked as f32).collect();
            problem
                .task
                .figures(&mean, &problem.truth, None)
                .map_or(f64::INFINITY, |figures| figures.value(Figure::Loss))
        };
        let best =
            || outputs.iter().map(loss).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(best, _)| best);
        let best = if picked <= sure { picked - 1 } else { best() };
        sums.iter_mut().zip(&outputs[best]).for_each(|(sum, output)| *sum += output);
        picks[best] += 1.0 / (sure + PICKS) as f64;
    }
    picks
}
