//! A fully connected layer: `activation(W x + b)`.

use super::{Buffers, Gradient, LayerKind, Pass};
use crate::{graph::Value, math::vector::Lanes};

pub struct Dense;

impl LayerKind for Dense {
    fn name(&self) -> &'static str {
        "plain"
    }

    /// He's.
    fn gain(&self) -> f64 {
        2.0
    }

    fn forward(&self, pass: Pass<'_>, own: &mut Buffers) {
        pass.activated_sums(&mut own.values, &mut own.slopes);
    }

    fn backward(&self, pass: Pass<'_>, own: &mut Buffers, below: Option<&mut [Lanes]>, gradient: Gradient<'_>) {
        pass.gradient(&own.slopes, gradient);
        if let Some(below) = below {
            pass.backpropagate(&own.slopes, below);
        }
    }

    fn graph<'g>(&self, _: Value<'g>, activated: Value<'g>) -> Value<'g> {
        activated
    }
}
