//! An encoder, networks and a cutoff; what can be done with them, and their file formats.

mod aim;
mod bbnet;
mod evaluate;
mod export;
mod json;
mod predict;

use std::{collections::BTreeMap, io::Read, path::Path};

use ndarray::Array2;
use serde::{Deserialize, Serialize};

pub use aim::Aim;
pub use bbnet::check_tag as check_bbnet_tag;
pub use evaluate::Scored;
pub use export::ExportFormat;
pub use json::FORMAT;
pub use predict::Shown;

use crate::{
    Error, Result,
    encode::Encoder,
    files,
    metrics::{Cutoff, Figures, Rates, Scale},
    network::Network,
    schema::Schema,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub schema: Schema,
    pub encoder: Encoder,
    /// At least one. Their outputs are averaged.
    pub members: Vec<Member>,
    pub scale: Scale,
    /// An imported network may have none.
    pub cutoff: Option<Cutoff>,
    /// What the cutoff was chosen for, where that is known.
    pub aim: Option<Aim>,
    pub history: History,
    pub tags: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Its features are `encoder.features(bins)`.
    pub bins: usize,
    pub network: Network,
    /// `None` for an imported network.
    pub origin: Option<Origin>,
}

/// How a network was trained, so that `train --init` can go on in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub seed: u64,
    pub density: f64,
    pub learning_rate: f64,
    pub weight_decay: f64,
    pub lasso: f64,
    pub best_epoch: u32,
}

/// What a model has seen, and how it did. Empty for an imported network.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// The `settings` of its ranking rows.
    pub settings: Option<String>,
    /// The hashes of the samples that trained or ranked it, the main ones first.
    pub trained_on: Vec<String>,
    /// The hash of the samples that `calibrate` chose its cutoff on.
    pub calibrated_on: Option<String>,
    /// All at the model's cutoff.
    pub figures: BTreeMap<Rows, Quality>,
}

/// The rows that a score or a figure belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rows {
    Training,
    Validation,
    OutOfFold,
    Calibration,
    Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    pub fpr: f64,
    pub fnr: f64,
    pub error: f64,
    pub auc: f64,
    /// Imported networks have none.
    pub loss: Option<f64>,
}

impl Rows {
    pub fn name(self) -> &'static str {
        match self {
            Self::Training => "training",
            Self::Validation => "validation",
            Self::OutOfFold => "out-of-fold",
            Self::Calibration => "calibration",
            Self::Test => "test",
        }
    }
}

impl From<Figures> for Quality {
    fn from(Figures { fpr, fnr, error, auc, loss, .. }: Figures) -> Self {
        Self { fpr, fnr, error, auc, loss: Some(loss) }
    }
}

impl Model {
    pub fn load(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        let model = if json::is_json(&text) {
            json::parse(&text)
        } else if bbnet::is_bbnet(&text) {
            bbnet::parse(&text)
        } else {
            Err(Error::failure("this is not a model").cure("Give a file that --model wrote, or a BBTools .bbnet."))
        };
        model.map_err(|error| error.at(files::display_name(path)))
    }

    /// Whether a file starts as a model does. A pipe is not looked at, since that would use it up.
    pub fn is_at(path: &Path) -> bool {
        let mut start = Vec::new();
        files::can_reread(path)
            && files::open(path, None).is_ok_and(|input| input.take(256).read_to_end(&mut start).is_ok())
            && [json::is_json, bbnet::is_bbnet].iter().any(|is_model| is_model(&String::from_utf8_lossy(&start)))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::write(Some(path), &json::text(self)?)
    }

    pub fn rates(&self) -> Rates {
        self.aim.unwrap_or_default().rates
    }

    /// (rows, outputs), row-major.
    pub fn outputs(&self, inputs: &Array2<f32>, rows: &[u32]) -> Vec<f32> {
        average(self.members.iter().map(|member| member.network.outputs(inputs, rows)))
    }

    /// The output that the cutoff applies to, for each row.
    pub fn first_outputs(&self, inputs: &Array2<f32>, rows: &[u32]) -> Vec<f32> {
        self.outputs(inputs, rows).into_iter().step_by(self.schema.outputs()).collect()
    }
}

/// The outputs of an ensemble: added in order, divided once.
pub fn average(members: impl IntoIterator<Item = Vec<f32>>) -> Vec<f32> {
    let mut members = members.into_iter();
    let mut total = members.next().unwrap_or_default();
    let mut count = 1.0;
    for outputs in members {
        total.iter_mut().zip(outputs).for_each(|(total, output)| *total += output);
        count += 1.0;
    }
    total.iter_mut().for_each(|total| *total /= count);
    total
}

/// `0..rows`, for scoring a whole matrix.
pub fn every_row(inputs: &Array2<f32>) -> Vec<u32> {
    (0..inputs.nrows() as u32).collect()
}
