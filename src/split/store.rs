//! The rows that are kept, in flat arrays that shrink in place.

use super::Seat;
use crate::{
    schema::{label::Side, parser::Row, reader::matrix, verdict::Kept},
    split::Samples,
};

/// Packed, since on a narrow table these would otherwise weigh as much as the inputs.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Tag {
    /// The place among the samples, kept or not, from 0.
    pub position: u64,
    pub seat: Seat,
    pub side: Side,
}

#[derive(Default)]
pub struct Store {
    pub tags: Vec<Tag>,
    inputs: Vec<f32>,
    targets: Vec<f32>,
    weights: Vec<f32>,
    origins: Vec<u64>,
}

impl Store {
    pub fn push(&mut self, row: &Row<'_>, tag: Tag) -> Result<(), std::collections::TryReserveError> {
        self.inputs.try_reserve(row.inputs.len())?;
        self.inputs.extend_from_slice(row.inputs);
        self.targets.extend_from_slice(row.targets);
        self.weights.extend(row.weight);
        self.origins.push(row.origin);
        self.tags.push(tag);
        Ok(())
    }

    pub fn retain(&mut self, keep: impl Fn(Tag) -> bool) {
        let kept: Vec<bool> = self.tags.iter().map(|&tag| keep(tag)).collect();
        retain_rows(&mut self.inputs, &kept);
        retain_rows(&mut self.targets, &kept);
        retain_rows(&mut self.weights, &kept);
        retain_rows(&mut self.origins, &kept);
        retain_rows(&mut self.tags, &kept);
    }

    /// Keeps only the inputs in `kept`, with their final codes.
    pub fn select_inputs(&mut self, kept: &[(usize, Kept)]) {
        let Some(width) = self.inputs.len().checked_div(self.tags.len()) else { return };
        if kept.len() == width && kept.iter().all(|(_, input)| input.is_unchanged()) {
            return;
        }
        for row in 0..self.tags.len() {
            for (new, (old, input)) in kept.iter().enumerate() {
                self.inputs[row * kept.len() + new] = input.recode(self.inputs[row * width + old]);
            }
        }
        self.inputs.truncate(self.tags.len() * kept.len());
    }

    /// Sets targets that stand for classes, now that the positive side is known.
    pub fn set_classes(&mut self, positive: Side) {
        self.targets.iter_mut().zip(&self.tags).for_each(|(target, tag)| *target = f32::from(tag.side == positive));
    }

    /// Where only some rows have weights, the others weigh 1.
    pub fn append(&mut self, mut other: Self) {
        if !self.weights.is_empty() || !other.weights.is_empty() {
            self.weights.resize(self.tags.len(), 1.0);
            other.weights.resize(other.tags.len(), 1.0);
        }
        self.inputs.append(&mut other.inputs);
        self.targets.append(&mut other.targets);
        self.weights.append(&mut other.weights);
        self.origins.append(&mut other.origins);
        self.tags.append(&mut other.tags);
    }

    pub fn into_samples(mut self) -> Samples {
        let rows = self.tags.len();
        self.inputs.shrink_to_fit();
        Samples {
            inputs: matrix(rows, self.inputs),
            targets: matrix(rows, self.targets),
            weights: (!self.weights.is_empty()).then_some(self.weights),
            origins: self.origins,
        }
    }
}

fn retain_rows<T: Copy>(values: &mut Vec<T>, kept: &[bool]) {
    let width = values.len().checked_div(kept.len()).unwrap_or(0);
    let mut end = 0;
    for row in (0..kept.len()).filter(|&row| kept[row]) {
        values.copy_within(row * width..(row + 1) * width, end);
        end += width;
    }
    values.truncate(end);
}
