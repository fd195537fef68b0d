//! BBTools' network files. `docs/bbtools.md` describes what is kept in each direction.

mod coding;
mod header;
mod read;
pub mod relu;
mod write;

use std::{collections::BTreeMap, sync::Arc};

pub use header::{NO_CUTOFF, check_tag};
pub use write::text;

use crate::{
    Error, Result,
    encode::{Encoder, FeatureSpec},
    math::Activation,
    model::{History, Member, Model},
    network::{Architecture, Kind, Network},
    schema::Schema,
    source::MAX_COLUMNS,
    spec::{MOST_LAYERS, MOST_WEIGHTS},
    task::{Binary, Task, binary::Scale},
    text::count,
};

/// What a file holds: one network over raw inputs.
pub struct Net {
    pub inputs: usize,
    pub layers: Vec<Vec<Cell>>,
    /// On the first output.
    pub cutoff: Option<f64>,
    pub tags: BTreeMap<String, String>,
}

/// BBTools' word for a unit. Absent edges take no room.
pub struct Cell {
    pub activation: Activation,
    pub bias: f32,
    /// Places in the layer before, each with its weight.
    pub edges: Vec<(u32, f32)>,
}

pub fn is_bbnet(text: &str) -> bool {
    text.trim_start().starts_with("##bbnet")
}

pub fn parse(text: &str) -> Result<Model> {
    let mut net = read::net(text)?;
    relu::restore(&mut net.layers);
    Ok(net.into_model())
}

/// Our layers are dense, so an absent edge counts as much as any other.
pub fn check_size(dims: &[usize]) -> Result<()> {
    // Bounds the memory of a layer that has few edges for its units.
    const WIDEST_LAYER: usize = 1_000_000;
    let weights = dims.windows(2).map(|pair| (pair[0] as u64).saturating_mul(pair[1] as u64));
    let sizes = [
        ("hidden layers", dims.len() as u64 - 2, MOST_LAYERS as u64),
        ("weights, counting absent edges", weights.fold(0, u64::saturating_add), MOST_WEIGHTS),
        ("inputs and outputs", dims[0].saturating_add(dims[dims.len() - 1]) as u64, MAX_COLUMNS as u64),
        ("cells in a layer", dims.iter().fold(0, |widest, &width| width.max(widest)) as u64, WIDEST_LAYER as u64),
    ];
    match sizes.into_iter().find(|(_, size, limit)| size > limit) {
        Some((what, size, limit)) => {
            Err(Error::failure(format!("the network has {} {what}, and the limit is {}", count(size), count(limit))))
        }
        None => Ok(()),
    }
}

impl Net {
    pub fn dims(&self) -> Vec<usize> {
        [self.inputs].into_iter().chain(self.layers.iter().map(Vec::len)).collect()
    }

    pub fn into_model(self) -> Model {
        let encoder = Encoder::raw(self.inputs);
        let activations = self.layers.iter().map(|cells| cells.iter().map(|cell| cell.activation).collect());
        let architecture =
            Arc::new(Architecture::new(encoder.features(FeatureSpec::default()), Kind::PLAIN, activations.collect()));
        let mut network = Network::zeros(Arc::clone(&architecture));
        for (layer, cells) in architecture.layers.iter().zip(self.layers) {
            for (unit, cell) in cells.into_iter().enumerate() {
                *network.bias_mut(layer, unit) = cell.bias;
                for (place, weight) in cell.edges {
                    *network.weight_mut(layer, unit, place as usize) = weight;
                }
            }
        }
        let cutoff = self.cutoff.map(|cutoff| Scale::Raw.cutoff_at_score(cutoff));
        Model {
            schema: Schema::positional(self.inputs, architecture.outputs()),
            encoder,
            members: vec![Member { spec: FeatureSpec::default(), network, gain: 1.0, origin: None }],
            trees: None,
            integer: None,
            widening: None,
            task: Task::Binary(Binary { outputs: architecture.outputs(), scale: Scale::Raw, objective: None, cutoff }),
            history: History::default(),
            tags: self.tags,
        }
    }
}
