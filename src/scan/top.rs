//! The best few rows, each with something attached.

use crate::{spec::RankBy, train::Row};

pub struct TopRows<T> {
    rows: Vec<(Row, T)>,
    capacity: usize,
    by: RankBy,
}

impl<T> TopRows<T> {
    pub fn new(capacity: usize, by: RankBy) -> Self {
        Self { rows: Vec::new(), capacity, by }
    }

    pub fn offer(&mut self, row: Row, attached: T) {
        self.rows.push((row, attached));
        // A quarter to spare makes sorting rare, however many rows are kept.
        if self.rows.len() > self.capacity.saturating_add(self.capacity / 4) {
            self.trim();
        }
    }

    /// The best first.
    pub fn into_sorted(mut self) -> Vec<(Row, T)> {
        self.trim();
        self.rows
    }

    fn trim(&mut self) {
        self.rows.sort_by(|(a, _), (b, _)| a.compare(b, self.by));
        self.rows.truncate(self.capacity);
    }
}
