//! Taking inputs out of one layer, while its other weights make up for them by least squares: the optimal brain
//! surgeon (Hassibi and Stork, 1993), with each layer's curvature as a product of its inputs' and its units'.

use crate::{
    math::{
        inverse, subtract,
        vector::{LANES, Lanes},
    },
    network::Unit,
};

/// Added to each input's own product, as a share of it and outright, since some inputs are sums of others.
const RIDGE: (f64, f64) = (1e-4, 1e-6);

pub struct Surgeon {
    /// (inputs, units), with the biases as a last input.
    weights: Vec<Vec<f64>>,
    /// The inverse of the inputs' mean products.
    precision: Vec<Vec<f64>>,
    /// What the loss gains by a squared change in each unit's sum. 0 for a unit that is gone.
    pub curvature: Vec<f64>,
    /// For each input.
    pub is_kept: Vec<bool>,
}

/// An input goes, or becomes part of another: `own × input + other × into`.
#[derive(Clone, Copy)]
pub struct Cut {
    pub input: usize,
    pub into: Option<(usize, [f64; 2])>,
}

impl Surgeon {
    /// `inputs` has each one's values for some rows.
    pub fn new(units: &[Unit], mut inputs: Vec<Vec<Lanes>>, curvature: Vec<f64>) -> Self {
        let weights = (0..inputs.len()).map(|input| units.iter().map(|unit| unit.weights[input].into()).collect());
        let weights = weights.chain([units.iter().map(|unit| unit.bias.into()).collect()]).collect();
        let is_kept = vec![true; inputs.len()];
        inputs.push(vec![Lanes([1.0; LANES]); inputs[0].len()]);
        let mut products = vec![vec![0.0; inputs.len()]; inputs.len()];
        for (row, one) in inputs.iter().enumerate() {
            for (column, other) in inputs[..=row].iter().enumerate() {
                products[row][column] = mean_product(one, other);
                products[column][row] = products[row][column];
            }
            products[row][row] += RIDGE.0 * products[row][row] + RIDGE.1;
        }
        Self { weights, precision: inverse(products), curvature, is_kept }
    }

    pub fn inputs(&self) -> usize {
        self.is_kept.iter().filter(|&&is_kept| is_kept).count()
    }

    /// What the loss would gain.
    pub fn cost(&self, Cut { input, into }: Cut) -> f64 {
        let (other, ratio) = into.map_or((input, 0.0), |(other, [own, theirs])| (other, own / theirs));
        let gaps = self.weights[input].iter().zip(&self.weights[other]).map(|(own, theirs)| own - ratio * theirs);
        let (own, theirs) = (&self.precision[input], &self.precision[other]);
        let slack = own[input] - 2.0 * ratio * own[other] + ratio * ratio * theirs[other];
        gaps.zip(&self.curvature).map(|(gap, curvature)| gap * gap * curvature).sum::<f64>() / slack.max(1e-12)
    }

    pub fn cut(&mut self, Cut { input, into }: Cut) {
        if let Some((other, [own, theirs])) = into {
            // In terms of the joined input, and of what is left of the one that goes.
            let rebase = |values: &mut Vec<f64>| {
                values[other] /= theirs;
                values[input] -= own * values[other];
            };
            self.precision.iter_mut().for_each(rebase);
            for matrix in [&mut self.precision, &mut self.weights] {
                matrix[other].iter_mut().for_each(|value| *value /= theirs);
                let joined = matrix[other].clone();
                subtract(&mut matrix[input], own, &joined);
            }
        }
        self.is_kept[input] = false;
        let (precision, weights) = (self.precision[input].clone(), self.weights[input].clone());
        for other in (0..precision.len()).filter(|&other| self.is_kept.get(other) != Some(&false)) {
            let share = precision[other] / precision[input].max(1e-12);
            subtract(&mut self.weights[other], share, &weights);
            subtract(&mut self.precision[other], share, &precision);
        }
    }

    /// One of the units that it started with, on the inputs that are left.
    pub fn unit(&self, place: usize, old: &Unit) -> Unit {
        let kept = self.weights.iter().zip(&self.is_kept).filter(|&(_, &is_kept)| is_kept);
        let weights = kept.map(|(weights, _)| weights[place] as f32).collect();
        Unit { activation: old.activation, bias: self.weights[self.is_kept.len()][place] as f32, weights }
    }
}

fn mean_product(one: &[Lanes], other: &[Lanes]) -> f64 {
    let mut sums = [0.0; LANES];
    for (one, other) in one.iter().zip(other) {
        sums.iter_mut().zip(one.0.iter().zip(&other.0)).for_each(|(sum, (one, other))| *sum += one * other);
    }
    sums.into_iter().map(f64::from).sum::<f64>() / (one.len() * LANES) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Activation;

    /// The sum 2a + 3b + 5c + 1, where c is a + 1.
    fn surgeon() -> (Surgeon, Unit) {
        let input = |value: fn(usize) -> usize| vec![Lanes(std::array::from_fn(|row| value(row) as f32))];
        let unit = Unit { activation: Activation::Linear, bias: 1.0, weights: vec![2.0, 3.0, 5.0] };
        let inputs = vec![input(|row| row % 4), input(|row| row / 4), input(|row| row % 4 + 1)];
        (Surgeon::new(std::slice::from_ref(&unit), inputs, vec![1.0]), unit)
    }

    #[track_caller]
    fn assert_near(unit: &Unit, expected: &[f32]) {
        let found = unit.weights.iter().chain([&unit.bias]);
        assert!(found.zip(expected).all(|(found, expected)| (found - expected).abs() < 0.02), "{unit:?}");
    }

    #[test]
    fn the_others_make_up_for_an_input_that_repeats_them() {
        let ((mut surgeon, unit), cut) = (surgeon(), |input| Cut { input, into: None });
        // b has a variance of 1.25.
        assert!(surgeon.cost(cut(2)) < 0.05 && (surgeon.cost(cut(1)) - 9.0 * 1.25).abs() < 0.05);
        surgeon.cut(cut(2));
        assert_near(&surgeon.unit(0, &unit), &[7.0, 3.0, 6.0]);
    }

    #[test]
    fn two_inputs_join_for_nothing_in_the_ratio_of_their_weights() {
        let ((mut surgeon, unit), cut) = (surgeon(), Cut { input: 0, into: Some((1, [0.4, 0.6])) });
        assert!(surgeon.cost(cut) < 1e-9);
        surgeon.cut(cut);
        assert_near(&surgeon.unit(0, &unit), &[5.0, 5.0, 1.0]);
    }
}
