//! What all candidates share: the samples, their encoding, the folds, and how a network is judged.

use std::sync::Arc;

use super::Recipe;
use crate::{
    Result,
    encode::Encoder,
    math::logit,
    metrics::{ByClass, Cutoff, Figures, Guarantee, RankBy, Truth},
    model::Rows,
    notice::Notice,
    parallel::Machine,
    split::{Dataset, Part, Validation},
};

const FEWEST_CLASS_ROWS: u64 = 30;

pub struct Problem {
    pub dataset: Arc<Dataset>,
    pub encoder: Encoder,
    pub recipe: Recipe,
    pub batch: usize,
    pub epochs: u32,
    /// One, with held-out validation rows.
    pub folds: Vec<Fold>,
    /// Of each fold's held-out rows in turn.
    pub truth: Truth,
    /// For every sample. Those of the training rows average 1.
    pub loss_weights: Vec<f32>,
    /// The log-odds of each output in the loss, which a network starts from.
    pub priors: Vec<f32>,
    /// What the first output lacks because the classes were thinned unequally.
    pub thinning_shift: f32,
}

pub struct Fold {
    pub training: Vec<u32>,
    pub held_out: Vec<u32>,
}

impl Problem {
    pub fn new(dataset: Dataset, recipe: Recipe, machine: &Machine) -> Result<Arc<Self>> {
        let dataset = Arc::new(dataset);
        let setup = format!("{} {}", dataset.fingerprints.main, recipe.settings(&dataset, recipe.batch.unwrap_or(0)));
        machine.cluster.agree("their samples or settings", &setup)?;
        let encoder = Encoder::fit(&dataset, machine)?;
        Self::encoded(dataset, encoder, recipe)
    }

    pub fn encoded(dataset: Arc<Dataset>, encoder: Encoder, recipe: Recipe) -> Result<Arc<Self>> {
        if let (Some(guarantee), Some(calibration)) = (recipe.aim.guarantee()?, &dataset.split.calibration) {
            if dataset.samples.weights.is_some() {
                return Err(Guarantee::refuse_with("--weight"));
            }
            guarantee.allowed_errors(ByClass { negative: calibration.kept[0], positive: calibration.kept[1] })?;
        }
        let training = &dataset.split.training;
        let (folds, judged) = match &dataset.split.validation {
            Validation::HeldOut(part) => {
                (vec![Fold { training: training.rows.clone(), held_out: part.rows.clone() }], part)
            }
            Validation::Folds(folds) => {
                let fold = |held_out: &Vec<u32>| Fold {
                    training: training
                        .rows
                        .iter()
                        .copied()
                        .filter(|row| held_out.binary_search(row).is_err())
                        .collect(),
                    held_out: held_out.clone(),
                };
                (folds.iter().map(fold).collect(), training)
            }
        };
        let held_out: Vec<u32> = folds.iter().flat_map(|fold| &fold.held_out).copied().collect();
        let loss_weights = loss_weights(&dataset, recipe.balance);
        let ByClass { negative, positive } = inflation(training);
        let rows = folds[0].training.len();
        Ok(Arc::new(Self {
            batch: recipe.batch.unwrap_or(default_batch(rows)),
            epochs: recipe.epochs.unwrap_or(default_epochs(rows * folds.len())),
            truth: truth(&dataset, &held_out, judged),
            priors: priors(&dataset, &loss_weights),
            // Balanced classes stand for no population.
            thinning_shift: if recipe.balance { 0.0 } else { libm::log(positive / negative) as f32 },
            dataset,
            encoder,
            recipe,
            folds,
            loss_weights,
        }))
    }

    pub fn settings(&self) -> String {
        self.recipe.settings(&self.dataset, self.batch)
    }

    pub fn rank_by(&self) -> RankBy {
        self.recipe.rank_by()
    }

    /// The rows that candidates are judged on.
    pub fn judged_on(&self) -> Rows {
        if self.folds.len() > 1 { Rows::OutOfFold } else { Rows::Validation }
    }

    pub fn truth_of(&self, part: &Part) -> Truth {
        truth(&self.dataset, &part.rows, part)
    }

    /// At the cutoff given, or else at the target's. `None` if an output is not finite.
    pub fn figures(&self, outputs: &[f32], truth: &Truth, cutoff: Option<Cutoff>) -> Option<Figures> {
        Figures::measure(outputs, truth, self.recipe.aim.target, self.recipe.aim.rates, cutoff)
    }

    /// Warns when the judged rows are too few for their figures to mean much.
    pub fn warnings(&self) -> Vec<Notice> {
        let (rows, side) = (self.truth.rows(), self.judged_on().name());
        let cure = if self.folds.len() > 1 { "add samples" } else { "use --folds 5, or add samples" };
        let classes = [("negative", rows.negative), ("positive", rows.positive)];
        let mut warnings = Vec::new();
        for (class, rows) in classes.into_iter().filter(|&(_, rows)| rows < FEWEST_CLASS_ROWS) {
            warnings.push(format!(
                "only {rows} {side} rows are {class}, and a ranking needs {FEWEST_CLASS_ROWS} of each class to be more \
                 than noise; {cure}"
            ));
        }
        warnings.into_iter().map(Notice::Warning).chain(self.recipe.aim.unresolved(rows, side, cure)).collect()
    }
}

/// Small tables need the steps and the noise of small batches.
fn default_batch(rows: usize) -> usize {
    match rows {
        ..1_000 => 32,
        1_000..5_000 => 64,
        5_000..20_000 => 128,
        _ => 256,
    }
}

/// By the rows that an epoch trains on over all folds. Powers of three keep a scan's first round at 3 epochs.
fn default_epochs(rows: usize) -> u32 {
    match rows {
        ..=16_000 => 81,
        16_001..=500_000 => 27,
        _ => 9,
    }
}

fn inflation(part: &Part) -> ByClass<f64> {
    let ratio = |found: u64, kept: u64| found as f64 / kept as f64;
    ByClass { negative: ratio(part.found[0], part.kept[0]), positive: ratio(part.found[1], part.kept[1]) }
}

fn truth(dataset: &Dataset, rows: &[u32], part: &Part) -> Truth {
    let samples = &dataset.samples;
    Truth {
        targets: rows.iter().map(|&row| samples.targets[[row as usize, 0]]).collect(),
        weights: samples.weights.as_ref().map(|weights| rows.iter().map(|&row| weights[row as usize]).collect()),
        inflation: inflation(part),
    }
}

fn loss_weights(dataset: &Dataset, balance: bool) -> Vec<f32> {
    let (samples, training) = (&dataset.samples, &dataset.split.training.rows);
    let weight = |row: usize| samples.weights.as_ref().map_or(1.0, |weights| f64::from(weights[row]));
    let side = |row: usize| usize::from(samples.is_positive(row));
    let mut sums = [0.0; 2];
    training.iter().for_each(|&row| sums[side(row as usize)] += weight(row as usize));
    let totals = sums.map(|sum| if balance { 2.0 * sum } else { sums[0] + sums[1] });
    (0..samples.targets.nrows()).map(|row| (weight(row) * training.len() as f64 / totals[side(row)]) as f32).collect()
}

fn priors(dataset: &Dataset, loss_weights: &[f32]) -> Vec<f32> {
    let rows = &dataset.split.training.rows;
    let prior = |targets: ndarray::ArrayView1<f32>| {
        let sum: f64 = rows.iter().map(|&row| f64::from(targets[row as usize] * loss_weights[row as usize])).sum();
        logit((sum / rows.len() as f64).clamp(1e-6, 1.0 - 1e-6)) as f32
    };
    dataset.samples.targets.columns().into_iter().map(prior).collect()
}
