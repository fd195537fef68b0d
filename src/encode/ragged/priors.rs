//! How much each term of an input may count before any label is seen: TF-IDF, as variances.

use crate::ragged::{Bag, Vocabulary};

/// Two ways to share a variance of 1, for an average row, among the terms: by words and by character n-grams; or for
/// sparse columns, by rarity and evenly.
pub struct TermVariances(Vec<[f32; 2]>);

impl TermVariances {
    pub fn of(vocabulary: &Vocabulary, bags: &[&Bag]) -> Self {
        // Of each term: its rows, and its squares as they are and as a sum takes them.
        let mut sums = vec![[0.0; 3]; vocabulary.len()];
        for bag in bags {
            let factor = f64::from(bag.factor());
            for (term, value) in bag.entries() {
                let ([rows, own, taken], square) = (&mut sums[term as usize], f64::from(value) * f64::from(value));
                (*rows, *own, *taken) = (*rows + 1.0, *own + square, *taken + square * factor * factor);
            }
        }
        let shares = |(term, &[rows, squares, _]): (usize, &[f64; 3])| {
            let idf = 1.0 + libm::log((1.0 + bags.len() as f64) / (1.0 + rows));
            match (vocabulary.is_text(), vocabulary.is_fragment(term)) {
                (true, false) => [idf * idf, 0.0],
                (true, true) => [0.0, idf * idf],
                (false, _) if rows == 0.0 => [0.0; 2],
                (false, _) => [idf * idf * rows / squares, rows / squares],
            }
        };
        let shares = Vec::from_iter(sums.iter().enumerate().map(shares));
        let total = |way: usize| shares.iter().zip(&sums).map(|(share, sums)| share[way] * sums[2]).sum::<f64>();
        let scales = [0, 1].map(|way| if total(way) > 0.0 { bags.len() as f64 / total(way) } else { 0.0 });
        Self(shares.iter().map(|share| [0, 1].map(|way| (share[way] * scales[way]).min(1e30) as f32)).collect())
    }

    pub fn mixed(&self, fragments: f32) -> impl Iterator<Item = f32> {
        self.0.iter().map(move |[first, second]| (1.0 - fragments) * first + fragments * second)
    }
}
