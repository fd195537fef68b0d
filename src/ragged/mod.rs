//! Inputs that have many entries in each cell: the terms of a text, or the columns of a sparse row that are not zero.
//!
//! Such a cell is a handle to a [`Bag`] in the ragged block beside the dense cells. So rows are split, shuffled and mixed
//! alike whatever their columns hold.

mod bag;
pub mod folding;
mod sparse;
mod terms;
mod vocabulary;

use std::{
    collections::HashSet,
    ops::{Deref, DerefMut},
    sync::Arc,
};

pub use bag::Bag;
use ndarray::{Array2, Axis};
pub use sparse::{SparseColumns, SparseLayout};
pub use terms::Terms;
pub use vocabulary::Vocabulary;

use crate::math::ByHash;

/// Handles count down from -2^23, from where every `f32` is a whole number. No code of a category is that low.
const FIRST_HANDLE: u32 = (-8_388_608_f32).to_bits();

#[derive(Clone, Debug, Default)]
pub struct Ragged {
    /// The inputs whose cells may be handles.
    inputs: Vec<usize>,
    bags: Vec<Bag>,
}

/// The inputs of some rows.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// (rows, inputs), row-major: a number minus its column's offset, a category's code, a handle, or NaN if missing.
    pub cells: Array2<f32>,
    pub ragged: Arc<Ragged>,
}

fn place(cell: f32) -> Option<usize> {
    cell.to_bits().checked_sub(FIRST_HANDLE).map(|place| place as usize)
}

impl Ragged {
    pub const NONE: &Self = &Self { inputs: Vec::new(), bags: Vec::new() };

    /// Gives its handle.
    pub fn push(&mut self, input: usize, bag: Bag) -> f32 {
        if !self.inputs.contains(&input) {
            self.inputs.push(input);
        }
        self.bags.push(bag);
        f32::from_bits(FIRST_HANDLE + self.bags.len() as u32 - 1)
    }

    /// For a cell of a ragged input. `None` if it is missing.
    pub fn get(&self, cell: f32) -> Option<&Bag> {
        self.bags.get(place(cell)?)
    }

    /// Takes over the bags of a `row` whose handles are those of another block.
    pub fn adopt(&mut self, row: &mut [f32], from: &Self) {
        for &input in &from.inputs {
            from.get(row[input]).into_iter().for_each(|bag| row[input] = self.push(input, bag.clone()));
        }
    }

    /// Adds a row of `inputs` to the `cells` that go with this block.
    pub fn copy_row(&mut self, inputs: &Inputs, row: usize, cells: &mut Vec<f32>) {
        let first = cells.len();
        cells.extend_from_slice(inputs.row(row).to_slice().expect("samples are row-major"));
        self.adopt(&mut cells[first..], &inputs.ragged);
    }

    /// Only the bags of some rows of `width` cells, in their order. Equal bags of an input get one handle.
    pub fn compacted(&self, cells: &mut [f32], width: usize) -> Self {
        let mut kept = Self::default();
        for &input in &self.inputs {
            let mut handles = ByHash::default();
            for cell in cells.iter_mut().skip(input).step_by(width) {
                let Some(bag) = self.get(*cell) else { continue };
                *cell = *handles.entry(bag.hash()).or_insert_with(|| kept.push(input, bag.clone()));
            }
        }
        kept
    }
}

impl From<Array2<f32>> for Inputs {
    fn from(cells: Array2<f32>) -> Self {
        Self { cells, ragged: Arc::default() }
    }
}

impl Deref for Inputs {
    type Target = Array2<f32>;

    fn deref(&self) -> &Self::Target {
        &self.cells
    }
}

impl DerefMut for Inputs {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cells
    }
}

impl Inputs {
    /// Other rows, whose cells come from these.
    pub fn with_cells(&self, cells: Array2<f32>) -> Self {
        Self { cells, ragged: Arc::clone(&self.ragged) }
    }

    pub fn select_rows(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        self.with_cells(self.cells.select(Axis(0), &Vec::from_iter(rows)))
    }

    pub fn select_inputs(&self, inputs: &[usize]) -> Self {
        let kept = (0..inputs.len()).filter(|&place| self.ragged.inputs.contains(&inputs[place]));
        Self {
            cells: Array2::from_shape_fn((self.nrows(), inputs.len()), |(row, place)| self[[row, inputs[place]]]),
            ragged: Arc::new(Ragged { inputs: kept.collect(), bags: self.ragged.bags.clone() }),
        }
    }

    /// `None` if the cell is missing.
    pub fn bag(&self, row: usize, input: usize) -> Option<&Bag> {
        self.ragged.get(self[[row, input]])
    }

    /// Of the cells of an input that are not missing.
    pub fn bags(&self, input: usize) -> impl Iterator<Item = &Bag> + Clone {
        (0..self.nrows()).filter_map(move |row| self.bag(row, input))
    }

    pub fn map_bags(&mut self, input: usize, map: impl Fn(&Bag) -> Bag) {
        let (bags, mut done) = (&mut Arc::make_mut(&mut self.ragged).bags, HashSet::new());
        for place in self.cells.column(input).iter().filter_map(|&cell| place(cell)).filter(|&it| done.insert(it)) {
            bags.get_mut(place).into_iter().for_each(|bag| *bag = map(bag));
        }
    }

    /// A row's cells, with a number for the contents of each bag in place of its handle.
    pub fn contents(&self, row: usize) -> impl Iterator<Item = f32> {
        self.cells.row(row).into_iter().enumerate().map(|(input, &cell)| {
            let bag = self.ragged.inputs.contains(&input).then(|| self.ragged.get(cell)).flatten();
            bag.map_or(cell, |bag| f32::from_bits((bag.hash() >> 34) as u32))
        })
    }
}
