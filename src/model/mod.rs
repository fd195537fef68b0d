//! An encoder, networks and a task's decision rule, and what can be done with them.

mod balance;
mod ensemble;
mod evaluate;
mod expected;
mod extrapolation;
mod fold_models;
mod fold_outputs;
mod forecast;
mod graph;
mod later;
mod mismatch;
mod pruning;
mod quantiles;
mod restart;
mod retrained;
mod seen;
mod subset;
mod summary;
mod trees;
mod weighing;
mod withholding;

use std::collections::BTreeMap;

pub use ensemble::Ensemble;
pub use evaluate::{Retention, ScoredSamples};
pub use expected::{Estimate, Expectation};
pub use forecast::{Forecast, Selection};
pub use later::Widening;
use ndarray::Array2;
pub use subset::Subset;
pub use summary::{Distribution, Summary};
pub use trees::Trees;
use trees::blend;

use crate::{
    encode::{Encoder, FeatureSpec},
    integer::IntegerNetwork,
    network::{Network, average},
    ragged::Inputs,
    schema::Schema,
    spec::{Optimizer, StoredSettings},
    split::SeenRecord,
    task::{Figures, Task},
    train::Rows,
};

const CHUNK_CELLS: usize = 1 << 16;
const MOST_CHUNK_ROWS: usize = 4096;

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub schema: Schema,
    pub encoder: Encoder,
    /// At least one. Their outputs are averaged.
    pub members: Vec<Member>,
    pub trees: Option<Trees>,
    /// What runs in place of its one network, if that was quantised.
    pub integer: Option<IntegerNetwork>,
    pub task: Task,
    /// For a regression that was backtested.
    pub widening: Option<Widening>,
    pub history: History,
    pub tags: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Its features are those that the encoder gives for this.
    pub spec: FeatureSpec,
    pub network: Network,
    /// What its last layer was multiplied by, to weigh it among the others.
    pub gain: f32,
    /// `None` for an imported network.
    pub origin: Option<Origin>,
}

/// How a network was trained, so that `train --init` can go on in the same way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Origin {
    pub seed: u64,
    pub density: f64,
    pub learning_rate: f64,
    pub weight_decay: f64,
    pub lasso: f64,
    pub optimizer: Optimizer,
    pub best_epoch: u32,
}

/// What a model has seen, and how it did. Empty for an imported network.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// The `settings` of its ranking rows.
    pub settings: Option<StoredSettings>,
    /// The hashes of the samples that trained or ranked it, the main ones first.
    pub trained_on: Vec<String>,
    pub seen: SeenRecord,
    /// How the inputs of the rows that trained or chose it were spread. Format 1 does not have it.
    pub summary: Option<Summary>,
    /// The hash of the samples that `calibrate` chose its decision rule on.
    pub calibrated_on: Option<String>,
    /// All by the model's decision rule.
    pub figures: BTreeMap<Rows, Figures>,
    pub expectation: Option<Expectation>,
    /// For a model from a file of an older format: the name that the release of that format gave it.
    pub stored_name: Option<String>,
}

impl Model {
    /// The first `width` outputs of every row: (rows, width), row-major.
    pub fn outputs(&self, inputs: &Inputs, width: usize) -> Vec<f32> {
        let mut outputs = self.mean_outputs(inputs, width);
        if let (Task::Regression(task), 2) = (&self.task, width) {
            self.widen(task, inputs, &mut outputs);
            self.widening.inspect(|it| it.apply(task, inputs, &mut outputs));
        }
        outputs
    }

    fn mean_outputs(&self, inputs: &Inputs, width: usize) -> Vec<f32> {
        self.outputs_of_columns(&self.encoder.derive(inputs), width)
    }

    /// For inputs that have their derived columns after them. Intervals are not widened.
    pub fn outputs_of_columns(&self, columns: &Array2<f32>, width: usize) -> Vec<f32> {
        match &self.integer {
            Some(integer) => integer.outputs(columns, width),
            None => {
                mean_outputs(self.members.iter().map(|member| &member.network), self.trees.as_ref(), columns, width)
            }
        }
    }

    /// Drops the generated columns that only other candidates of the scan took.
    fn drop_unused_features(&mut self) {
        let mut is_used = vec![false; self.encoder.columns.len()];
        let of_networks = self.members.iter().flat_map(|it| self.encoder.columns_in(it.spec)).map(|(column, _)| column);
        let of_trees = self.trees.iter().flat_map(|it| &it.forest.splits).map(|split| split.column);
        of_networks.chain(of_trees).for_each(|column| is_used[column] = true);
        let kept = self.encoder.retain_generated(|column| is_used[column]);
        if kept.len() < is_used.len() {
            self.members
                .iter_mut()
                .for_each(|it| it.network = it.network.with_features(self.encoder.features(it.spec)));
            let splits = self.trees.iter_mut().flat_map(|it| &mut it.forest.splits);
            splits.for_each(|split| split.column = kept.partition_point(|&column| column < split.column));
        }
    }

    /// For each input, whether training showed it no missing cell.
    pub fn complete_columns(&self) -> impl Iterator<Item = bool> {
        // A student may have given up its mark for missing cells.
        let had_gaps = |input: usize| self.history.summary.as_ref().is_some_and(|it| it.columns[input].missing > 0.0);
        self.encoder.complete_columns().enumerate().map(move |(input, is_complete)| is_complete && !had_gaps(input))
    }

    /// Its `model_weights`: every number that a prediction reads, zeros too.
    pub fn stored_weights(&self) -> u64 {
        let networks = self.members.iter().map(|member| member.network.architecture.weights(1.0));
        let has_ramps = self.members.iter().any(|member| member.spec.bins > 0 && !member.spec.is_periodic);
        let columns = (0..)
            .zip(&self.encoder.columns)
            .map(|(column, it)| it.numbers(has_ramps) + self.encoder.derivation(column));
        let trees = self.trees.as_ref().map_or(0, |it| it.forest.numbers());
        networks.sum::<u64>() + (columns.sum::<usize>() + trees) as u64
    }

    /// Rows enough to be worth a job, and few enough to keep memory flat.
    pub fn chunk_rows(&self, copied: usize) -> usize {
        (CHUNK_CELLS / (self.schema.inputs.len() + self.task.outputs() + copied)).clamp(32, MOST_CHUNK_ROWS)
    }
}

/// (rows, `width`), row-major.
fn mean_outputs<'a>(
    networks: impl Iterator<Item = &'a Network>,
    trees: Option<&Trees>,
    columns: &Array2<f32>,
    width: usize,
) -> Vec<f32> {
    let rows = Vec::from_iter(0..columns.nrows() as u32);
    let mut outputs = average(networks.map(|network| network.view().outputs(columns, &rows, width)));
    trees.inspect(|it| blend(&mut outputs, &it.forest.outputs(columns), rows.len(), it.share));
    outputs
}
