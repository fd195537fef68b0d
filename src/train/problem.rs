//! What all candidates share: the samples, their encoding, the task, and the folds.

use std::sync::Arc;

use ndarray::Array2;

use super::{Row, design::Power, draw::Designs, fold::Fold};
use crate::{
    Result,
    encode::{Encoder, Feature, FeatureSet, LabelledRows, Slope},
    network::{Network, View},
    parallel::Machine,
    spec::{Dims, Hashes, Loss, Objective, RankBy, Spec, StoredSettings, Training, named},
    split::{Dataset, Part, Validation},
    task::{Figure, Figures, LossRows, Task, Truth},
};

pub struct Problem {
    pub dataset: Arc<Dataset>,
    pub encoder: Encoder,
    pub task: Task,
    pub spec: Spec,
    pub(super) designs: Designs,
    /// What the spec may leave to the task and the size of the table.
    pub rank_by: RankBy,
    pub batch: usize,
    pub epochs: u32,
    pub settings: StoredSettings,
    /// One, with held-out validation rows.
    pub folds: Vec<Fold>,
    /// Of each fold's held-out rows in turn, with wild labels winsorised.
    pub truth: Truth,
    /// The same as they are, if any is wild and figures are to show that.
    wild_truth: Option<Truth>,
    /// For every sample. Those of the training rows average 1.
    pub loss_weights: Vec<f32>,
    /// The outputs that a network starts from.
    pub priors: Vec<f32>,
    /// What the leading outputs lack because the classes were thinned unequally.
    pub thinning_shift: Vec<f32>,
}

/// The model that training goes on from.
#[derive(Clone, Copy)]
pub struct Parent<'a> {
    pub hash: &'a str,
    /// Whether its encoder's means stay, or are learned again.
    pub keeps_target_encodings: bool,
    /// Whether its own networks train on, so that its timeline moves with the rows. A teacher's stays.
    pub goes_on: bool,
}

named! {
    /// The rows that a score or a figure belongs to.
    #[derive(PartialOrd, Ord)]
    pub enum Rows {
        /// They set the weights
        Training = "training",
        /// They chose the networks
        Validation = "validation",
        /// Training rows, each scored by the networks that did not learn from it
        OutOfFold = "out-of-fold",
        /// They chose a decision rule that is to hold on new data
        Calibration = "calibration",
        /// They took part in nothing
        Test = "test",
    }
}

impl Problem {
    pub fn new(mut dataset: Dataset, spec: Spec, machine: &Machine) -> Result<Arc<Self>> {
        let mut spec = spec.for_task(dataset.schema.label.task())?;
        dataset.schema.constrain(&spec.knowledge, dataset.timeline)?;
        let dataset = Arc::new(dataset);
        spec.refits |= spec.refits_without_folds && matches!(dataset.split.validation, Validation::HeldOut(_));
        let setup = format!("{} {}", dataset.fingerprints.main, settings(&dataset, spec.clone(), None));
        machine.cluster.agree("their samples or settings", &setup)?;
        let task = Self::task(&dataset, &spec, None)?;
        Self::encoded(dataset, spec, task, machine)
    }

    fn encoded(dataset: Arc<Dataset>, spec: Spec, task: Task, machine: &Machine) -> Result<Arc<Self>> {
        let mut encoder = Encoder::fit(&dataset, spec.recipe, machine)?;
        let training = LabelledRows { dataset: &dataset, task: &task, rows: &dataset.split.training.rows };
        encoder.add_timeline(training);
        encoder.add_scores(training);
        let of_trees = spec.search.grows_trees.then(FeatureSet::all);
        let families = of_trees.into_iter().chain([Designs::of(&spec.space)?.all_features()]).collect();
        let shared = (Arc::clone(&dataset), task.clone(), encoder.clone(), machine.stop.clone());
        let by_fold = machine.map(Fold::all(&dataset).0, move |fold: Fold| {
            let (dataset, task, encoder, stop) = &shared;
            let training = LabelledRows { dataset, task, rows: &fold.training };
            stop.check()
                .map(|()| [encoder.choose_terms(training), encoder.choose_generated(families, training)].concat())
        })?;
        encoder.add_generated(by_fold, &dataset);
        Self::fitted(dataset, spec, encoder, task, None)
    }

    /// For training these `rows` of a scan again, with an encoder of their own, on some of the rows that were learned
    /// from. Nothing stops them early, and they are measured only at their end.
    pub(super) fn resplit<'a>(
        &self,
        rows: impl Iterator<Item = &'a Row>,
        [training, held_out]: [&[u32]; 2],
        machine: &Machine,
    ) -> Result<Arc<Self>> {
        let mut spec = self.spec.clone();
        spec.space.features = vec![rows.map(|row| row.candidate.design.features).collect::<FeatureSet>().to_string()];
        spec.objective = Objective { coverage: None, confidence: None, ..spec.objective };
        spec.training =
            Training { batch: Some(self.batch), block: u32::MAX, early_stopping: Default::default(), ..spec.training };
        Self::encoded(Arc::new(self.dataset.resplit(training, held_out, &*self.task)), spec, self.task.clone(), machine)
    }

    /// `earlier` is that of the model that training goes on from.
    pub fn task(dataset: &Dataset, spec: &Spec, earlier: Option<&Task>) -> Result<Task> {
        let targets = dataset.split.learned().map(|row| dataset.samples.targets[[row as usize, 0]]);
        Task::new(&dataset.schema.label, spec, targets, earlier)
    }

    /// The encoder and the task come from the `parent`, if there is one.
    pub fn fitted(
        dataset: Arc<Dataset>,
        spec: Spec,
        encoder: Encoder,
        mut task: Task,
        parent: Option<Parent<'_>>,
    ) -> Result<Arc<Self>> {
        let (training, (mut folds, validation)) = (&dataset.split.training, Fold::all(&dataset));
        if let Some(calibration) =
            dataset.split.calibration.as_ref().or(spec.objective.is_guarantee().then_some(validation))
        {
            if dataset.samples.weights.is_some() {
                spec.objective.refuse_guarantee_with("--weight")?;
            }
            task.check_calibration(&calibration.kept)?;
        }
        let (init, keeps_target_encodings) =
            (parent.map(|it| it.hash), parent.is_some_and(|it| it.keeps_target_encodings));
        let labelled = LabelledRows { dataset: &dataset, task: &task, rows: &training.rows };
        let encoder = match parent {
            None => encoder.with_label_statistics(labelled),
            Some(Parent { goes_on: false, .. }) if keeps_target_encodings => encoder,
            Some(Parent { goes_on: false, .. }) => encoder.with_target_encodings(labelled),
            Some(_) if keeps_target_encodings => encoder.reaching(labelled),
            Some(_) => encoder.reaching(labelled).refitted(labelled),
        };
        scale_for(&encoder, &mut task);
        Fold::derive(&mut folds, &dataset, &task, &encoder, parent)?;
        let held_out: Vec<u32> = folds.iter().flat_map(|fold| &fold.held_out).copied().collect();
        let loss_weights = loss_weights(&dataset, &task, spec.training.balance);
        let all =
            LossRows { targets: &dataset.samples.targets, weights: &loss_weights, rows: &training.rows, scale: 1.0 };

        let (mut settled, rows) = (spec.clone(), folds[0].training.len());
        let given = truth(&dataset, &held_out, validation);
        let truth = winsorised(given.clone(), &task);
        let wild_truth = Some(given).filter(|given| spec.recipe.estimates_errors && given.targets != truth.targets);
        // One wild label would decide any other figure, and the loss is on the winsorised ones.
        let rank_by =
            *settled.training.rank_by.get_or_insert(if wild_truth.is_some() { RankBy::Loss } else { task.rank_by() });
        let mut priors = task.priors(all);
        // A level holds the mean.
        priors[0] = if encoder.level().is_some() { 0.0 } else { priors[0] };
        let batch = *settled.training.batch.get_or_insert(spec.recipe.batch.at(rows));
        Ok(Arc::new(Self {
            designs: Designs::of(&spec.space)?,
            rank_by,
            batch,
            epochs: spec.training.epochs.unwrap_or(spec.recipe.epochs.at(rows * folds.len())),
            settings: settings(&dataset, settled, init),
            truth,
            wild_truth,
            priors,
            // Balanced classes stand for no population.
            thinning_shift: if spec.training.balance { Vec::new() } else { task.thinning_shift(&inflation(training)) },
            dataset,
            encoder,
            task,
            spec,
            folds,
            loss_weights,
        }))
    }

    /// With folds, every row has trained already.
    pub fn refits(&self) -> bool {
        self.spec.refits && self.folds.len() == 1
    }

    /// Those that are learned from, less any of a class that only a validation file has.
    pub(super) fn learnable_rows(&self) -> Vec<u32> {
        let Dataset { split, samples, .. } = &*self.dataset;
        split
            .learned()
            .filter(|&row| split.training.kept[self.task.class(samples.targets[[row as usize, 0]])] > 0)
            .collect()
    }

    /// The same, but training on the held-out rows too, and never stopping early.
    pub(super) fn with_validation_rows(&self) -> Result<Arc<Self>> {
        let (dataset, mut task, mut spec) = (Arc::clone(&self.dataset), self.task.clone(), self.spec.clone());
        (spec.training.early_stopping, spec.training.block) = (Default::default(), u32::MAX);
        let (whole, (mut folds, _)) = (dataset.split.learned_part(), Fold::all(&dataset));
        folds[0].training = self.learnable_rows();
        let labelled = LabelledRows { dataset: &dataset, task: &task, rows: &folds[0].training };
        let encoder = self.encoder.clone().reaching(labelled).refitted(labelled);
        scale_for(&encoder, &mut task);
        Fold::derive(&mut folds, &dataset, &task, &encoder, None)?;

        let thinning_shift = if spec.training.balance { Vec::new() } else { task.thinning_shift(&inflation(&whole)) };
        let (settings, truth, loss_weights, priors) =
            (self.settings.clone(), self.truth.clone(), self.loss_weights.clone(), self.priors.clone());
        Ok(Arc::new(Self {
            dataset,
            encoder,
            task,
            spec,
            settings,
            folds,
            truth,
            wild_truth: self.wild_truth.clone(),
            loss_weights,
            priors,
            thinning_shift,
            designs: self.designs.clone(),
            ..*self
        }))
    }

    /// Every sample's inputs and derived columns, as one fold's networks see them. Calibration and test rows are the
    /// same in all.
    pub fn columns(&self, fold: usize) -> &Array2<f32> {
        self.folds[fold].columns.as_ref().unwrap_or(&self.dataset.samples.inputs)
    }

    pub fn dims(&self, hidden: Vec<usize>) -> Dims {
        Dims { inputs: self.dataset.schema.inputs.len(), hidden, outputs: self.task.label_outputs() }
    }

    /// (rows, scored outputs), row-major.
    pub fn outputs(&self, fold: usize, network: View<'_>, rows: &[u32]) -> Vec<f32> {
        network.outputs(self.columns(fold), rows, self.task.scored_outputs())
    }

    /// A finished network as it was in training.
    pub(super) fn unshifted(&self, network: &Network) -> Network {
        let mut network = network.clone();
        network.shift_outputs(self.thinning_shift.iter().map(|shift| -shift));
        network
    }

    /// The rows that candidates are validated on.
    pub fn validated_on(&self) -> Rows {
        if self.folds.len() > 1 { Rows::OutOfFold } else { Rows::Validation }
    }

    pub fn true_labels(&self) -> &Truth {
        self.wild_truth.as_ref().unwrap_or(&self.truth)
    }

    /// Those of a ranking, for the outputs of the validation rows.
    pub fn figures(&self, outputs: &[f32]) -> Option<Figures> {
        let winsorised = self.task.figures(outputs, &self.truth, None)?;
        let Some(truth) = &self.wild_truth else { return Some(winsorised) };
        Some(self.task.figures(outputs, truth, None)?.iter().chain(winsorised.only(&[Figure::Loss]).iter()).collect())
    }

    /// Of outputs for the validation rows. Infinite unless they are numbers.
    pub fn loss(&self, outputs: &[f32]) -> f64 {
        self.task.figures(outputs, &self.truth, None).map_or(f64::INFINITY, |it| it.value(Figure::Loss))
    }

    /// The part of [`Problem::truth`] that is of one fold.
    pub fn truth_of_fold(&self, fold: usize) -> Truth {
        let first: usize = self.folds[..fold].iter().map(|it| it.held_out.len()).sum();
        self.truth.select(&Vec::from_iter(first..first + self.folds[fold].held_out.len()))
    }

    /// The outputs of a `constant` prediction for some rows. With an exposure, it is the rate that is constant.
    pub fn guesses(&self, constant: &[f32], rows: &[u32]) -> Vec<f32> {
        let offset = |row: u32| libm::log(self.encoder.relative_exposure(self.dataset.samples.row(row))) as f32;
        rows.iter()
            .flat_map(|&row| [constant[0] + offset(row)].into_iter().chain(constant[1..].iter().copied()))
            .collect()
    }

    /// That of its own task.
    pub fn tweedie_power(&self) -> Power {
        Power(match &self.task {
            Task::Regression(task) if task.loss == Loss::Tweedie => Some(task.power),
            _ => None,
        })
    }

    /// `None` unless some input is monotone.
    pub fn slopes(&self, features: &[Feature]) -> Option<Vec<Slope>> {
        self.encoder.slopes(&self.dataset.schema, features)
    }

    pub fn truth_of(&self, part: &Part) -> Truth {
        truth(&self.dataset, &part.rows, part)
    }
}

/// A trend or an exposure takes predictions beyond the labels.
fn scale_for(encoder: &Encoder, task: &mut Task) {
    let Task::Regression(task) = task else { return };
    if let Some((_, trend)) = encoder.trend() {
        task.scale.margins = trend.margins(task);
    }
    if encoder.exposure().is_some() {
        task.scale = task.scale.unbounded();
    }
}

/// With the split as it turned out: a cap that thinned nothing shaped nothing.
fn settings(
    Dataset { split, split_spec, fingerprints, .. }: &Dataset,
    mut spec: Spec,
    init: Option<&str>,
) -> StoredSettings {
    let validation = if let Validation::HeldOut(part) = &split.validation { Some(part) } else { None };
    let parts = [Some(&split.training), validation, split.calibration.as_ref(), split.test.as_ref()];
    spec.split = split_spec.clone();
    spec.split.max_samples.take_if(|_| parts.into_iter().flatten().all(|part| part.kept == part.found));
    let (validation, test) = (fingerprints.validation_file.as_deref(), fingerprints.test_file.as_deref());
    spec.settings(Hashes { validation, test, init })
}

fn inflation(part: &Part) -> Vec<f64> {
    let ratio = |(&found, &kept): (&u64, &u64)| if kept == 0 { 1.0 } else { found as f64 / kept as f64 };
    part.found.iter().zip(&part.kept).map(ratio).collect()
}

fn truth(Dataset { samples, .. }: &Dataset, rows: &[u32], part: &Part) -> Truth {
    Truth {
        targets: rows.iter().map(|&row| samples.targets[[row as usize, 0]]).collect(),
        weights: samples.weights.as_ref().map(|weights| rows.iter().map(|&row| weights[row as usize]).collect()),
        inflation: inflation(part),
    }
}

fn winsorised(truth: Truth, task: &Task) -> Truth {
    Truth { targets: truth.targets.iter().map(|&target| task.winsorised(target)).collect(), ..truth }
}

fn loss_weights(Dataset { samples, split, .. }: &Dataset, task: &Task, balance: bool) -> Vec<f32> {
    let weight = |row: usize| samples.weights.as_ref().map_or(1.0, |weights| f64::from(weights[row]));
    let (class, training) = (|row: usize| task.class(samples.targets[[row, 0]]), &split.training.rows);
    let mut sums = vec![0.0; split.training.kept.len()];
    training.iter().for_each(|&row| sums[class(row as usize)] += weight(row as usize));
    let (all, present) = (sums.iter().sum::<f64>(), sums.iter().filter(|&&sum| sum > 0.0).count() as f64);
    let total = |row: usize| if balance { present * sums[class(row)] } else { all };
    (0..samples.targets.nrows()).map(|row| (weight(row) * training.len() as f64 / total(row)) as f32).collect()
}
