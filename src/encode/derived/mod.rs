//! Columns that are worked out from one or more inputs before any network runs, and stand after the inputs.
//!
//! Each kind has a file, and a line in `rules!`; it is then stored, explained and exported.

pub(super) mod cycle;
mod generated;
mod out_of_fold;
mod ratio;
mod screening;
mod target_encoding;

use std::{borrow::Cow, ops::Deref};

use ndarray::Array2;
use serde::{Deserialize, Serialize};

pub use generated::FeatureSet;
use generated::Generator;
pub use out_of_fold::LabelledRows;
pub use target_encoding::{Statistic, TargetEncoding};

use super::Encoder;
use crate::{
    graph::Value,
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
    };
}

rules! {
    Cycle(cycle::Cycle),
    TargetEncoding(TargetEncoding),
    Ratio(ratio::Ratio),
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
}

impl Cells<'_> {
    pub fn get(self, place: usize) -> f32 {
        self.row[self.inputs[place]]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Derived {
    /// At least one.
    pub inputs: Vec<usize>,
    pub rule: Rule,
}

impl Derived {
    /// `row` starts with all the inputs.
    pub fn of(&self, row: &[f32]) -> f32 {
        self.rule.apply(Cells { row, inputs: &self.inputs })
    }
}

impl Encoder {
    /// `inputs`, with the derived columns after them.
    pub fn derive<'a>(&self, inputs: &'a Array2<f32>) -> Cow<'a, Array2<f32>> {
        if self.derived.is_empty() {
            return Cow::Borrowed(inputs);
        }
        let mut cells = Vec::with_capacity(inputs.nrows() * self.columns.len());
        for row in inputs.rows() {
            let first = cells.len();
            cells.extend(&row);
            self.derived.iter().for_each(|derived| cells.push(derived.of(&cells[first..])));
        }
        Cow::Owned(matrix(inputs.nrows(), cells))
    }

    /// The same as a graph.
    pub fn graph<'g>(&self, inputs: Value<'g>) -> Value<'g> {
        let cells = |derived: &Derived| Vec::from_iter(derived.inputs.iter().map(|&input| inputs.gather([input])));
        let derived = self.derived.iter().map(|derived| derived.rule.graph(&cells(derived)));
        Value::concatenate(&Vec::from_iter([inputs].into_iter().chain(derived)))
    }

    /// Mends a row of columns that was put together from several rows, each giving some inputs and what is derived from
    /// those alone.
    pub fn derive_joint(&self, row: &mut [f32]) {
        for (column, derived) in (self.inputs()..).zip(&self.derived).filter(|(_, it)| it.inputs.len() > 1) {
            row[column] = derived.of(row);
        }
    }
}
