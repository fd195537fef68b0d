//! An even share of rows that stream by, in bounded memory. Which are kept depends only on their places.

use crate::{
    math::random::mix,
    ragged::{Inputs, Ragged},
    schema::matrix,
};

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
    ragged: Ragged,
}

impl Subset {
    /// It keeps all the rows, or from half of `most` up.
    pub fn new(most: usize, columns: usize) -> Self {
        let most = most.min(MOST_CELLS / columns).max(2);
        Self { most, threshold: u64::MAX, rows: 0, places: Vec::new(), cells: Vec::new(), ragged: Ragged::default() }
    }

    pub fn add(&mut self, inputs: &Inputs) {
        let width = inputs.ncols();
        for (row, place) in (0..inputs.nrows()).zip(self.rows..) {
            if mix(!place) <= self.threshold {
                self.places.push(place);
                self.ragged.copy_row(inputs, row, &mut self.cells);
            }
            if self.places.len() > self.most {
                self.threshold /= 2;
                let is_kept = |&place: &u64| mix(!place) <= self.threshold;
                let kept = self.cells.chunks(width).zip(&self.places).filter(|(_, place)| is_kept(place));
                self.cells = kept.flat_map(|(cells, _)| cells).copied().collect();
                self.places.retain(is_kept);
                self.ragged = self.ragged.compacted(&mut self.cells, width);
            }
        }
        self.rows += inputs.nrows() as u64;
    }

    /// No more than `most` of them, as evenly spread.
    pub fn first(&self, most: usize) -> Inputs {
        let mut rows = Vec::from_iter(0..self.places.len());
        rows.sort_by_key(|&row| mix(!self.places[row]));
        rows.truncate(most);
        self.inputs().select_rows(rows)
    }

    pub fn inputs(&self) -> Inputs {
        Inputs { cells: matrix(self.places.len(), self.cells.clone()), ragged: self.ragged.clone().into() }
    }
}
