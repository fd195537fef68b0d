//! Columns that are worked out from one or more inputs before any network runs, and stand after the inputs.
//!
//! Each kind has a file, and a line in `rules!`; it is then stored, explained and exported.

mod arithmetic;
mod bag_feature;
mod cross;
pub(super) mod cycle;
mod deviation;
pub(super) mod exposure;
mod generated;
pub(super) mod holidays;
mod later;
mod out_of_fold;
mod screening;
mod target_encoding;
pub(super) mod trend;

use std::{
    borrow::Cow,
    ops::{Deref, DerefMut},
};

use ndarray::Array2;
use serde::{Deserialize, Serialize};

pub use bag_feature::{BagFeature, BagSource, Prior};
pub use generated::FeatureSet;
use generated::Generator;
pub use later::Later;
pub use out_of_fold::{INNER_FOLDS, LabelledRows};
pub use target_encoding::{Statistic, TargetEncoding};
pub use trend::Trend;

use super::Encoder;
use crate::{
    graph::Value,
    math::{ByHash, random::mix},
    ragged::{Bag, Inputs, Ragged},
    schema::{ColumnKind, matrix},
};

macro_rules! rules {
    ($($kind:ident($rule:ty),)+) => {
        /// A model file holds a rule as it is declared, unless `store` gives it a layout of its own.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Rule {
            $($kind($rule),)+
        }

        impl Rule {
            fn generators() -> impl Iterator<Item = Generator> {
                [$(<$rule>::generator()),+].into_iter().flatten()
            }

            fn generator(&self) -> Option<Generator> {
                match self {
                    $(Self::$kind(_) => <$rule>::generator(),)+
                }
            }
        }

        impl Deref for Rule {
            type Target = dyn Derivation;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$kind(rule) => rule,)+
                }
            }
        }

        impl DerefMut for Rule {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match self {
                    $(Self::$kind(rule) => rule,)+
                }
            }
        }
    };
}

rules! {
    Cycle(cycle::Cycle),
    TargetEncoding(TargetEncoding),
    Later(Later),
    Trend(Trend),
    Holidays(holidays::Holidays),
    Arithmetic(arithmetic::Arithmetic),
    Cross(cross::Cross),
    Deviation(deviation::Deviation),
    Bag(BagFeature),
    Exposure(exposure::Exposure),
}

pub trait Derivation {
    /// NaN is a missing value.
    fn apply(&self, cells: Cells<'_>) -> f32;

    /// The same, from a value for each of its inputs.
    fn graph<'g>(&self, cells: &[Value<'g>]) -> Value<'g>;

    /// How many it stores.
    fn numbers(&self) -> usize;

    /// Whether one that was read from a file is sound, and takes such inputs.
    fn suits(&self, inputs: &[&ColumnKind]) -> bool;

    /// Whether it holds anything about the values of the category that is its input at `place`.
    fn tells_apart(&self, _place: usize) -> bool {
        false
    }

    /// Makes each of those values that is not kept like a new one.
    fn forget(&mut self, _place: usize, _is_kept: &dyn Fn(u32) -> bool) {}

    /// Of a generated column, from the names of its inputs.
    fn name(&self, _inputs: &[&str]) -> Option<String> {
        None
    }

    /// `None` for a kind that an input's own encoding adds.
    fn generator() -> Option<Generator>
    where
        Self: Sized,
    {
        None
    }
}

/// One row's cells in the inputs of a derived column.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    row: &'a [f32],
    inputs: &'a [usize],
    ragged: &'a Ragged,
}

impl<'a> Cells<'a> {
    pub fn bag(self, place: usize) -> Option<&'a Bag> {
        self.ragged.get(self.get(place))
    }

    pub fn get(self, place: usize) -> f32 {
        self.row[self.inputs[place]]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Derived {
    /// At least one.
    pub inputs: Vec<usize>,
    pub rule: Rule,
    /// The folds whose training rows chose a generated column.
    pub folds: Vec<u8>,
}

impl Derived {
    pub fn new(inputs: Vec<usize>, rule: Rule) -> Self {
        Self { inputs, rule, folds: Vec::new() }
    }

    /// Its place among the inputs of this column.
    pub fn place_of(&self, input: usize) -> Option<usize> {
        self.inputs.iter().position(|&it| it == input)
    }

    /// The label's means, if it has any.
    fn means(&self) -> Option<&TargetEncoding> {
        if let Rule::TargetEncoding(means) | Rule::Cross(cross::Cross { means, .. }) = &self.rule {
            Some(means)
        } else {
            None
        }
    }

    fn means_mut(&mut self) -> Option<&mut TargetEncoding> {
        if let Rule::TargetEncoding(means) | Rule::Cross(cross::Cross { means, .. }) = &mut self.rule {
            Some(means)
        } else {
            None
        }
    }

    /// What those means go by.
    fn key(&self, row: &[f32]) -> f32 {
        let cells = Cells { row, inputs: &self.inputs, ragged: Ragged::NONE };
        if let Rule::Cross(cross) = &self.rule { cross.key(cells) } else { cells.get(0) }
    }

    /// For a column of dense inputs. `row` starts with all the inputs.
    pub fn of(&self, row: &[f32]) -> f32 {
        self.of_any(row, Ragged::NONE)
    }

    pub fn of_any(&self, row: &[f32], ragged: &Ragged) -> f32 {
        self.rule.apply(Cells { row, inputs: &self.inputs, ragged })
    }

    pub fn bag_feature(&self) -> Option<&BagFeature> {
        if let Rule::Bag(feature) = &self.rule { Some(feature) } else { None }
    }
}

impl Encoder {
    /// `inputs`, with the derived columns after them.
    pub fn derive<'a>(&self, inputs: &'a Inputs) -> Cow<'a, Array2<f32>> {
        if self.derived.is_empty() {
            return Cow::Borrowed(&inputs.cells);
        }
        let mut cells = Vec::with_capacity(inputs.nrows() * self.columns.len());
        // Where the first row with each bag starts, since explanations repeat a few bags in many rows.
        let mut starts = ByHash::default();
        for row in inputs.rows() {
            let first = cells.len();
            cells.extend(&row);
            for (column, derived) in (row.len()..).zip(&self.derived) {
                let handle = derived.bag_feature().map(|_| row[derived.inputs[0]]).filter(|cell| !cell.is_nan());
                let start = handle.map_or(first, |it| *starts.entry(mix(it.to_bits().into())).or_insert(first));
                cells.push(if start < first {
                    cells[start + column]
                } else {
                    derived.of_any(&cells[first..], &inputs.ragged)
                });
            }
        }
        Cow::Owned(matrix(inputs.nrows(), cells))
    }

    /// Each with its input.
    pub fn bag_features(&self) -> impl Iterator<Item = (usize, &BagFeature)> + Clone {
        self.derived.iter().filter_map(|derived| Some((derived.inputs[0], derived.bag_feature()?)))
    }

    /// The same as a graph. After the inputs, `read` has what was read for each of the [`Encoder::bag_features`].
    pub fn graph<'g>(&self, read: Value<'g>) -> Value<'g> {
        let mut slots = self.inputs()..;
        let derived = self.derived.iter().map(|derived| {
            let places =
                if derived.bag_feature().is_some() { Vec::from_iter(slots.next()) } else { derived.inputs.clone() };
            derived.rule.graph(&Vec::from_iter(places.into_iter().map(|place| read.gather([place]))))
        });
        Value::concatenate(&Vec::from_iter([read.gather(0..self.inputs())].into_iter().chain(derived)))
    }

    /// Mends a row of columns that was put together from several rows, each giving some inputs and what is derived from
    /// those alone.
    pub fn derive_joint(&self, row: &mut [f32]) {
        for (column, derived) in (self.inputs()..).zip(&self.derived).filter(|(_, it)| it.inputs.len() > 1) {
            row[column] = derived.of(row);
        }
    }
}
