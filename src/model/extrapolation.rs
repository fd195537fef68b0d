//! Intervals for rows beyond the training range, where the networks' own estimate of their error means nothing.
//!
//! Such a row takes the error of the nearest row within the range, plus the change in the value since there, plus more
//! for its distance. Its value stays as the networks give it.

use super::Model;
use crate::{
    encode::Encoding,
    graph::{Element, Reduction, Unary, Value},
    ragged::Inputs,
    schema::matrix,
    split::Dataset,
    task::{Regression, Task},
};

/// What the error grows by, in standard deviations of the label, for each range's width of distance.
const GROWTH: f64 = 2.0;

impl Model {
    /// Makes a regression's range of each numeric input hold the rows that it learned from.
    pub(super) fn record_ranges(&mut self, dataset: &Dataset, widens_in_time: bool) {
        let inputs = if let Task::Regression(_) = self.task { self.encoder.inputs() } else { 0 };
        for (input, encoding) in self.encoder.columns[..inputs].iter_mut().enumerate() {
            let is_exempt = self.schema.is_group(input) || (widens_in_time && dataset.timeline == Some(input));
            let (Encoding::Number(scaling), false) = (encoding, is_exempt) else { continue };
            let cells = dataset.split.learned().map(|row| dataset.samples.inputs[[row as usize, input]]);
            let earlier = scaling.range.unwrap_or([f32::MAX, f32::MIN]);
            let [low, high] = cells.fold(earlier, |[low, high], cell| [low.min(cell), high.max(cell)]);
            // The networks take no notice of a column that never varied.
            scaling.range = (low < high).then_some([low, high]);
        }
    }

    /// Each input that has a range, with its ends and one over its width.
    fn ranges(&self) -> Vec<(usize, [f32; 3])> {
        let range = |(input, encoding): (usize, &Encoding)| {
            let [low, high] = if let Encoding::Number(scaling) = encoding { scaling.range? } else { return None };
            Some((input, [low, high, (1.0 / (high - low)).clamp(f32::MIN_POSITIVE, f32::MAX)]))
        };
        self.encoder.columns[..self.encoder.inputs()].iter().enumerate().filter_map(range).collect()
    }

    /// Replaces the error output of each row of `inputs` that lies beyond a range.
    pub(super) fn widen(&self, task: &Regression, inputs: &Inputs, outputs: &mut [f32]) {
        let (ranges, mut beyond, mut edges) = (self.ranges(), Vec::new(), Vec::new());
        for (row, cells) in inputs.rows().into_iter().enumerate() {
            let overshoot = |&(input, [low, high, scale]): &(usize, [f32; 3])| {
                f64::from((cells[input] - high).max(low - cells[input]).max(0.0) * scale)
            };
            let distance: f64 = ranges.iter().map(overshoot).sum();
            if distance > 0.0 {
                let mut edge = cells.to_vec();
                ranges.iter().for_each(|&(input, [low, high, _])| edge[input] = edge[input].clamp(low, high));
                edges.extend(edge);
                beyond.push((row, distance));
            }
        }
        if beyond.is_empty() {
            return;
        }
        let edges = self.mean_outputs(&inputs.with_cells(matrix(beyond.len(), edges)), 2);
        for ((row, distance), edge) in beyond.into_iter().zip(edges.chunks(2)) {
            let outputs = &mut outputs[2 * row..][..2];
            let error = task.error(edge) + (task.value(outputs) - task.value(edge)).abs() + growth(task) * distance;
            outputs[1] = (libm::log(error / task.scale.unit) as f32).min(Regression::LARGEST_LOG);
        }
    }

    /// The [`Regression::error`] of the outputs that [`Model::widen`] leaves.
    pub(super) fn error_graph<'g>(&self, task: &Regression, inputs: Value<'g>, outputs: Value<'g>) -> Value<'g> {
        let (ranges, mut bounds) = (self.ranges(), vec![[f32::NEG_INFINITY, f32::INFINITY, 0.0]; inputs.width]);
        if ranges.is_empty() {
            return task.error_graph(outputs);
        }
        ranges.into_iter().for_each(|(input, range)| bounds[input] = range);
        let [low, high, scale] =
            [0, 1, 2].map(|it| inputs.graph.vector(Element::F32, bounds.iter().map(|all| all[it])));
        let edge = inputs.unless(inputs.less(low), low).unless(high.less(inputs), high);
        let distance = ((inputs - edge).unary(Unary::Abs) * scale).unless(inputs.is_nan(), 0.0).reduce(Reduction::Sum);
        let edge = self.outputs_graph(edge);
        let change = (task.value_graph(outputs) - task.value_graph(edge)).unary(Unary::Abs);
        let error = task.error_graph(edge) + change + distance.cast(Element::F64) * growth(task);
        let largest = task.error(&[0.0, Regression::LARGEST_LOG]);
        error.clamp(0.0, largest).only_if((-distance).less(0.0), task.error_graph(outputs))
    }
}

fn growth(Regression { loss, scale, .. }: &Regression) -> f64 {
    // A count's unit is its mean, so a quarter of its range stands in for its deviation.
    GROWTH * if loss.is_logarithmic() { (scale.high - scale.low) / 4.0 } else { scale.unit }
}
