//! A bounded heap of the best rows, each with something attached.

use std::{cmp::Ordering, collections::BinaryHeap};

use crate::{metrics::RankBy, train::Row};

pub struct Best<T> {
    /// The worst is on top.
    heap: BinaryHeap<Entry<T>>,
    capacity: usize,
    by: RankBy,
}

struct Entry<T> {
    row: Row,
    by: RankBy,
    attached: T,
}

impl<T> Best<T> {
    pub fn new(capacity: usize, by: RankBy) -> Self {
        Self { heap: BinaryHeap::new(), capacity, by }
    }

    pub fn offer(&mut self, row: Row, attached: T) {
        self.heap.push(Entry { row, by: self.by, attached });
        if self.heap.len() > self.capacity {
            self.heap.pop();
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.heap.into_iter().for_each(|entry| self.offer(entry.row, entry.attached));
    }

    /// The best first.
    pub fn into_sorted(self) -> Vec<(Row, T)> {
        self.heap.into_sorted_vec().into_iter().map(|entry| (entry.row, entry.attached)).collect()
    }
}

impl<T> Ord for Entry<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.row.compare(&other.row, self.by)
    }
}

impl<T> PartialOrd for Entry<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Entry<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Entry<T> {}
