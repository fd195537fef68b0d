//! The fixed candidates that lead each recipe's scan.

use super::{
    Embedding, LabelTransform, TextEncoding, Units,
    recipe::{RELU, SWISH},
};

/// A candidate's values, before they are clamped to the space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    pub architecture: &'static str,
    pub embedding: Embedding,
    pub features: &'static str,

    pub label_transform: LabelTransform,
    pub text_encoding: TextEncoding,
    pub layers: usize,
    pub width: usize,
    pub activation: Units,
    pub bins: usize,
    pub learning_rate: f64,
    pub weight_decay: f64,
    pub lasso: f64,
}

const fn plain(
    [layers, width]: [usize; 2],
    activation: Units,
    bins: usize,
    [learning_rate, weight_decay, lasso]: [f64; 3],
) -> Preset {
    Preset {
        architecture: "plain",
        embedding: Embedding::Bins,
        features: "none",

        label_transform: LabelTransform::None,
        text_encoding: TextEncoding::Both,
        layers,
        width,
        activation,
        bins,
        learning_rate,
        weight_decay,
        lasso,
    }
}

pub(super) const FIRST: &[Preset] = &[plain([2, 128], RELU, 0, [0.008, 0.02, 0.02])];

/// Each was added for what it gave the ones before it, over many tables. They differ most in their lasso.
pub(super) const SECOND: &[Preset] = &[
    plain([2, 64], RELU, 16, [0.01, 0.04, 0.1]),
    plain([3, 48], SWISH, 16, [0.0056, 0.022, 0.012]),
    plain([3, 80], RELU, 8, [0.012, 0.058, 0.006]),
    plain([3, 48], SWISH, 24, [0.01, 0.063, 0.2]),
    plain([2, 64], Units::Mixed, 12, [0.005, 0.065, 0.07]),
    plain([3, 32], Units::Mixed, 24, [0.012, 0.09, 0.009]),
    plain([2, 48], SWISH, 0, [0.014, 0.076, 0.28]),
    plain([2, 96], RELU, 24, [0.005, 0.1, 0.02]),
];

impl Preset {
    /// With generated features, and a log link where the label suits one.
    const fn with(self, features: &'static str) -> Self {
        Self { features, label_transform: LabelTransform::Log, ..self }
    }
}

const BOTH: &str = "arithmetic+crosses";

/// From greedy selections among random candidates on 42 tables, and the second recipe's. The first is plain, since it
/// is what `train` takes unasked.
pub(super) const THIRD: &[Preset] = &[
    SECOND[0],
    plain([3, 64], SWISH, 24, [0.0057, 0.06, 0.008]).with(BOTH),
    Preset { embedding: Embedding::Periodic, ..plain([3, 80], RELU, 14, [0.007, 0.1, 0.02]).with("arithmetic") },
    plain([3, 48], Units::Mixed, 8, [0.01, 0.04, 0.18]).with(BOTH),
    plain([3, 32], RELU, 0, [0.0064, 0.013, 0.12]).with("arithmetic"),
    Preset { architecture: "residual", ..plain([3, 64], SWISH, 24, [0.015, 0.016, 0.0045]).with("crosses") },
    SECOND[2],
    Preset { features: "crosses", ..plain([2, 32], Units::Mixed, 8, [0.0044, 0.015, 0.0045]) },
    SECOND[3],
    Preset {
        embedding: Embedding::Periodic,
        ..plain([3, 64], Units::Mixed, 10, [0.015, 0.12, 0.016]).with("arithmetic")
    },
    Preset { features: BOTH, ..plain([2, 64], Units::Mixed, 8, [0.016, 0.08, 0.005]) },
    SECOND[6],
];
