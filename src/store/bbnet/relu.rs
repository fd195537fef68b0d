//! BBTools has no ReLU, but `swish(GAIN × x) / GAIN` is within `0.28 / GAIN` of it.

use super::Cell;
use crate::math::Activation;

/// A power of two adds no rounding.
pub const GAIN: f32 = (1 << 20) as f32;
/// Through weights this small, the difference between SWISH and ReLU is below 5e-6.
const FAINT: f32 = 16.0 / GAIN;
/// No cell that was trained as a SWISH has a bias or a weight this large.
const STEEP: f32 = 64.0;

/// Turns such cells back into ReLUs: one step of training would wreck their tiny outgoing weights.
pub fn restore(layers: &mut [Vec<Cell>]) {
    // Backwards, because a stand-in's gain hides the faint weights of a stand-in before it.
    for depth in (1..layers.len()).rev() {
        let [.., cells, next] = &mut layers[..=depth] else { continue };
        let is_steep = |cell: &Cell| cell.edges.iter().map(|edge| edge.1).chain([cell.bias]).any(|x| x.abs() >= STEEP);
        let mut is_relu: Vec<bool> =
            cells.iter().map(|cell| cell.activation == Activation::Swish && is_steep(cell)).collect();
        for &(place, weight) in next.iter().flat_map(|cell| &cell.edges) {
            is_relu[place as usize] &= weight.abs() <= FAINT;
        }
        for (cell, _) in cells.iter_mut().zip(&is_relu).filter(|&(_, &is_relu)| is_relu) {
            cell.activation = Activation::Relu;
            cell.bias /= GAIN;
            cell.edges.iter_mut().for_each(|(_, weight)| *weight /= GAIN);
        }
        let outgoing = next.iter_mut().flat_map(|cell| &mut cell.edges);
        outgoing.filter(|(place, _)| is_relu[*place as usize]).for_each(|(_, weight)| *weight *= GAIN);
    }
}
