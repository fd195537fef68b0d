//! The inputs that a student hardly uses. They go even when there is room for them, since each is a cost to its user.

use ndarray::Axis;

use super::{Student, TransferSet};
use crate::{Result, math::random::Stream, parallel::Stop, task::Figure};

const ROWS: usize = 2_048;
/// Shuffling them all may add this share to the loss, and dropping them adds about half as much.
const ALLOWANCE: f64 = 0.005;

impl Student {
    /// For each of the teacher's inputs.
    pub fn idle_inputs(&self, transfer: &TransferSet, stream: &mut Stream, stop: &Stop) -> Result<Vec<bool>> {
        let (problem, encoder, network) =
            (&transfer.distillation.problem, &transfer.distillation.encoder, &self.network);
        let (task, mut rows) = (&problem.task, [0; ROWS]);
        transfer.draw(stream, &mut rows);
        let (real, places) =
            (transfer.columns.select(Axis(0), &rows.map(|row| row as usize)), Vec::from_iter(0..ROWS as u32));
        let mut own = network.view().outputs(&real, &places, task.outputs());
        own.chunks_mut(task.outputs()).for_each(|outputs| task.soften(outputs));
        let loss = |columns: &_| {
            let outputs = network.view().outputs(columns, &places, task.outputs());
            outputs
                .chunks(task.outputs())
                .zip(own.chunks(task.outputs()))
                .map(|(outputs, own)| task.soft_loss(outputs, own))
                .sum::<f64>()
        };

        let (least, mut shuffled, mut rises) = (loss(&real), real.clone(), Vec::new());
        for input in (0..encoder.inputs()).filter(|&input| self.encodings[input].is_some()) {
            stop.check()?;
            let columns =
                || (0..encoder.columns.len()).filter(|&column| encoder.inputs_of(column).any(|it| it == input));
            columns().for_each(|column| {
                (0..ROWS).for_each(|row| shuffled[[row, column]] = real[[(row + 1) % ROWS, column]])
            });
            let cells = shuffled.as_slice_mut().expect("samples are row-major");
            cells.chunks_mut(encoder.columns.len()).for_each(|row| encoder.derive_joint(row));
            rises.push(((loss(&shuffled) - least) / ROWS as f64, input));
            columns().for_each(|column| shuffled.column_mut(column).assign(&real.column(column)));
        }
        rises.sort_by(|a, b| a.0.total_cmp(&b.0));
        rises.pop();

        let figures =
            task.figures(&transfer.validation_outputs(network.view(), task.scored_outputs()), &problem.truth, None);
        let (mut left, mut is_idle) =
            (figures.map_or(0.0, |it| ALLOWANCE * it.value(Figure::Loss)), vec![false; encoder.inputs()]);
        for (rise, input) in rises {
            left -= rise;
            is_idle[input] = left >= 0.0;
        }
        Ok(is_idle)
    }
}
