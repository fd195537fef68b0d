//! The forward and backward passes, a few groups of 16 rows at a time.

use fearless_simd::prelude::*;
use ndarray::Array2;

use super::{
    Architecture, Layer,
    layers::{Buffers, Gradient, Pass},
};
use crate::{
    math::{
        products::Sums,
        transpose,
        vector::{LANES, Lanes, vectorised},
    },
    task::{LossRows, Rules},
};

/// Few enough rows that a layer's values stay in the first-level cache.
pub const PASS_ROWS: usize = 64;
const PASS_GROUPS: usize = PASS_ROWS / LANES;
/// With more columns than this for each feature, gathering is quicker than transposing them all.
const SPARSE_COLUMNS: usize = 4;

/// Room for one pass, so that a step allocates nothing.
pub struct Workspace {
    columns: Vec<Lanes>,
    features: Vec<Lanes>,
    /// The columns that the link reads.
    levels: Vec<[Lanes; 2]>,
    layers: Vec<Buffers>,
    deltas_by_row: Vec<Lanes>,
}

impl Workspace {
    pub fn new(architecture: &Architecture, columns: usize) -> Self {
        let room = |width: usize| Lanes::zeros(PASS_GROUPS * width);
        let buffers = |layer: &Layer| Buffers {
            values: room(layer.width()),
            slopes: room(layer.width()),
            scratch: room(layer.kind.scratch(layer)),
        };
        let panels = architecture.layers.iter().map(|layer| layer.size.panels()).max().unwrap_or_default();
        Self {
            columns: Lanes::zeros(columns),
            features: room(architecture.features.len()),
            levels: vec![Default::default(); PASS_GROUPS],
            layers: architecture.layers.iter().map(buffers).collect(),
            deltas_by_row: Lanes::zeros(panels * PASS_ROWS),
        }
    }

    /// After the gradient of a full pass: a dense layer's inputs and its deltas, each `[group of 16 rows][unit]`.
    pub fn layer(&self, depth: usize) -> (&[Lanes], &[Lanes]) {
        (depth.checked_sub(1).map_or(&self.features, |below| &self.layers[below].values), &self.layers[depth].slopes)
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
            let values = &room.layers[self.architecture.layers.len() - 1].values;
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
        room.features[..self.architecture.features.len()].iter().map(|lanes| lanes.0[0]).collect()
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
        for (pass, rows) in slice.rows.chunks(PASS_ROWS).enumerate() {
            let (sums, groups) = (if pass == 0 { Sums::Start } else { Sums::Continue }, groups_for(rows));
            self.forward(room, inputs, rows);
            let Buffers { values, slopes, .. } = &mut room.layers[self.architecture.layers.len() - 1];
            task.deltas(LossRows { rows, ..slice }, &values[..groups * self.architecture.outputs()], slopes);
            self.architecture.link.inspect(|link| link.backward(slopes, &room.levels[..groups]));
            for (depth, layer) in self.architecture.layers.iter().enumerate().rev() {
                let (below, own) = room.layers.split_at_mut(depth);
                let (inputs, below) = match below.last_mut() {
                    Some(Buffers { values, slopes, .. }) => (&*values, Some(&mut slopes[..])),
                    None => (&room.features, None),
                };
                let gradient =
                    Gradient { parameters: &mut gradient[layer.parameters()], sums, by_row: &mut room.deltas_by_row };
                layer.kind.backward(self.pass(layer, inputs, groups), &mut own[0], below, gradient);
            }
        }
    }

    fn forward(&self, room: &mut Workspace, inputs: &Array2<f32>, rows: &[u32]) {
        vectorised!(simd => self.encode(simd, room, inputs, rows));
        let mut inputs = &room.features;
        for (layer, own) in self.architecture.layers.iter().zip(&mut room.layers) {
            layer.kind.forward(self.pass(layer, inputs, groups_for(rows)), own);
            inputs = &own.values;
        }
        if let (Some(link), Some(last)) = (self.architecture.link, room.layers.last_mut()) {
            link.apply(&mut last.values, &room.levels[..groups_for(rows)]);
        }
    }

    fn pass<'a>(&'a self, layer: &'a Layer, inputs: &'a [Lanes], groups: usize) -> Pass<'a> {
        let (parameters, inputs) = (&self.parameters[layer.parameters()], &inputs[..groups * layer.size.inputs]);
        Pass { layer, parameters, inputs, groups }
    }

    /// Lanes past the last row repeat it; their deltas are zero.
    #[inline(always)]
    fn encode<S: Simd>(&self, simd: S, room: &mut Workspace, inputs: &Array2<f32>, rows: &[u32]) {
        let features = &self.architecture.features;
        let (cells, width) = (inputs.as_slice().expect("samples are row-major"), inputs.ncols());
        let line = |place: usize| &cells[rows[place.min(rows.len() - 1)] as usize * width..][..width];
        for (group, values) in room.features.chunks_exact_mut(features.len()).take(groups_for(rows)).enumerate() {
            // A student of a wide table reads few of its columns.
            let is_sparse = self.architecture.link.is_none() && features.len() * SPARSE_COLUMNS < width;
            for column in features.iter().take_while(|_| is_sparse).map(|feature| feature.column()) {
                room.columns[column] = Lanes(std::array::from_fn(|lane| line(group * LANES + lane)[column]));
            }
            for four in (0..4).take_while(|_| !is_sparse) {
                let first = group * LANES + 4 * four;
                let lines = [line(first), line(first + 1), line(first + 2), line(first + 3)];
                transpose::four_lines(simd, lines, four, &mut room.columns);
            }
            if let Some(link) = &self.architecture.link {
                room.levels[group] =
                    link.columns().map(|column| column.map_or_else(Lanes::default, |it| room.columns[it]));
            }
            for (place, feature) in features.iter().enumerate() {
                let value = feature.compute(simd, &room.columns, &values[..place]);
                values[place].store(value);
            }
        }
    }
}
