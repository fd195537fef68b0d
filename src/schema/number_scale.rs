//! How numbers too near zero for `f32` become inputs.

/// Applied in `f64`, before a column's offset is taken off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum NumberScale {
    #[default]
    Plain,
    /// By a power of ten, for a column whose numbers are all tiny.
    Divided(f64),
    /// `sign(x) × (ln |x| + LOG_SHIFT)`, for one that spans more powers of ten than `f32` does, as p-values may.
    Logarithmic,
}

impl NumberScale {
    /// Lifts the logarithm of every `f64` above zero, so that zero and the negative numbers keep their order.
    pub const LOG_SHIFT: f64 = 746.0;
    /// Holds a divided number inside `f32`, however far it lies from the training rows.
    pub const LARGEST: f64 = 1e30;

    /// The one to try after this, for numbers of up to the size `largest`.
    pub(super) fn next(self, largest: f64) -> Option<Self> {
        match self {
            Self::Plain if largest < 1e-20 => {
                let power = format!("1e{}", libm::log10(largest).ceil()).parse().ok();
                Some(Self::Divided(power.filter(|&power| power > 0.0).unwrap_or(largest)))
            }
            Self::Plain | Self::Divided(_) => Some(Self::Logarithmic),
            Self::Logarithmic => None,
        }
    }

    #[inline]
    pub fn apply(self, value: f64) -> f64 {
        match self {
            Self::Divided(power) if value.is_finite() => (value / power).clamp(-Self::LARGEST, Self::LARGEST),
            Self::Logarithmic if value != 0.0 => (libm::log(value.abs()) + Self::LOG_SHIFT).copysign(value),
            _ => value,
        }
    }

    pub fn invert(self, scaled: f64) -> f64 {
        match self {
            Self::Divided(power) => scaled * power,
            Self::Logarithmic if scaled != 0.0 => libm::exp(scaled.abs() - Self::LOG_SHIFT).copysign(scaled),
            _ => scaled,
        }
    }

    pub(super) fn is_sound(self) -> bool {
        !matches!(self, Self::Divided(power) if !(power > 0.0 && power.is_finite()))
    }
}
