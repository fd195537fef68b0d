//! Stacking: each ragged input's part of a linear model's prediction is a column. No row's has seen its own label.

use ndarray::Array2;

use super::{
    ridge::{Dense, Fit, Ridge},
    typos::Typos,
};
use crate::{
    encode::{
        BagFeature, BagSource, Derived, Encoder, Encoding, LabelledRows, Rule, Statistic,
        derived::{INNER_FOLDS, Prior},
    },
    math::{
        halves,
        vector::{LANES, Lanes},
    },
};

const PENALTIES: [f32; 5] = [0.05, 0.25, 1.0, 3.0, 12.0];
const FRAGMENTS: [f32; 3] = [0.15, 0.5, 0.9];
/// For terms that say next to nothing.
const STRICTEST: Prior = Prior { penalty: 100.0, fragments: 0.5 };
/// Of the short texts that networks train on. The regression has each one twice, once with a typo.
const TYPO_SHARE: f64 = 0.25;
const MOST_CLASSES: usize = 100;
/// Priors are compared on inner folds, and on classes, in turn: until they have predicted so many rows, or so often.
const TRIAL_ROWS: usize = 2_000;
const MOST_TRIALS: usize = 5;

/// The weights of one ragged input in one lane of a solution, with the mean sum of the rows that it learned from.
fn feature(ridge: &Ridge<'_>, solution: &[Lanes], place: usize, (lane, fit): (usize, Fit), terms: usize) -> BagFeature {
    let weights = solution[ridge.inputs[place].1..][..terms].iter().map(|lanes| lanes.0[lane]);
    let weights = halves::rounded(&Vec::from_iter(weights.map(|it| if it.is_finite() { it } else { 0.0 })));
    let (mut sum, mut rows) = (0.0, 0.0_f64);
    for (runs, _) in ridge
        .matrix
        .rows()
        .zip(&ridge.parts)
        .filter(|(runs, part)| runs[place].factor > 0.0 && fit.without != Some(**part))
    {
        let first = runs[place].first;
        (sum, rows) = (
            sum + f64::from(runs[place].entries().map(|(column, value)| weights[column - first] * value).sum::<f32>()),
            rows + 1.0,
        );
    }
    let centre = Some((sum / rows) as f32).filter(|it| it.is_finite()).unwrap_or(0.0);
    BagFeature { source: BagSource::Score { statistic: fit.statistic, prior: fit.prior }, weights, centre }
}

/// The one with the least squared error on rows that were held out.
fn best_prior(ridge: &Ridge<'_>, statistics: &[Statistic]) -> Prior {
    let grid = PENALTIES.iter().flat_map(|&penalty| FRAGMENTS.map(|fragments| Prior { penalty, fragments }));
    let (priors, mut errors) = (Vec::from_iter([STRICTEST].into_iter().chain(grid)), [0.0; LANES]);
    let trials =
        (TRIAL_ROWS * INNER_FOLDS as usize).div_ceil(ridge.parts.len().max(1)).max(statistics.len()).min(MOST_TRIALS);
    for (part, &statistic) in (0..trials as u64).zip(statistics.iter().cycle()) {
        let solution =
            ridge.solve(&Vec::from_iter(priors.iter().map(|&prior| Fit { statistic, prior, without: Some(part) })));
        let rows = ridge.matrix.rows().zip(ridge.targets(statistic)).enumerate();
        for (row, (runs, target)) in rows.filter(|&(row, _)| ridge.parts[row] == part) {
            let sums = Vec::from_iter(runs.iter().map(|run| run.times(&solution)));
            for (lane, error) in errors.iter_mut().enumerate() {
                let miss = f64::from(sums.iter().map(|sum| sum.0[lane]).sum::<f32>() - target);
                *error += f64::from(ridge.weights[row]) * miss * miss;
            }
        }
    }
    priors.into_iter().zip(errors).reduce(|best, it| if it.1 < best.1 { it } else { best }).map_or(STRICTEST, |it| it.0)
}

impl Encoder {
    /// They are all zero as yet.
    pub fn add_scores(&mut self, training: LabelledRows<'_>) {
        let inputs = Vec::from_iter(training.dataset.schema.ragged_inputs().map(|(input, _)| input));
        if inputs.is_empty() {
            return;
        }
        let statistics = Statistic::of_classes(training.dataset, MOST_CLASSES);
        let prior =
            best_prior(&Ridge::new(self, training, &Dense::of(self, training), &Typos::of(training, 1.0)), &statistics);
        for (input, statistic) in inputs.into_iter().flat_map(|input| statistics.iter().map(move |&it| (input, it))) {
            let feature = BagFeature::new(BagSource::Score { statistic, prior });
            self.push(Derived::new(vec![input], Rule::Bag(feature)), Encoding::Raw);
        }
    }

    /// Fits its scores without each of the `parts` in turn. `take` gets a column, a part, and the column's feature then.
    fn fit_scores(
        &self,
        training: LabelledRows<'_>,
        parts: &[Option<u64>],
        mut take: impl FnMut(usize, Option<u64>, BagFeature),
    ) {
        let score = |(column, derived): (usize, &Derived)| match derived.bag_feature()?.source {
            BagSource::Score { statistic, prior } => Some((column, derived.inputs[0], statistic, prior)),
            _ => None,
        };
        let scores = Vec::from_iter((self.inputs()..).zip(&self.derived).filter_map(score));
        let mut fits: Vec<Fit> = Vec::new();
        for &(_, _, statistic, prior) in &scores {
            if fits.iter().all(|fit| fit.statistic != statistic) {
                fits.extend(parts.iter().map(|&without| Fit { statistic, prior, without }));
            }
        }
        if fits.is_empty() {
            return;
        }
        let (dense, typos) = (Dense::of(self, training), Typos::of(training, 1.0));
        let ridge = Ridge::new(self, training, &dense, &typos);
        for fits in fits.chunks(LANES) {
            let solution = ridge.solve(fits);
            for (place, (input, vocabulary)) in training.dataset.schema.ragged_inputs().enumerate() {
                for (lane, &fit) in fits.iter().enumerate() {
                    for &(column, ..) in scores.iter().filter(|it| (it.1, it.2) == (input, fit.statistic)) {
                        take(column, fit.without, feature(&ridge, &solution, place, (lane, fit), vocabulary.len()));
                    }
                }
            }
        }
    }

    pub(in crate::encode) fn with_scores(mut self, training: LabelledRows<'_>) -> Self {
        let (mut fitted, inputs) = (Vec::new(), self.inputs());
        self.fit_scores(training, &[None], |column, _, feature| fitted.push((column, feature)));
        fitted.into_iter().for_each(|(column, feature)| self.derived[column - inputs].rule = Rule::Bag(feature));
        self
    }

    /// Scores the `training` rows out of fold, and those that are `held_out` by all of them.
    pub fn score_unseen(&self, training: LabelledRows<'_>, held_out: &[u32], columns: &mut Array2<f32>) {
        if self.bag_features().next().is_none() {
            return;
        }
        let (folds, typos) = (training.inner_folds(), Typos::of(training, TYPO_SHARE));
        for (column, derived) in (self.inputs()..).zip(&self.derived) {
            let (Some(feature), input) = (derived.bag_feature(), derived.inputs[0]) else { continue };
            typos.rows(input).for_each(|row| columns[[row as usize, column]] = feature.of(typos.bag(row, input)));
        }
        let parts = Vec::from_iter([None].into_iter().chain((0..INNER_FOLDS).map(Some)));
        self.fit_scores(training, &parts, |column, without, feature| {
            let input = self.derived[column - self.inputs()].inputs[0];
            let own = training.rows.iter().zip(&folds).filter(|&(_, &fold)| without == Some(fold)).map(|(row, _)| row);
            for &row in held_out.iter().filter(|_| without.is_none()).chain(own) {
                columns[[row as usize, column]] = feature.of(typos.bag(row, input));
            }
        });
    }
}
