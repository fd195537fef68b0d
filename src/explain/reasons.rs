//! Each column's part in moving one row's output from that of a typical row: its Shapley value.

use ndarray::ArrayView1;

use crate::{
    math::random::{Purpose, Stream},
    model::Model,
    ragged::Inputs,
    schema::matrix,
};

/// Up to this many columns, every mixture of the two rows is scored.
const EXACT_COLUMNS: usize = 8;
/// Beyond that, a row may take this many multiplications, within these numbers of mixtures.
const WORK: u64 = 24_000_000;
const MIXTURES: (usize, usize) = (64, 2_048);

pub struct Reasons {
    typical: Vec<f32>,
    mixtures: usize,
    /// How many each row gets.
    pub count: usize,
    /// Whether only those that raise the output count.
    is_adverse: bool,
}

impl Reasons {
    pub fn new(model: &Model, typical: Vec<f32>, count: usize, is_adverse: bool) -> Self {
        let layers = model.members.iter().flat_map(|member| &member.network.architecture.layers);
        let weights: usize = layers.map(|layer| layer.size.inputs * layer.size.units).sum();
        // A split costs about as much as ten multiplications.
        let weights = weights + model.trees.as_ref().map_or(0, |it| 10 * it.forest.splits.len());
        let exact = if typical.len() <= EXACT_COLUMNS { 1 << EXACT_COLUMNS } else { 0 };
        let mixtures = (WORK as usize / weights).clamp(MIXTURES.0, MIXTURES.1).max(exact);
        Self { count: count.min(typical.len()), typical, mixtures, is_adverse }
    }

    /// Inputs with their effects, the largest in size first. `outputs` are the row's own.
    pub fn of(&self, model: &Model, (inputs, row): (&Inputs, usize), outputs: &[f32]) -> Vec<(usize, f64)> {
        let row = inputs.row(row);
        let differs = |&input: &usize| {
            row[input] != self.typical[input] && !(row[input].is_nan() && self.typical[input].is_nan())
        };
        let moved: Vec<usize> = (0..row.len()).filter(differs).collect();
        let (width, place) = (model.task.scored_outputs(), model.task.prediction(outputs).class.unwrap_or(0));
        let explained = |outputs: &[f32]| model.task.explained(outputs)[place];
        let score = |cells: Vec<f32>| {
            let mixtures = inputs.with_cells(matrix(cells.len() / row.len(), cells));
            model.outputs(&mixtures, width).chunks(width).map(explained).collect::<Vec<f64>>()
        };
        let parts = match moved.len() {
            0 => Vec::new(),
            columns if columns <= self.mixtures.ilog2() as usize => self.exact(row, &moved, score),
            _ => self.sampled(row, &moved, explained(outputs), score),
        };
        let mut effects: Vec<(usize, f64)> = (0..row.len()).map(|input| (input, 0.0)).collect();
        moved.into_iter().zip(parts).for_each(|(input, part)| effects[input].1 = part + 0.0);
        effects.retain(|&(_, effect)| !self.is_adverse || effect > 0.0);
        effects.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        effects.truncate(self.count);
        effects
    }

    fn exact(&self, row: ArrayView1<'_, f32>, moved: &[usize], score: impl Fn(Vec<f32>) -> Vec<f64>) -> Vec<f64> {
        let (columns, mut cells) = (moved.len(), self.typical.repeat(1 << moved.len()));
        for (set, cells) in cells.chunks_mut(row.len()).enumerate() {
            (0..columns).filter(|bit| set >> bit & 1 == 1).for_each(|bit| cells[moved[bit]] = row[moved[bit]]);
        }
        // The share of all orders in which just so many others come before a column.
        let mut shares = vec![1.0 / columns as f64];
        (1..columns).for_each(|before| shares.push(shares[before - 1] * before as f64 / (columns - before) as f64));
        let values = score(cells);
        let part = |bit: usize| {
            let without = (0..values.len()).filter(|set| set >> bit & 1 == 0);
            without.map(|set| shares[set.count_ones() as usize] * (values[set | 1 << bit] - values[set])).sum()
        };
        (0..columns).map(part).collect()
    }

    /// By some orders of the columns, each with its reverse, which is exact for all that two columns do together.
    fn sampled(
        &self,
        row: ArrayView1<'_, f32>,
        moved: &[usize],
        own: f64,
        score: impl Fn(Vec<f32>) -> Vec<f64>,
    ) -> Vec<f64> {
        let (columns, mut stream) = (moved.len(), Stream::new(0, Purpose::Shuffling));
        let (pairs, mut names, mut orders) =
            ((self.mixtures / (2 * columns - 2)).max(1), Vec::from_iter(0..columns), Vec::new());
        // The lines of Williams's Latin square put each column in each place, and after each other, equally often.
        for line in (0..columns.div_ceil(2)).cycle().take(pairs) {
            if line == 0 {
                stream.shuffle(&mut names);
            }
            let zigzag = |place: usize| if place % 2 == 1 { place.div_ceil(2) } else { columns - place / 2 };
            let order: Vec<usize> = (0..columns).map(|place| names[(line + zigzag(place)) % columns]).collect();
            orders.extend([order.iter().rev().copied().collect(), order]);
        }
        let mut cells = self.typical.clone();
        for order in &orders {
            let mut mixture = self.typical.clone();
            for &column in &order[..columns - 1] {
                mixture[moved[column]] = row[moved[column]];
                cells.extend(&mixture);
            }
        }
        let (values, mut parts) = (score(cells), vec![0.0; columns]);
        for (order, between) in orders.iter().zip(values[1..].chunks(columns - 1)) {
            let mut before = values[0];
            for (&column, &value) in order.iter().zip(between.iter().chain([&own])) {
                parts[column] += (value - std::mem::replace(&mut before, value)) / orders.len() as f64;
            }
        }
        parts
    }
}
