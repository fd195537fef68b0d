//! Ensemble pruning: the default model keeps the few networks and forests whose weighted mean is nearest to that of all.
//!
//! Labels only set the scale of the loss, so the choice cannot fit the validation rows.

use std::sync::Arc;

use ndarray::Array2;

use super::{Member, Trees, fold_models::FoldModels, mean_outputs, trees::blend};
use crate::{
    Result,
    forest::Forest,
    math::{inverse, random::mix},
    network::{Precision, average},
    parallel::Workers,
    task::{Figure, Scored, Task, multiclass},
};

/// Saving so many bytes is worth 1% of the loss.
const BYTES_PER_PERCENT: f64 = 1.5e6;
/// Pruning stops at the first size, and goes on until the second whatever it costs.
const BYTES: [f64; 2] = [100e3, 1.4e6];
/// Of each part's outputs, to compare them by.
const MOST_CELLS: usize = 100_000;
const MOST_ROWS: usize = 4_096;
/// The share of a part's deviation that new rows are taken not to repeat.
const RIDGE: f64 = 0.02;

enum Part {
    Network(Member),
    Forest(Forest),
}

impl Part {
    /// Roughly, in a model file.
    fn bytes(&self, precision: Option<Precision>) -> f64 {
        let per_weight = match precision {
            Some(Precision::Octets) => 1.4,
            Some(Precision::Halves) => 2.7,
            None => 12.0,
        };
        match self {
            Self::Network(it) => it.network.architecture.weights(1.0) as f64 * per_weight + 1e3,
            Self::Forest(it) => it.leaves.len() as f64 * 2.7 + it.splits.len() as f64 * 11.0,
        }
    }

    /// Those of a forest stand only for the label.
    fn outputs(&self, columns: &Array2<f32>, width: usize) -> Vec<f32> {
        match self {
            Self::Network(it) => mean_outputs([&it.network].into_iter(), None, columns, width),
            Self::Forest(it) => it.outputs(columns),
        }
    }

    /// Its `own` outputs as those of a model. A forest has no error output, and takes that of the `whole` ensemble.
    fn alone(&self, own: Vec<f32>, whole: &[f32], rows: usize) -> Vec<f32> {
        let Self::Network(member) = self else {
            let mut outputs = whole.to_vec();
            blend(&mut outputs, &own, rows, 1.0);
            return outputs;
        };
        own.into_iter().map(|output| output / member.gain).collect()
    }
}

impl FoldModels {
    /// The members and trees that are worth their size, unless all are or the model is not to be pruned.
    /// `validation` shows how sure the ensemble is of new rows; `rows` are its rows.
    pub(super) fn pruned(
        &self,
        (rows, validation): (&[u32], &Scored),
        workers: &Workers,
    ) -> Result<Option<(Vec<Member>, Option<Trees>)>> {
        if !self.problem.spec.search.prunes {
            return Ok(None);
        }
        let (problem, precision) = (&self.problem, self.precision);
        let forests = self.trees.iter().map(|it| Part::Forest(it.forest.clone()));
        let parts =
            Vec::from_iter(self.members.iter().flatten().cloned().map(Part::Network).chain(forests).map(Arc::new));
        let networks = parts.len() - self.trees.len();
        let (bytes, width) =
            (Vec::from_iter(parts.iter().map(|it| it.bytes(precision))), problem.task.scored_outputs());
        let figure = if matches!(problem.task, Task::Regression(_)) { Figure::Error } else { Figure::Loss };
        let figures = problem.task.figures(&validation.outputs, &validation.truth, None);
        let Some(error) = figures.map(|it| it.value(figure)).filter(|_| bytes.iter().sum::<f64>() > BYTES[0]) else {
            return Ok(None);
        };
        let mut places = Vec::from_iter(0..rows.len());
        places.sort_by_key(|&place| mix(place as u64 + 1));
        places.truncate(MOST_ROWS.min(MOST_CELLS / width));
        let inputs = problem.dataset.samples.inputs.select_rows(places.iter().map(|&place| rows[place] as usize));
        let columns = problem.encoder.derive(&inputs).into_owned();

        let jobs = parts.iter().cloned().chain(self.all_trees().map(|it| Arc::new(Part::Forest(it.forest)))).collect();
        let own = workers.map_in_order(jobs, move |part| Ok(part.outputs(&columns, width)))?;
        let (mut whole, count) = (average(own[..networks].iter().cloned()), places.len());
        self.trees.first().inspect(|it| blend(&mut whole, &own[parts.len()], count, it.share));
        let (task, fresh) = (problem.task.clone(), validation.select(&places).outputs);
        let deviations =
            Arc::new(workers.map_in_order(parts.iter().cloned().zip(own).collect(), move |(part, own)| {
                Ok(deviations(&task, &part.alone(own, &whole, count), &whole, &fresh))
            })?);
        let unit = places.len() as f64 * if figure == Figure::Error { error * error } else { error };
        let products = workers.map_in_order((0..bytes.len()).collect(), move |part: usize| {
            let product = |other: &Vec<f64>| deviations[part].iter().zip(other).map(|(a, b)| a * b).sum::<f64>() / unit;
            Ok(Vec::from_iter(deviations.iter().map(product)))
        })?;
        let shares = eliminate(&products, &bytes, networks).filter(|shares| shares.len() < bytes.len());
        Ok(shares
            .map(|it| joined(it.into_iter().map(|(place, share)| (&*parts[place], share as f32)).collect(), precision)))
    }
}

/// Of `outputs` from the `whole` ensemble's, scaled so that their squares add up to the log loss or squared error that
/// they would add on rows whose outputs are `fresh`.
fn deviations(task: &Task, outputs: &[f32], whole: &[f32], fresh: &[f32]) -> Vec<f64> {
    let (width, mut all) = (task.scored_outputs(), Vec::new());
    for ((own, whole), fresh) in outputs.chunks(width).zip(whole.chunks(width)).zip(fresh.chunks(width)) {
        if let Task::Regression(task) = task {
            all.push(task.value(own) - task.value(whole));
            continue;
        }
        // Two classes are a softmax whose other output is 0.
        let other = (width == 1).then_some(0.0);
        let chances = multiclass::scores(&Vec::from_iter(fresh.iter().copied().chain(other)));
        let gaps = Vec::from_iter(own.iter().zip(whole).map(|(own, whole)| own - whole).chain(other).map(f64::from));
        let mean: f64 = gaps.iter().zip(&chances).map(|(gap, chance)| gap * chance).sum();
        all.extend(gaps.iter().zip(chances).map(|(gap, chance)| (gap - mean) * (chance / 2.0).sqrt()));
    }
    all
}

/// Backward elimination, with least-squares shares that add up to 1. `products` are those of the parts' deviations, as
/// shares of the loss. The first parts are `networks`, of which one stays.
fn eliminate(products: &[Vec<f64>], bytes: &[f64], networks: usize) -> Option<Vec<(usize, f64)>> {
    let mut kept = Vec::from_iter(0..bytes.len());
    products.iter().flatten().all(|it| it.is_finite()).then_some(())?;
    loop {
        let ridged = |a: usize, b: usize| if a == b { products[a][a] * (1.0 + RIDGE) + 1e-5 } else { products[a][b] };
        let precision = inverse(kept.iter().map(|&a| kept.iter().map(|&b| ridged(a, b)).collect()).collect());
        let sums = Vec::from_iter(precision.iter().map(|row| row.iter().sum::<f64>()));
        let (total, size): (f64, f64) = (sums.iter().sum(), kept.iter().map(|&it| bytes[it]).sum());
        let is_slight = |place: usize| sums[place] < 1e-3 * total;
        // The loss is 1 / total.
        let price = |place: usize| match is_slight(place) {
            true => sums[place] / total - 1.0,
            false => {
                (1.0 / (total - sums[place] * sums[place] / precision[place][place]) - 1.0 / total) / bytes[kept[place]]
            }
        };
        let first = usize::from(kept.get(1).is_none_or(|&second| second >= networks));
        let is_due = |&place: &usize| {
            is_slight(place) || size > BYTES[1] || (size > BYTES[0] && price(place) < 0.01 / BYTES_PER_PERCENT)
        };
        match (first..kept.len()).min_by(|&a, &b| price(a).total_cmp(&price(b))).filter(is_due) {
            Some(place) => _ = kept.remove(place),
            // The last network may still want no share. It then gets a small one.
            None => {
                let least = Vec::from_iter(sums.iter().map(|sum| (sum / total).max(1e-3)));
                return Some(kept.into_iter().zip(least.iter().map(|it| it / least.iter().sum::<f64>())).collect());
            }
        }
    }
}

fn joined(parts: Vec<(&Part, f32)>, precision: Option<Precision>) -> (Vec<Member>, Option<Trees>) {
    let (mut members, mut forests) = (Vec::new(), Vec::new());
    for (part, share) in parts {
        match part {
            Part::Network(member) => members.push((member, share)),
            Part::Forest(forest) => forests.push((forest, share)),
        }
    }
    let (of_networks, share): (f32, f32) = (members.iter().map(|it| it.1).sum(), forests.iter().map(|it| it.1).sum());
    let member = |&(member, share): &(&Member, f32)| {
        let gain = share / of_networks * members.len() as f32;
        let network = member.network.clone().with_gain(gain / member.gain);
        Member { network: precision.map(|to| network.rounded(to)).unwrap_or(network), gain, ..*member }
    };
    let trees = Trees::mean(forests.iter().map(|&(forest, own)| (forest, own / share)), share);
    (members.iter().map(member).collect(), trees)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of parts whose deviations are independent.
    fn kept(variances: &[f64], bytes: &[f64], networks: usize) -> Vec<(usize, f64)> {
        let row = |a: usize| (0..variances.len()).map(|b| if a == b { variances[a] } else { 0.0 }).collect();
        eliminate(&Vec::from_iter((0..variances.len()).map(row)), bytes, networks).unwrap()
    }

    #[test]
    fn a_part_stays_only_if_it_is_worth_its_bytes() {
        let [(0, first), (2, second)] = kept(&[0.1, 0.1, 0.3], &[2e4, 1e7, 2e4], 3)[..] else { panic!() };
        assert!((first - 0.75).abs() < 1e-3 && (second - 0.25).abs() < 1e-3);
        assert_eq!(kept(&[1e-4; 10], &[6e4; 10], 10).len(), 1);
        assert_eq!(kept(&[1.0; 10], &[6e4; 10], 10).len(), 10);
        assert_eq!(kept(&[1e3; 10], &[3e5; 10], 10).len(), 4);
    }

    #[test]
    fn a_network_stays_however_good_the_trees_are() {
        assert_eq!(Vec::from_iter(kept(&[9.0, 8.0, 1e-4], &[1e5; 3], 2).iter().map(|it| it.0)), [1, 2]);
    }
}
