//! ReLU and the nine activations of BBTools, each with its slope.

use std::{fmt, str::FromStr};

use fearless_simd::{f32x16, prelude::*};
use serde::{Deserialize, Serialize};

use crate::math::{
    elementary::{exp, sigmoid, signed_log, tanh},
    vector::Fused,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    Relu,
    Swish,
    Tanh,
    Sigmoid,
    Rslog,
    Esig,
    Msig,
    Emsig,
    Bell,
    Linear,
}

impl Activation {
    pub const ALL: [Self; 10] = {
        use Activation::*;
        [Relu, Swish, Tanh, Sigmoid, Rslog, Esig, Msig, Emsig, Bell, Linear]
    };

    /// `1 / σ(5)`, which lifts the peak of `Msig` to 1.
    pub const MSIG_GAIN: f32 = 1.006_738;

    pub fn name(self) -> &'static str {
        match self {
            Self::Relu => "relu",
            Self::Swish => "swish",
            Self::Tanh => "tanh",
            Self::Sigmoid => "sigmoid",
            Self::Rslog => "rslog",
            Self::Esig => "esig",
            Self::Msig => "msig",
            Self::Emsig => "emsig",
            Self::Bell => "bell",
            Self::Linear => "linear",
        }
    }

    /// The value and the slope at `x`. A NaN stays one, so that divergence shows in the output.
    #[inline(always)]
    pub fn apply<S: Simd>(self, x: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
        let (zero, one) = (f32x16::splat(x.simd, 0.0), f32x16::splat(x.simd, 1.0));
        match self {
            Self::Relu => {
                let off = x.simd_le(zero);
                (off.select(zero, x), off.select(zero, one))
            }
            Self::Swish => {
                let gate = sigmoid(x);
                let value = x * gate;
                (value, value.fma(one - gate, gate))
            }
            Self::Tanh => {
                let value = tanh(x);
                (value, (-value).fma(value, one))
            }
            Self::Sigmoid => {
                let value = sigmoid(x);
                (value, value * (one - value))
            }
            Self::Rslog => (signed_log(x), one / (x.abs() + 1.0)),
            Self::Esig => {
                let gate = sigmoid(x);
                (gate.fma(2.0, -1.0), (gate + gate) * (one - gate))
            }
            Self::Msig | Self::Emsig => {
                let (gain, floor) =
                    if self == Self::Msig { (Self::MSIG_GAIN, 0.0) } else { (2.0 * Self::MSIG_GAIN, -1.0) };
                let gate = sigmoid(x.abs().fma(-2.0, 5.0));
                (gate.fma(gain, floor), (gate * (one - gate) * (2.0 * gain)).copysign(-x))
            }
            Self::Bell => {
                let value = exp(-(x * x));
                (value, value * x * -2.0)
            }
            Self::Linear => (x, one),
        }
    }
}

impl fmt::Display for Activation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Activation {
    type Err = String;

    /// Takes any letter case, and BBTools' `SIG`.
    fn from_str(text: &str) -> Result<Self, String> {
        let name = if text.eq_ignore_ascii_case("sig") { "sigmoid" } else { text };
        let found = Self::ALL.into_iter().find(|activation| activation.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| format!("{text:?} is not one of the activations {}", Self::ALL.map(Self::name).join(", ")))
    }
}
