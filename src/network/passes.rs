//! The forward and backward passes, a few groups of 16 rows at a time.

use fearless_simd::prelude::*;
use ndarray::Array2;

use super::{Architecture, Layer};
use crate::{
    math::{
        Activation,
        products::{self, Sums},
        transpose,
        vector::{LANES, Lanes, vectorised},
    },
    task::{LossRows, Rules},
};

/// Few enough rows that a layer's values stay in the first-level cache.
pub const PASS_ROWS: usize = 64;
const PASS_GROUPS: usize = PASS_ROWS / LANES;

/// Room for one pass, so that a step allocates nothing.
pub struct Workspace {
    columns: Vec<Lanes>,
    /// The features, then each layer's values.
    values: Vec<Vec<Lanes>>,
    /// Each layer's slopes, which the backward pass turns into deltas.
    slopes: Vec<Vec<Lanes>>,
    deltas_by_row: Vec<Lanes>,
}

impl Workspace {
    pub fn new(architecture: &Architecture, columns: usize) -> Self {
        let room = |width: usize| Lanes::zeros(PASS_GROUPS * width);
        let layers = || architecture.layers.iter().map(|layer| room(layer.size.units));
        let panels = architecture.layers.iter().map(|layer| layer.size.panels()).max().unwrap_or_default();
        Self {
            columns: Lanes::zeros(columns),
            values: [room(architecture.features.len())].into_iter().chain(layers()).collect(),
            slopes: layers().collect(),
            deltas_by_row: Lanes::zeros(panels * PASS_ROWS),
        }
    }

    /// After the gradient of a full pass: a layer's inputs and its deltas, each `[group of 16 rows][unit]`.
    pub fn layer(&self, depth: usize) -> (&[Lanes], &[Lanes]) {
        (&self.values[depth], &self.slopes[depth])
    }
}

/// The kernels take groups in pairs.
fn groups_for(rows: &[u32]) -> usize {
    rows.len().div_ceil(2 * LANES) * 2
}

/// A network whose parameters are held elsewhere.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub architecture: &'a Architecture,
    pub parameters: &'a [Lanes],
}

impl View<'_> {
    /// The first `width` outputs: (rows, width), row-major. A row's outputs do not depend on the rows around it.
    pub fn outputs(&self, inputs: &Array2<f32>, rows: &[u32], width: usize) -> Vec<f32> {
        let mut room = Workspace::new(self.architecture, inputs.ncols());
        let (mut outputs, all) = (Vec::with_capacity(rows.len() * width), self.architecture.outputs());
        for rows in rows.chunks(PASS_ROWS) {
            self.forward(&mut room, inputs, rows);
            let values = &room.values[self.architecture.layers.len()];
            for row in 0..rows.len() {
                outputs.extend(values[row / LANES * all..][..width].iter().map(|lanes| lanes.0[row % LANES]));
            }
        }
        outputs
    }

    /// What the first layer sees of the first row.
    pub fn features(&self, inputs: &Array2<f32>) -> Vec<f32> {
        let mut room = Workspace::new(self.architecture, inputs.ncols());
        self.forward(&mut room, inputs, &[0]);
        room.values[0][..self.architecture.features.len()].iter().map(|lanes| lanes.0[0]).collect()
    }

    /// Writes the gradient of the task's loss over a slice of rows, which is not empty. They are added up in order.
    pub fn gradient(
        &self,
        room: &mut Workspace,
        task: &dyn Rules,
        inputs: &Array2<f32>,
        slice: LossRows<'_>,
        gradient: &mut [Lanes],
    ) {
        let last = self.architecture.layers.len();
        for (pass, rows) in slice.rows.chunks(PASS_ROWS).enumerate() {
            let sums = if pass == 0 { Sums::Start } else { Sums::Continue };
            self.forward(room, inputs, rows);
            let outputs = &room.values[last][..groups_for(rows) * self.architecture.outputs()];
            task.deltas(LossRows { rows, ..slice }, outputs, &mut room.slopes[last - 1]);
            for (depth, layer) in self.architecture.layers.iter().enumerate().rev() {
                self.backward(room, (depth, layer), groups_for(rows), &mut gradient[layer.parameters()], sums);
            }
        }
    }

    fn forward(&self, room: &mut Workspace, inputs: &Array2<f32>, rows: &[u32]) {
        let groups = groups_for(rows);
        vectorised!(simd => self.encode(simd, room, inputs, rows));
        for (depth, layer) in self.architecture.layers.iter().enumerate() {
            let (below, above) = room.values.split_at_mut(depth + 1);
            let inputs = &below[depth][..groups * layer.size.inputs];
            let (values, slopes) = (&mut above[0][..groups * layer.size.units], &mut room.slopes[depth]);
            let parameters = &self.parameters[layer.parameters()];
            vectorised!(simd => products::forward(simd, layer.size, parameters, inputs, values));
            // The loss writes the last layer's deltas over its slopes.
            if depth + 1 < self.architecture.layers.len()
                || layer.activations.iter().any(|&it| it != Activation::Linear)
            {
                vectorised!(simd => activate(simd, &layer.activations, values, slopes));
            }
        }
    }

    /// Lanes past the last row repeat it; their deltas are zero.
    #[inline(always)]
    fn encode<S: Simd>(&self, simd: S, room: &mut Workspace, inputs: &Array2<f32>, rows: &[u32]) {
        let features = &self.architecture.features;
        let (cells, width) = (inputs.as_slice().expect("samples are row-major"), inputs.ncols());
        let line = |place: usize| &cells[rows[place.min(rows.len() - 1)] as usize * width..][..width];
        for (group, values) in room.values[0].chunks_exact_mut(features.len()).take(groups_for(rows)).enumerate() {
            for four in 0..4 {
                let first = group * LANES + 4 * four;
                let lines = [line(first), line(first + 1), line(first + 2), line(first + 3)];
                transpose::four_lines(simd, lines, four, &mut room.columns);
            }
            for (place, feature) in features.iter().enumerate() {
                let value = feature.compute(simd, &room.columns, &values[..place]);
                values[place].store(value);
            }
        }
    }

    fn backward(
        &self,
        room: &mut Workspace,
        (depth, layer): (usize, &Layer),
        groups: usize,
        gradient: &mut [Lanes],
        sums: Sums,
    ) {
        let (below, above) = room.slopes.split_at_mut(depth);
        let inputs = &room.values[depth][..groups * layer.size.inputs];
        let deltas = &above[0][..groups * layer.size.units];
        let by_row = &mut room.deltas_by_row;
        vectorised!(simd => products::gradient(simd, layer.size, (inputs, deltas), by_row, gradient, sums));
        if let Some(slopes) = below.last_mut() {
            let parameters = &self.parameters[layer.parameters()];
            vectorised!(simd => products::backward(simd, layer.size, parameters, deltas, slopes));
        }
    }
}

#[inline(always)]
fn activate<S: Simd>(simd: S, activations: &[Activation], values: &mut [Lanes], slopes: &mut [Lanes]) {
    // Naming the activation gives it loops of its own.
    let is_uniform = || activations.iter().all(|&other| other == activations[0]);
    match activations[0] {
        Activation::Swish if is_uniform() => return Activation::Swish.apply_to_all(simd, values, slopes),
        Activation::Tanh if is_uniform() => return Activation::Tanh.apply_to_all(simd, values, slopes),
        Activation::Relu if is_uniform() => {
            for (value, slope) in values.iter_mut().zip(slopes) {
                let applied = Activation::Relu.apply(value.load(simd));
                value.store(applied.0);
                slope.store(applied.1);
            }
            return;
        }
        _ => {}
    }
    let units = activations.len();
    for (values, slopes) in values.chunks_exact_mut(units).zip(slopes.chunks_exact_mut(units)) {
        for ((value, slope), activation) in values.iter_mut().zip(slopes).zip(activations) {
            let applied = activation.apply(value.load(simd));
            value.store(applied.0);
            slope.store(applied.1);
        }
    }
}
