//! From a regression network's last layer to its outputs, where the two differ: a log link, a series' level, or an exposure.

use fearless_simd::{f32x16, prelude::*};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::{Regression, Task};
use crate::{
    graph::Value,
    math::{
        elementary::exp,
        vector::{Lanes, clamp, vectorised},
    },
    spec::Loss,
};

/// A label whose mean is more deviations than this from zero gains nothing from logarithms, and would lose digits.
const FURTHEST_MEAN: f64 = 20.0;
const LEAST_EXPONENT: f32 = -30.0;
/// The error of a sum of independent amounts grows as the root of their number.
const ERROR_POWER: f32 = 0.5;

/// Near a raw value of 0 it has a slope of 1, so a network starts and learns alike with any link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The label's mean, in the units of an output.
    pub mean: f32,
    /// For a log link: the largest exponent, at which the value is the largest label.
    pub log_ceiling: Option<f32>,
    pub level: Option<Level>,
    /// The column that holds the logarithm of the exposure, over the usual one.
    #[serde(default)]
    pub exposure: Option<usize>,
    /// Weighs the outputs among those of other networks.
    pub gain: f32,
}

/// The column that holds the level of a row's series at its time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub column: usize,
    /// Whether it is the logarithm of a factor of the label, and not a shift of the output.
    pub is_factor: bool,
}

impl Regression {
    /// Whether its label could be a product of factors.
    pub fn suits_logarithms(&self) -> bool {
        self.floor().is_some() && (1e-6..FURTHEST_MEAN).contains(&self.mean())
    }

    pub fn mean_label(&self) -> f64 {
        if self.loss.is_logarithmic() { self.scale.unit } else { self.scale.centre + self.offset }
    }

    fn mean(&self) -> f64 {
        self.mean_label() / self.scale.unit
    }

    /// A target at the average level, given its own.
    pub fn without_level(&self, target: f32, level: f32, is_factor: bool) -> f32 {
        let (target, level) = (f64::from(target), f64::from(level));
        (if is_factor {
            (target + self.offset) * libm::exp(-level) - self.offset
        } else {
            target - level * self.scale.unit
        }) as f32
    }
}

impl Task {
    /// A log link predicts the mean, and so suits no loss that asks for something else or has its own.
    pub fn takes_log_link(&self) -> bool {
        matches!(self, Self::Regression(task) if task.loss == Loss::Squared && task.suits_logarithms())
    }

    pub fn link(&self, is_log: bool, level: Option<Level>, exposure: Option<usize>) -> Option<Link> {
        let Self::Regression(task) = self else { return None };
        let ceiling = || libm::log((task.scale.high + task.offset) / task.mean_label()) as f32;
        // The output of a count is a logarithm already.
        let level = level.map(|it| Level { is_factor: it.is_factor && !task.loss.is_logarithmic(), ..it });
        (is_log || level.is_some() || exposure.is_some()).then(|| Link {
            mean: task.mean() as f32,
            log_ceiling: is_log.then(ceiling),
            level,
            exposure,
            gain: 1.0,
        })
    }
}

impl Link {
    /// Those of the level and of the exposure.
    #[inline(always)]
    pub fn columns(&self) -> [Option<usize>; 2] {
        [self.level.map(|level| level.column), self.exposure]
    }

    /// What [`Link::apply`] takes for up to 16 `rows` of `cells`.
    pub fn levels(&self, cells: &Array2<f32>, rows: impl Iterator<Item = usize> + Clone) -> [Lanes; 2] {
        self.columns().map(|column| {
            let mut lanes = Lanes::default();
            lanes
                .0
                .iter_mut()
                .zip(rows.clone())
                .for_each(|(lane, row)| *lane = column.map_or(0.0, |it| cells[[row, it]]));
            lanes
        })
    }

    /// `outputs` are `[group of 16 rows][value, log error]`, and `levels` has each group's [`Link::columns`].
    pub fn apply(&self, outputs: &mut [Lanes], levels: &[[Lanes; 2]]) {
        vectorised!(simd => for ([value, error], level) in outputs.as_chunks_mut().0.iter_mut().zip(levels) {
                    let mut linked = self.of([value.load(simd), error.load(simd)], level[0].load(simd));
        if self.exposure.is_some() {
        linked = [linked[0] + level[1].load(simd), linked[1] + level[1].load(simd) * ERROR_POWER];
        }
                    value.store(linked[0] * self.gain);
                    error.store(linked[1] * self.gain);
                });
    }

    #[inline(always)]
    fn of<S: Simd>(&self, [mut value, error]: [f32x16<S>; 2], level: f32x16<S>) -> [f32x16<S>; 2] {
        if let Some(ceiling) = self.log_ceiling {
            value = (exp(clamp(value / self.mean, LEAST_EXPONENT, ceiling)) - 1.0) * self.mean;
        }
        match self.level {
            None => [value, error],
            Some(Level { is_factor: false, .. }) => [value + level, error],
            Some(_) => [(value + self.mean) * exp(level) - self.mean, error + level],
        }
    }

    /// Takes the loss's slopes back to the last layer. Those of a log link pass as they are, which makes the squared
    /// error a Poisson deviance: it weighs small labels more, and its best prediction is still the mean.
    pub fn backward(&self, deltas: &mut [Lanes], levels: &[[Lanes; 2]]) {
        if self.level.is_some_and(|level| level.is_factor) {
            vectorised!(simd => for ([value, _], level) in deltas.as_chunks_mut().0.iter_mut().zip(levels) {
                value.store(value.load(simd) * exp(level[0].load(simd)));
            });
        }
    }

    pub fn graph<'g>(&self, outputs: Value<'g>, columns: Value<'g>) -> Value<'g> {
        let (mut value, mut error, mean) = (outputs.gather([0]), outputs.gather([1]), f64::from(self.mean));
        if let Some(ceiling) = self.log_ceiling {
            let power = (value / mean).clamp(f64::from(LEAST_EXPONENT), f64::from(ceiling)).exp();
            value = ((power - 1.0) * mean).unless(value.is_nan(), value);
        }
        if let Some(Level { column, is_factor }) = self.level {
            let level = columns.gather([column]);
            (value, error) =
                if is_factor { ((value + mean) * level.exp() - mean, error + level) } else { (value + level, error) };
        }
        if let Some(exposure) = self.exposure.map(|column| columns.gather([column])) {
            (value, error) = (value + exposure, error + exposure * f64::from(ERROR_POWER));
        }
        Value::concatenate(&[value, error]) * f64::from(self.gain)
    }

    /// Whether one that was read from a file can be used with so many `columns`.
    pub fn suits(&self, task: &Task, columns: usize) -> bool {
        matches!(task, Task::Regression(_))
            && [self.mean, self.gain].iter().chain(&self.log_ceiling).all(|it| it.is_finite())
            && self.log_ceiling.is_none_or(|ceiling| self.mean > 0.0 && ceiling > LEAST_EXPONENT)
            && self.columns().into_iter().flatten().all(|column| column < columns)
    }
}
