//! The model file. `docs/file-formats.md` describes it; every format that was released must keep opening.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Aim, History, Member, Model, Origin};
use crate::{
    Error, Result,
    encode::Encoder,
    metrics::{Cutoff, Scale},
    network::{Activation, MOST_LAYERS, Network, Unit},
    schema::Schema,
};

pub const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct File {
    format: u64,
    scale: Scale,
    cutoff: Option<Cutoff>,
    aim: Option<Aim>,
    history: History,
    tags: BTreeMap<String, String>,
    schema: Schema,
    encoding: Encoder,
    networks: Vec<StoredNetwork>,
}

#[derive(Serialize, Deserialize)]
struct StoredNetwork {
    origin: Option<Origin>,
    bins: usize,
    layers: Vec<StoredLayer>,
}

/// Each list has one item for each unit.
#[derive(Serialize, Deserialize)]
struct StoredLayer {
    activations: Vec<Activation>,
    biases: Vec<f32>,
    weights: Vec<Vec<f32>>,
}

pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

pub fn text(model: &Model) -> Result<Vec<u8>> {
    let layer = |units: Vec<Unit>| StoredLayer {
        activations: units.iter().map(|unit| unit.activation).collect(),
        biases: units.iter().map(|unit| unit.bias).collect(),
        weights: units.into_iter().map(|unit| unit.weights).collect(),
    };
    let network = |member: &Member| StoredNetwork {
        origin: member.origin,
        bins: member.bins,
        layers: member.network.units().into_iter().map(layer).collect(),
    };
    let file = File {
        format: FORMAT,
        scale: model.scale,
        cutoff: model.cutoff,
        aim: model.aim,
        history: model.history.clone(),
        tags: model.tags.clone(),
        schema: model.schema.clone(),
        encoding: model.encoder.clone(),
        networks: model.members.iter().map(network).collect(),
    };
    let mut bytes = serde_json::to_vec(&file).map_err(|cause| Error::failure(cause.to_string()))?;
    bytes.push(b'\n');
    Ok(bytes)
}

pub fn parse(text: &str) -> Result<Model> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let cure = "Restore it from a copy, or train it again.";
    let damaged = |cause| Error::failure(format!("the model is damaged, or is not seedscan's: {cause}")).cure(cure);
    let Version { format } = serde_json::from_str(text).map_err(damaged)?;
    if format > FORMAT {
        return Err(Error::failure(format!("the model has format {format}, newer than this seedscan's {FORMAT}"))
            .cure("Upgrade seedscan."));
    }
    let file: File = serde_json::from_str(text).map_err(damaged)?;
    file.into_model().map_err(|error| error.at("the model is inconsistent").cure(cure))
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::failure(otherwise())) }
}

impl File {
    fn into_model(self) -> Result<Model> {
        let Self { format, scale, cutoff, aim, history, tags, schema, encoding: encoder, networks } = self;
        require(format > 0, || "there is no format 0".into())?;
        schema.check()?;
        require(encoder.suits(&schema), || "its encoding does not fit its input columns".into())?;
        require(!networks.is_empty(), || "it has no networks".into())?;
        let agrees = |cutoff: Cutoff| (scale.score(cutoff.output) - cutoff.score).abs() <= 1e-9;
        require(cutoff.is_none_or(agrees), || "its cutoff's output and score disagree".into())?;
        require(aim.is_none_or(|aim| aim.target.check(scale).is_ok()), || "its target is out of range".into())?;
        let members = (1..).zip(networks).map(|(number, network)| {
            network
                .into_member(&encoder, schema.outputs(), scale)
                .map_err(|error| error.at(format!("network {number}")))
        });
        Ok(Model { members: members.collect::<Result<_>>()?, schema, encoder, scale, cutoff, aim, history, tags })
    }
}

impl StoredNetwork {
    fn into_member(self, encoder: &Encoder, outputs: usize, scale: Scale) -> Result<Member> {
        let depth = self.layers.len();
        require((1..=MOST_LAYERS + 1).contains(&depth), || format!("it has {depth} layers"))?;
        let features = encoder.features(self.bins);
        let (mut layers, mut inputs) = (Vec::new(), features.len());
        for (number, layer) in (1..).zip(self.layers) {
            let units = layer.into_units(inputs).map_err(|error| error.at(format!("layer {number}")))?;
            inputs = units.len();
            layers.push(units);
        }
        require(inputs == outputs, || format!("it has {inputs} outputs, and the label has {outputs}"))?;
        let is_linear = layers[depth - 1].iter().all(|unit| unit.activation == Activation::Linear);
        require(is_linear || scale == Scale::Raw, || "log-odds need a linear output".into())?;
        let network = Network::from_units(features, &layers);
        require(network.is_finite(), || "a weight is too large".into())?;
        Ok(Member { bins: self.bins, network, origin: self.origin })
    }
}

impl StoredLayer {
    fn into_units(self, inputs: usize) -> Result<Vec<Unit>> {
        let (units, biases, rows) = (self.activations.len(), self.biases.len(), self.weights.len());
        require(units > 0 && units == biases && units == rows, || {
            format!("it has {units} activations, {biases} biases and {rows} rows of weights")
        })?;
        let unit = |((activation, bias), weights): ((_, _), Vec<f32>)| {
            require(weights.len() == inputs, || format!("a unit has {} weights for {inputs} inputs", weights.len()))?;
            Ok(Unit { activation, bias, weights })
        };
        self.activations.into_iter().zip(self.biases).zip(self.weights).map(unit).collect()
    }
}
