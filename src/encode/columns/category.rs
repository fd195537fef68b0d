//! A column of categories: one-hot features for the commonest, one that the others share, and a target encoding if
//! there are many.

use std::{cmp::Reverse, ops::Range};

use fearless_simd::{f32x16, prelude::*};

use super::{Encoding, Fitted};
use crate::{
    encode::{Feature, Statistic, TargetEncoding},
    graph::{Element, Value},
    math::vector::Lanes,
    spec::Recipe,
    split::Dataset,
};

const MOST_CATEGORIES: usize = 64;
/// A category seen once says nothing that would carry over, and such rows teach the shared feature.
const FEWEST_CATEGORY_ROWS: usize = 2;

pub fn fit(
    dataset: &Dataset,
    recipe: &Recipe,
    input: usize,
    present: &[f32],
    known: usize,
    marks_missing: bool,
) -> Fitted {
    let (many, rows) = (recipe.many_categories.filter(|many| known > many.values), dataset.split.training.rows.len());
    let fewest = many.map_or(0, |many| ((rows as f64 * many.share) as usize).max(many.rows));
    let mut statistics = many.map(|_| Statistic::of_label(dataset)).unwrap_or_default();
    // Knowing the values of a useless column would only put them in the exports.
    if many.is_some() && recipe.pools_rare_values && TargetEncoding::has_signal(dataset, input, known) {
        statistics.push(Statistic::IsKnown);
    }
    let derived = statistics.into_iter().map(|statistic| TargetEncoding::empty(None, statistic, known));
    (Encoding::Category { codes: commonest(present, known, fewest), marks_missing }, derived.collect())
}

/// The codes that get a feature, given the `cells` that are not missing and the number of `known` categories. Each
/// has the `fewest` rows or more.
fn commonest(cells: &[f32], known: usize, fewest: usize) -> Vec<u32> {
    let mut rows = vec![0; known + 1];
    cells.iter().for_each(|&code| rows[known.min(code as usize)] += 1);
    let mut codes: Vec<u32> =
        (0..known as u32).filter(|&code| rows[code as usize] >= fewest.max(FEWEST_CATEGORY_ROWS)).collect();
    codes.sort_by_key(|&code| Reverse(rows[code as usize]));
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

/// 1 where the two are equal, and so for a cell and itself unless it is missing.
pub fn named_graph<'g>(x: Value<'g>, code: Value<'g>) -> Value<'g> {
    x.equals(code).cast(Element::F32)
}

/// Each column's own features are a span of `named`, so one running sum counts them for all.
pub fn other_graph<'g>(x: Value<'g>, named: Value<'g>, spans: &[Range<usize>]) -> Value<'g> {
    let (sums, firsts) = (named.cumulative_sum(), || spans.iter().map(|span| span.start));
    let after_first = sums.gather(spans.iter().map(|span| span.end - 1)) - sums.gather(firsts());
    named_graph(x, x) - named.gather(firsts()) - after_first
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_commonest_categories_get_a_feature() {
        let cells: Vec<f32> = (0..100).flat_map(|code| vec![code as f32; code + 1]).collect();
        assert_eq!(commonest(&cells, 100, 0), (36..100).collect::<Vec<_>>());
    }
}
