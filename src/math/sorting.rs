//! Stable sorts that share one body, for wherever speed does not matter.
//!
//! Each call of the standard library's `sort_by` compiles 8 kB of its own.

use std::cmp::Ordering;

pub trait Sorting<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Works each key out once.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        swap_all(self, &swaps);
    }

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        swap_all(self, &swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
    }
}

fn swap_all<T>(items: &mut [T], swaps: &[usize]) {
    swaps.iter().enumerate().for_each(|(place, &other)| items.swap(place, other));
}

/// For each place in turn, the one that it must be swapped with.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut items: Vec<usize> = (0..count).collect();
    let (mut place_of, mut item_at) = (items.clone(), items.clone());
    items.sort_by(|&a, &b| compare(a, b));
    for (place, item) in items.iter_mut().enumerate() {
        let (other, displaced) = (place_of[*item], item_at[place]);
        (place_of[displaced], item_at[other], *item) = (other, displaced, other);
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::mix;

    #[test]
    fn the_order_is_that_of_a_stable_sort() {
        for count in [0, 1, 2, 3, 50, 1_000] {
            let mut items: Vec<(u64, u64)> = (0..count).map(|item| (mix(item + count) % 7, mix(item))).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            items.order_by_key(|item| item.0);
            assert_eq!(items, expected);
        }
    }
}
