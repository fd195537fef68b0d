//! The offset of a model with an exposure: the logarithm of that, over its mean in training.

use serde::{Deserialize, Serialize};

use super::{Cells, Derivation, Rule};
use crate::{
    encode::{Encoder, Encoding, columns::Fitted},
    graph::{Unary, Value},
    math::Spread,
    schema::ColumnKind,
    task::{Link, Task},
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exposure {
    pub log_mean: f32,
}

impl Exposure {
    /// No network sees it, or the prediction would not be proportional.
    pub fn fit(cells: &[f32]) -> Fitted {
        let log_mean = libm::log(Spread::of(cells, f64::from).mean()) as f32;
        (Encoding::Level, vec![(Rule::Exposure(Self { log_mean }), Encoding::Level)])
    }
}

impl Derivation for Exposure {
    fn apply(&self, cells: Cells<'_>) -> f32 {
        libm::logf(cells.get(0)) - self.log_mean
    }

    fn graph<'g>(&self, cells: &[Value<'g>]) -> Value<'g> {
        cells[0].unary(Unary::Log) - f64::from(self.log_mean)
    }

    fn numbers(&self) -> usize {
        1
    }

    fn suits(&self, inputs: &[&ColumnKind]) -> bool {
        matches!(inputs, [ColumnKind::Number { .. }]) && self.log_mean.is_finite()
    }
}

impl Encoder {
    /// The column of its offset.
    pub fn exposure(&self) -> Option<usize> {
        Some(self.inputs() + self.derived.iter().position(|it| matches!(it.rule, Rule::Exposure(_)))?)
    }

    /// A row's exposure over the usual one, or 1 without any.
    pub fn relative_exposure(&self, inputs: &[f32]) -> f64 {
        self.exposure().map_or(1.0, |column| libm::exp(self.derived[column - self.inputs()].of(inputs).into()))
    }

    /// For a network that reads its columns.
    pub fn link(&self, task: &Task, is_log: bool) -> Option<Link> {
        task.link(is_log && self.allows_log_link(), self.level(), self.exposure())
    }

    /// A label less a level that is added may be negative. No log link reaches that, and its weights would run away.
    pub fn allows_log_link(&self) -> bool {
        self.level().is_none_or(|level| level.is_factor)
    }
}
