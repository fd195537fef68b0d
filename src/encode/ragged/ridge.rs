//! One ridge regression of the label on the terms of all ragged inputs. The other inputs take part too, so that a term
//! gets no credit for what they explain.

use super::{priors::TermVariances, typos::Typos};
use crate::{
    encode::{Encoder, Encoding, LabelledRows, Statistic, derived::Prior},
    math::{
        Spread,
        sparse::{Matrix, Run},
        vector::{LANES, Lanes},
    },
    ragged::Bag,
    schema::ColumnKind,
};

/// The prior variances of the intercept, and of what all the other inputs add, beside 1 for each ragged one.
const INTERCEPT: f32 = 100.0;
const MOST_OTHERS: f32 = 4.0;
/// A wider table lends only its first dense inputs, or the regression would be theirs.
const MOST_DENSE_INPUTS: usize = 100;
const TYPO_WEIGHT: f64 = 0.3;

/// One lane's regression.
#[derive(Clone, Copy)]
pub struct Fit {
    pub statistic: Statistic,
    pub prior: Prior,
    /// The inner fold that it does not learn from.
    pub without: Option<u64>,
}

/// The inputs that are not ragged, as one bag for each row.
pub struct Dense {
    bags: Vec<Bag>,
    variances: Vec<f32>,
}

pub struct Ridge<'a> {
    /// For each row, a run for each ragged input and then one for the others.
    pub matrix: Matrix<'a>,
    /// Of each ragged input: its place, and its first column.
    pub inputs: Vec<(usize, usize)>,
    variances: Vec<TermVariances>,
    dense: &'a Dense,
    pub parts: Vec<u64>,
    targets: Vec<f32>,
    /// They average 1.
    pub weights: Vec<f32>,
}

impl Dense {
    pub fn of(encoder: &Encoder, LabelledRows { dataset, rows, .. }: LabelledRows<'_>) -> Self {
        let (mut entries, mut variances) = (vec![vec![(0, 1.0)]; rows.len()], Vec::new());
        let dense = dataset
            .schema
            .inputs
            .iter()
            .zip(&encoder.columns)
            .enumerate()
            .filter(|it| it.1.0.kind.vocabulary().is_none());
        let dense = Vec::from_iter(dense.take(MOST_DENSE_INPUTS));
        let variance = (MOST_OTHERS / dense.len() as f32).min(1.0);
        for (input, (column, encoding)) in dense {
            let first = variances.len() as u32 + 1;
            let (columns, entry): (usize, &dyn Fn(f32) -> (u32, f32)) = match (&column.kind, encoding) {
                (ColumnKind::Category { values }, _) => {
                    (values.len() + 1, &|code| (first + (code as u32).min(values.len() as u32), 1.0))
                }
                (_, Encoding::Number(it)) => (1, &|cell| {
                    let centred = ((cell - it.median) * it.scale).clamp(-1e30, 1e30);
                    (first, (libm::log1pf(centred.abs()).copysign(centred) - it.mean) * it.gain)
                }),
                _ => continue,
            };
            for (entries, &row) in entries.iter_mut().zip(rows) {
                entries
                    .extend(Some(dataset.samples.inputs[[row as usize, input]]).filter(|it| !it.is_nan()).map(entry));
            }
            variances.extend(vec![variance; columns]);
        }
        Self {
            bags: entries.into_iter().map(Bag::of_pairs).collect(),
            variances: [vec![INTERCEPT], variances].concat(),
        }
    }
}

impl<'a> Ridge<'a> {
    pub fn new(encoder: &Encoder, training: LabelledRows<'a>, dense: &'a Dense, typos: &'a Typos<'_>) -> Self {
        let (LabelledRows { dataset, rows, .. }, samples) = (training, &training.dataset.samples);
        let (mut inputs, mut variances, mut columns) = (Vec::new(), Vec::new(), 0);
        for (input, vocabulary) in dataset.schema.ragged_inputs() {
            let bags = Vec::from_iter(rows.iter().filter_map(|&row| samples.inputs.bag(row as usize, input)));
            inputs.push((input, columns));
            variances.push(TermVariances::of(vocabulary, &bags));
            columns += vocabulary.len();
        }
        let weight = |place: usize| training.weight(rows[place]);
        let usual = (0..rows.len()).map(weight).sum::<f64>() / rows.len() as f64;
        // A row with a typo comes twice, and its spellings share its weight.
        let (mut runs, mut places, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for (place, (&row, others)) in rows.iter().zip(&dense.bags).enumerate() {
            let has_typo = inputs.iter().any(|&(input, _)| typos.has(row, input));
            let spellings: &[(bool, f64)] =
                if has_typo { &[(false, 1.0 - TYPO_WEIGHT), (true, TYPO_WEIGHT)] } else { &[(false, 1.0)] };
            for &(is_mistyped, share) in spellings {
                runs.extend(inputs.iter().map(|&(input, first)| {
                    let bag = if is_mistyped { typos.bag(row, input) } else { samples.inputs.bag(row as usize, input) };
                    bag.map_or(Run { first, indices: &[], values: &[], factor: 0.0 }, |bag| bag.run(first, usize::MAX))
                }));
                runs.push(others.run(columns, usize::MAX));
                places.push(place);
                weights.push((share * weight(place) / usual) as f32);
            }
        }
        let (parts, targets) = (training.inner_folds(), encoder.targets(training));
        Self {
            matrix: Matrix { runs, runs_per_row: inputs.len() + 1, columns: columns + dense.variances.len() },
            inputs,
            variances,
            dense,
            parts: places.iter().map(|&place| parts[place]).collect(),
            targets: places.iter().map(|&place| targets[place]).collect(),
            weights,
        }
    }

    /// For each row, in standard deviations from the mean.
    pub fn targets(&self, statistic: Statistic) -> Vec<f32> {
        let spread = Spread::of(&self.targets, |target| statistic.value(target));
        let scale = if spread.deviation() > 0.0 { 1.0 / spread.deviation() } else { 0.0 };
        self.targets.iter().map(|&target| ((statistic.value(target) - spread.mean()) * scale) as f32).collect()
    }

    /// The coefficients of up to 16 fits.
    pub fn solve(&self, fits: &[Fit]) -> Vec<Lanes> {
        let (mut targets, mut weights) = (Lanes::zeros(self.parts.len()), Lanes::zeros(self.parts.len()));
        let mut variances = vec![Lanes([1.0; LANES]); self.matrix.columns];
        for (lane, &Fit { statistic, prior, without }) in fits.iter().enumerate() {
            for (row, target) in self.targets(statistic).into_iter().enumerate() {
                targets[row].0[lane] = target;
                weights[row].0[lane] = if without == Some(self.parts[row]) { 0.0 } else { self.weights[row] };
            }
            let all = self
                .variances
                .iter()
                .flat_map(|it| it.mixed(prior.fragments))
                .chain(self.dense.variances.iter().copied());
            variances
                .iter_mut()
                .zip(all)
                .for_each(|(lanes, variance)| lanes.0[lane] = (variance / prior.penalty).max(1e-30));
        }
        self.matrix.ridge(&targets, &weights, &variances)
    }
}
