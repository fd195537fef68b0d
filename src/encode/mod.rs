//! From a sample's columns to the features that a network's first layer sees.

mod binned;
mod columns;
mod derived;
mod feature;
mod graph;
mod ragged;
mod slope;
mod timeline;

use std::sync::Arc;

pub use columns::{Encoding, MOST_BINS, Scaling, features};
pub use derived::{
    BagFeature, BagSource, Derived, FeatureSet, LabelledRows, Later, Rule, Statistic, TargetEncoding, Trend,
};
pub use feature::Feature;
pub use slope::Slope;
pub use timeline::growth;

use crate::{
    Result,
    parallel::Machine,
    schema::Schema,
    spec::{Recipe, TextEncoding},
    split::Dataset,
};

/// Which of an encoder's features one network takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FeatureSpec {
    /// The size of each number's embedding.
    pub bins: usize,
    pub is_periodic: bool,
    /// The families of generated columns, and the fold whose training rows chose them and any single terms.
    pub generated: FeatureSet,
    pub fold: u8,
    pub text: TextEncoding,
}

impl FeatureSpec {
    pub fn of_bins(bins: usize) -> Self {
        Self { bins, ..Self::default() }
    }
}

/// Fitted on training rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Encoder {
    /// One for each input, and then for each derived column.
    pub columns: Vec<Encoding>,
    pub derived: Vec<Derived>,
}

impl Encoder {
    /// Its target encodings are all zero as yet. Columns are divided among threads and ranks.
    pub fn fit(dataset: &Arc<Dataset>, recipe: &'static Recipe, machine: &Machine) -> Result<Self> {
        let (inputs, shared, dataset) = ((0..dataset.schema.inputs.len()).collect(), dataset, Arc::clone(dataset));
        let (columns, derived): (Vec<_>, Vec<_>) =
            machine.map(inputs, move |input| Ok(columns::fit(&dataset, recipe, input)))?.into_iter().unzip();
        let mut encoder = Self { columns, derived: Vec::new() };
        for (input, derived) in derived.into_iter().enumerate() {
            derived.into_iter().for_each(|(rule, encoding)| encoder.push(Derived::new(vec![input], rule), encoding));
        }
        encoder.add_ragged(shared);
        Ok(encoder)
    }

    fn push(&mut self, derived: Derived, encoding: Encoding) {
        self.derived.push(derived);
        self.columns.push(encoding);
    }

    pub fn raw(columns: usize) -> Self {
        Self { columns: vec![Encoding::Raw; columns], derived: Vec::new() }
    }

    pub fn inputs(&self) -> usize {
        self.columns.len() - self.derived.len()
    }

    pub fn features(&self, spec: FeatureSpec) -> Vec<Feature> {
        features(self.columns_in(spec), spec.bins, spec.is_periodic)
    }

    fn derived_at(&self, column: usize) -> Option<&Derived> {
        self.derived.get(column.checked_sub(self.inputs())?)
    }

    /// The input that a column is, or those that it is derived from.
    pub fn inputs_of(&self, column: usize) -> impl Iterator<Item = usize> {
        let derived = self.derived_at(column);
        derived.into_iter().flat_map(|it| it.inputs.iter().copied()).chain(derived.is_none().then_some(column))
    }

    /// The numbers that it takes to derive a column; none for an input.
    pub fn derivation(&self, column: usize) -> usize {
        self.derived_at(column).map_or(0, |derived| derived.rule.numbers())
    }

    /// For each input, whether training showed it no missing cell. An imported network does not say.
    pub fn complete_columns(&self) -> impl Iterator<Item = bool> {
        self.columns[..self.inputs()].iter().map(|encoding| *encoding != Encoding::Raw && !encoding.marks_missing())
    }

    /// Whether each column has an encoding of its kind.
    pub fn suits(&self, schema: &Schema) -> bool {
        let kind = |input: usize| schema.inputs.get(input).map(|input| &input.kind);
        let has_inputs = |Derived { inputs, rule, .. }: &Derived| {
            inputs.iter().map(|&input| kind(input)).collect::<Option<Vec<_>>>().is_some_and(|kinds| rule.suits(&kinds))
        };
        self.columns.len() == schema.inputs.len() + self.derived.len()
            && self.derived.iter().all(has_inputs)
            && self.columns.iter().enumerate().all(|(column, encoding)| encoding.suits(kind(column)))
            && !self.features(FeatureSpec::default()).is_empty()
    }
}
