//! Recipes: tables of defaults. Code reads their entries, and never branches on their number.

use super::{Embedding, LabelTransform, Optimizer, Preset, ReadingRules, Span, TextEncoding, Units, portfolio};
use crate::math::Activation;

pub(super) const RELU: Units = Units::All(Activation::Relu);
pub(super) const SWISH: Units = Units::All(Activation::Swish);

/// A released recipe never changes, since rankings and checkpoints name it.
#[derive(Debug, PartialEq)]
pub struct Recipe {
    pub number: u32,
    pub reading: ReadingRules,
    /// `None` if no column has the label's means.
    pub many_categories: Option<ManyCategories>,
    /// Whether training stops when it has stalled, unless the epochs are given.
    pub stops_early: bool,
    /// Whether a model's members are weighed on the validation rows.
    pub weighs_members: bool,
    /// Whether copies, and the rows of one person, stay on one side of the split unasked.
    pub groups_automatically: bool,
    /// Whether training knows no more categories than its model may hold, and prepares it for new ones.
    pub pools_rare_values: bool,
    /// Whether figures use the true labels and a tail of large ones is learned, and a ranking carries all that a model's
    /// `expected` figures need.
    pub estimates_errors: bool,
    /// Whether a regression keeps the range of each numeric input, and widens its intervals beyond it.
    pub widens_intervals: bool,
    /// Whether a ranking has the columns of a design even if all its networks are plain.
    pub ranks_designs: bool,
    /// Whether a table may have a timeline, and a date has only the cycles that its rows can show.
    pub follows_time: bool,
    /// Whether a scan that holds validation rows out unasked trains its model on them afterwards.
    pub refits_large_tables: bool,
    /// Whether a refit goes back to an earlier epoch if its training loss has spiked.
    pub guards_refits: bool,
    /// From so many rows, a refit goes on from the best weights, unless the validation rows are of other days.
    pub warm_refit_rows: Option<usize>,
    /// Whether the weights of an ensemble are rounded, to make its file small.
    pub rounds_ensembles: bool,
    /// Whether a first layer looks its bins and categories up in tables.
    pub has_lookups: bool,
    /// The most boosted trees that a scan's model is averaged with.
    pub trees: u32,
    pub architectures: &'static [&'static str],
    pub embeddings: &'static [Embedding],
    pub features: &'static [&'static str],
    pub optimizers: &'static [Optimizer],
    pub label_transforms: &'static [LabelTransform],
    pub text_encodings: &'static [TextEncoding],
    pub layers: Span<usize>,
    pub width: Span<usize>,
    pub activations: &'static [Units],
    pub learning_rate: Span<f64>,
    pub weight_decay: Span<f64>,
    pub bins: Span<usize>,
    pub lasso: Span<f64>,
    /// What the first seeds name in place of a draw, and the step at which seeds name them again, if they do.
    pub portfolio: &'static [Preset],
    pub portfolio_period: Option<u64>,
    /// The fewest candidates that go on from each round of a bracket. The last holds for any later round.
    pub survivors: &'static [usize],
    /// By the training rows of one fold.
    pub batch: Steps<usize>,
    /// By the training rows of all folds.
    pub epochs: Steps<u32>,
    /// One step in this many goes into the running average of the weights.
    pub average_period: u64,
    pub candidates: u64,
    /// The training rows that a scan keeps, and the networks that its model averages.
    pub scan_rows: u64,
    pub scan_ensemble: usize,
    /// The steps of a student's stage times its outputs, beyond which only many rows earn it more steps.
    pub student_output_steps: u64,
    pub calibration_fraction: f64,
    pub replicas: usize,
    pub sync_every: f64,
}

/// A column of more `values` than this has the label's means, and a feature only for each value that has both this
/// `share` of the rows and this many `rows`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ManyCategories {
    pub values: usize,
    pub share: f64,
    pub rows: usize,
}

/// A value by the size of a table: each holds from its number of rows up.
#[derive(Debug, PartialEq)]
pub struct Steps<T: 'static>(&'static [(usize, T)]);

const FIRST: Recipe = Recipe {
    number: 1,
    reading: ReadingRules::V1,
    many_categories: None,
    stops_early: false,
    weighs_members: false,
    groups_automatically: false,
    pools_rare_values: false,
    estimates_errors: false,
    widens_intervals: false,
    ranks_designs: false,
    follows_time: false,
    refits_large_tables: false,
    guards_refits: false,
    warm_refit_rows: None,
    rounds_ensembles: false,
    has_lookups: false,
    trees: 0,
    architectures: &["plain"],
    embeddings: &[Embedding::Bins],
    features: &["none"],
    optimizers: &[Optimizer::AdamW],
    label_transforms: &[LabelTransform::None],
    text_encodings: &[TextEncoding::None],
    layers: Span { low: 1, high: 4 },
    width: Span { low: 16, high: 96 },
    // Swish is listed twice, so that half the field has it.
    activations: &[SWISH, SWISH, RELU, Units::Mixed],
    learning_rate: Span { low: 0.005, high: 0.02 },
    weight_decay: Span { low: 0.003, high: 0.05 },
    bins: Span { low: 0, high: 32 },
    lasso: Span { low: 0.005, high: 0.3 },
    portfolio: portfolio::FIRST,
    portfolio_period: None,
    survivors: &[10],
    // Small tables need the steps and the noise of small batches.
    batch: Steps(&[(0, 32), (1_000, 64), (5_000, 128), (20_000, 256)]),
    // Powers of three keep a scan's first round at 3 epochs.
    epochs: Steps(&[(0, 81), (16_001, 27), (500_001, 9)]),
    average_period: 1,
    candidates: 100,
    scan_rows: 100_000,
    scan_ensemble: 5,
    student_output_steps: u64::MAX,
    calibration_fraction: 0.2,
    replicas: 4,
    sync_every: 0.25,
};

const SECOND: Recipe = Recipe {
    number: 2,
    reading: ReadingRules::V2,
    many_categories: Some(ManyCategories { values: 20, share: 0.01, rows: 100 }),
    stops_early: true,
    weighs_members: true,
    width: Span { low: 32, high: 96 },
    activations: &[SWISH, RELU, Units::Mixed],
    weight_decay: Span { low: 0.003, high: 0.1 },
    lasso: Span { low: 0.004, high: 0.3 },
    portfolio: portfolio::SECOND,
    portfolio_period: Some(10_000),
    survivors: &[10, 6, 5],
    epochs: Steps(&[(0, 81), (50_001, 27), (500_001, 9)]),
    candidates: 48,
    scan_ensemble: 10,
    ..FIRST
};

const THIRD: Recipe = Recipe {
    number: 3,
    reading: ReadingRules::V3,
    groups_automatically: true,
    pools_rare_values: true,
    estimates_errors: true,
    widens_intervals: true,
    ranks_designs: true,
    follows_time: true,
    refits_large_tables: true,
    guards_refits: true,
    warm_refit_rows: Some(10_000),
    rounds_ensembles: true,
    has_lookups: true,
    trees: 1_000,
    // A value that is listed again is drawn more often.
    architectures: &["plain", "plain", "plain", "residual"],
    embeddings: &[Embedding::Bins, Embedding::Bins, Embedding::Bins, Embedding::Periodic, Embedding::None],
    features: &["none", "arithmetic", "crosses", "arithmetic+crosses"],

    label_transforms: &[LabelTransform::None, LabelTransform::Log],
    text_encodings: &[TextEncoding::Linear, TextEncoding::Svd, TextEncoding::Terms, TextEncoding::Both],
    portfolio: portfolio::THIRD,
    average_period: 4,
    candidates: 24,
    student_output_steps: 250_000,
    ..SECOND
};

const RECIPES: &[Recipe] = &[FIRST, SECOND, THIRD];

impl Recipe {
    /// Its designs are those that a `.bbnet` can hold.
    pub const PLAIN: &Self = &FIRST;
    pub const NEWEST: &Self = &RECIPES[RECIPES.len() - 1];

    /// The place in the portfolio that a seed names, if any.
    pub fn preset(&self, seed: u64) -> Option<usize> {
        let place = self.portfolio_period.map_or(seed, |period| seed % period);
        (place < self.portfolio.len() as u64).then_some(place as usize)
    }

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
