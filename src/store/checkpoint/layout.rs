//! The records of a log, which are JSON, and the state in a snapshot, whose fields count by their order.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::figures::NamedFigures;
use crate::{
    math::{adam::Moments, vector::Lanes},
    spec::Units,
    train::{BestEpoch, Candidate, Replica, Row, TrialState},
};

type StoredLanes = [f32; 16];
pub type StoredNetwork = Vec<StoredLanes>;

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub seed: u64,
    pub epochs: u32,
    /// All that the seed drew. Older logs do not have it.
    #[serde(default)]
    pub candidate: Option<Value>,
    /// `None` if it diverged.
    pub score: Option<Score>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Score {
    weights: u64,
    best_epoch: u32,
    figures: NamedFigures,
    test: Option<NamedFigures>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredTrial {
    pub replicas: Vec<StoredReplica>,
    pub epoch: u32,
    pub latest: Option<NamedFigures>,
    /// The epoch, its figures, and each fold's parameters.
    pub best: Option<(u32, NamedFigures, Vec<StoredNetwork>)>,
    pub has_diverged: bool,
}

#[derive(Serialize, Deserialize)]
pub struct StoredReplica {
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

/// It is only ever compared.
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
    /// Only what older checkpoints could not have.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    design: BTreeMap<&'static str, String>,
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

impl Record {
    pub fn of(candidate: &Candidate, epochs: u32, row: Option<&Row>) -> Self {
        let score = |&Row { weights, best_epoch, figures, test, .. }: &Row| Score {
            weights,
            best_epoch,
            figures: figures.into(),
            test: test.map(Into::into),
        };
        Self {
            seed: candidate.seed,
            epochs,
            candidate: Some(json!(StoredCandidate::of(candidate))),
            score: row.map(score),
        }
    }
}

impl Score {
    pub fn row(self, candidate: &Candidate, epochs: u32) -> Row {
        let Self { weights, best_epoch, figures, test } = self;
        Row {
            candidate: candidate.clone(),
            weights,
            epochs,
            best_epoch,
            figures: figures.into(),
            test: test.map(Into::into),
        }
    }
}

impl StoredCandidate {
    pub fn of(candidate: &Candidate) -> Self {
        let Candidate { seed, dims, activation, density, learning_rate, weight_decay, bins, lasso, .. } =
            candidate.clone();
        let design = candidate.design.unusual().collect();
        let dims = StoredDims { inputs: dims.inputs, hidden: dims.hidden, outputs: dims.outputs };
        let activation =
            if let Units::All(all) = activation { StoredUnits::All(all.name()) } else { StoredUnits::Mixed };
        Self { seed, dims, activation, density, learning_rate, weight_decay, bins, lasso, design }
    }
}

fn stored(lanes: &[Lanes]) -> Vec<StoredLanes> {
    lanes.iter().map(|lanes| lanes.0).collect()
}

fn aligned(stored: Vec<StoredLanes>) -> Vec<Lanes> {
    stored.into_iter().map(Lanes).collect()
}

impl From<&TrialState> for StoredTrial {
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

impl From<StoredTrial> for TrialState {
    fn from(StoredTrial { replicas, epoch, latest, best, has_diverged }: StoredTrial) -> Self {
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
            Replica {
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
                order,
                muon: Default::default(),
            }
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
