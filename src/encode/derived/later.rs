//! 1 where a row comes after the last one that trained. It marks an encoder's timeline.

use serde::{Deserialize, Serialize};

use super::{Cells, Derivation};
use crate::{
    graph::{Element, Value},
    schema::ColumnKind,
};

/// The first and the last time of the training rows, as cells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Later {
    pub first: f32,
    pub last: f32,
}

impl Later {
    /// Figures for later rows speak of this share of the training span, from its end.
    pub const HORIZON: f64 = 0.25;

    /// `None` unless the `times` differ.
    pub fn of(times: impl Iterator<Item = f32>) -> Option<Self> {
        let (first, last) = times.fold((f32::MAX, f32::MIN), |(first, last), time| (first.min(time), last.max(time)));
        (first < last).then_some(Self { first, last })
    }

    pub fn span(self) -> f64 {
        f64::from(self.last) - f64::from(self.first)
    }

    /// 0 at the first time, and 1 at the last.
    pub fn position(self, time: f32) -> f64 {
        (f64::from(time) - f64::from(self.first)) / self.span()
    }

    pub fn position_graph(self, time: Value<'_>) -> Value<'_> {
        (time.cast(Element::F64) - f64::from(self.first)) / self.span()
    }

    pub fn is_sound(self) -> bool {
        self.first < self.last && self.span().is_finite()
    }
}

impl Derivation for Later {
    fn apply(&self, cells: Cells<'_>) -> f32 {
        (cells.get(0) > self.last).into()
    }

    fn graph<'g>(&self, cells: &[Value<'g>]) -> Value<'g> {
        (-cells[0]).less(f64::from(-self.last)).cast(Element::F32)
    }

    fn numbers(&self) -> usize {
        1
    }

    fn suits(&self, inputs: &[&ColumnKind]) -> bool {
        matches!(inputs, [ColumnKind::Date { .. } | ColumnKind::Number { .. }]) && self.is_sound()
    }
}
