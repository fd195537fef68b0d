//! The yearly season of a series, told apart from a wandering level by generalised least squares.

use std::f64::consts::TAU;

use super::{
    kalman::{DIFFUSE, Observation, Smoothing, Step},
    selection::LEVEL_VARIANCES,
};

const HARMONICS: [usize; 5] = [0, 1, 2, 4, 6];
/// What each coefficient must add to twice the log-likelihood: a little more than Akaike's 2.
const PENALTY: f64 = 2.5;
/// Keeps the equations solvable where a harmonic is too quick for the periods.
const RIDGE: f64 = 1e-6;

/// The coefficients of a cosine and a sine for each harmonic.
#[derive(Default)]
pub struct Season(Vec<f64>);

fn wave(term: usize, years: f64) -> f64 {
    libm::cos(TAU * ((term / 2 + 1) as f64 * years + (term % 2) as f64 / 4.0))
}

impl Season {
    /// Shorter periods would add only what changes from week to week, which hides a season.
    pub const PERIODS_A_YEAR: f64 = 26.0;

    pub fn harmonics(&self) -> usize {
        self.0.len() / 2
    }

    /// So many `years` after the first period.
    pub fn at(&self, years: f64) -> f64 {
        self.0.iter().enumerate().map(|(term, coefficient)| coefficient * wave(term, years)).sum()
    }

    /// The likeliest for a series that spans so many `years`, or that with the `given` harmonics.
    pub fn fit(series: &[Observation], years: f64, given: Option<usize>) -> Self {
        let periods_a_year = (series.len() - 1) as f64 / years;
        let count = series.iter().filter(|it| it.weight > 0.0).count() as f64;
        let fits = |&it: &usize| {
            given.map_or(
                it == 0 || (2.0 * it as f64 <= periods_a_year + 0.1 && 4.0 * it as f64 + 4.0 < count),
                |given| it == given,
            )
        };
        let choices = Vec::from_iter(HARMONICS.into_iter().filter(fits));
        let wave =
            |term: usize| Vec::from_iter((0..series.len()).map(|period| wave(term, period as f64 / periods_a_year)));
        let waves = Vec::from_iter((0..2 * choices.last().copied().unwrap_or(0)).map(wave));

        let mut best = (f64::INFINITY, Vec::new());
        for (level, slope) in LEVEL_VARIANCES.into_iter().flat_map(|level| [(level, 0.0), (level, 1e4)]) {
            let smoothing = Smoothing { level, slope, first_slope: DIFFUSE, ..Smoothing::CONSTANT };
            let whitened = |steps: &[Step]| Vec::from_iter(steps.iter().map(|it| it.innovation / it.variance.sqrt()));
            let of_wave = |wave: &Vec<f64>| {
                let observed = Vec::from_iter(series.iter().zip(wave).map(|(it, &value)| Observation { value, ..*it }));
                whitened(&smoothing.filter(&observed))
            };
            let steps = smoothing.filter(series);
            let (targets, terms) = (whitened(&steps), Vec::from_iter(waves.iter().map(of_wave)));
            let spread: f64 = steps.iter().filter(|it| it.variance.is_finite()).map(|it| libm::log(it.variance)).sum();
            for &harmonics in &choices {
                let (coefficients, squares) = least_squares(&terms[..2 * harmonics], &targets);
                // Hurvich and Tsai's correction, for short series.
                let price =
                    PENALTY * coefficients.len() as f64 * count / (count - coefficients.len() as f64 - 3.0).max(1.0);
                let cost = (count - 2.0) * libm::log(squares.max(1e-18)) + spread + price;
                if cost < best.0 {
                    best = (cost, coefficients);
                }
            }
        }
        Self(best.1)
    }
}

/// The coefficients, and the sum of squares that is left. The normal equations are solved by Gauss-Jordan elimination.
fn least_squares(terms: &[Vec<f64>], targets: &[f64]) -> (Vec<f64>, f64) {
    let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
    let equation =
        |term: &Vec<f64>| Vec::from_iter(terms.iter().map(|other| dot(term, other)).chain([dot(term, targets)]));
    let mut equations = Vec::from_iter(terms.iter().map(equation));
    let largest = (0..terms.len()).fold(f64::MIN_POSITIVE, |most, it| equations[it][it].max(most));
    (0..terms.len()).for_each(|it| equations[it][it] += RIDGE * largest);
    for pivot in 0..terms.len() {
        let own = Vec::from_iter(equations[pivot].iter().map(|it| it / equations[pivot][pivot]));
        for equation in &mut equations {
            let times = equation[pivot];
            equation.iter_mut().zip(&own).for_each(|(it, own)| *it -= times * own);
        }
        equations[pivot] = own;
    }
    let coefficients = Vec::from_iter(equations.iter().map(|equation| equation[terms.len()]));
    let miss =
        |row: usize| targets[row] - terms.iter().zip(&coefficients).map(|(term, it)| term[row] * it).sum::<f64>();
    let squares = (0..targets.len()).map(miss).map(|miss| miss * miss).sum();
    (coefficients, squares)
}
