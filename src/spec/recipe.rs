//! Recipes: tables of defaults. Code reads their entries, and never branches on their number.

use super::{ReadingRules, Span, Units};
use crate::math::Activation::{Relu, Swish};

/// A released recipe never changes, since rankings and checkpoints name it.
#[derive(Debug, PartialEq)]
pub struct Recipe {
    pub number: u32,
    pub reading: ReadingRules,
    pub layers: Span<usize>,
    pub width: Span<usize>,
    pub activations: &'static [Units],
    pub learning_rate: Span<f64>,
    pub weight_decay: Span<f64>,
    pub bins: Span<usize>,
    pub lasso: Span<f64>,
    /// By the training rows of one fold.
    pub batch: Steps<usize>,
    /// By the training rows of all folds.
    pub epochs: Steps<u32>,
    pub candidates: u64,
    /// The training rows that a scan keeps, and the networks that its model averages.
    pub scan_rows: u64,
    pub scan_ensemble: usize,
    pub calibration_fraction: f64,
    pub replicas: usize,
    pub sync_every: f64,
}

/// A value by the size of a table: each holds from its number of rows up.
#[derive(Debug, PartialEq)]
pub struct Steps<T: 'static>(&'static [(usize, T)]);

const FIRST: Recipe = Recipe {
    number: 1,
    reading: ReadingRules::all(false),
    layers: Span { low: 1, high: 4 },
    width: Span { low: 16, high: 96 },
    // Swish is listed twice, so that half the field has it.
    activations: &[Units::All(Swish), Units::All(Swish), Units::All(Relu), Units::Mixed],
    learning_rate: Span { low: 0.005, high: 0.02 },
    weight_decay: Span { low: 0.003, high: 0.05 },
    bins: Span { low: 0, high: 32 },
    lasso: Span { low: 0.005, high: 0.3 },
    // Small tables need the steps and the noise of small batches.
    batch: Steps(&[(0, 32), (1_000, 64), (5_000, 128), (20_000, 256)]),
    // Powers of three keep a scan's first round at 3 epochs.
    epochs: Steps(&[(0, 81), (16_001, 27), (500_001, 9)]),
    candidates: 100,
    scan_rows: 100_000,
    scan_ensemble: 5,
    calibration_fraction: 0.2,
    replicas: 4,
    sync_every: 0.25,
};

const SECOND: Recipe = Recipe { number: 2, reading: ReadingRules::all(true), ..FIRST };

const RECIPES: &[Recipe] = &[FIRST, SECOND];

impl Recipe {
    pub const NEWEST: &Self = &RECIPES[RECIPES.len() - 1];

    pub fn numbered(text: &str) -> Result<&'static Self, String> {
        let found = RECIPES.iter().find(|recipe| text.trim().parse() == Ok(recipe.number));
        found.ok_or_else(|| format!("give a recipe from 1 to {}", Self::NEWEST.number))
    }
}

impl<T: Copy> Steps<T> {
    pub fn at(&self, rows: usize) -> T {
        self.0[self.0.partition_point(|&(from, _)| from <= rows) - 1].1
    }
}
