//! From cells to the text of a `.bbnet`. Weights are always in A48, which is exact.

use super::{
    Cell, Net,
    coding::{a48, activation_name, bit_set},
    header::NO_CUTOFF,
};

pub fn text(net: &Net) -> String {
    let dims = net.dims();
    let edges: usize = net.layers.iter().flatten().map(|cell| cell.edges.len()).sum();
    let is_sparse = 2 * edges < dims.windows(2).map(|pair| pair[0] * pair[1]).sum();
    let mut text = format!(
        "##bbnet\n#version 1\n#concise\n#{}\n#layers {}\n#dims{}\n##ctf {}\n",
        if is_sparse { "sparse" } else { "dense" },
        dims.len(),
        spaced(&dims),
        net.cutoff.unwrap_or(NO_CUTOFF),
    );
    text.extend(net.tags.iter().map(|(key, value)| format!("##{key} {value}\n")));
    text += &format!("#coding A48\n#edges {edges}\n");
    let mut number = net.inputs;
    for (depth, cells) in net.layers.iter().enumerate() {
        text += &format!("##layer {}\n", depth + 1);
        for cell in cells {
            number += 1;
            text += &if is_sparse { sparse(cell, number) } else { dense(cell, number, dims[depth]) };
        }
    }
    text
}

fn dense(cell: &Cell, number: usize, inputs: usize) -> String {
    let mut weights = vec![0.0; inputs];
    cell.edges.iter().for_each(|&(place, weight)| weights[place as usize] = weight);
    format!("C{number} {}\n", body(cell, weights))
}

fn sparse(cell: &Cell, number: usize) -> String {
    let (places, weights): (Vec<u32>, Vec<f32>) = cell.edges.iter().copied().unzip();
    let (listed, bits) = (format!("I{number}{}", spaced(&places)), format!("H{number} {}", bit_set(&places)));
    let shorter = if listed.len() <= bits.len() { listed } else { bits };
    format!("{shorter}\nW{number} {}\n", body(cell, weights))
}

fn body(cell: &Cell, weights: Vec<f32>) -> String {
    let mut text = activation_name(cell.activation);
    for value in [cell.bias].into_iter().chain(weights) {
        text.push(' ');
        text.extend(a48(value));
    }
    text
}

fn spaced(numbers: &[impl std::fmt::Display]) -> String {
    numbers.iter().map(|number| format!(" {number}")).collect()
}
