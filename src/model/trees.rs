//! Boosted trees as a part of a model, and their share of it.

use std::sync::Arc;

use super::weighing;
use crate::{Result, forest::Forest, graph::Value, math::halves, parallel::Workers, train::Problem};

/// Validation rows are scored by one fold's networks, which gain more than trees from joining the other folds'.
const TRUST: f32 = 0.6;
const SHARES: [f32; 9] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8];

#[derive(Clone, Debug, PartialEq)]
pub struct Trees {
    pub forest: Forest,
    /// Of each output that stands for the label. The networks have the rest, and all of any other.
    pub share: f32,
}

/// Both are row-major, and those of the `forest` may have fewer for each row.
pub fn blend(outputs: &mut [f32], forest: &[f32], rows: usize, share: f32) {
    for (outputs, forest) in
        outputs.chunks_mut((outputs.len() / rows.max(1)).max(1)).zip(forest.chunks((forest.len() / rows.max(1)).max(1)))
    {
        outputs.iter_mut().zip(forest).for_each(|(output, other)| *output = *output * (1.0 - share) + other * share);
    }
}

/// A part of the share with the least loss on the validation rows, given their outputs. `None` if that is none.
pub fn best_share(
    problem: &Arc<Problem>,
    networks: Vec<f32>,
    forest: Vec<f32>,
    workers: &Workers,
) -> Result<Option<f32>> {
    let problem = Arc::clone(problem);
    let loss = move |&share: &f32| {
        let mut outputs = networks.clone();
        blend(&mut outputs, &forest, problem.truth.targets.len(), share);
        problem.loss(&outputs)
    };
    let best = SHARES[weighing::least(SHARES.to_vec(), loss, workers)?];
    Ok((best > 0.0).then(|| (best * TRUST * 100.0).round() / 100.0))
}

impl Trees {
    /// Of forests whose weights add up to 1, with leaves that a model file holds exactly. `None` if there are none.
    pub(super) fn mean<'a>(forests: impl Iterator<Item = (&'a Forest, f32)> + Clone, share: f32) -> Option<Self> {
        let (first, _) = forests.clone().next()?;
        let leaves =
            Vec::from_iter(forests.clone().flat_map(|(it, weight)| it.leaves.iter().map(move |leaf| leaf * weight)));
        let splits = forests.flat_map(|(it, _)| &it.splits).copied().collect();
        Some(Self { share, forest: Forest { splits, leaves: halves::rounded(&leaves), ..*first } })
    }

    /// What [`blend`] makes of the networks' `outputs`.
    pub(super) fn graph<'g>(&self, outputs: Value<'g>, columns: Value<'g>) -> Value<'g> {
        let forest = self.forest.graph(columns);
        let own = outputs.gather(0..forest.width);
        let blended = own * f64::from(1.0 - self.share) + forest * f64::from(self.share);
        if forest.width < outputs.width {
            Value::concatenate(&[blended, outputs.gather(forest.width..outputs.width)])
        } else {
            blended
        }
    }
}
