//! ReLU and the nine activations of BBTools, each with its slope.

use std::{fmt, str::FromStr};

use fearless_simd::{f32x16, prelude::*};
use serde::{Deserialize, Serialize};

use crate::math::{
    elementary::{exp, signed_log},
    vector::{Fused, Lanes},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
        self.finish(x, self.exponential(x))
    }

    /// Replaces sums by values. In two passes, each chain of dependent instructions is short enough to overlap the next.
    #[inline(always)]
    pub fn apply_to_all<S: Simd>(self, simd: S, values: &mut [Lanes], slopes: &mut [Lanes]) {
        for (x, slope) in values.iter().zip(&mut *slopes) {
            slope.store(self.exponential(x.load(simd)));
        }
        for (value, slope) in values.iter_mut().zip(slopes) {
            let finished = self.finish(value.load(simd), slope.load(simd));
            value.store(finished.0);
            slope.store(finished.1);
        }
    }

    #[inline(always)]
    fn exponential<S: Simd>(self, x: f32x16<S>) -> f32x16<S> {
        exp(-match self {
            Self::Relu | Self::Rslog | Self::Linear => return x,
            Self::Swish | Self::Sigmoid | Self::Esig => x,
            Self::Tanh => x + x,
            Self::Msig | Self::Emsig => x.abs().fma(-2.0, 5.0),
            Self::Bell => x * x,
        })
    }

    #[inline(always)]
    fn finish<S: Simd>(self, x: f32x16<S>, exponential: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
        let (zero, one) = (f32x16::splat(x.simd, 0.0), f32x16::splat(x.simd, 1.0));
        let gate = one / (exponential + 1.0);
        match self {
            Self::Relu => {
                let off = x.simd_le(zero);
                (off.select(zero, x), off.select(zero, one))
            }
            Self::Swish => {
                let value = x * gate;
                (value, value.fma(one - gate, gate))
            }
            Self::Tanh => {
                let value = gate.fma(2.0, -1.0);
                (value, (-value).fma(value, one))
            }
            Self::Sigmoid => (gate, gate * (one - gate)),
            Self::Rslog => (signed_log(x), one / (x.abs() + 1.0)),
            Self::Esig => (gate.fma(2.0, -1.0), (gate + gate) * (one - gate)),
            Self::Msig | Self::Emsig => {
                let (gain, floor) =
                    if self == Self::Msig { (Self::MSIG_GAIN, 0.0) } else { (2.0 * Self::MSIG_GAIN, -1.0) };
                (gate.fma(gain, floor), (gate * (one - gate) * (2.0 * gain)).copysign(-x))
            }
            Self::Bell => (exponential, exponential * x * -2.0),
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

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::math::vector::{LANES, available_levels, vectorised};

    /// The values and slopes from one pass, then from two.
    fn tanh(level: Level, xs: Lanes) -> [[[f32; LANES]; 2]; 2] {
        let (mut values, mut slopes) = ([xs], [Lanes::default()]);
        vectorised!(level, simd => {
            Activation::Tanh.apply_to_all(simd, &mut values, &mut slopes);
            let (value, slope) = Activation::Tanh.apply(xs.load(simd));
            [[*value, *slope], [values[0].0, slopes[0].0]]
        })
    }

    #[test]
    fn tanh_is_accurate_and_has_the_same_bits_at_every_level_in_one_pass_or_two() {
        let (levels, bits) = (available_levels(), |pass: [[f32; LANES]; 2]| pass.map(|lanes| lanes.map(f32::to_bits)));
        for start in 0..2_500 {
            let steps = std::array::from_fn(|lane| (start + 2_500 * lane) as f32 - 20_000.0);
            let xs = Lanes(steps.map(|step| step * step.abs() * 1e-7));
            let [found, _] = tanh(levels[0].1, xs);
            for (x, value) in xs.0.into_iter().zip(found[0]) {
                assert!((f64::from(value) - libm::tanh(x.into())).abs() <= 5e-7, "{value} at {x}");
            }
            for (name, level) in &levels {
                assert_eq!(tanh(*level, xs).map(bits), [bits(found); 2], "{name} at {xs:?}");
            }
        }
    }

    #[test]
    fn tanh_keeps_a_nan() {
        for (name, level) in available_levels() {
            let passes = tanh(level, Lanes([f32::NAN; LANES]));
            assert!(passes.as_flattened().as_flattened().iter().all(|value| value.is_nan()), "{name}");
        }
    }
}
