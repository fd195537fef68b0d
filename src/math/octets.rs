//! Numbers in 8 bits each: integers that share one power of two.

#[derive(Clone, Debug, PartialEq)]
pub struct Octets {
    pub exponent: i8,
    pub integers: Vec<i8>,
}

impl Octets {
    pub fn nearest(values: &[f32]) -> Self {
        let (share, power) = libm::frexpf(values.iter().fold(0.0, |most, value| value.abs().max(most)));
        // The largest would round up to 128.
        let exponent = (power - if share * 128.0 < 127.5 { 7 } else { 6 }).clamp(-120, 120);
        Self {
            exponent: exponent as i8,
            integers: values.iter().map(|&it| libm::ldexpf(it, -exponent).round() as i8).collect(),
        }
    }

    /// `None` unless the values need no rounding.
    pub fn exactly(values: &[f32]) -> Option<Self> {
        Some(Self::nearest(values)).filter(|octets| octets.values() == values)
    }

    pub fn values(&self) -> Vec<f32> {
        self.integers.iter().map(|&it| libm::ldexpf(it.into(), self.exponent.into())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounded_values_are_near_and_any_of_them_are_held_exactly() {
        for largest in [1.0, 1.5, -1.999, 3e-20] {
            let values = [1.0, -0.3, 0.011, 0.0].map(|it| it * largest);
            let near = Octets::nearest(&values).values();
            assert!(values.iter().zip(&near).all(|(value, near)| (near - value).abs() <= largest.abs() / 127.0));
            assert!(Octets::exactly(&values).is_none() && (0..4).all(|from| Octets::exactly(&near[from..]).is_some()));
        }
    }
}
