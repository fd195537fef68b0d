//! An even share of rows that stream by, in bounded memory. Which are kept depends only on their places.

use ndarray::Array2;

use crate::{math::random::mix, schema::matrix};

const MOST_CELLS: usize = 16_000_000;

#[derive(Clone, Debug)]
pub struct Subset {
    most: usize,
    /// A row is kept while the hash of its place is at most this.
    threshold: u64,
    /// How many went by.
    pub rows: u64,
    /// Of those that are kept, from 0.
    pub places: Vec<u64>,
    cells: Vec<f32>,
}

impl Subset {
    /// It keeps all the rows, or from half of `most` up.
    pub fn new(most: usize, columns: usize) -> Self {
        let most = most.min(MOST_CELLS / columns).max(2);
        Self { most, threshold: u64::MAX, rows: 0, places: Vec::new(), cells: Vec::new() }
    }

    pub fn add(&mut self, inputs: &Array2<f32>) {
        let width = inputs.ncols();
        for (row, place) in (0..inputs.nrows()).zip(self.rows..) {
            if mix(!place) <= self.threshold {
                self.places.push(place);
                self.cells.extend(inputs.row(row));
            }
            if self.places.len() > self.most {
                self.threshold /= 2;
                let is_kept = |&place: &u64| mix(!place) <= self.threshold;
                let kept = self.cells.chunks(width).zip(&self.places).filter(|(_, place)| is_kept(place));
                self.cells = kept.flat_map(|(cells, _)| cells).copied().collect();
                self.places.retain(is_kept);
            }
        }
        self.rows += inputs.nrows() as u64;
    }

    /// No more than `most` of them, as evenly spread.
    pub fn first(&self, most: usize) -> Array2<f32> {
        let mut rows = Vec::from_iter(0..self.places.len());
        rows.sort_by_key(|&row| mix(!self.places[row]));
        rows.truncate(most);
        let width = self.cells.len() / self.places.len().max(1);
        matrix(rows.len(), rows.iter().flat_map(|&row| &self.cells[row * width..][..width]).copied().collect())
    }

    pub fn inputs(&self) -> Array2<f32> {
        matrix(self.places.len(), self.cells.clone())
    }
}
