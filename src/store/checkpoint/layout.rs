//! The records of a log, which are JSON, and the state in a snapshot, whose fields count by their order.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    math::{adam::Moments, vector::Lanes},
    spec::Units,
    store::figures::NamedFigures,
    task::{Figure, Figures},
    train::{BestEpoch, Candidate, Replica, Row, TrialState},
};

type StoredLanes = [f32; 16];
type StoredNetwork = Vec<StoredLanes>;

/// The formats differ only in how they store figures.
pub trait Format {
    type Figures: Serialize + DeserializeOwned + From<Figures> + Into<Figures>;
    type Test: Serialize + DeserializeOwned + From<Figures> + Into<Figures>;
}

/// Those of two classes.
pub struct Format1;

/// Any, by name.
pub struct Format2;

impl Format for Format1 {
    type Figures = StoredFigures;
    type Test = TestFigures;
}

impl Format for Format2 {
    type Figures = NamedFigures;
    type Test = NamedFigures;
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Record<F: Format> {
    seed: u64,
    epochs: u32,
    /// `None` if it diverged.
    score: Option<Score<F::Figures, F::Test>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Score<Judged = Figures, Test = Figures> {
    weights: u64,
    best_epoch: u32,
    figures: Judged,
    test: Option<Test>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredFigures {
    cutoff: Cutoff,
    fpr: f64,
    fnr: f64,
    error: f64,
    auc: f64,
    loss: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Cutoff {
    output: f64,
    score: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct TestFigures {
    fpr: f64,
    fnr: f64,
    auc: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct StoredTrial<F: Format> {
    replicas: Vec<StoredReplica>,
    epoch: u32,
    latest: Option<F::Figures>,
    /// The epoch, its figures, and each fold's parameters.
    best: Option<(u32, F::Figures, Vec<StoredNetwork>)>,
    has_diverged: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredReplica {
    fold: usize,
    number: usize,
    weights: Vec<StoredLanes>,
    average: Vec<StoredLanes>,
    /// The mean, and the mean square.
    moments: Vec<[StoredLanes; 2]>,
    steps: u64,
    rows_seen: u64,
    epoch: u32,
    rows_done: usize,
    hard_rows: Vec<u32>,
}

/// Only its hash is stored.
#[derive(Serialize)]
pub struct StoredCandidate {
    seed: u64,
    dims: StoredDims,
    activation: StoredUnits,
    density: f64,
    learning_rate: f64,
    weight_decay: f64,
    bins: usize,
    lasso: f64,
}

#[derive(Serialize)]
struct StoredDims {
    inputs: usize,
    hidden: Vec<usize>,
    outputs: usize,
}

#[derive(Serialize)]
enum StoredUnits {
    All(&'static str),
    Mixed,
}

const FIGURES: [Figure; 7] =
    [Figure::RawCutoff, Figure::Cutoff, Figure::Fpr, Figure::Fnr, Figure::Error, Figure::Auc, Figure::Loss];
const TEST_FIGURES: [Figure; 3] = [Figure::Fpr, Figure::Fnr, Figure::Auc];

impl From<Figures> for StoredFigures {
    fn from(figures: Figures) -> Self {
        let [output, score, fpr, fnr, error, auc, loss] = FIGURES.map(|figure| figures.value(figure));
        Self { cutoff: Cutoff { output, score }, fpr, fnr, error, auc, loss }
    }
}

impl From<StoredFigures> for Figures {
    fn from(StoredFigures { cutoff, fpr, fnr, error, auc, loss }: StoredFigures) -> Self {
        FIGURES.into_iter().zip([cutoff.output, cutoff.score, fpr, fnr, error, auc, loss]).collect()
    }
}

impl From<Figures> for TestFigures {
    fn from(figures: Figures) -> Self {
        let [fpr, fnr, auc] = TEST_FIGURES.map(|figure| figures.value(figure));
        Self { fpr, fnr, auc }
    }
}

impl From<TestFigures> for Figures {
    fn from(TestFigures { fpr, fnr, auc }: TestFigures) -> Self {
        TEST_FIGURES.into_iter().zip([fpr, fnr, auc]).collect()
    }
}

impl<F: Format> Record<F> {
    pub fn of(seed: u64, epochs: u32, row: Option<&Row>) -> Self {
        let score = |&Row { weights, best_epoch, figures, test, .. }: &Row| Score {
            weights,
            best_epoch,
            figures: figures.into(),
            test: test.map(Into::into),
        };
        Self { seed, epochs, score: row.map(score) }
    }

    /// By seed and epochs.
    pub fn entry(self) -> ((u64, u32), Option<Score>) {
        let score = self.score.map(|Score { weights, best_epoch, figures, test }| Score {
            weights,
            best_epoch,
            figures: figures.into(),
            test: test.map(Into::into),
        });
        ((self.seed, self.epochs), score)
    }
}

impl Score {
    pub fn row(self, candidate: &Candidate, epochs: u32) -> Row {
        let Self { weights, best_epoch, figures, test } = self;
        Row { candidate: candidate.clone(), weights, epochs, best_epoch, figures, test }
    }
}

impl StoredCandidate {
    pub fn of(candidate: &Candidate) -> Self {
        let Candidate { seed, dims, activation, density, learning_rate, weight_decay, bins, lasso } = candidate.clone();
        let dims = StoredDims { inputs: dims.inputs, hidden: dims.hidden, outputs: dims.outputs };
        let activation =
            if let Units::All(all) = activation { StoredUnits::All(all.name()) } else { StoredUnits::Mixed };
        Self { seed, dims, activation, density, learning_rate, weight_decay, bins, lasso }
    }
}

fn stored(lanes: &[Lanes]) -> Vec<StoredLanes> {
    lanes.iter().map(|lanes| lanes.0).collect()
}

fn aligned(stored: Vec<StoredLanes>) -> Vec<Lanes> {
    stored.into_iter().map(Lanes).collect()
}

impl<F: Format> From<&TrialState> for StoredTrial<F> {
    fn from(&TrialState { ref replicas, epoch, latest, ref best, has_diverged }: &TrialState) -> Self {
        let replica = |replica: &Replica| {
            let &Replica { fold, number, steps, rows_seen, epoch, rows_done, .. } = replica;
            let (weights, average, hard_rows) =
                (stored(&replica.weights), stored(&replica.average), replica.hard_rows.clone());
            let moments = replica.moments.iter().map(|it| [it.mean.0, it.square.0]).collect();
            StoredReplica { fold, number, weights, average, moments, steps, rows_seen, epoch, rows_done, hard_rows }
        };
        let best = best
            .as_ref()
            .map(|it| (it.epoch, it.figures.into(), it.parameters.iter().map(|fold| stored(fold)).collect()));
        Self {
            replicas: replicas.iter().map(replica).collect(),
            epoch,
            latest: latest.map(Into::into),
            best,
            has_diverged,
        }
    }
}

impl<F: Format> From<StoredTrial<F>> for TrialState {
    fn from(StoredTrial { replicas, epoch, latest, best, has_diverged }: StoredTrial<F>) -> Self {
        let replica = |replica| {
            let StoredReplica {
                fold,
                number,
                weights,
                average,
                moments,
                steps,
                rows_seen,
                epoch,
                rows_done,
                hard_rows,
            } = replica;
            let (weights, average, order) = (aligned(weights), aligned(average), Vec::new());
            let moments = moments
                .into_iter()
                .map(|[mean, square]| Moments { mean: Lanes(mean), square: Lanes(square) })
                .collect();
            Replica { fold, number, weights, average, moments, steps, rows_seen, epoch, rows_done, hard_rows, order }
        };
        let best = best.map(|(epoch, figures, folds)| BestEpoch {
            epoch,
            figures: figures.into(),
            parameters: folds.into_iter().map(aligned).collect(),
        });
        Self {
            replicas: replicas.into_iter().map(replica).collect(),
            epoch,
            latest: latest.map(Into::into),
            best,
            has_diverged,
        }
    }
}
