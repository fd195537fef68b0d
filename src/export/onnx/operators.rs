//! Each operation of a graph as ONNX operators. A value is (rows, width), and a constant is broadcast over the rows.

use super::proto::{self, Attribute, DataType};
use crate::graph::{Binary, Element, Node, Op, Reduction, Unary};

/// Integer weights are unsigned, since runtimes let products of signed bytes saturate on some processors.
const ZERO_POINT: f64 = 128.0;

impl From<Element> for DataType {
    fn from(element: Element) -> Self {
        match element {
            Element::F32 => Self::Float,
            Element::F64 => Self::Double,
            Element::Integer => Self::Int64,
            Element::Bool => Self::Bool,
        }
    }
}

impl proto::Graph {
    /// The tensors that the inputs of `nodes` name must be here already.
    pub fn add_all(&mut self, nodes: &[Node]) {
        let mut names: Vec<String> = Vec::new();
        for node in nodes {
            let operands: Vec<(&str, &Node)> = node.operands.iter().map(|&it| (&names[it][..], &nodes[it])).collect();
            let name = self.add(node, &operands);
            names.push(name);
        }
    }

    /// Gives the name of the result.
    fn add(&mut self, node: &Node, operands: &[(&str, &Node)]) -> String {
        let inputs: Vec<&str> = operands.iter().map(|&(name, _)| name).collect();
        let axis = |axis| [Attribute::of_integer("axis", axis)];
        match &node.op {
            Op::Input(name) => name.clone(),
            Op::Constant(weights) if node.element == Element::Integer && weights.shape.len() == 2 => {
                self.bytes(&weights.shape, weights.numbers().map(|weight| weight + ZERO_POINT))
            }
            Op::Constant(constant) => self.constant(node.element, &constant.shape, constant.numbers()),
            Op::Gather(places) => {
                let places = self.constant(Element::Integer, &[places.len()], places.iter().map(|&it| it as f64));
                self.operator("Gather", &[inputs[0], &places], axis(1))
            }
            Op::LookUp if matches!(operands[0].1.op, Op::Constant(_)) => self.operator("Gather", &inputs, axis(0)),
            Op::LookUp => self.operator("GatherElements", &inputs, axis(1)),
            Op::Concatenate => self.operator("Concat", &inputs, axis(1)),
            Op::Dense if node.element == Element::Integer => {
                let to = |data_type: DataType| [Attribute::of_integer("to", data_type as i64)];
                let (bytes, zero) =
                    (self.operator("Cast", &inputs[..1], to(DataType::Uint8)), self.bytes(&[], [ZERO_POINT]));
                let sums = self.operator("MatMulInteger", &[&bytes, inputs[1], "", &zero], []);
                let sums = self.operator("Cast", &[&sums], to(DataType::Int64));
                self.operator("Add", &[&sums, inputs[2]], [])
            }
            Op::Dense => self.operator("Gemm", &inputs, []),
            Op::Unary(op) => self.unary(*op, inputs[0], node.element),
            Op::Binary(op) => self.operator(binary(*op), &inputs, []),
            Op::Select | Op::Branch => self.operator("Where", &inputs, []),
            Op::Cast => {
                self.operator("Cast", &inputs, [Attribute::of_integer("to", DataType::from(node.element) as i64)])
            }
            Op::Mean => self.operator("Mean", &inputs, []),
            Op::Reduce(Reduction::Sum) => self.with_integer("ReduceSum", inputs[0], &[1], 1),
            Op::Reduce(Reduction::Max) => {
                self.operator("ReduceMax", &inputs, [Attribute::of_integers("axes", vec![1])])
            }
            Op::Reduce(Reduction::ArgMax) => self.operator("ArgMax", &inputs, axis(1)),
            Op::CumulativeSum => self.with_integer("CumSum", inputs[0], &[], 1),
            Op::ArgSort => {
                let places = self.with_integer("TopK", inputs[0], &[1], node.width) + "_places";
                self.last().outputs.push(places.clone());
                places
            }
            Op::Output(name) => {
                match node.width {
                    1 => self.with_integer("Squeeze", inputs[0], &[1], 1),
                    _ => self.operator("Identity", &inputs, []),
                };
                self.last().outputs = vec![name.clone()];
                self.outputs.push(by_rows(name, node.element.into(), (node.width > 1).then_some(node.width)));
                name.clone()
            }
        }
    }

    fn unary(&mut self, op: Unary, x: &str, element: Element) -> String {
        let operator = match op {
            Unary::Negate => "Neg",
            Unary::Abs => "Abs",
            Unary::Floor => "Floor",
            Unary::Exp => "Exp",
            Unary::Log => "Log",
            Unary::Tanh => "Tanh",
            Unary::Relu => "Relu",
            Unary::IsNan => "IsNaN",
            Unary::SignedLog => {
                let (size, one) = (self.operator("Abs", &[x], []), self.constant(element, &[], [1.0]));
                let sum = self.operator("Add", &[&size, &one], []);
                let (sign, log) = (self.operator("Sign", &[x], []), self.operator("Log", &[&sum], []));
                return self.operator("Mul", &[&sign, &log], []);
            }
        };
        self.operator(operator, &[x], [])
    }

    pub fn operator(&mut self, kind: &str, inputs: &[&str], attributes: impl Into<Vec<Attribute>>) -> String {
        let name = format!("value_{}", self.nodes.len());
        self.nodes.push(proto::Node {
            inputs: inputs.iter().map(|&input| input.to_owned()).collect(),
            outputs: vec![name.clone()],
            op_type: kind.to_owned(),
            attributes: attributes.into(),
            domain: String::new(),
        });
        name
    }

    /// An operator whose second input is one integer, in a tensor of this `shape`.
    pub fn with_integer(&mut self, kind: &str, input: &str, shape: &[usize], integer: usize) -> String {
        let integer = self.constant(Element::Integer, shape, [integer as f64]);
        self.operator(kind, &[input, &integer], [])
    }

    /// The operator that was added last.
    pub fn last(&mut self) -> &mut proto::Node {
        self.nodes.last_mut().expect("an operator was just added")
    }

    fn bytes(&mut self, shape: &[usize], numbers: impl IntoIterator<Item = f64>) -> String {
        let name = self.constant(Element::Bool, shape, numbers);
        self.initializers.last_mut().expect("a constant was just added").data_type = DataType::Uint8 as i32;
        name
    }

    pub fn constant(&mut self, element: Element, shape: &[usize], numbers: impl IntoIterator<Item = f64>) -> String {
        let (name, mut raw_data) = (format!("constant_{}", self.initializers.len()), Vec::new());
        numbers.into_iter().for_each(|number| match element {
            Element::F32 => raw_data.extend((number as f32).to_le_bytes()),
            Element::F64 => raw_data.extend(number.to_le_bytes()),
            Element::Integer => raw_data.extend((number as i64).to_le_bytes()),
            Element::Bool => raw_data.push(number as u8),
        });
        let (dims, data_type) = (shape.iter().map(|&size| size as i64).collect(), DataType::from(element) as i32);
        self.initializers.push(proto::Tensor { dims, data_type, name: name.clone(), raw_data });
        name
    }
}

fn binary(op: Binary) -> &'static str {
    match op {
        Binary::Add => "Add",
        Binary::Subtract => "Sub",
        Binary::Multiply => "Mul",
        Binary::Divide => "Div",
        Binary::Min => "Min",
        Binary::Max => "Max",
        Binary::Less => "Less",
        Binary::AtLeast => "GreaterOrEqual",
        Binary::Equal => "Equal",
    }
}

/// A vector or matrix with any number of rows.
pub fn by_rows(name: &str, data_type: DataType, columns: Option<usize>) -> proto::ValueInfo {
    tensor(name, data_type, &Vec::from_iter([Err("rows")].into_iter().chain(columns.map(Ok))))
}

/// Each dimension has a size, or else a name.
pub fn tensor(name: &str, data_type: DataType, dims: &[Result<usize, &str>]) -> proto::ValueInfo {
    let dimension = |it: &Result<usize, &str>| proto::Dimension {
        size: it.ok().map(|it| it as i64),
        name: it.err().map(String::from),
    };
    let dims = dims.iter().map(dimension).collect();
    let tensor_type = proto::TensorType { elem_type: data_type as i32, shape: proto::Shape { dims } };
    proto::ValueInfo { name: name.to_owned(), kind: proto::Type { tensor_type } }
}
