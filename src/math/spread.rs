//! Mean and variance, computed in parts and merged in order.

/// Parts have a fixed size, so the order of addition never varies.
const PART_VALUES: usize = 2048;

/// Count, mean and variance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spread {
    count: u64,
    mean: f64,
    squared_deviations: f64,
}

impl Spread {
    pub fn of(values: &[f32], measure: impl Fn(f32) -> f64) -> Self {
        let part = |values: &[f32]| Self::of_part(&values.iter().map(|&value| measure(value)).collect::<Vec<_>>());
        values.chunks(PART_VALUES).map(part).fold(Self::default(), Self::merge)
    }

    pub fn of_part(values: &[f64]) -> Self {
        let mean = values.iter().sum::<f64>() / values.len().max(1) as f64;
        let squared_deviations = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        Self { count: values.len() as u64, mean, squared_deviations }
    }

    pub fn merge(self, other: Self) -> Self {
        let count = self.count + other.count;
        let (gap, share) = (other.mean - self.mean, other.count as f64 / count.max(1) as f64);
        let between = gap * gap * self.count as f64 * share;
        let squared_deviations = self.squared_deviations + other.squared_deviations + between;
        Self { count, mean: self.mean + gap * share, squared_deviations }
    }

    pub fn mean(self) -> f64 {
        self.mean
    }

    pub fn deviation(self) -> f64 {
        (self.squared_deviations / self.count.max(1) as f64).sqrt()
    }
}
