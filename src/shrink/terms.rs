//! Fewer terms for a student. Those that matter least go, a share at a time, and least squares has the others make up
//! for them.

use crate::{
    encode::{BagFeature, BagSource, Encoder, Rule},
    math::{
        Spread, halves,
        sparse::{Matrix, Run},
        vector::{LANES, Lanes},
    },
    ragged::Bag,
    split::Dataset,
};

/// Of a student's weights: if all its inputs are ragged, and if not.
const SHARES: [f64; 2] = [0.75, 0.5];
const KEPT: f64 = 0.6;
const MOST_ROWS: usize = 20_000;
/// A weight is drawn to the teacher's as if by so many rows.
const PRIOR_ROWS: f64 = 2.0;
const INTERCEPT: f32 = 1e3;

/// The scores of one ragged input.
struct Scores<'a> {
    /// Places among the derived columns.
    places: Vec<usize>,
    teacher: Vec<&'a BagFeature>,
    weights: Vec<Vec<f32>>,
    bags: Vec<&'a Bag>,
    /// Of each term: its rows, its sum, and its squares.
    sums: Vec<[f64; 3]>,
}

impl<'a> Scores<'a> {
    fn of(encoder: &'a Encoder, dataset: &'a Dataset, input: usize, terms: usize) -> Self {
        let is_score = |it: &&BagFeature| matches!(it.source, BagSource::Score { .. });
        let own = encoder.derived.iter().enumerate().filter(|(_, it)| it.inputs == [input]);
        let (places, teacher): (_, Vec<_>) =
            own.filter_map(|(place, it)| Some((place, it.bag_feature().filter(is_score)?))).unzip();
        let rows = dataset.split.learned().step_by(dataset.split.learned().count().div_ceil(MOST_ROWS));
        let (bags, mut sums) = (
            Vec::from_iter(rows.filter_map(|row| dataset.samples.inputs.bag(row as usize, input))),
            vec![[0.0; 3]; terms],
        );
        for (term, value) in
            bags.iter().flat_map(|bag| bag.entries().map(|(term, value)| (term, f64::from(value * bag.factor()))))
        {
            let [rows, sum, squares] = &mut sums[term as usize];
            (*rows, *sum, *squares) = (*rows + 1.0, *sum + value, *squares + value * value);
        }
        let padded = |it: &&BagFeature| it.weights.iter().copied().chain(std::iter::repeat(0.0)).take(terms).collect();
        Self { places, weights: teacher.iter().map(padded).collect(), teacher, bags, sums }
    }

    /// The variance that a term adds, for each of its weights.
    fn worth(&self, term: usize) -> f64 {
        let [_, sum, squares] = self.sums[term];
        let size: f64 = self.weights.iter().map(|weights| f64::from(weights[term]) * f64::from(weights[term])).sum();
        size * (squares - sum * sum / self.bags.len().max(1) as f64) / self.weights.len().max(1) as f64
    }

    fn keep(&mut self, is_kept: &[bool]) {
        let terms = is_kept.len();
        let intercept = Run { first: terms, indices: &[0], values: &[], factor: 1.0 };
        let fewer =
            Vec::from_iter(self.bags.iter().map(|bag| bag.renumbered(|term| is_kept[term as usize].then_some(term))));
        let runs = fewer.iter().flat_map(|bag| [bag.run(0, terms), intercept]).collect();
        let matrix = Matrix { runs, runs_per_row: 2, columns: terms + 1 };
        let variance =
            |&[rows, _, squares]: &[f64; 3]| (rows / (PRIOR_ROWS * squares).max(1e-30)).clamp(1e-30, 1e30) as f32;
        let variances = Vec::from_iter(self.sums.iter().map(variance).chain([INTERCEPT]).map(|it| Lanes([it; LANES])));
        for (weights, teacher) in self.weights.chunks_mut(LANES).zip(self.teacher.chunks(LANES)) {
            let mut targets = Lanes::zeros(self.bags.len());
            for (lane, (weights, teacher)) in weights.iter_mut().zip(teacher).enumerate() {
                let own = |term: usize| teacher.weights.get(term).copied().filter(|_| is_kept[term]).unwrap_or(0.0);
                *weights = (0..terms).map(own).collect();
                targets
                    .iter_mut()
                    .zip(&self.bags)
                    .for_each(|(it, bag)| it.0[lane] = bag.dot(&teacher.weights) - bag.dot(weights));
            }
            let changes = matrix.ridge(&targets, &vec![Lanes([1.0; LANES]); targets.len()], &variances);
            for (lane, weights) in weights.iter_mut().enumerate() {
                weights
                    .iter_mut()
                    .zip(&changes)
                    .filter(|it| it.1.0[lane].is_finite())
                    .for_each(|(own, change)| *own += change.0[lane]);
            }
        }
    }
}

/// With scores that suit a student of so many weights.
pub fn with_fewer_terms(encoder: &Encoder, dataset: &Dataset, size: u64) -> Encoder {
    let mut all =
        Vec::from_iter(dataset.schema.ragged_inputs().map(|(input, it)| Scores::of(encoder, dataset, input, it.len())));
    let goal = SHARES[usize::from(all.len() < encoder.inputs())] * size as f64
        - all.iter().map(|it| it.places.len()).sum::<usize>() as f64;
    let mut room = all.iter().map(|it| it.places.len() * it.sums.len()).sum::<usize>() as f64;
    while room > goal.max(0.0) {
        room = (room * KEPT).floor().max(goal);
        let of_input = |(place, scores): (usize, &Scores<'_>)| {
            Vec::from_iter((0..scores.sums.len()).map(|term| (scores.worth(term), place, term)))
        };
        let mut terms = Vec::from_iter(all.iter().enumerate().flat_map(of_input).filter(|it| it.0 > 0.0));
        terms.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut is_kept, mut taken) = (Vec::from_iter(all.iter().map(|it| vec![false; it.sums.len()])), 0);
        for (_, place, term) in terms {
            taken += all[place].places.len();
            is_kept[place][term] = taken as f64 <= room;
        }
        all.iter_mut().zip(&is_kept).for_each(|(scores, is_kept)| scores.keep(is_kept));
    }
    let mut fewer = encoder.clone();
    for Scores { places, teacher, weights, bags, .. } in all {
        for ((place, teacher), weights) in places.into_iter().zip(teacher).zip(weights) {
            let weights = halves::rounded(&weights);
            let centre =
                Spread::of_part(&Vec::from_iter(bags.iter().map(|bag| bag.dot(&weights).into()))).mean() as f32;
            fewer.derived[place].rule = Rule::Bag(BagFeature { source: teacher.source, weights, centre });
        }
    }
    fewer
}
