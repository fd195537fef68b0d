//! A node of a graph that is being built, with a method or an operator for each operation.

use std::ops;

use super::{Binary, Element, Graph, Op, Reduction, Unary};

#[derive(Clone, Copy)]
pub struct Value<'g> {
    pub graph: &'g Graph,
    pub(super) place: usize,
    pub element: Element,
    pub width: usize,
}

/// A value, or a number that takes the element type of the value beside it.
pub trait Operand<'g> {
    fn beside(self, other: Value<'g>) -> Value<'g>;
}

impl<'g> Operand<'g> for Value<'g> {
    fn beside(self, other: Self) -> Self {
        assert!(self.element == other.element && (self.width == other.width || self.width.min(other.width) == 1));
        self
    }
}

impl<'g> Operand<'g> for f64 {
    fn beside(self, other: Value<'g>) -> Value<'g> {
        other.graph.vector(other.element, [self])
    }
}

impl<'g> Value<'g> {
    pub fn gather(self, places: impl IntoIterator<Item = usize>) -> Self {
        let places: Vec<usize> = places.into_iter().collect();
        let (width, is_all) = (places.len(), places.iter().copied().eq(0..self.width));
        if is_all { self } else { self.graph.add(Op::Gather(places), &[self], self.element, width) }
    }

    pub fn look_up(self, places: Self) -> Self {
        self.graph.add(Op::LookUp, &[self, places], self.element, places.width)
    }

    /// There is at least one part.
    pub fn concatenate(parts: &[Self]) -> Self {
        let (first, width) = (parts[0], parts.iter().map(|part| part.width).sum());
        if parts.len() == 1 { first } else { first.graph.add(Op::Concatenate, parts, first.element, width) }
    }

    /// `weight` takes an input and a unit. Inputs that were only put in order stay as they were, and the weights move.
    pub fn dense(self, weight: impl Fn(usize, usize) -> f32, biases: &[impl Copy + Into<f64>]) -> Self {
        let (graph, units) = (self.graph, biases.len());
        let (source, order) = self.before_reordering();
        let weights = order.iter().flat_map(|&input| (0..units).map(move |unit| (input, unit)));
        let weights: Vec<f64> = weights.map(|(input, unit)| weight(input, unit).into()).collect();
        let weights = graph.constant(self.element, vec![self.width, units], &weights);
        graph.add(
            Op::Dense,
            &[source, weights, graph.vector(self.element, biases.iter().copied())],
            self.element,
            units,
        )
    }

    /// The value that this is a permutation of, with the place here of each of its elements.
    fn before_reordering(self) -> (Self, Vec<usize>) {
        let (nodes, mut order) = (self.graph.nodes.borrow(), Vec::from_iter(0..self.width));
        let node = &nodes[self.place];
        let Op::Gather(places) = &node.op else { return (self, order) };
        order.sort_by_key(|&element| places[element]);
        match order.iter().map(|&element| places[element]).eq(0..nodes[node.operands[0]].width) {
            true => (Self { place: node.operands[0], ..self }, order),
            false => (self, (0..self.width).collect()),
        }
    }

    pub fn unary(self, op: Unary) -> Self {
        let element = if op == Unary::IsNan { Element::Bool } else { self.element };
        self.graph.add(Op::Unary(op), &[self], element, self.width)
    }

    pub fn binary(self, op: Binary, other: impl Operand<'g>) -> Self {
        let (other, compares) = (other.beside(self), matches!(op, Binary::Less | Binary::AtLeast | Binary::Equal));
        let element = if compares { Element::Bool } else { self.element };
        self.graph.add(Op::Binary(op), &[self, other], element, self.width.max(other.width))
    }

    /// This value where `condition` holds, and `otherwise` elsewhere.
    pub fn when(self, condition: Self, otherwise: impl Operand<'g>) -> Self {
        let otherwise = otherwise.beside(self);
        let width = self.width.max(condition.width).max(otherwise.width);
        self.graph.add(Op::Select, &[condition, self, otherwise], self.element, width)
    }

    /// This value, but `instead` where `condition` holds.
    pub fn unless(self, condition: Self, instead: impl Operand<'g>) -> Self {
        instead.beside(self).when(condition, self)
    }

    /// As [`Value::when`], for one element that takes long to work out.
    pub fn only_if(self, condition: Self, otherwise: Self) -> Self {
        self.graph.add(Op::Branch, &[condition, self, otherwise], self.element, 1)
    }

    pub fn cast(self, element: Element) -> Self {
        if element == self.element { self } else { self.graph.add(Op::Cast, &[self], element, self.width) }
    }

    /// There is at least one value, and all have the same width.
    pub fn mean(values: &[Self]) -> Self {
        let first = values[0];
        if values.len() == 1 { first } else { first.graph.add(Op::Mean, values, first.element, first.width) }
    }

    pub fn reduce(self, reduction: Reduction) -> Self {
        let element = if reduction == Reduction::ArgMax { Element::Integer } else { self.element };
        self.graph.add(Op::Reduce(reduction), &[self], element, 1)
    }

    pub fn cumulative_sum(self) -> Self {
        self.graph.add(Op::CumulativeSum, &[self], self.element, self.width)
    }

    pub fn arg_sort(self) -> Self {
        self.graph.add(Op::ArgSort, &[self], Element::Integer, self.width)
    }

    /// Makes this the next output.
    pub fn output(self, name: &str) {
        self.graph.add(Op::Output(name.to_owned()), &[self], self.element, self.width);
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $op:ident,)*) => {$(
        impl<'g, Other: Operand<'g>> ops::$operator<Other> for Value<'g> {
            type Output = Self;

            fn $method(self, other: Other) -> Self {
                self.binary(Binary::$op, other)
            }
        }
    )*};
}

operators! {
    Add add Add,
    Sub sub Subtract,
    Mul mul Multiply,
    Div div Divide,
}

impl ops::Neg for Value<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(Unary::Negate)
    }
}
