//! Functions that are made of several operations, or are used often enough to have a short name.

use super::{Binary, Element, Reduction, Unary, Value, value::Operand};
use crate::math::Activation;

impl<'g> Value<'g> {
    pub fn is_nan(self) -> Self {
        self.unary(Unary::IsNan)
    }

    pub fn is_finite(self) -> Self {
        self.unary(Unary::Abs).less(f64::INFINITY)
    }

    /// Whether all of a row's elements are finite.
    pub fn is_all_finite(self) -> Self {
        self.is_finite().count().at_least(self.width as f64)
    }

    /// How many of a row's elements are true.
    pub fn count(self) -> Self {
        self.cast(Element::F32).reduce(Reduction::Sum)
    }

    pub fn less(self, other: impl Operand<'g>) -> Self {
        self.binary(Binary::Less, other)
    }

    pub fn at_least(self, other: impl Operand<'g>) -> Self {
        self.binary(Binary::AtLeast, other)
    }

    pub fn equals(self, other: impl Operand<'g>) -> Self {
        self.binary(Binary::Equal, other)
    }

    pub fn max(self, other: impl Operand<'g>) -> Self {
        self.binary(Binary::Max, other)
    }

    pub fn clamp(self, low: impl Operand<'g>, high: impl Operand<'g>) -> Self {
        self.max(low).binary(Binary::Min, high)
    }

    pub fn floor(self) -> Self {
        self.unary(Unary::Floor)
    }

    pub fn exp(self) -> Self {
        self.unary(Unary::Exp)
    }

    /// The entries of `table` for these whole numbers, and 0 for one that is missing or outside it.
    pub fn entries_in(self, table: &[f32]) -> Self {
        let end = table.iter().rposition(|&entry| entry != 0.0).map_or(0, |last| last + 1);
        let table = self.graph.vector(Element::F32, table[..end].iter().copied().chain([0.0]));
        let place = self.when(self.less(end as f64), end as f64).unless(self.less(0.0), end as f64);
        table.look_up(place.cast(Element::Integer))
    }

    pub fn activate(self, activation: Activation) -> Self {
        match activation {
            Activation::Linear => self,
            Activation::Relu => self.unary(Unary::Relu),
            Activation::Tanh => self.unary(Unary::Tanh),
            Activation::Rslog => self.unary(Unary::SignedLog),
            // onnxruntime's own sigmoid has no correct digits left in a score below 1e-7.
            Activation::Sigmoid => 1.0.beside(self) / ((-self).exp() + 1.0),
            Activation::Swish => self * self.activate(Activation::Sigmoid),
            Activation::Esig => self.activate(Activation::Sigmoid) * 2.0 - 1.0,
            Activation::Msig => {
                (self.unary(Unary::Abs) * -2.0 + 5.0).activate(Activation::Sigmoid) * f64::from(Activation::MSIG_GAIN)
            }
            Activation::Emsig => self.activate(Activation::Msig) * 2.0 - 1.0,
            Activation::Bell => (-(self * self)).exp(),
        }
    }

    /// With an activation for each element.
    pub fn activate_each(self, activations: &[Activation]) -> Self {
        interleave(Activation::ALL.into_iter().filter_map(|activation| {
            let places: Vec<usize> = (0..self.width).filter(|&place| activations[place] == activation).collect();
            (!places.is_empty()).then(|| (self.gather(places.iter().copied()).activate(activation), places))
        }))
    }
}

/// One value from parts, each with the places of its elements in the whole.
pub fn interleave<'g>(parts: impl IntoIterator<Item = (Value<'g>, Vec<usize>)>) -> Value<'g> {
    let (values, places): (Vec<Value<'g>>, Vec<Vec<usize>>) = parts.into_iter().unzip();
    let places = places.concat();
    let mut order = Vec::from_iter(0..places.len());
    order.sort_by_key(|&element| places[element]);
    Value::concatenate(&values).gather(order)
}
