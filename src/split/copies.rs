//! Rows with the same inputs on two sides of a split, which a network can answer from memory.

use std::ops::RangeInclusive;

use ndarray::{ArrayView2, Axis, CowArray, Ix2};

use super::{Samples, Split, Validation};
use crate::{
    math::{
        ByHash,
        random::{Purpose, Stream, mix},
    },
    notice::Notice,
    schema::Schema,
    spec::{SplitSpec, TestRule, ValidationRule},
    text::{count, percent},
};

/// Inputs that come more often than this are a common case, such as a row of zeros, and will come again.
const MOST_COPIES: usize = 30;
/// A table with fewer different rows than this has only common cases.
const FEWEST_CASES: f64 = 30.0;
/// The share of a class's different rows that must repeat: enough to move a figure, or most if rows repeat by nature too.
const FEWEST_OF_A_CLASS: f64 = 0.02;
const MOST_OF_A_CLASS: f64 = 0.3;
/// The share of the validation rows from which copies could move a figure.
const NOTABLE: f64 = 0.05;
/// A larger table is sampled by its rows' hashes, which keeps copies together.
const MOST_ROWS: usize = 200_000;
/// The side of rows that only train.
const TRAINING: u8 = u8::MAX;

/// Models store what comes of this, so it never changes.
pub fn hash_inputs(inputs: impl Iterator<Item = f32>) -> u64 {
    let bits = |input: f32| if input.is_nan() { u32::MAX } else { (input + 0.0).to_bits() };
    let add = |hash: u64, input| (hash.rotate_left(29) ^ u64::from(bits(input))).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(inputs.fold(1, add))
}

/// Without the inputs whose whole numbers all differ, since copies may have been numbered after they were made.
pub fn without_row_numbers<'a>(inputs: ArrayView2<'a, f32>, schema: &Schema) -> CowArray<'a, f32, Ix2> {
    let is_row_number = |input: usize| {
        let mut seen = ByHash::default();
        let is_new = |cell: &f32| cell.fract() == 0.0 && seen.insert(mix(cell.to_bits().into()), ()).is_none();
        let kind = &schema.inputs[input].kind;
        !kind.is_date() && kind.vocabulary().is_none() && inputs.column(input).iter().all(is_new)
    };
    let others = Vec::from_iter((0..inputs.ncols()).filter(|&input| !is_row_number(input)));
    if (1..inputs.ncols()).contains(&others.len()) { inputs.select(Axis(1), &others).into() } else { inputs.into() }
}

/// For each row that is one of some copies, a hash of its inputs. Empty if rows repeat no more than chance explains.
///
/// Each class is looked at alone, since a rare one may have been copied to balance the others.
pub fn find(inputs: ArrayView2<'_, f32>, classes: &[usize]) -> Vec<Option<u64>> {
    // Chance is what joining the halves of other rows at random would give. That leaves most columns beside those that
    // they depend on, such as the rest of a one-hot encoding.
    let (starts, ends) = inputs.split_at(Axis(1), inputs.ncols() / 2);
    let hashes =
        |half: ArrayView2<'_, f32>| Vec::from_iter(half.rows().into_iter().map(|row| hash_inputs(row.iter().copied())));
    let (starts, ends) = (hashes(starts), hashes(ends));
    let wholes: Vec<u64> = starts.iter().zip(&ends).map(|(&start, end)| mix(start) ^ end).collect();
    let copies = occurrences(&wholes);
    if inputs.ncols() == 1
        || copies.iter().all(|&rows| rows == 1)
        || copies.iter().map(|&rows| 1.0 / rows as f64).sum::<f64>() < FEWEST_CASES
    {
        return Vec::new();
    }
    let (starts, ends) = (occurrences(&starts), occurrences(&ends));
    let by_chance = |row: usize| {
        let matches = (starts[row] - copies[row]) as f64 * (ends[row] - copies[row]) as f64 / copies.len() as f64;
        -libm::expm1(-matches)
    };

    // Of each class, one row for each of its different inputs, the least repeated first.
    let mut cases = vec![Vec::new(); classes.iter().max().map_or(0, |last| last + 1)];
    classes.iter().enumerate().for_each(|(row, &class)| cases[class].push((copies[row], wholes[row], row)));
    for cases in &mut cases {
        cases.sort_unstable();
        cases.dedup_by_key(|&mut (_, hash, _)| hash);
    }
    let usual = |cases: &[(usize, u64, usize)]| cases.get(cases.len() / 2).map_or(0, |&(copies, ..)| copies);
    let has_single_rows = cases.iter().any(|cases| usual(cases) == 1);
    let least_share = if have_long_tail(&copies) { MOST_OF_A_CLASS } else { FEWEST_OF_A_CLASS };
    let most_copies = |cases: &Vec<_>| {
        // A class whose every row comes fifty times has no common cases, if the rows of another come once.
        let most = if has_single_rows { MOST_COPIES.max(3 * usual(cases)) } else { MOST_COPIES };
        let uncommon = || cases.iter().filter(|&&(copies, ..)| copies <= most);
        let expected: f64 = uncommon().map(|&(.., row)| by_chance(row)).sum();
        let found = uncommon().filter(|&&(copies, ..)| copies > 1).count() as f64;
        (found > 2.0 * expected + 3.0 * expected.sqrt() && found >= least_share * uncommon().count() as f64)
            .then_some(most)
    };
    let limits: Vec<Option<usize>> = cases.iter().map(most_copies).collect();
    let copy = |(row, &class): (usize, &usize)| (2..=limits[class]?).contains(&copies[row]).then_some(wholes[row]);
    if limits.iter().any(Option::is_some) { classes.iter().enumerate().map(copy).collect() } else { Vec::new() }
}

/// Whether repeats thin out as those of common cases do: few inputs come twice, fewer more often, but far more than if rows
/// had been copied at random. `copies` has each row's count.
fn have_long_tail(copies: &[usize]) -> bool {
    let cases = |counts: RangeInclusive<usize>| {
        copies.iter().filter(|it| counts.contains(it)).map(|&it| 1.0 / it as f64).sum::<f64>()
    };
    let [once, twice, more] = [1..=1, 2..=2, 3..=MOST_COPIES].map(cases);
    twice + more <= 0.1 * once && (0.15 * twice..=twice).contains(&more)
}

/// For each of the hashes, how often it comes.
pub fn occurrences(hashes: &[u64]) -> Vec<usize> {
    let mut counts = ByHash::<usize>::default();
    hashes.iter().for_each(|&hash| *counts.entry(hash).or_default() += 1);
    hashes.iter().map(|hash| counts[hash]).collect()
}

/// Few different values give copies by chance, so only those beyond what unrelated columns would give count.
pub fn warning(samples: &Samples, split: &Split, spec: &SplitSpec) -> Option<Notice> {
    let is_joined = matches!(spec.validation, ValidationRule::Given(_)) || matches!(spec.test, TestRule::Given(_));
    if spec.groups_automatically && !is_joined {
        return None;
    }
    let mut sides: Vec<&[u32]> = match &split.validation {
        Validation::HeldOut(part) => vec![&part.rows],
        Validation::Folds(folds) => folds.iter().map(|fold| &fold[..]).collect(),
    };
    let mut side_of = vec![TRAINING; samples.inputs.nrows()];
    sides.extend([&split.calibration, &split.test].into_iter().flatten().map(|part| &part.rows[..]));
    (0..).zip(&sides).for_each(|(side, rows)| rows.iter().for_each(|&row| side_of[row as usize] = side));

    let crossing = |hash: &dyn Fn(usize) -> u64| {
        let one_in = side_of.len().div_ceil(MOST_ROWS) as u64;
        let rows = side_of.iter().enumerate().map(|(row, &side)| (hash(row), side));
        let mut rows: Vec<(u64, u8)> = rows.filter(|&(hash, _)| hash <= u64::MAX / one_in).collect();
        rows.sort_unstable();
        let parted =
            rows.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() <= MOST_COPIES && it[0].1 != it[it.len() - 1].1);
        parted.flatten().filter(|&&(_, side)| side != TRAINING).count() as f64 * one_in as f64
    };
    let validation = sides.iter().map(|rows| rows.len()).sum::<usize>() as f64;
    let copies = Some(crossing(&|row| hash_inputs(samples.inputs.row(row).iter().copied())))
        .filter(|&it| it >= NOTABLE * validation)?;
    let (rows, width) = samples.inputs.dim();
    let (mut hashes, mut order) = (vec![0; rows], Vec::from_iter(0..rows));
    for column in 0..width {
        Stream::at(0, Purpose::Resampling, [column as u64, 0]).shuffle(&mut order);
        for (hash, &row) in hashes.iter_mut().zip(&order) {
            *hash = mix(*hash) ^ hash_inputs([samples.inputs[[row, column]]].into_iter());
        }
    }
    let by_chance = crossing(&|row| hashes[row]);
    (copies - 2.0 * by_chance >= (NOTABLE * validation).max(5.0)).then(|| {
        let cure = match (spec.groups_copies, &spec.group) {
            (false, None) if !spec.groups_automatically => {
                "--group-copies keeps the copies within the training files on one side"
            }
            _ => "remove the copies",
        };
        Notice::Warning(format!(
            "{} held-out rows ({}) have a copy on another side of the split, which can make the metrics optimistic; {cure}",
            count(copies as u64),
            percent(copies / validation)
        ))
    })
}
