//! The training step, and what it is measured against. Each function returns work to time; the work returns the
//! floating-point operations that it did.

use std::hint::black_box;

use fearless_simd::{f32x16, prelude::*};
use ndarray::{Array, Array2, Dimension, Zip};

use crate::{
    Error, Result,
    encode::Encoder,
    frame::Column,
    math::{
        random::{Purpose, Stream},
        vector::{self, Fused, LANES, vectorised},
    },
    network::reference::Plain,
    parallel::Stop,
    source::Source,
    spec::{Choices, Dims, Job, Spec, ValidationRule},
    train::{Candidate, Design, Plan, Problem, Replica},
};

const BATCH: usize = 128;
const BATCHES: usize = 32;
const LEARNING_RATE: f64 = 0.001;

pub use vector::level_name;

/// Independent multiply-adds in registers: the most that a core can do.
pub fn peak() -> impl FnMut() -> f64 {
    #[inline(always)]
    fn chains<S: Simd, const N: usize>(simd: S) -> f64 {
        const TURNS: usize = 100_000;
        let [factor, addend] = black_box([0.5, 1.0]).map(|value| f32x16::splat(simd, value));
        let mut sums = black_box([addend; N]);
        for _ in 0..TURNS {
            for sum in &mut sums {
                *sum = sum.fma(factor, addend);
            }
        }
        black_box(sums);
        (2 * LANES * N * TURNS) as f64
    }
    #[inline(always)]
    fn filling_the_registers<S: Simd>(simd: S) -> f64 {
        if vector::is_wide::<S>() { chains::<S, 16>(simd) } else { chains::<S, 6>(simd) }
    }
    || vectorised!(simd => filling_the_registers(simd))
}

/// An epoch as a scan trains it, on raw inputs: shuffling, gathering, forward, backward and the optimiser.
pub fn kernels(dims: &str, activation: &str) -> Result<impl FnMut() -> f64 + use<>> {
    kernels_of("plain", dims, activation)
}

pub fn kernels_of(architecture: &str, dims: &str, activation: &str) -> Result<impl FnMut() -> f64 + use<>> {
    let plan = plan(architecture, dims, activation)?;
    let (mut replica, mut scratch, mut epoch) = (Replica::new(plan.first_weights(0), 0, 0), plan.scratch(0), 0.0);
    Ok(move || {
        epoch += 1.0;
        let ended = replica.advance(&plan, epoch, &mut scratch, &Stop::default());
        ended.map_or(0.0, |()| operations(&plan, plan.problem.folds[0].training.len()))
    })
}

/// The same network on `ndarray`'s `dot`, with plain Adam, on batches that are ready.
pub fn plain(dims: &str, activation: &str) -> Result<impl FnMut() -> f64 + use<>> {
    let plan = plan("plain", dims, activation)?;
    let mut network = Plain::<f32>::new(&plan.folds[0].network(plan.first_weights(0)));
    let samples = &plan.problem.dataset.samples;
    let cut = |matrix: &Array2<f32>| -> Vec<_> {
        matrix.axis_chunks_iter(ndarray::Axis(0), BATCH).map(|it| it.to_owned()).take(BATCHES).collect()
    };
    let (inputs, targets, weights) =
        (cut(&samples.inputs), cut(&samples.targets), Array2::from_elem((BATCH, 1), 1.0 / BATCH as f32));
    let mut moments: Vec<_> =
        network.layers.iter().map(|it| (it.weights.mapv(|_| [0.0; 2]), it.biases.mapv(|_| [0.0; 2]))).collect();
    Ok(move || {
        for (inputs, targets) in inputs.iter().zip(&targets) {
            let gradient = network.gradient(inputs, targets, &weights);
            for ((layer, gradient), moments) in network.layers.iter_mut().zip(gradient).zip(&mut moments) {
                adam(&mut layer.weights, &gradient.weights, &mut moments.0);
                adam(&mut layer.biases, &gradient.biases, &mut moments.1);
            }
        }
        operations(&plan, BATCH * BATCHES)
    })
}

fn adam<D: Dimension>(weights: &mut Array<f32, D>, gradient: &Array<f32, D>, moments: &mut Array<[f32; 2], D>) {
    Zip::from(weights).and(gradient).and(moments).for_each(|weight, &gradient, [mean, square]| {
        // The constants keep it clear of denormals, as the kernel is.
        *mean = 0.9 * *mean + 0.1 * gradient + 1e-20;
        *square = 0.99 * *square + 0.01 * gradient * gradient + 1e-18;
        *weight -= LEARNING_RATE as f32 * *mean / square.sqrt();
    });
}

/// The usual count: a multiply-add for each weight in each of the three products.
fn operations(plan: &Plan, rows: usize) -> f64 {
    6.0 * plan.weights() as f64 * rows as f64
}

fn plan(architecture: &str, dims: &str, activation: &str) -> Result<std::sync::Arc<Plan>> {
    let (dims, activation) = (dims.parse::<Dims>().map_err(Error::usage)?, activation.parse().map_err(Error::usage)?);
    let (mut stream, rows) = (Stream::new(0, Purpose::Resampling), 2 * BATCH * BATCHES);
    let mut input = |_| Column::numbers((0..rows).map(|_| stream.unit() * 2.0 - 1.0));
    let inputs = (0..dims.inputs).map(|place| (format!("x{place}"), input(place)));
    // One output is for two classes.
    let label = Column::categories((0..rows).map(|row| format!("c{}", row % dims.outputs.max(2))));
    let source = Source::Columns(inputs.chain([("label".to_owned(), label)]).collect());
    let choices = Choices { validation: Some(ValidationRule::Fraction(0.5)), batch: Some(BATCH), ..Choices::default() };
    let spec = Spec::new(&choices, Job::Train)?;
    let dataset = crate::split::load(&source, &Default::default(), &spec.split, &Stop::default())?;
    let task = Problem::task(&dataset, &spec, None)?;
    let problem = Problem::fitted(dataset.into(), spec, Encoder::raw(dims.inputs), task, None)?;
    let candidate = Candidate {
        seed: 0,
        design: Design { architecture: architecture.parse().map_err(Error::usage)?, ..Design::default() },
        dims,
        activation,
        density: 1.0,
        learning_rate: LEARNING_RATE,
        weight_decay: 0.01,
        bins: 0,
        lasso: 0.0,
    };
    Ok(Plan::new(&problem, candidate))
}
