//! A local linear trend, by Kalman's filter and smoother (Durbin and Koopman, 2012). Time is in training spans.

use serde::{Deserialize, Serialize};

/// The variance of a level or a slope that nothing is known of.
pub const DIFFUSE: f64 = 1e8;

/// How freely a curve moves, as variances in units of an observation's, and how it is continued.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Smoothing {
    /// What the level gains in one period, and the slope in one span.
    pub level: f64,
    pub slope: f64,
    pub first_slope: f64,
    /// The share of the last slope that goes on, and the time in which it fades to 1/e.
    pub share: f64,
    pub damping: f64,
}

/// One period of a series. Its weight is 0 if it has no rows, and averages 1 over those that have.
#[derive(Clone, Copy, Default)]
pub struct Observation {
    pub value: f64,
    pub weight: f64,
}

pub struct Step {
    /// The level and the slope, before the period's observation and after it.
    predicted: [f64; 2],
    pub filtered: [f64; 2],
    /// Of the predicted level with each.
    covariance: [f64; 2],
    /// The observation less its prediction, and the variance of that, which is infinite if there is none.
    pub innovation: f64,
    pub variance: f64,
}

impl Smoothing {
    pub const CONSTANT: Self = Self { level: 0.0, slope: 0.0, first_slope: 0.0, share: 0.0, damping: 1.0 };

    /// How far a slope of 1 leads in this time.
    pub fn damped(self, time: f64) -> f64 {
        -self.damping * libm::expm1(-time / self.damping)
    }

    /// There are at least two periods.
    pub fn filter(self, series: &[Observation]) -> Vec<Step> {
        let period = 1.0 / (series.len() - 1) as f64;
        let ([mut level, mut slope], [mut ll, mut ls, mut ss]) = ([0.0; 2], [DIFFUSE, 0.0, self.first_slope]);
        let step = |it: &Observation| {
            let (predicted, covariance, innovation, variance) =
                ([level, slope], [ll, ls], it.value - level, ll + 1.0 / it.weight);
            (level, slope) = (level + ll / variance * innovation, slope + ls / variance * innovation);
            (ll, ls, ss) = (ll - ll * ll / variance, ls - ll * ls / variance, ss - ls * ls / variance);
            let filtered = [level, slope];
            level += period * slope;
            (ll, ls, ss) =
                (ll + period * (2.0 * ls + period * ss) + self.level, ls + period * ss, ss + period * self.slope);
            Step { predicted, filtered, covariance, innovation, variance }
        };
        series.iter().map(step).collect()
    }

    /// The level in each period given all of them, and the slope to go on with.
    pub fn smooth(self, series: &[Observation]) -> (Vec<f64>, f64) {
        let (steps, period, mut pull) = (self.filter(series), 1.0 / (series.len() - 1) as f64, [0.0; 2]);
        let level = |it: &Step| {
            let dot = |pull: [f64; 2]| it.covariance[0] * pull[0] + it.covariance[1] * pull[1];
            pull[1] += period * pull[0];
            pull[0] += (it.innovation - dot(pull)) / it.variance;
            it.predicted[0] + dot(pull)
        };
        let mut levels = Vec::from_iter(steps.iter().rev().map(level));
        levels.reverse();
        (levels, self.share * steps[steps.len() - 1].filtered[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fixed_slope_gives_the_least_squares_line_across_gaps() {
        let line = |period: usize| 3.0 + 0.5 * period as f64;
        // The noise is orthogonal to a line.
        let noise = [1.0, -2.0, 0.0, 2.0, -2.0, 2.0, 0.0, -2.0, 1.0];
        let series = Vec::from_iter(
            (0..9).map(|it| Observation { value: line(it) + noise[it], weight: f64::from(noise[it] != 0.0) }),
        );
        let (levels, slope) = Smoothing { first_slope: DIFFUSE, share: 1.0, ..Smoothing::CONSTANT }.smooth(&series);
        assert!(levels.iter().enumerate().all(|(it, level)| (level - line(it)).abs() < 1e-4), "{levels:?}");
        assert!((slope - 4.0).abs() < 1e-4, "{slope}");
    }
}
