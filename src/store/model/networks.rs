//! The `networks` of a model file.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    encode::{Encoder, FeatureSpec},
    math::Activation,
    model::{Member, Origin},
    network::{Kind, Network},
    schema::Schema,
    spec::{MOST_LAYERS, Named, Optimizer, TextEncoding},
    store::{
        model::{convert, layers::StoredLayer, require},
        unless_default,
    },
    task::{Link, Task},
};

#[derive(Serialize, Deserialize)]
pub struct StoredNetwork {
    origin: Option<StoredOrigin>,
    /// The kind of its layers, unless that is plain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    architecture: Option<String>,
    /// The generated features that it takes, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    features: Option<String>,
    /// The fold that chose them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fold: Option<u8>,
    /// What it sees of any text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    text_encoding: Option<String>,
    bins: usize,
    /// Whether the bins are waves.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    periodic: bool,
    /// Whether its first layer is summed from tables.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lookups: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    link: Option<Link>,
    /// It is in the layers or the link already.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    gain: Option<f32>,
    pub layers: Vec<StoredLayer>,
}

#[derive(Serialize, Deserialize)]
struct StoredOrigin {
    seed: u64,
    density: f64,
    learning_rate: f64,
    weight_decay: f64,
    lasso: f64,
    #[serde(default)]
    optimizer: StoredOptimizer,
    best_epoch: u32,
}
convert!(struct Origin <=> StoredOrigin { seed, density, learning_rate, weight_decay, lasso, optimizer, best_epoch });

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredOptimizer {
    #[default]
    AdamW,
    Muon,
}
convert!(enum Optimizer <=> StoredOptimizer { AdamW, Muon });

impl StoredNetwork {
    pub fn of(member: &Member) -> Self {
        let layers = member.network.units().into_iter().map(StoredLayer::of).collect();
        Self {
            origin: member.origin.map(Into::into),
            architecture: unless_default(member.network.architecture.kind),
            features: unless_default(member.spec.generated),
            fold: Some(member.spec.fold).filter(|&fold| fold > 0),
            text_encoding: (member.spec.text != TextEncoding::None).then(|| member.spec.text.name().to_owned()),
            bins: member.spec.bins,
            periodic: member.spec.is_periodic,
            lookups: member.network.architecture.has_lookups,
            link: member.network.architecture.link,
            gain: Some(member.gain).filter(|&gain| gain != 1.0),
            layers,
        }
    }

    pub fn into_member(self, encoder: &Encoder, task: &Task) -> Result<Member> {
        let (depth, outputs) = (self.layers.len(), task.outputs());
        require((1..=MOST_LAYERS + 1).contains(&depth), || format!("it has {depth} layers"))?;
        let (kind, generated): (Kind, _) =
            (named("architecture", self.architecture)?, named("features", self.features)?);
        let text = self.text_encoding.map_or(Ok(TextEncoding::None), |name| TextEncoding::named(&name));
        let text = text.map_err(|why| Error::failure(format!("unknown text_encoding: {why}")))?;
        let spec =
            FeatureSpec { bins: self.bins, is_periodic: self.periodic, generated, text, fold: self.fold.unwrap_or(0) };
        let features = encoder.features(spec);
        let (mut layers, mut inputs) = (Vec::new(), features.len());
        for (number, layer) in (1..).zip(self.layers) {
            let units = layer.into_units(inputs).map_err(|error| error.at(format!("layer {number}")))?;
            let sums = kind.of_layer(number - 1, depth).sums_per_unit();
            require(units.len() % sums == 0, || format!("layer {number} needs {sums} sums for each unit"))?;
            inputs = units.len() / sums;
            layers.push(units);
        }
        require(inputs == outputs, || format!("it has {inputs} outputs, and the label has {outputs}"))?;
        let is_linear = layers[depth - 1].iter().all(|unit| unit.activation == Activation::Linear);
        require(is_linear || task.is_imported(), || "log-odds need a linear output".into())?;
        require(self.link.is_none_or(|link| link.suits(task, encoder.columns.len())), || {
            "its link is out of range".into()
        })?;
        let network = Network::from_units(features, kind, &layers).with_link(self.link).with_lookups(self.lookups);
        require(network.is_finite(), || "a weight is too large".into())?;
        let gain = self.gain.unwrap_or(1.0);
        require((1e-6..1e6).contains(&gain), || "its gain is out of range".into())?;
        Ok(Member { spec, network, gain, origin: self.origin.map(Into::into) })
    }
}

fn named<T: Default + FromStr<Err = String>>(key: &str, name: Option<String>) -> Result<T> {
    name.map_or(Ok(T::default()), |name| name.parse()).map_err(|why| Error::failure(format!("unknown {key}: {why}")))
}

/// Also checks the parts of a model that every format stores alike.
pub fn members(networks: Vec<StoredNetwork>, schema: &Schema, encoder: &Encoder, task: &Task) -> Result<Vec<Member>> {
    schema.check()?;
    require(schema.label.task() == task.kind(), || "its label is not of its task".into())?;
    require(encoder.suits(schema), || "its encoding does not fit its input columns".into())?;
    require(!networks.is_empty(), || "it has no networks".into())?;
    let member = |(number, network): (usize, StoredNetwork)| {
        network.into_member(encoder, task).map_err(|error| error.at(format!("network {number}")))
    };
    (1..).zip(networks).map(member).collect()
}
