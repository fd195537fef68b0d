//! Bringing a label to the size that a network works at.

use crate::{
    Error, Result,
    math::Spread,
    spec::{Loss, Named},
    text::exact,
};

/// A label is wild if it lies this many times the range of the others beyond them.
const WILD: f64 = 10.0;
/// At most one row in this many is wild at each end; more of them are a long tail.
const ROWS_PER_WILD: usize = 200;
/// Outlying labels are a real tail if they have this many values.
const TAIL_VALUES: usize = 3;
/// So is one value, such as a policy's limit, with this many rows and within so many ranges of the other labels.
const LIMIT_ROWS: usize = 3;
const LIMIT_RANGES: f64 = 1e3;
/// Its inverse must be an `f32`.
const LEAST_UNIT: f64 = 1e-36;

/// All as targets. A network predicts `(target - centre) / unit`, or with a logarithmic loss the logarithm of that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LabelScale {
    pub centre: f64,
    pub unit: f64,
    /// The range of the labels that are not wild.
    pub low: f64,
    pub high: f64,
    /// How far below and above that range a trend may take a prediction.
    pub margins: [f64; 2],
}

impl LabelScale {
    /// `targets` are of the rows that train and choose networks. An `earlier` scale stays, and only its range grows.
    pub fn fit(
        mut targets: Vec<f32>,
        offset: f64,
        loss: Loss,
        keeps_tails: bool,
        earlier: Option<Self>,
    ) -> Result<Self> {
        targets.sort_unstable_by(f32::total_cmp);
        let lowest = super::numbers::label(targets[0], offset);
        if (loss.is_logarithmic() && lowest < 0.0) || (loss == Loss::Gamma && lowest == 0.0) {
            let (labels, cure) = match loss {
                Loss::Poisson => ("counts", "Use another --loss."),
                Loss::Gamma if lowest == 0.0 => ("amounts above 0", "Use --loss tweedie."),
                _ => ("amounts that are never negative", "Use another --loss."),
            };
            let why = format!("--loss {} is for {labels}, and the label goes down to {}", loss.name(), exact(lowest));
            return Err(Error::failure(why).cure(cure));
        }
        let (mut low, mut high) = range_without_outliers(&targets);
        let range = f64::from(high) - f64::from(low);
        let (below, above) = (
            &targets[..targets.partition_point(|&it| it < low)],
            &targets[targets.partition_point(|&it| it <= high)..],
        );
        if keeps_tails && is_tail(below, offset, range) {
            low = below[0];
        }
        if keeps_tails && is_tail(above, offset, range) {
            high = above[above.len() - 1];
        }
        if let Some(earlier) = earlier {
            return Ok(Self { low: earlier.low.min(low.into()), high: earlier.high.max(high.into()), ..earlier });
        }
        let spread = Spread::of(&targets, |target| target.clamp(low, high).into());
        if spread.deviation() < LEAST_UNIT || low == high {
            return Err(Error::failure(format!(
                "the label is {} in all the rows that are learned from",
                exact(lowest)
            ))
            .cure("Add rows with other labels, or scale it up if it varies by under 1e-36."));
        }
        let (centre, unit) = match loss {
            _ if loss.is_logarithmic() => (-offset, spread.mean() + offset),
            _ => ((spread.mean() as f32).into(), spread.deviation()),
        };
        Ok(Self { centre, unit, low: low.into(), high: high.into(), margins: [0.0; 2] })
    }

    /// For predictions that are proportional to an exposure, however small or large that is.
    pub fn unbounded(self) -> Self {
        Self { margins: [(self.low - self.centre).max(0.0), 1e37], ..self }
    }

    pub fn scaled(self, target: f64) -> f64 {
        (target - self.centre) / self.unit
    }

    /// The lowest and the highest prediction.
    pub fn limits(self) -> [f64; 2] {
        [self.low - self.margins[0], self.high + self.margins[1]]
    }

    pub fn is_sound(self) -> bool {
        let fits = |value: f64| (value as f32).is_finite();
        [self.centre, self.unit, self.low, self.high].into_iter().all(fits)
            && self.unit >= LEAST_UNIT
            && self.low <= self.high
            && self.margins.into_iter().all(|margin| margin >= 0.0 && fits(margin))
    }
}

/// The ends of `sorted`, short of the first wide gap among its few outermost values on each side.
fn range_without_outliers(sorted: &[f32]) -> (f32, f32) {
    let (last, few) = (sorted.len() - 1, sorted.len().div_ceil(ROWS_PER_WILD));
    if sorted.len() < 10 {
        return (sorted[0], sorted[last]);
    }
    let between = |from: usize, to: usize| f64::from(sorted[to]) - f64::from(sorted[from]);
    let is_wild = |gap: f64, range: f64| range > 0.0 && gap > WILD * range;
    let high = (last - few..last).find(|&end| is_wild(between(end, end + 1), between(few, end))).unwrap_or(last);
    let low = (1..=few).rfind(|&end| is_wild(between(end - 1, end), between(end, high))).unwrap_or(0);
    (sorted[low], sorted[high])
}

/// Whether some `sorted` outliers are real, and no slips or codes for a missing label such as 99999.
fn is_tail(sorted: &[f32], offset: f64, range: f64) -> bool {
    let is_limit = |&target: &f32| {
        let label = super::numbers::label(target, offset).abs();
        label < LIMIT_RANGES * range && !exact(label).starts_with("999")
    };
    sorted.chunk_by(|a, b| a == b).count() >= TAIL_VALUES || (sorted.len() >= LIMIT_ROWS && sorted.iter().all(is_limit))
}
