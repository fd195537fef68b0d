//! The kinds of layer. Each has a file, and a place in [`KINDS`]; it then trains, and is stored and exported.

mod dense;
mod pass;
mod residual;

use std::{fmt, ops::Deref, str::FromStr};

use serde::{Deserialize, Serialize};

pub use pass::{Buffers, Gradient, Pass};

use super::Layer;
use crate::{graph::Value, math::vector::Lanes};

/// The first is that of every network's first and last layer.
const KINDS: &[&dyn LayerKind] = &[
    // Checkpoints and models go by name, so the order of the others is free.
    &dense::Dense,
    &residual::Residual,
];

/// A layer's parameters are one matrix and its biases, which turn its inputs into sums. Each sum has an activation.
pub trait LayerKind: Sync {
    /// In `--architectures`, rankings and model files.
    fn name(&self) -> &'static str;

    fn sums_per_unit(&self) -> usize {
        1
    }

    /// Whether each value also has the input at its place added.
    fn has_skip(&self) -> bool {
        false
    }

    /// The variance of its first weights, times its inputs.
    fn gain(&self) -> f64;

    /// How many numbers of [`Buffers::scratch`] it needs for a row.
    fn scratch(&self, _layer: &Layer) -> usize {
        0
    }

    /// Fills in its values and slopes.
    fn forward(&self, pass: Pass<'_>, own: &mut Buffers);

    /// Its own slopes have been multiplied by the loss's gradient at its values. It passes its parameters' gradient on,
    /// and does the same to the slopes of any layer `below`.
    fn backward(&self, pass: Pass<'_>, own: &mut Buffers, below: Option<&mut [Lanes]>, gradient: Gradient<'_>);

    /// Its values, from its inputs and its activated sums.
    fn graph<'g>(&self, inputs: Value<'g>, activated: Value<'g>) -> Value<'g>;
}

/// One of [`KINDS`]. A network's kind is that of its hidden layers after the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kind(usize);

impl Kind {
    pub const PLAIN: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..KINDS.len()).map(Self)
    }

    /// The kind of one of a network's `layers`, which include the output.
    pub fn of_layer(self, depth: usize, layers: usize) -> Self {
        if depth == 0 || depth + 1 == layers { Self::PLAIN } else { self }
    }
}

impl Deref for Kind {
    type Target = dyn LayerKind;

    fn deref(&self) -> &Self::Target {
        KINDS[self.0]
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::all().find(|kind| kind.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| format!("give one of {}", Vec::from_iter(Self::all().map(|kind| kind.name())).join(", ")))
    }
}
