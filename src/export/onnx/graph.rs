//! Building an ONNX graph one operator at a time.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    fmt,
};

use super::proto::{self, Element};
use crate::math::Sorting;

/// Has the operators on text.
pub const LEARNING_DOMAIN: &str = "ai.onnx.ml";

/// A tensor in the graph.
#[derive(Clone, Copy)]
pub enum Value {
    Inputs,
    Times,
    /// An input that gets its column's name when the graph is whole.
    Column(usize),
    Constant(usize),
    Computed(usize),
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Inputs => out.write_str("inputs"),
            Self::Times => out.write_str("times"),
            Self::Column(number) => write!(out, "column_{number}"),
            Self::Constant(number) => write!(out, "constant_{number}"),
            Self::Computed(number) => write!(out, "value_{number}"),
        }
    }
}

/// Adding to it takes `&self`, so that calls nest as a formula does.
pub struct Graph(RefCell<proto::Graph>);

impl Graph {
    pub fn new() -> Self {
        Self(proto::Graph { name: "seedscan".to_owned(), ..Default::default() }.into())
    }

    /// Adds the input that has all the columns.
    pub fn inputs(&self, columns: usize) -> Value {
        self.0.borrow_mut().inputs.push(by_rows(Value::Inputs.to_string(), Element::Float, Some(columns)));
        Value::Inputs
    }

    pub fn column_input(&self, column: usize, element: Element) -> Value {
        self.0.borrow_mut().inputs.push(by_rows(Value::Column(column).to_string(), element, None));
        Value::Column(column)
    }

    /// Names the inputs after their `columns`, with `_input` added where an output or the like has that name.
    pub fn name_inputs(&self, columns: &[&String]) -> Vec<String> {
        let graph = &mut *self.0.borrow_mut();
        let ours =
            graph.nodes.iter().flat_map(|node| &node.outputs).chain(graph.initializers.iter().map(|it| &it.name));
        let ours: HashSet<String> = ours.cloned().collect();
        let mut names = HashMap::new();
        for (input, &column) in graph.inputs.iter_mut().zip(columns) {
            let mut name = column.clone();
            while ours.contains(&name) || (name != *column && columns.contains(&&name)) {
                name += "_input";
            }
            names.insert(std::mem::replace(&mut input.name, name.clone()), name);
        }
        for input in graph.nodes.iter_mut().flat_map(|node| &mut node.inputs) {
            *input = names.get(input).unwrap_or(input).clone();
        }
        graph.inputs.iter().map(|input| input.name.clone()).collect()
    }

    pub fn learning_op(&self, operator: &str, input: Value, attributes: Vec<proto::Attribute>) -> Value {
        let value = self.node(operator, &[input], attributes, None);
        self.0.borrow_mut().nodes.last_mut().into_iter().for_each(|node| node.domain = LEARNING_DOMAIN.to_owned());
        value
    }

    /// Adds the input that has the dates, in seconds since 1970.
    pub fn times(&self, columns: usize) -> Value {
        self.0.borrow_mut().inputs.push(by_rows(Value::Times.to_string(), Element::Int64, Some(columns)));
        Value::Times
    }

    pub fn finish(self) -> proto::Graph {
        self.0.into_inner()
    }

    pub fn op(&self, operator: &str, inputs: &[Value]) -> Value {
        self.node(operator, inputs, Vec::new(), None)
    }

    /// An operator with one integer attribute.
    pub fn op_with(&self, operator: &str, inputs: &[Value], name: &str, integer: i64) -> Value {
        self.node(operator, inputs, vec![proto::Attribute::of_integer(name, integer)], None)
    }

    /// Each row of a matrix, from its largest value down.
    pub fn sorted(&self, matrix: Value, columns: usize) -> Value {
        let sorted = self.op("TopK", &[matrix, self.integers(&[1], [columns as i64])]);
        self.0.borrow_mut().nodes.last_mut().into_iter().for_each(|node| node.outputs.push(format!("{sorted}_places")));
        sorted
    }

    /// Makes `value` an output. It has one item for each row, or as many `columns`.
    pub fn output(&self, name: &str, element: Element, value: Value, columns: Option<usize>) {
        self.node("Identity", &[value], Vec::new(), Some(name));
        self.0.borrow_mut().outputs.push(by_rows(name.to_owned(), element, columns));
    }

    fn node(&self, operator: &str, inputs: &[Value], attributes: Vec<proto::Attribute>, name: Option<&str>) -> Value {
        let nodes = &mut self.0.borrow_mut().nodes;
        let value = Value::Computed(nodes.len());
        let output = name.map_or_else(|| value.to_string(), str::to_owned);
        let inputs = inputs.iter().map(Value::to_string).collect();
        nodes.push(proto::Node {
            inputs,
            outputs: vec![output],
            op_type: operator.to_owned(),
            attributes,
            domain: String::new(),
        });
        value
    }

    pub fn scalar(&self, value: f32) -> Value {
        self.floats(&[], [value])
    }

    pub fn double(&self, value: f64) -> Value {
        self.constant(&[], Element::Double, value.to_le_bytes().to_vec())
    }

    pub fn vector(&self, values: impl IntoIterator<Item = f32>) -> Value {
        let values: Vec<f32> = values.into_iter().collect();
        self.floats(&[values.len()], values)
    }

    pub fn floats(&self, dims: &[usize], values: impl IntoIterator<Item = f32>) -> Value {
        self.constant(dims, Element::Float, values.into_iter().flat_map(f32::to_le_bytes).collect())
    }

    pub fn integers(&self, dims: &[usize], values: impl IntoIterator<Item = i64>) -> Value {
        self.constant(dims, Element::Int64, values.into_iter().flat_map(i64::to_le_bytes).collect())
    }

    fn constant(&self, dims: &[usize], element: Element, raw_data: Vec<u8>) -> Value {
        let constants = &mut self.0.borrow_mut().initializers;
        let value = Value::Constant(constants.len());
        let dims = dims.iter().map(|&size| size as i64).collect();
        constants.push(proto::Tensor { dims, data_type: element as i32, name: value.to_string(), raw_data });
        value
    }

    pub fn cast(&self, value: Value, element: Element) -> Value {
        self.op_with("Cast", &[value], "to", element as i64)
    }

    /// Some columns of a matrix, which may repeat.
    pub fn columns(&self, matrix: Value, columns: &[usize]) -> Value {
        let columns = self.integers(&[columns.len()], columns.iter().map(|&column| column as i64));
        self.op_with("Gather", &[matrix, columns], "axis", 1)
    }

    /// One matrix from parts, each of which names the places of its columns.
    pub fn interleave(&self, parts: Vec<(Value, Vec<usize>)>) -> Value {
        let (values, places): (Vec<Value>, Vec<Vec<usize>>) = parts.into_iter().unzip();
        let joined = if let [only] = values[..] { only } else { self.op_with("Concat", &values, "axis", 1) };
        let places = places.concat();
        let mut order: Vec<usize> = (0..places.len()).collect();
        order.order_by_key(|&column| places[column]);
        if places.is_sorted() { joined } else { self.columns(joined, &order) }
    }
}

/// A vector or matrix with any number of rows.
fn by_rows(name: String, element: Element, columns: Option<usize>) -> proto::ValueInfo {
    let mut dims = vec![proto::Dimension { size: None, name: Some("rows".to_owned()) }];
    dims.extend(columns.map(|columns| proto::Dimension { size: Some(columns as i64), name: None }));
    let tensor_type = proto::TensorType { elem_type: element as i32, shape: proto::Shape { dims } };
    proto::ValueInfo { name, kind: proto::Type { tensor_type } }
}
