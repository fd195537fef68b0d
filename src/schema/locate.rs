//! Finding the columns of one table, or of a model, in another file.

use super::{Matching, names::Names};
use crate::{
    Error, Result,
    source::Shape,
    text::{counted, listed, shortened},
};

/// The columns of the original table, and which of them are needed. The numbers are places in `names`.
pub struct Layout {
    pub names: Names,
    pub matching: Matching,
    pub inputs: Vec<usize>,
    pub labels: Vec<usize>,
    pub weight: Option<usize>,
}

/// For each column of a [`Layout`], its place in a file, if it is there.
pub type Found = Vec<Option<usize>>;

impl Layout {
    /// Fails unless every input is found.
    pub fn find_in(&self, shape: &mut Shape) -> Result<Found> {
        let by_name = self.by_name(shape);
        let absent: Vec<usize> = self.inputs.iter().copied().filter(|&input| by_name[input].is_none()).collect();
        match (self.matching, &shape.header) {
            (Matching::Name | Matching::Position, Some(_)) if absent.is_empty() => Ok(by_name),
            (Matching::Name, Some(_)) => Err(self.absent(&absent, shape).cure(format!(
                "Its columns are {}. Rename them, or give --no-header if the first row is a sample.",
                shape.names.listed()
            ))),
            _ => self.by_position(shape),
        }
    }

    pub fn absent(&self, columns: &[usize], shape: &Shape) -> Error {
        let names = listed(columns.iter().map(|&column| shortened(&self.names.all()[column])));
        let noun = if columns.len() == 1 { "column" } else { "columns" };
        let hint = if shape.header.is_some() { "" } else { ", going by the number of cells" };
        Error::failure(format!("the file lacks the {noun} {names}{hint}"))
    }

    fn by_name(&self, shape: &Shape) -> Found {
        // A column that has exactly the name of another is not this one in a different letter case.
        let is_free = |&place: &usize| self.names.find_exactly(&shape.names.all()[place]).is_none();
        let find = |name: &String| shape.names.find_exactly(name).or_else(|| shape.names.find(name).filter(is_free));
        self.names.all().iter().map(find).collect()
    }

    fn by_position(&self, shape: &mut Shape) -> Result<Found> {
        let all: Vec<usize> = (0..self.names.all().len()).collect();
        let without = |dropped: &[usize], from: &[usize]| {
            let mut is_dropped = vec![false; all.len()];
            dropped.iter().for_each(|&column| is_dropped[column] = true);
            from.iter().copied().filter(|&column| !is_dropped[column]).collect::<Vec<_>>()
        };
        let unlabelled = without(&self.labels, &all);
        let features = without(self.weight.as_slice(), &unlabelled);
        let mut found = vec![None; all.len()];
        let mut place = |columns: &[usize], places: std::ops::Range<usize>| {
            columns.iter().zip(places).for_each(|(&column, place)| found[column] = Some(place));
        };
        let (first, width) = (usize::from(shape.has_index()), shape.width());
        let mismatch = |has: String| {
            Error::failure(format!(
                "the file has {has}, but {} expected",
                counted(features.len(), "input column") + " are"
            ))
        };

        if let Some(dims) = shape.dims {
            let inputs = [&features, &self.inputs].into_iter().find(|columns| columns.len() == dims.inputs);
            place(inputs.ok_or_else(|| mismatch(counted(dims.inputs, "input")))?, 0..dims.inputs);
            place(self.weight.as_slice(), dims.inputs..dims.output_places().start);
            place(&self.labels, dims.output_places());
        } else if self.matching == Matching::Leading && width >= first + features.len() {
            place(&features, first..width);
            let spare = width - first - features.len();
            place(&self.labels, if spare >= self.labels.len() { width - self.labels.len() } else { width }..width);
        } else {
            let labelled_inputs = [&self.inputs[..], &self.labels].concat();
            let unweighted = without(self.weight.as_slice(), &all);
            let orders = [&all, &unlabelled, &unweighted, &features, &self.inputs, &labelled_inputs];
            // With no header, columns at the end that start out empty were taken for padding.
            let widest = if shape.header.is_none() { shape.padded_width.max(width) } else { width };
            let order = orders.into_iter().find(|order| (width..=widest).contains(&(first + order.len()))).ok_or_else(
                || {
                    mismatch(counted(width, "column")).cure(format!(
                    "Columns are matched by position: give all {} of the original table, with or without the label.",
                    all.len()
                ))
                },
            )?;
            place(order, first..first + order.len());
            if first + order.len() > width {
                shape.names = Names::numbered(order.len());
            }
        }
        Ok(found)
    }
}
