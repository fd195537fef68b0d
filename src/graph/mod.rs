//! What a whole model computes for one row, from its columns to its decision, in a few kinds of operation.
//!
//! Columns, layers and tasks each add their part. A format then needs to know only how to write each [`Op`].

mod formulas;
#[cfg(test)]
pub mod interpreter;
mod value;

use std::{cell::RefCell, collections::HashMap, rc::Rc};

pub use formulas::interleave;
pub use value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    F32,
    F64,
    Integer,
    Bool,
}

/// A vector of `width` elements for each row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    /// The places of earlier nodes.
    pub operands: Vec<usize>,
    pub element: Element,
    pub width: usize,
}

/// In an operation that goes element by element, an operand of width 1 stands for every element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Input(String),
    Constant(Constant),
    /// The operand's elements at these places, which may repeat.
    Gather(Vec<usize>),
    /// The first operand's elements at the places that the second gives, which all lie within it.
    LookUp,
    Concatenate,
    /// (inputs) × (inputs, units) + (units), of which the last two are constants. Integer inputs and weights fit in a byte.
    Dense,
    Unary(Unary),
    Binary(Binary),
    /// The second operand where the first is true, and the third elsewhere.
    Select,
    /// The same for one element, where the second operand is worth working out only if it is needed.
    Branch,
    /// To the node's element type. A number that becomes an integer loses its fraction.
    Cast,
    /// Of all the operands, element by element.
    Mean,
    /// From all of a row's elements to one.
    Reduce(Reduction),
    /// The sum of each element and those before it.
    CumulativeSum,
    /// The places of the elements from the largest down, the first of equal ones first.
    ArgSort,
    Output(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Abs,
    Floor,
    Exp,
    Log,
    /// `sign(x) · ln(1 + |x|)`
    SignedLog,
    Tanh,
    Relu,
    IsNan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Runtimes differ in what this and `Max` make of a NaN, so a formula must select it away.
    Min,
    Max,
    Less,
    AtLeast,
    Equal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Sum,
    Max,
    /// The place of the first of the largest.
    ArgMax,
}

/// Numbers of any element type, row-major. They are kept as the bits of `f64`s, so that equal constants can be found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub shape: Vec<usize>,
    bits: Rc<[u64]>,
}

impl Constant {
    pub fn numbers(&self) -> impl Iterator<Item = f64> + Clone {
        self.bits.iter().copied().map(f64::from_bits)
    }
}

/// A graph that is being built. It holds each distinct node once, so networks share whatever features they have in
/// common. Adding to it takes `&self`, so that calls nest as a formula does.
#[derive(Default)]
pub struct Graph {
    nodes: RefCell<Vec<Node>>,
    places: RefCell<HashMap<Node, usize>>,
}

impl Graph {
    pub fn input(&self, name: &str, element: Element, width: usize) -> Value<'_> {
        self.add(Op::Input(name.to_owned()), &[], element, width)
    }

    pub fn vector(&self, element: Element, numbers: impl IntoIterator<Item = impl Into<f64>>) -> Value<'_> {
        let numbers: Vec<f64> = numbers.into_iter().map(Into::into).collect();
        self.constant(element, vec![numbers.len()], &numbers)
    }

    fn constant(&self, element: Element, shape: Vec<usize>, numbers: &[f64]) -> Value<'_> {
        let bits = numbers.iter().map(|&number| element.round(number).to_bits()).collect();
        self.add(Op::Constant(Constant { shape, bits }), &[], element, numbers.len())
    }

    fn add(&self, op: Op, operands: &[Value<'_>], element: Element, width: usize) -> Value<'_> {
        let node = Node { op, operands: operands.iter().map(|operand| operand.place).collect(), element, width };
        let place = *self.places.borrow_mut().entry(node).or_insert_with_key(|node| {
            let mut nodes = self.nodes.borrow_mut();
            nodes.push(node.clone());
            nodes.len() - 1
        });
        Value { graph: self, place, element, width }
    }

    /// The nodes that the outputs need. Each comes as late as it can, so that few are held at once, and those that only
    /// a later output needs come after the earlier outputs.
    pub fn finish(self) -> Vec<Node> {
        let nodes = self.nodes.into_inner();
        let is_output = |place: &usize| matches!(nodes[*place].op, Op::Output(_));
        let mut pending: Vec<usize> = (0..nodes.len()).rev().filter(is_output).collect();
        let (mut needed, mut moved_to) = (Vec::new(), vec![None; nodes.len()]);
        while let Some(&place) = pending.last() {
            let node = &nodes[place];
            if moved_to[place].is_some() {
                pending.pop();
            } else if let Some(operands) = node.operands.iter().map(|&operand| moved_to[operand]).collect() {
                moved_to[place] = Some(needed.len());
                needed.push(Node { operands, ..node.clone() });
            } else {
                pending.extend(node.operands.iter().rev());
            }
        }
        needed
    }
}

impl Element {
    fn round(self, number: f64) -> f64 {
        if self == Self::F32 { (number as f32).into() } else { number }
    }
}
