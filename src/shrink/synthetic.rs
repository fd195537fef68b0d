//! Rows near real ones, which show a student what its teacher does between them (after Bucilă et al., 2006).

use ndarray::Array2;

use crate::{
    encode::{Encoder, Encoding},
    math::random::Stream,
};

/// A row is mixed with the nearest of this many others.
const PARTNERS: usize = 12;
/// The largest share of its inputs that a row may take from its partner.
const MOST_MIXED: f64 = 0.5;

pub struct Mixer<'a> {
    /// Inputs and derived columns.
    columns: &'a Array2<f32>,
    rows: &'a [u32],
    encoder: &'a Encoder,
    /// For each input, what makes its differences comparable: 0 if it is no number.
    scales: Vec<f32>,
}

impl<'a> Mixer<'a> {
    pub fn new(columns: &'a Array2<f32>, rows: &'a [u32], encoder: &'a Encoder) -> Self {
        let scale = |encoding: &Encoding| if let Encoding::Number(scaling) = encoding { scaling.scale } else { 0.0 };
        Self { columns, rows, encoder, scales: encoder.columns[..encoder.inputs()].iter().map(scale).collect() }
    }

    fn cells(&self, row: u32) -> &'a [f32] {
        let width = self.columns.ncols();
        &self.columns.as_slice().expect("samples are row-major")[row as usize * width..][..width]
    }

    fn distance(&self, one: &[f32], other: &[f32]) -> f32 {
        let gap = |((one, other), &scale): ((&f32, &f32), &f32)| match (one - other).abs() {
            _ if one.to_bits() == other.to_bits() => 0.0,
            gap if scale > 0.0 => (gap * scale).min(2.0),
            _ => 1.0,
        };
        one.iter().zip(other).zip(&self.scales).map(gap).sum()
    }

    /// Adds a row's columns to `cells`, and sets `shares` to how far each input went. Gives the real row that it started from,
    /// and its partner.
    pub fn add(&self, stream: &mut Stream, cells: &mut Vec<f32>, shares: &mut [f32]) -> [u32; 2] {
        let mut draw = || self.rows[stream.below(self.rows.len())];
        let row = draw();
        let own = self.cells(row);
        let partners = (0..PARTNERS).map(|_| draw()).map(|other| (self.distance(own, self.cells(other)), other));
        let nearest = partners.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(row, |(_, other)| other);
        let partner = self.cells(nearest);

        let (first, share) = (cells.len(), stream.unit() * MOST_MIXED);
        cells.extend(own);
        let (cells, taken) = (&mut cells[first..], Vec::from_iter(self.scales.iter().map(|_| stream.unit() < share)));
        shares.fill(0.0);
        for input in (0..taken.len()).filter(|&input| taken[input]) {
            let has_bins = matches!(&self.encoder.columns[input], Encoding::Number(it) if it.knots.len() > 8);
            let share = stream.unit().sqrt() as f32;
            let between = own[input] + (partner[input] - own[input]) * share;
            (cells[input], shares[input]) =
                if has_bins && between.is_finite() { (between, share) } else { (partner[input], 1.0) };
        }
        for (column, _) in (taken.len()..).zip(&self.encoder.derived).filter(|(_, derived)| taken[derived.inputs[0]]) {
            cells[column] = partner[column];
        }
        self.encoder.derive_joint(cells);
        [row, nearest]
    }
}
