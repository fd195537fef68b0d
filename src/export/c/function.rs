//! A graph as one C function: loops over tables, whose sizes the compiler knows.

use std::collections::{HashMap, HashSet};

use super::{
    constants::Constants,
    literals::{double, float},
    plan::{ARRAYS, Plan, array_of},
};
use crate::graph::{Binary, Element, Node, Op, Reduction, Unary};

/// `seedscan_run`, with the structure of its results and a macro that numbers each. The graph has one input.
pub fn text(nodes: &[Node], constants: &mut Constants) -> String {
    let plan = Plan::new(nodes);
    let (mut fields, mut numbers, mut body) = (String::new(), String::new(), String::new());
    for (array, ((kind, name), length)) in ARRAYS.iter().zip(plan.lengths).enumerate().filter(|it| it.1.1 > 0) {
        // A compiler may not see that what a branch sets is read only in that branch, and would warn.
        let has_branch = (0..nodes.len()).any(|place| {
            array_of(nodes[place].element) == array && plan.starts[place].and(plan.conditions[place]).is_some()
        });
        body += &format!("    {kind} {name}[{length}]{};\n", if has_branch { " = {0}" } else { "" });
    }
    let mut writer =
        Writer { nodes, plan, constants, tables: HashMap::new(), counted: HashSet::new(), locals: Vec::new() };
    for (place, node) in nodes.iter().enumerate() {
        let statements = writer.statements(place);
        match writer.plan.conditions[place].filter(|_| !statements.is_empty()) {
            Some(condition) => body += &format!("    if ({}) {{\n{statements}    }}\n", writer.element(condition)),
            None => body += &statements,
        }
        if let Op::Output(name) = &node.op {
            let name = field(name);
            let number = format!("SEEDSCAN_UP_TO_{}", name.to_ascii_uppercase());
            fields += &format!("    {} {name}[{}];\n", c_type(node.element), node.width);
            numbers += &format!("#define {number} {place}\n");
            body += &format!("    if (last == {number}) return;\n");
        }
    }
    format!(
        "struct seedscan_results {{\n{fields}}};\n\n{numbers}#define SEEDSCAN_ALL (-1)\n\n\
         /* Fills in the results in their order, as far as `last` says. */\n\
         static void seedscan_run(const float *inputs, struct seedscan_results *results, long last) \
         {{\n{body}}}\n"
    )
}

/// Of the results, for an output such as `q0.5`.
pub fn field(output: &str) -> String {
    output.replace(['.', '-'], "_")
}

fn c_type(element: Element) -> &'static str {
    ARRAYS[array_of(element)].0
}

struct Writer<'a> {
    nodes: &'a [Node],
    plan: Plan,
    constants: &'a mut Constants,
    /// The single numbers that the size of the constants includes so far.
    counted: HashSet<usize>,
    /// The name of each table so far, by its type and items.
    tables: HashMap<(&'static str, Vec<String>), String>,
    /// The nodes that the present loop has worked out, each with its declaration.
    locals: Vec<(usize, String)>,
}

impl Writer<'_> {
    /// What fills in a node's array; nothing if it has none.
    fn statements(&mut self, place: usize) -> String {
        let Node { op, operands, width, .. } = &self.nodes[place];
        if let Op::Output(name) = op {
            return self.each(operands[0], |x| format!("results->{}[i] = {x};", field(name)));
        }
        let Some(start) = self.plan.starts[place] else { return String::new() };
        let array = ARRAYS[array_of(self.nodes[place].element)].1;
        let (first, own) = (format!("{array}[{start}]"), format!("{array}[{start} + i]"));
        match op {
            Op::Dense => {
                let [from, weights, biases] = [0, 1, 2].map(|slot| self.array(operands[slot]));
                let inputs = self.nodes[operands[0]].width;
                format!("    SEEDSCAN_DENSE({weights}, {biases}, {from}, {inputs}, ({array} + {start}), {width})\n")
            }
            Op::Concatenate => {
                let (mut text, mut start) = (String::new(), start);
                for &part in operands {
                    text += &self.each(part, |x| format!("{array}[{start} + i] = {x};"));
                    start += self.nodes[part].width;
                }
                text
            }
            Op::Reduce(Reduction::Sum) => self.each(operands[0], |x| format!("{first} = i ? {first} + {x} : {x};")),
            Op::Reduce(Reduction::Max) => {
                self.each(operands[0], |x| format!("if (!i || {x} > {first}) {first} = {x};"))
            }
            Op::Reduce(Reduction::ArgMax) => {
                let (from, count) = (self.array(operands[0]), self.nodes[operands[0]].width);
                format!("    SEEDSCAN_EACH(i, {count}) if (!i || {from}[i] > {from}[{first}]) {first} = i;\n")
            }
            Op::CumulativeSum => {
                // A local stays in a register, where reading the last sum back would wait for memory.
                let sums = self.each(operands[0], |x| format!("{own} = sum += {x};"));
                format!("    {{\n    {} sum = 0;\n{sums}    }}\n", c_type(self.nodes[place].element))
            }
            Op::ArgSort => {
                format!("    SEEDSCAN_ARG_SORT({}, ({array} + {start}), {width})\n", self.array(operands[0]))
            }
            _ => {
                let formula = self.formula(place);
                self.close_loop(*width, &format!("{own} = {formula};"))
            }
        }
    }

    /// A loop with a `statement` for each element of a node.
    fn each(&mut self, place: usize, statement: impl Fn(&str) -> String) -> String {
        let element = self.element(place);
        self.close_loop(self.nodes[place].width, &statement(&element))
    }

    fn close_loop(&mut self, count: usize, statement: &str) -> String {
        let locals: String = self.locals.drain(..).map(|(_, line)| line).collect();
        match locals.is_empty() {
            true => format!("    SEEDSCAN_EACH(i, {count}) {statement}\n"),
            false => format!("    SEEDSCAN_EACH(i, {count}) {{\n{locals}        {statement}\n    }}\n"),
        }
    }

    /// Element `i` of a node, in the present loop.
    fn element(&mut self, place: usize) -> String {
        let node = &self.nodes[place];
        if let (Op::Constant(constant), 1) = (&node.op, node.width) {
            // The numbers that any formula has are no part of a model's size.
            let is_own = constant.numbers().any(|it| it.is_finite() && ![0.0, 1.0].contains(&it.abs()));
            self.constants.bytes += if is_own && self.counted.insert(place) { size(node.element) } else { 0 };
            return constant.numbers().map(|number| format!("({})", literal(node.element, number))).collect();
        }
        if self.plan.starts[place].is_some() || matches!(node.op, Op::Input(_) | Op::Constant(_)) {
            return self.item(place, if node.width == 1 { "0" } else { "i" });
        }
        if self.locals.iter().all(|&(known, _)| known != place) {
            let line = format!("        const {} v{place} = {};\n", c_type(node.element), self.formula(place));
            self.locals.push((place, line));
        }
        format!("v{place}")
    }

    /// One element of a node that is in memory.
    fn item(&mut self, place: usize, index: &str) -> String {
        let (node, array) = (&self.nodes[place], self.array(place));
        match node.op {
            Op::Constant(_) => format!("SEEDSCAN_AT({}, {array}, {index})", c_type(node.element)),
            _ => format!("{array}[{index}]"),
        }
    }

    /// A pointer to a node that is in memory.
    fn array(&mut self, place: usize) -> String {
        let Node { op, element, .. } = &self.nodes[place];
        match (op, self.plan.starts[place]) {
            (Op::Constant(constant), _) => {
                let items = constant.numbers().map(|number| literal(*element, number)).collect();
                self.table(c_type(*element), size(*element), items)
            }
            (_, Some(start)) => format!("({} + {start})", ARRAYS[array_of(*element)].1),
            (_, None) => "inputs".to_owned(),
        }
    }

    /// Element `i` of an operation that goes element by element.
    fn formula(&mut self, place: usize) -> String {
        let Node { op, operands, element, .. } = &self.nodes[place];
        match op {
            Op::Gather(places) => {
                let index = self.index(places);
                return self.item(operands[0], &index);
            }
            Op::LookUp => {
                let index = self.element(operands[1]);
                return self.item(operands[0], &index);
            }
            _ => {}
        }
        let x: Vec<String> = operands.iter().map(|&operand| self.element(operand)).collect();
        match op {
            Op::Unary(op) => unary(*op, &x[0], *element),
            Op::Binary(op) => binary(*op, &x[0], &x[1]),
            Op::Select | Op::Branch => format!("{} ? {} : {}", x[0], x[1], x[2]),
            Op::Mean => format!("({}) / {}", x.join(" + "), literal(*element, x.len() as f64)),
            _ => format!("({}){}", c_type(*element), x[0]),
        }
    }

    /// Item `i` of `places`, which need no table if they are evenly spaced.
    fn index(&mut self, places: &[usize]) -> String {
        let step = |pair: &[usize]| pair[1] as i64 - pair[0] as i64;
        let first_step = places.get(..2).map_or(0, step);
        if places.windows(2).all(|pair| step(pair) == first_step) {
            return format!("{} + {first_step} * i", places[0]);
        }
        let (kind, size) = match places.iter().max() {
            Some(0..=0xff) => ("uint8_t", 1),
            Some(0..=0xffff) => ("uint16_t", 2),
            _ => ("uint32_t", 4),
        };
        format!("SEEDSCAN_AT({kind}, {}, i)", self.table(kind, size, places.iter().map(usize::to_string).collect()))
    }

    fn table(&mut self, kind: &'static str, size: usize, items: Vec<String>) -> String {
        let name = format!("seedscan_table_{}", self.tables.len());
        let add = |(_, items): &(&str, Vec<String>)| {
            self.constants.add(&format!("SEEDSCAN_FLASH {kind} {name}"), size, items.iter().cloned());
            name
        };
        self.tables.entry((kind, items)).or_insert_with_key(add).clone()
    }
}

fn size(element: Element) -> usize {
    if element == Element::F64 { 8 } else { 4 }
}

fn literal(element: Element, number: f64) -> String {
    match element {
        _ if number.is_nan() => "NAN".to_owned(),
        Element::F64 if number.is_finite() => double(number),
        Element::F32 | Element::F64 => float(number as f32),
        Element::Integer | Element::Bool => number.to_string(),
    }
}

fn unary(op: Unary, x: &str, element: Element) -> String {
    let (f, zero, one) = (if element == Element::F32 { "f" } else { "" }, literal(element, 0.0), literal(element, 1.0));
    match op {
        Unary::Negate => format!("-{x}"),
        Unary::Abs => format!("fabs{f}({x})"),
        Unary::Floor => format!("floor{f}({x})"),
        Unary::Exp => format!("exp{f}({x})"),
        Unary::Log => format!("log{f}({x})"),
        Unary::SignedLog => format!("copysign{f}(log{f}({one} + fabs{f}({x})), {x})"),
        Unary::Tanh => format!("tanh{f}({x})"),
        Unary::Relu => format!("{x} < {zero} ? {zero} : {x}"),
        Unary::IsNan => format!("isnan({x}) != 0"),
    }
}

fn binary(op: Binary, a: &str, b: &str) -> String {
    match op {
        Binary::Add => format!("{a} + {b}"),
        Binary::Subtract => format!("{a} - {b}"),
        Binary::Multiply => format!("{a} * {b}"),
        Binary::Divide => format!("{a} / {b}"),
        Binary::Min => format!("{a} > {b} ? {b} : {a}"),
        Binary::Max => format!("{a} < {b} ? {b} : {a}"),
        Binary::Less => format!("{a} < {b}"),
        Binary::AtLeast => format!("{a} >= {b}"),
        Binary::Equal => format!("{a} == {b}"),
    }
}
