//! Numbers in 16 bits each: half-precision floats that share one power of two.

use half::f16;

/// The largest number is brought just under 2^15, which leaves the others most room.
const TOP: i32 = 15;

#[derive(Clone, Debug, PartialEq)]
pub struct Halves {
    pub exponent: i32,
    pub bits: Vec<u16>,
}

impl Halves {
    pub fn nearest(values: &[f32]) -> Self {
        let exponent = libm::frexpf(values.iter().fold(0.0, |most, value| value.abs().max(most))).1 - TOP;
        Self { exponent, bits: values.iter().map(|&it| f16::from_f32(libm::ldexpf(it, -exponent)).to_bits()).collect() }
    }

    /// `None` unless the values have been [`rounded`], or need no rounding.
    pub fn exactly(values: &[f32]) -> Option<Self> {
        Some(Self::nearest(values)).filter(|halves| halves.values() == values)
    }

    pub fn values(&self) -> Vec<f32> {
        self.bits.iter().map(|&bits| libm::ldexpf(f16::from_bits(bits).to_f32(), self.exponent)).collect()
    }
}

/// To 11 significant bits.
pub fn rounded(values: &[f32]) -> Vec<f32> {
    // Rounding may lift the largest to the next power of two.
    Halves::nearest(&Halves::nearest(values).values()).values()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounded_values_are_near_and_are_held_exactly() {
        for size in [1e-20, 1.0, 1e20] {
            let values = [1.999_99, -0.3, 1e-3, 3e-11, 0.0].map(|it| it * size);
            let near = rounded(&values);
            assert!(Halves::exactly(&values).is_none() && Halves::exactly(&near).is_some());
            assert!(values[..3].iter().zip(&near).all(|(value, near)| (near / value - 1.0).abs() < 5e-4));
        }
    }
}
