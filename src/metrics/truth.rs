//! What a set of rows really is, against which outputs are judged.

/// One value for each class.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ByClass<T> {
    pub negative: T,
    pub positive: T,
}

#[derive(Clone, Debug)]
pub struct Truth {
    /// Each row's first target, in 0..=1.
    pub targets: Vec<f32>,
    pub weights: Option<Vec<f32>>,
    /// How many rows of the file each row stands for, where a class was thinned.
    pub inflation: ByClass<f64>,
}

impl Truth {
    pub fn new(targets: Vec<f32>, weights: Option<Vec<f32>>) -> Self {
        Self { targets, weights, inflation: ByClass { negative: 1.0, positive: 1.0 } }
    }

    pub fn is_positive(&self, row: usize) -> bool {
        self.targets[row] >= 0.5
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row].into())
    }

    pub fn rows(&self) -> ByClass<u64> {
        let positive = (0..self.targets.len()).filter(|&row| self.is_positive(row)).count() as u64;
        ByClass { negative: self.targets.len() as u64 - positive, positive }
    }
}
