//! The meaning of each operation, as plainly as it can be put. Tests hold it against the kernels.

use super::{Binary, Node, Op, Reduction, Unary};

/// The outputs for one row, by name, of a graph that has one input.
pub fn run(nodes: &[Node], input: &[f64]) -> Vec<(String, Vec<f64>)> {
    let (mut values, mut outputs) = (Vec::<Vec<f64>>::new(), Vec::new());
    for node in nodes {
        let operands: Vec<&[f64]> = node.operands.iter().map(|&operand| &values[operand][..]).collect();
        let value: Vec<f64> = evaluate(node, &operands, input).into_iter().map(|it| node.element.round(it)).collect();
        assert_eq!(value.len(), node.width, "{:?}", node.op);
        if let Op::Output(name) = &node.op {
            outputs.push((name.clone(), value.clone()));
        }
        values.push(value);
    }
    outputs
}

fn evaluate(node: &Node, operands: &[&[f64]], input: &[f64]) -> Vec<f64> {
    let at = |operand: usize, place: usize| operands[operand][if operands[operand].len() == 1 { 0 } else { place }];
    let each = |element: &dyn Fn(usize) -> f64| (0..node.width).map(element).collect();
    let largest_first = || {
        let mut places = Vec::from_iter(0..operands[0].len());
        places.sort_by(|&a, &b| operands[0][b].total_cmp(&operands[0][a]));
        places
    };
    match &node.op {
        Op::Input(_) => input.to_vec(),
        Op::Constant(constant) => constant.numbers().collect(),
        Op::Gather(places) => each(&|place| operands[0][places[place]]),
        Op::LookUp => each(&|place| operands[0][at(1, place) as usize]),
        Op::Concatenate => operands.concat(),
        Op::Dense => each(&|unit| {
            let weights = operands[1].iter().skip(unit).step_by(node.width);
            operands[2][unit] + operands[0].iter().zip(weights).map(|(input, weight)| input * weight).sum::<f64>()
        }),
        Op::Unary(op) => each(&|place| unary(*op, at(0, place))),
        Op::Binary(op) => each(&|place| binary(*op, at(0, place), at(1, place))),
        Op::Select | Op::Branch => each(&|place| if at(0, place) != 0.0 { at(1, place) } else { at(2, place) }),
        Op::Cast | Op::Output(_) => operands[0].to_vec(),
        Op::Mean => each(&|place| operands.iter().map(|value| value[place]).sum::<f64>() / operands.len() as f64),
        Op::Reduce(Reduction::Sum) => vec![operands[0].iter().sum()],
        Op::Reduce(Reduction::Max) => vec![operands[0][largest_first()[0]]],
        Op::Reduce(Reduction::ArgMax) => vec![largest_first()[0] as f64],
        Op::CumulativeSum => each(&|place| operands[0][..=place].iter().sum()),
        Op::ArgSort => largest_first().into_iter().map(|place| place as f64).collect(),
    }
}

fn unary(op: Unary, x: f64) -> f64 {
    match op {
        Unary::Negate => -x,
        Unary::Abs => x.abs(),
        Unary::Floor => x.floor(),
        Unary::Exp => libm::exp(x),
        Unary::Log => libm::log(x),
        Unary::SignedLog => libm::log1p(x.abs()).copysign(x),
        Unary::Tanh => libm::tanh(x),
        Unary::Relu => x.clamp(0.0, f64::INFINITY),
        Unary::IsNan => x.is_nan().into(),
    }
}

/// `Min` and `Max` drop a NaN here and keep it in C, so the tests show a formula that depends on either.
fn binary(op: Binary, a: f64, b: f64) -> f64 {
    match op {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide => a / b,
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Less => (a < b).into(),
        Binary::AtLeast => (a >= b).into(),
        Binary::Equal => (a == b).into(),
    }
}
