//! A column of categories: a feature for each of the commonest, and one that the others share.

use std::cmp::Reverse;

use fearless_simd::{f32x16, prelude::*};

use super::Feature;
use crate::math::{Sorting, vector::Lanes};

const MOST_CATEGORIES: usize = 64;
/// A category seen once says nothing that would carry over, and such rows teach the shared feature.
const FEWEST_CATEGORY_ROWS: usize = 2;

/// The codes that get a feature, given the `cells` that are not missing and the number of `known` categories. Each
/// has the `fewest` rows or more.
pub fn fit(cells: &[f32], known: usize, fewest: usize) -> Vec<u32> {
    let mut rows = vec![0; known + 1];
    cells.iter().for_each(|&code| rows[known.min(code as usize)] += 1);
    let mut codes: Vec<u32> =
        (0..known as u32).filter(|&code| rows[code as usize] >= fewest.max(FEWEST_CATEGORY_ROWS)).collect();
    codes.order_by_key(|&code| Reverse(rows[code as usize]));
    codes.truncate(MOST_CATEGORIES);
    codes.sort_unstable();
    codes
}

pub fn features(codes: &[u32], column: usize) -> impl Iterator<Item = Feature> {
    let named = codes.iter().map(move |&code| Feature::Category { column, code });
    named.chain([Feature::OtherCategory { column, named: codes.len() }])
}

pub fn is_sound(codes: &[u32], known: usize) -> bool {
    codes.is_sorted_by(|a, b| a < b) && codes.iter().all(|&code| (code as usize) < known)
}

#[inline(always)]
pub fn named<S: Simd>(simd: S, x: f32x16<S>, code: u32) -> f32x16<S> {
    x.simd_eq(code as f32).select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0))
}

/// `named` are the features of the column's other categories.
#[inline(always)]
pub fn other<S: Simd>(simd: S, x: f32x16<S>, named: &[Lanes]) -> f32x16<S> {
    let mut other = x.simd_eq(x).select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0));
    for category in named {
        other -= category.load(simd);
    }
    other
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_commonest_categories_get_a_feature() {
        let cells: Vec<f32> = (0..100).flat_map(|code| vec![code as f32; code + 1]).collect();
        assert_eq!(fit(&cells, 100, 0), (36..100).collect::<Vec<_>>());
    }
}
