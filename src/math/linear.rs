//! Small dense systems, in a fixed order of operations.

const LEAST_PIVOT: f64 = 1e-6;

pub fn subtract(values: &mut [f64], factor: f64, others: &[f64]) {
    values.iter_mut().zip(others).for_each(|(value, other)| *value -= factor * other);
}

/// Of a positive definite matrix, by Gauss and Jordan.
pub fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let mut line = std::mem::take(&mut matrix[pivot]);
        let size = std::mem::replace(&mut line[pivot], 1.0).max(LEAST_PIVOT);
        line.iter_mut().for_each(|value| *value /= size);
        for other in matrix.iter_mut().filter(|other| !other.is_empty()) {
            let factor = std::mem::take(&mut other[pivot]);
            subtract(other, factor, &line);
        }
        matrix[pivot] = line;
    }
    matrix
}
