//! Which values of a graph a C function keeps in arrays, and where. All others are worked out inside the one loop that
//! reads them.

use std::ops::Range;

use crate::graph::{Element, Node, Op, Reduction};

/// The arrays on the stack, one for each C type. A value's room is used again once nothing reads it.
pub const ARRAYS: [(&str, &str); 3] = [("float", "floats"), ("double", "doubles"), ("long", "integers")];

pub fn array_of(element: Element) -> usize {
    match element {
        Element::F32 => 0,
        Element::F64 => 1,
        Element::Integer | Element::Bool => 2,
    }
}

pub struct Plan {
    /// For each node that is kept on the stack, where it starts in its array.
    pub starts: Vec<Option<usize>>,
    /// For each node that only a branch needs, the condition of that branch.
    pub conditions: Vec<Option<usize>>,
    /// The length of each of [`ARRAYS`].
    pub lengths: [usize; ARRAYS.len()],
}

/// A loop of the function: the node that it fills, and which part of it.
type Loop = (usize, usize);

impl Plan {
    pub fn new(nodes: &[Node]) -> Self {
        let mut plan =
            Self { starts: vec![None; nodes.len()], conditions: conditions(nodes), lengths: [0; ARRAYS.len()] };
        let mut held: [Vec<(Range<usize>, usize)>; ARRAYS.len()] = Default::default();
        for (place, (node, last_read)) in nodes.iter().zip(last_reads(nodes)).enumerate() {
            let (Some(last_read), array) = (last_read, array_of(node.element)) else { continue };
            let held = &mut held[array];
            held.retain(|&(_, last_read)| last_read >= place);
            let (mut start, mut before) = (0, 0);
            while let Some((room, _)) = held.get(before).filter(|(room, _)| room.start < start + node.width) {
                (start, before) = (room.end, before + 1);
            }
            held.insert(before, (start..start + node.width, last_read));
            plan.starts[place] = Some(start);
            plan.lengths[array] = plan.lengths[array].max(start + node.width);
        }
        plan
    }
}

/// For each node that must be kept on the stack, the last node whose loops read it.
fn last_reads(nodes: &[Node]) -> Vec<Option<usize>> {
    let mut last_loops: Vec<Option<Loop>> = vec![None; nodes.len()];
    let mut is_kept: Vec<bool> = nodes.iter().map(|node| !goes_by_element(&node.op)).collect();
    for (place, node) in nodes.iter().enumerate().rev() {
        let own = last_loops[place].filter(|_| !is_kept[place]).unwrap_or((place, 0));
        for (slot, &operand) in node.operands.iter().enumerate() {
            let reader = if node.op == Op::Concatenate { (place, slot) } else { own };
            let is_read_in_step = match node.op {
                Op::Dense | Op::Gather(_) | Op::ArgSort | Op::Reduce(Reduction::ArgMax) => false,
                Op::LookUp => slot == 1,
                Op::Branch => slot == 2,
                Op::Concatenate | Op::Reduce(_) => true,
                _ => nodes[operand].width == node.width,
            };
            is_kept[operand] |= !is_read_in_step || last_loops[operand].is_some_and(|other| other != reader);
            last_loops[operand] = last_loops[operand].max(Some(reader));
        }
    }
    let is_given = |place: usize| matches!(nodes[place].op, Op::Input(_) | Op::Constant(_));
    (0..nodes.len())
        .map(|place| last_loops[place].filter(|_| is_kept[place] && !is_given(place)).map(|it| it.0))
        .collect()
}

fn conditions(nodes: &[Node]) -> Vec<Option<usize>> {
    let (mut conditions, mut is_read) = (vec![None; nodes.len()], vec![false; nodes.len()]);
    for (place, node) in nodes.iter().enumerate().rev() {
        for (slot, &operand) in node.operands.iter().enumerate() {
            let condition = if node.op == Op::Branch && slot == 1 { Some(node.operands[0]) } else { conditions[place] };
            conditions[operand] = condition.filter(|_| !is_read[operand] || conditions[operand] == condition);
            is_read[operand] = true;
        }
    }
    conditions
}

fn goes_by_element(op: &Op) -> bool {
    matches!(
        op,
        Op::Gather(_) | Op::LookUp | Op::Unary(_) | Op::Binary(_) | Op::Select | Op::Branch | Op::Cast | Op::Mean
    )
}
