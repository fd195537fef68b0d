//! The rows that are kept, in flat arrays that shrink in place, and the count of all that were found.

use std::collections::TryReserveError;

use ndarray::ArrayView2;

use super::{Assignment, PARTITIONS, Samples};
use crate::{
    ragged::{Inputs, Ragged},
    schema::{Chunk, Reading, Stratum, matrix},
};

/// Packed, since on a narrow table these would otherwise weigh as much as the inputs.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Tag {
    /// The place among the samples, kept or not, from 0.
    pub position: u64,
    pub assignment: Assignment,
    /// After [`Reservoir::conclude`], the class number.
    pub stratum: Stratum,
}

impl Tag {
    pub fn stratum(self) -> usize {
        self.stratum.into()
    }

    pub fn partition(self) -> usize {
        self.assignment.partition as usize
    }
}

#[derive(Default)]
pub struct Reservoir {
    pub tags: Vec<Tag>,
    /// Rows by stratum and partition, before thinning.
    pub found: Vec<[u64; PARTITIONS]>,
    /// Empty without groups.
    pub groups: Vec<u64>,
    inputs: Vec<f32>,
    ragged: Ragged,
    targets: Vec<f32>,
    weights: Vec<f32>,
    origins: Vec<u64>,
}

impl Reservoir {
    pub fn count(&mut self, stratum: usize, partition: usize) {
        if stratum >= self.found.len() {
            self.found.resize(stratum + 1, [0; PARTITIONS]);
        }
        self.found[stratum][partition] += 1;
    }

    pub fn found_in(&self, partition: usize) -> Vec<u64> {
        self.found.iter().map(|found| found[partition]).collect()
    }

    pub fn push(&mut self, chunk: &Chunk, row: usize, tag: Tag) -> Result<(), TryReserveError> {
        self.inputs.try_reserve(chunk.inputs.ncols())?;
        self.targets.try_reserve(chunk.targets.ncols())?;
        self.ragged.copy_row(&chunk.inputs, row, &mut self.inputs);
        self.targets.extend(chunk.targets.row(row));
        self.weights.extend(chunk.weights.as_ref().map(|weights| weights[row]));
        self.groups.extend(chunk.groups.get(row));
        self.origins.push(chunk.origins[row]);
        self.tags.push(tag);
        Ok(())
    }

    pub fn retain(&mut self, keep: impl Fn(Tag) -> bool) {
        self.keep(&Vec::from_iter(self.tags.iter().map(|&tag| keep(tag))));
    }

    /// Drops the rows that are not `kept`.
    pub fn keep(&mut self, kept: &[bool]) {
        retain_rows(&mut self.inputs, kept);
        retain_rows(&mut self.targets, kept);
        retain_rows(&mut self.weights, kept);
        retain_rows(&mut self.groups, kept);
        retain_rows(&mut self.origins, kept);
        retain_rows(&mut self.tags, kept);
        self.compact();
    }

    /// Frees the bags of rows that are gone, and gives equal ones one handle.
    fn compact(&mut self) {
        let width = self.inputs.len() / self.tags.len().max(1);
        self.ragged = self.ragged.compacted(&mut self.inputs, width.max(1));
    }

    /// Gives the rows their final class numbers, targets and inputs.
    pub fn conclude(&mut self, Reading { schema, classes, selected, .. }: &Reading) {
        let by_stratum = std::mem::replace(&mut self.found, vec![[0; PARTITIONS]; classes.len()]);
        by_stratum.into_iter().zip(classes).for_each(|(found, &class)| self.found[class] = found);
        for (row, tag) in self.tags.iter_mut().enumerate() {
            tag.stratum = classes[tag.stratum()] as Stratum;
            if let Some(target) = schema.label.class_target(tag.stratum()) {
                self.targets[row] = target;
            }
        }
        if let (Some(selected), Some(width)) = (selected, self.inputs.len().checked_div(self.tags.len())) {
            let read = std::mem::take(&mut self.ragged);
            for row in 0..self.tags.len() {
                for (place, input) in selected.iter().enumerate() {
                    let cells = &self.inputs[row * width..];
                    self.inputs[row * selected.len() + place] = match input.bag(cells, &read) {
                        Some(bag) => bag.map_or(f32::NAN, |bag| self.ragged.push(place, bag.clone())),
                        None => input.of(cells),
                    };
                }
            }
            self.inputs.truncate(self.tags.len() * selected.len());
        }
        self.compact();
    }

    pub fn column(&self, input: usize) -> impl Iterator<Item = f32> {
        self.inputs[input..].iter().copied().step_by(self.inputs.len() / self.tags.len())
    }

    pub fn reassign(&mut self, row: usize, assignment: Assignment) {
        let tag = &mut self.tags[row];
        self.found[tag.stratum()][tag.partition()] -= 1;
        tag.assignment = assignment;
        self.found[tag.stratum()][tag.partition()] += 1;
    }

    pub fn inputs(&self) -> ArrayView2<'_, f32> {
        let shape = (self.tags.len(), self.inputs.len() / self.tags.len());
        ArrayView2::from_shape(shape, &self.inputs).expect("every row has the same length")
    }

    pub fn is_thinned(&self) -> bool {
        self.found.as_flattened().iter().sum::<u64>() > self.tags.len() as u64
    }

    /// Both must be concluded. Where only some rows have weights, the others weigh 1.
    pub fn append(&mut self, mut other: Self) {
        if !self.weights.is_empty() || !other.weights.is_empty() {
            self.weights.resize(self.tags.len(), 1.0);
            other.weights.resize(other.tags.len(), 1.0);
        }
        self.found.resize(self.found.len().max(other.found.len()), [0; PARTITIONS]);
        self.found.as_flattened_mut().iter_mut().zip(other.found.as_flattened()).for_each(|(rows, more)| *rows += more);
        let width = other.inputs.len() / other.tags.len().max(1);
        other.inputs.chunks_mut(width.max(1)).for_each(|row| self.ragged.adopt(row, &other.ragged));
        self.inputs.append(&mut other.inputs);
        self.targets.append(&mut other.targets);
        self.weights.append(&mut other.weights);
        self.origins.append(&mut other.origins);
        self.tags.append(&mut other.tags);
        self.compact();
    }

    pub fn into_samples(mut self) -> Samples {
        let rows = self.tags.len();
        self.inputs.shrink_to_fit();
        Samples {
            inputs: Inputs { cells: matrix(rows, self.inputs), ragged: self.ragged.into() },
            targets: matrix(rows, self.targets),
            weights: (!self.weights.is_empty()).then_some(self.weights),
            groups: (!self.groups.is_empty()).then_some(self.groups),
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
