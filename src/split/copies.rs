//! Rows with the same inputs on two sides of a split, which a network can answer from memory.

use super::{Samples, Split, Validation};
use crate::{
    math::random::{Purpose, Stream, mix},
    notice::Notice,
    spec::SplitSpec,
    text::{count, percent},
};

/// Inputs that come more often than this are a common case, such as a row of zeros, and will come again.
const MOST_COPIES: usize = 30;
/// The share of the judged rows from which copies could move a figure.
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

/// Few different values give copies by chance, so only those beyond what unrelated columns would give count.
pub fn warning(samples: &Samples, split: &Split, spec: &SplitSpec) -> Option<Notice> {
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
    let judged = sides.iter().map(|rows| rows.len()).sum::<usize>() as f64;
    let copies = Some(crossing(&|row| hash_inputs(samples.inputs.row(row).iter().copied())))
        .filter(|&it| it >= NOTABLE * judged)?;
    let (rows, width) = samples.inputs.dim();
    let (mut hashes, mut order) = (vec![0; rows], Vec::from_iter(0..rows));
    for column in 0..width {
        Stream::at(0, Purpose::Resampling, [column as u64, 0]).shuffle(&mut order);
        for (hash, &row) in hashes.iter_mut().zip(&order) {
            *hash = mix(*hash) ^ hash_inputs([samples.inputs[[row, column]]].into_iter());
        }
    }
    let by_chance = crossing(&|row| hashes[row]);
    (copies - 2.0 * by_chance >= (NOTABLE * judged).max(5.0)).then(|| {
        let cure = match (spec.groups_copies, &spec.group) {
            (false, None) => "--group-copies keeps the copies within the training files on one side",
            _ => "remove the copies",
        };
        Notice::Warning(format!(
            "{} held-out rows ({}) have a copy on another side of the split, which can flatter the figures; {cure}",
            count(copies as u64),
            percent(copies / judged)
        ))
    })
}
