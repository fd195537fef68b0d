//! The forward and backward passes, a few groups of 16 rows at a time.

use std::hint::black_box;

use fearless_simd::prelude::*;
use ndarray::Array2;

use super::{
    Architecture, Layer,
    layers::{Buffers, Gradient, Pass},
    lookups::Lookups,
};
use crate::{
    math::{
        products::Sums,
        tables, transpose,
        vector::{LANES, Lanes, vectorised},
    },
    task::{LossRows, Rules},
};

/// Few enough rows that a layer's values stay in the first-level cache.
pub const PASS_ROWS: usize = tables::MOST_ROWS;
const PASS_GROUPS: usize = PASS_ROWS / LANES;

/// Room for one pass, so that a step allocates nothing.
pub struct Workspace {
    /// Where each run of four columns starts that the network reads from. A table has many that only others use.
    blocks: Vec<usize>,
    columns: Vec<Lanes>,
    features: Vec<Lanes>,
    /// The columns that the link reads.
    levels: Vec<[Lanes; 2]>,
    layers: Vec<Buffers>,
    deltas_by_row: Vec<Lanes>,
    lookups: Option<Lookups>,
}

impl Workspace {
    pub fn new(architecture: &Architecture, columns: usize) -> Self {
        Self::with(architecture, columns, Lookups::of(architecture))
    }

    fn with(architecture: &Architecture, columns: usize, lookups: Option<Lookups>) -> Self {
        let room = |width: usize| Lanes::zeros(PASS_GROUPS * width);
        let buffers = |layer: &Layer| Buffers {
            values: room(layer.width()),
            slopes: room(layer.width()),
            scratch: room(layer.kind.scratch(layer)),
        };

        let panels = architecture.layers.iter().map(|layer| layer.size.panels()).max().unwrap_or_default();
        Self {
            blocks: blocks(architecture, columns),
            columns: Lanes::zeros(columns),
            features: room(lookups.as_ref().map_or(&architecture.features, |it| &it.dense).len()),
            levels: vec![Default::default(); PASS_GROUPS],
            layers: architecture.layers.iter().map(buffers).collect(),
            deltas_by_row: Lanes::zeros(panels * PASS_ROWS),
            lookups,
        }
    }

    /// After the gradient of a full pass: a dense layer's inputs and its deltas, each `[group of 16 rows][unit]`.
    pub fn layer(&self, depth: usize) -> (&[Lanes], &[Lanes]) {
        (depth.checked_sub(1).map_or(&self.features, |below| &self.layers[below].values), &self.layers[depth].slopes)
    }
}

fn blocks(Architecture { features, link, .. }: &Architecture, columns: usize) -> Vec<usize> {
    let linked = link.iter().flat_map(|link| link.columns()).flatten();
    let mut starts = Vec::from_iter(features.iter().map(|it| it.column()).chain(linked));
    starts.sort_unstable();
    starts.dedup_by(|later, first| *later < *first + 4);
    starts.into_iter().map(|first| first.min(columns.saturating_sub(4))).collect()
}

/// Reads from each cache line that the `blocks` of some shuffled `rows` lie in, so that all are waited for at once.
fn prefetch(inputs: &Array2<f32>, rows: &[u32], blocks: &[usize]) {
    let (cells, width) = (inputs.as_slice().expect("samples are row-major"), inputs.ncols());
    let last = blocks.last().map_or(0, |first| width.min(first + 4) - 1);
    for column in (0..last).step_by(LANES).chain([last]) {
        black_box(rows.iter().fold(0, |all, &row| all ^ cells[row as usize * width + column].to_bits()));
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
        self.load(&mut room);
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
        let mut room = Workspace::with(self.architecture, inputs.ncols(), None);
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
        prefetch(inputs, slice.rows, &room.blocks);
        self.load(room);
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
                let pass = self.pass(layer, inputs, groups);
                match room.lookups.as_mut().filter(|_| depth == 0) {
                    Some(lookups) => lookups.backward(pass, &own[0].slopes, gradient),
                    None => layer.kind.backward(pass, &mut own[0], below, gradient),
                }
            }
        }
        room.lookups.iter().for_each(|it| it.store(&mut gradient[self.architecture.layers[0].parameters()]));
    }

    fn load(&self, room: &mut Workspace) {
        room.lookups.iter_mut().for_each(|it| it.load(&self.parameters[self.architecture.layers[0].parameters()]));
    }

    fn forward(&self, room: &mut Workspace, inputs: &Array2<f32>, rows: &[u32]) {
        vectorised!(simd => self.encode(simd, room, inputs, rows));
        let (mut inputs, mut lookups) = (&room.features, room.lookups.as_ref());
        for (layer, own) in self.architecture.layers.iter().zip(&mut room.layers) {
            let pass = self.pass(layer, inputs, groups_for(rows));
            match lookups.take() {
                Some(lookups) => {
                    lookups.forward(pass, &mut own.values, &mut room.deltas_by_row);
                    pass.activate(&mut own.values, &mut own.slopes);
                }
                None => layer.kind.forward(pass, own),
            }
            inputs = &own.values;
        }
        if let (Some(link), Some(last)) = (self.architecture.link, room.layers.last_mut()) {
            link.apply(&mut last.values, &room.levels[..groups_for(rows)]);
        }
    }

    fn pass<'a>(&'a self, layer: &'a Layer, inputs: &'a [Lanes], groups: usize) -> Pass<'a> {
        let (parameters, inputs) =
            (&self.parameters[layer.parameters()], &inputs[..inputs.len() / PASS_GROUPS * groups]);
        Pass { layer, parameters, inputs, groups }
    }

    /// Lanes past the last row repeat it; their deltas are zero.
    #[inline(always)]
    fn encode<S: Simd>(&self, simd: S, room: &mut Workspace, inputs: &Array2<f32>, rows: &[u32]) {
        let (features, dense) = (&self.architecture.features, room.features.len() / PASS_GROUPS);
        let (cells, width) = (inputs.as_slice().expect("samples are row-major"), inputs.ncols());
        let line = |place: usize| &cells[rows[place.min(rows.len() - 1)] as usize * width..][..width];
        for (group, values) in room.features.chunks_exact_mut(dense).take(groups_for(rows)).enumerate() {
            let mut lines = [&cells[..width]; LANES];
            for (lane, to) in lines.iter_mut().enumerate() {
                *to = line(group * LANES + lane);
            }
            for &first in &room.blocks {
                match room.columns[first..].first_chunk_mut() {
                    Some(to) => transpose::four_columns(simd, &lines, first, to),
                    None => {
                        (first..width).for_each(|column| room.columns[column] = Lanes(lines.map(|line| line[column])))
                    }
                }
            }
            if let Some(link) = &self.architecture.link {
                room.levels[group] =
                    link.columns().map(|column| column.map_or_else(Lanes::default, |it| room.columns[it]));
            }
            if let Some(lookups) = &mut room.lookups {
                lookups.locate(simd, group, &room.columns);
            }
            for (place, feature) in room.lookups.as_ref().map_or(features, |it| &it.dense).iter().enumerate() {
                let value = feature.compute(simd, &room.columns, &values[..place]);
                values[place].store(value);
            }
        }
    }
}
