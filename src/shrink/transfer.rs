//! The transfer set, which students learn from: real and synthetic rows, with the teacher's outputs as their targets.

use std::{borrow::Cow, collections::HashMap, sync::Arc};

use ndarray::Array2;

use super::{
    Distillation,
    oracle::{Blend, Oracle, relabel},
    synthetic::Mixer,
    terms::with_fewer_terms,
};
use crate::{
    Error, Result,
    encode::Slope,
    math::{
        logit,
        random::{Purpose, Stream},
    },
    network::{Architecture, View},
    parallel::Machine,
    schema::matrix,
    task::LossRows,
};

const PART_ROWS: usize = 1_024;
/// Bounds the memory of the synthetic rows of a wide table.
const MOST_CELLS: usize = 40_000_000;

pub struct TransferSet {
    pub distillation: Arc<Distillation>,
    /// Inputs and derived columns: the validation rows, the training rows, and then the synthetic ones.
    pub columns: Array2<f32>,
    targets: Array2<f32>,
    weights: Vec<f32>,
    validation: u32,
    real: u32,
}

#[derive(Default)]
struct Part {
    cells: Vec<f32>,
    targets: Vec<f32>,
    weights: Vec<f32>,
    blends: Vec<Blend>,
}

enum Job {
    Real(Vec<u32>),
    /// With its place among its like.
    Synthetic(u64),
}

impl TransferSet {
    pub fn new(
        distillation: Distillation,
        oracle: Option<Oracle<'_>>,
        synthetic: usize,
        seed: u64,
        machine: &Machine,
    ) -> Result<Self> {
        let (distillation, stop) = (Arc::new(distillation), machine.stop.clone());
        let (fold, width) =
            (&distillation.problem.folds[0], distillation.encoder.columns.len() + distillation.problem.task.outputs());
        let real = [&fold.held_out[..], &fold.training].concat();
        let synthetic = (0..synthetic.min(MOST_CELLS / width).div_ceil(PART_ROWS) as u64).map(Job::Synthetic);
        let jobs = real.chunks(PART_ROWS).map(|rows| Job::Real(rows.to_vec())).chain(synthetic).collect();
        let (shared, keeps_blends) = (Arc::clone(&distillation), oracle.is_some());
        let mut all = Part::default();
        for part in machine
            .workers
            .map_in_order(jobs, move |job| stop.check().and_then(|()| label(&shared, job, seed, keeps_blends)))?
        {
            all.cells.extend(part.cells);
            all.targets.extend(part.targets);
            all.weights.extend(part.weights);
            all.blends.extend(part.blends);
        }
        let (rows, validation) = (all.weights.len(), fold.held_out.len() as u32);
        let (columns, mut targets) = (matrix(rows, all.cells), matrix(rows, all.targets));
        oracle.map(|it| relabel(it, &all.blends, &distillation.problem.task, &mut targets)).transpose()?;
        Ok(Self { distillation, columns, targets, weights: all.weights, validation, real: real.len() as u32 })
    }

    /// The same rows and targets, for students whose scores of ragged inputs fit in so many weights.
    pub fn with_fewer_terms(&self, size: u64) -> Self {
        let Distillation { encoder, problem, .. } = &*self.distillation;
        let (fewer, mut columns) = (with_fewer_terms(encoder, &problem.dataset, size), self.columns.clone());
        for (column, (derived, _)) in
            (encoder.inputs()..).zip(fewer.derived.iter().zip(&encoder.derived)).filter(|it| it.1.0 != it.1.1)
        {
            let mut known = HashMap::new();
            for row in columns.rows_mut().into_iter().filter_map(|row| row.into_slice()) {
                let score = || derived.of_any(row, &problem.dataset.samples.inputs.ragged);
                row[column] = *known.entry(row[derived.inputs[0]].to_bits()).or_insert_with(score);
            }
        }
        let distillation = Arc::new(Distillation { encoder: fewer, ..Distillation::clone(&self.distillation) });
        Self { distillation, columns, targets: self.targets.clone(), weights: self.weights.clone(), ..*self }
    }

    /// Of a student's features. `None` unless some input is monotone.
    pub fn slopes(&self, architecture: &Architecture) -> Option<Vec<Slope>> {
        self.distillation.encoder.slopes(&self.distillation.problem.dataset.schema, &architecture.features)
    }

    /// The real training rows, and the synthetic ones.
    pub fn rows(&self) -> [usize; 2] {
        [(self.real - self.validation) as usize, self.weights.len() - self.real as usize]
    }

    /// Half the rows are real, or all that there are if none is synthetic.
    pub fn draw(&self, stream: &mut Stream, rows: &mut [u32]) {
        let [real, synthetic] = self.rows();
        let (first, rest) = rows.split_at_mut(if synthetic == 0 { rows.len() } else { rows.len() / 2 });
        first.fill_with(|| self.validation + stream.below(real) as u32);
        rest.fill_with(|| self.real + stream.below(synthetic) as u32);
    }

    pub fn of<'a>(&'a self, rows: &'a [u32]) -> LossRows<'a> {
        LossRows { targets: &self.targets, weights: &self.weights, rows, scale: 1.0 / rows.len() as f32 }
    }

    /// (validation rows, `width`), row-major.
    pub fn validation_outputs(&self, network: View<'_>, width: usize) -> Vec<f32> {
        network.outputs(&self.columns, &Vec::from_iter(0..self.validation), width)
    }

    /// How far a network is from the teacher on the validation rows, which no student learns from.
    pub fn distance(&self, network: View<'_>) -> f64 {
        let task = &self.distillation.problem.task;
        let outputs = self.validation_outputs(network, task.outputs());
        let targets = self.targets.as_slice().expect("targets are row-major").chunks(task.outputs());
        let rows = outputs.chunks(task.outputs()).zip(targets).zip(&self.weights);
        let sum: f64 =
            rows.map(|((outputs, targets), &weight)| task.soft_loss(outputs, targets) * f64::from(weight)).sum();
        if sum.is_finite() { sum / f64::from(self.validation) } else { f64::INFINITY }
    }
}

fn label(
    Distillation { teacher, problem, encoder, .. }: &Distillation,
    job: Job,
    seed: u64,
    keeps_blends: bool,
) -> Result<Part> {
    let (columns, mut cells, mut blends) = (problem.columns(0), Vec::new(), Vec::new());
    let mut keep = |rows: [u32; 2], shares: &[f32]| {
        blends.extend(keeps_blends.then(|| Blend {
            rows: rows.map(|row| problem.dataset.samples.origins[row as usize] - 1),
            shares: shares.to_vec(),
        }));
        rows[0]
    };
    let rows = match job {
        Job::Real(rows) => {
            rows.iter().for_each(|&row| cells.extend(columns.row(row as usize)));
            Vec::from_iter(rows.into_iter().map(|row| keep([row; 2], &[])))
        }
        Job::Synthetic(place) => {
            let mut stream = Stream::at(seed, Purpose::SyntheticRows, [place, 0]);
            // The validation rows of a timeline are the latest, which a student must not miss.
            let (fold, is_timed) =
                (&problem.folds[0], encoder.timeline().is_some() && problem.spec.split.time_column.is_some());
            let rows = if is_timed {
                Cow::Owned([&fold.training[..], &fold.held_out].concat())
            } else {
                Cow::Borrowed(&fold.training)
            };
            let mixer = Mixer::new(columns, &rows, &problem.encoder);
            let mut shares = vec![0.0; problem.encoder.inputs()];
            (0..PART_ROWS).map(|_| keep(mixer.add(&mut stream, &mut cells, &mut shares), &shares)).collect()
        }
    };
    let (mut part, width) = (matrix(rows.len(), cells), teacher.task.outputs());
    part.rows_mut().into_iter().filter_map(|row| row.into_slice()).for_each(|row| {
        teacher.encoder.hold_level(row);
        teacher.encoder.exposure().into_iter().for_each(|column| row[column] = 0.0);
    });
    let mut targets = teacher.outputs_of_columns(&part, width);
    if !targets.iter().all(|output| output.is_finite()) {
        return Err(Error::failure("the model has no score for some samples")
            .cure("An imported network cannot take missing or huge values: fill them in, or drop those rows."));
    }
    if teacher.task.is_imported() {
        targets.iter_mut().for_each(|score| *score = logit(score.clamp(1e-4, 1.0 - 1e-4).into()) as f32);
    }
    targets.chunks_mut(width).for_each(|outputs| problem.task.soften(outputs));
    let weights = rows
        .iter()
        .map(|&row| problem.dataset.samples.weights.as_ref().map_or(1.0, |_| problem.loss_weights[row as usize]));
    Ok(Part { cells: part.into_raw_vec_and_offset().0, targets, weights: weights.collect(), blends })
}
