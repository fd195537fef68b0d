//! Students of several shapes go down through the sizes side by side, and the nearest to the teacher stands for each.

use std::sync::Arc;

use super::{Distillation, Oracle, Shrunk, Student, TransferSet, schedule::DistillSchedule};
use crate::{
    Error, Result,
    encode::Encoding,
    math::{
        Activation,
        random::{Purpose, Stream},
    },
    model::Model,
    network::{Network, Slopes, monotone_units},
    parallel::Machine,
    text::count,
};

/// Hidden layers, as shares of the first one's width, and their activation.
const SHAPES: [(&[f64], Activation); 5] = [
    (&[1.0, 0.75], Activation::Relu),
    (&[1.0, 0.75, 0.5], Activation::Swish),
    (&[], Activation::Linear),
    (&[1.0, 0.75, 0.5], Activation::Relu),
    (&[1.0], Activation::Swish),
];
/// A frontier has many sizes to fill, so it races only the first shapes, and for less long.
const FRONTIER_SHAPES: usize = 3;
const FRONTIER: [u64; 9] = [100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000];
const WIDEST: usize = 384;
/// The share of its weights that a student keeps before it trains again.
const KEPT: f64 = 0.65;
/// For an untrained student, and after that.
const RATES: [f64; 2] = [0.02, 0.01];
/// The winner's last training, in stages.
const FINAL_STAGES: u64 = 6;

#[derive(Clone, Copy, Debug)]
pub enum Sizes {
    /// The most `model_weights`.
    One(u64),
    /// From about 100 up, but to no more than this.
    Frontier(u64),
}

/// The most bytes that a model may take, and what it takes.
#[derive(Clone, Copy)]
pub struct ByteLimit(pub u64, pub fn(&Model) -> Result<usize>);

/// One student's way to one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stage {
    pub shape: usize,
    pub size: u64,
    /// Whether it is the longer training of the student that won.
    pub is_final: bool,
}

/// Hears of all that is finished, and may know some of it from an earlier run.
pub trait Journal {
    fn recall(&self, stage: Stage) -> Option<Student>;
    fn record(&self, stage: Stage, student: &Student, is_recalled: bool);
    fn finished(&self, shrunk: &Shrunk);
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// From random weights.
    First,
    Next,
    Final,
}

pub struct Race {
    pub transfer: Arc<TransferSet>,
    /// Falling.
    pub sizes: Vec<u64>,
    shapes: usize,
    seed: u64,
    /// The steps of a stage.
    steps: u64,
    is_frontier: bool,
}

impl Race {
    pub fn new(
        distillation: Distillation,
        oracle: Option<Oracle<'_>>,
        sizes: Sizes,
        seed: u64,
        machine: &Machine,
    ) -> Result<Self> {
        let (rows, outputs) =
            (distillation.problem.folds[0].training.len(), distillation.problem.task.outputs() as u64);
        // The outputs of one scaled number, or of a date's.
        let least = 2 * outputs + 9;
        let is_frontier = matches!(sizes, Sizes::Frontier(_));
        let sizes = match sizes {
            Sizes::One(most) | Sizes::Frontier(most) if most < least => {
                return Err(Error::usage(format!("no model of this label fits --max-weights {most}"))
                    .cure(format!("Give at least {}.", count(least))));
            }
            Sizes::One(most) => vec![most],
            Sizes::Frontier(most) => {
                let sizes: Vec<u64> = FRONTIER.into_iter().rev().filter(|size| (least..=most).contains(size)).collect();
                if sizes.is_empty() { vec![most] } else { sizes }
            }
        };
        let (synthetic, steps) = match is_frontier {
            true => ((5 * rows).clamp(20_000, 60_000), (rows as u64 / 4).clamp(1_300, 4_000)),
            // With hundreds of classes a step is slow, and few rows do not repay so many.
            false => (
                (5 * rows).clamp(200_000, 300_000),
                (distillation.problem.spec.recipe.student_output_steps / outputs).max(rows as u64 / 8).min(2_500),
            ),
        };
        let shapes = if is_frontier { FRONTIER_SHAPES } else { SHAPES.len() };
        Ok(Self {
            transfer: Arc::new(TransferSet::new(distillation, oracle, synthetic, seed, machine)?),
            sizes,
            shapes,
            seed,
            steps,
            is_frontier,
        })
    }

    /// How many stages the journal will hear of.
    pub fn stages(&self) -> usize {
        self.sizes.len() * self.shapes + usize::from(!self.is_frontier)
    }

    /// The smallest first.
    pub fn run(&self, machine: &Machine, limit: Option<ByteLimit>, journal: &impl Journal) -> Result<Vec<Shrunk>> {
        let has_terms = self.transfer.distillation.encoder.bag_features().next().is_some();
        let (mut found, mut field, mut transfer) = (Vec::<Shrunk>::new(), Vec::new(), Arc::clone(&self.transfer));
        let (mut sizes, mut excess) = (Vec::from_iter(self.sizes.iter().rev().copied()), None);
        while let Some(size) = sizes.pop() {
            // Students cannot prune terms, so with those each size starts afresh.
            let is_first = has_terms || field.is_empty();
            if has_terms {
                transfer = Arc::new(self.transfer.with_fewer_terms(size));
            }
            let distillation = &transfer.distillation;
            if is_first {
                let encodings = Student::first_encodings(distillation, size);
                field = (0..self.shapes).map(|shape| (shape, self.first(&encodings, shape, size))).collect();
            }
            field = self.advance(
                (&transfer, field),
                size,
                if is_first { Step::First } else { Step::Next },
                machine,
                journal,
            )?;
            let fitting = field.iter().filter(|(_, student)| student.weights(&distillation.encoder) <= size);
            let distances = fitting.map(|entrant| (transfer.distance(entrant.1.network.view()), entrant));
            let Some((_, winner)) = distances.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            let mut shrunk = Shrunk::new(&transfer, &winner.1)?;
            if let Some(ByteLimit(most, bytes)) = limit
                && let bytes = bytes(&shrunk.model)? as u64
                && bytes > most
            {
                // Names and tables take bytes that no count of weights foresees.
                let weights = shrunk.model.stored_weights().min(size);
                sizes.extend(
                    (!self.is_frontier)
                        .then_some((weights * most / bytes * 49 / 50).max(1))
                        .filter(|&less| less < size),
                );
                excess = Some(bytes);
                continue;
            }
            if !self.is_frontier {
                journal.finished(&shrunk);
                let trained = self.advance((&transfer, vec![winner.clone()]), size, Step::Final, machine, journal)?;
                shrunk = Shrunk::new(&transfer, &trained[0].1)?;
            }
            // A student that was small enough already would come twice.
            if found.last().is_none_or(|larger| larger.model.stored_weights() > shrunk.model.stored_weights()) {
                journal.finished(&shrunk);
                found.push(shrunk);
            }
        }
        if let (true, Some(bytes)) = (found.is_empty(), excess) {
            return Err(
                Error::failure(format!("the smallest student has {} bytes", count(bytes))).cure("Raise --max-bytes.")
            );
        }
        if found.is_empty() {
            let least = field
                .iter()
                .map(|(_, student)| student.weights(&transfer.distillation.encoder))
                .min()
                .unwrap_or_default();
            return Err(Error::failure(format!("the smallest student has {} weights", count(least)))
                .cure("Raise --max-weights."));
        }
        found.reverse();
        Ok(found)
    }

    /// Larger than the first size, so that pruning has a choice. A limit beyond the teacher's own size is not used up.
    fn first(&self, encodings: &[Option<Encoding>], shape: usize, size: u64) -> Student {
        let (distillation, (shares, activation)) = (&self.transfer.distillation, SHAPES[shape]);
        let activation = if distillation.is_integer { Activation::Relu } else { activation };
        let size = size.min(distillation.teacher.stored_weights()) as f64;
        let wanted = (if self.is_frontier { 1.4 } else { 2.0 } * size).max(size + 8_000.0);
        let architecture = |width: usize| {
            let hidden = shares.iter().map(|share| {
                monotone_units(&distillation.problem.dataset.schema, vec![activation; (width as f64 * share) as usize])
            });
            Student::architecture(encodings, hidden, distillation.problem.task.outputs())
        };
        let width =
            (32..WIDEST).step_by(16).find(|&it| architecture(it).weights(1.0) as f64 >= wanted).unwrap_or(WIDEST);
        let mut student = Student::random(
            encodings,
            architecture(width),
            &mut Stream::at(self.seed, Purpose::Weights, [shape as u64, 0]),
        );
        let Network { architecture, parameters } = &mut student.network;
        self.transfer
            .slopes(architecture)
            .into_iter()
            .for_each(|it| Slopes::drawn(it, architecture).bounds(architecture).reflect(parameters));
        student
    }

    fn advance(
        &self,
        (transfer, field): (&Arc<TransferSet>, Vec<(usize, Student)>),
        size: u64,
        step: Step,
        machine: &Machine,
        journal: &impl Journal,
    ) -> Result<Vec<(usize, Student)>> {
        let (is_first, is_final) = (step == Step::First, step == Step::Final);
        let (distillation, stage) = (&transfer.distillation, move |shape| Stage { shape, size, is_final });
        let (mut done, mut waiting) = (Vec::new(), Vec::new());
        for (shape, student) in field {
            match journal
                .recall(stage(shape))
                .filter(|it| it.suits(&distillation.encoder, distillation.problem.task.outputs()))
            {
                Some(student) => done.push((shape, student)),
                None => waiting.push((shape, student)),
            }
        }
        done.iter().for_each(|(shape, student)| journal.record(stage(*shape), student, true));
        let (transfer, stop, seed, steps) = (Arc::clone(transfer), machine.stop.clone(), self.seed, self.steps);
        let jobs = machine.workers.submit(waiting, move |(shape, mut student): (usize, Student)| {
            let stream = &mut Stream::at(seed, Purpose::RowOrder, [2 * shape as u64 + u64::from(is_final), size]);
            let weights = |student: &Student| student.weights(&transfer.distillation.encoder);
            let schedule = |steps, rate| DistillSchedule { transfer: &transfer, steps, rate };
            if is_final {
                schedule(FINAL_STAGES * steps, RATES[1]).train(&mut student, stream, &stop)?;
                return Ok((shape, student));
            }
            if is_first {
                schedule(steps, RATES[0]).train(&mut student, stream, &stop)?;
            }
            let mut before = u64::MAX;
            while before == u64::MAX || (size + 1..before).contains(&weights(&student)) {
                before = weights(&student);
                let most = ((before as f64 * KEPT) as u64).max(size);
                student.prune(&transfer, [most, size], stream, &stop)?;
                let steps = if weights(&student) <= size { steps } else { steps / 4 };
                schedule(steps, RATES[1]).train(&mut student, stream, &stop)?;
            }
            Ok((shape, student))
        });
        done.extend(jobs.gather(|(shape, student)| {
            journal.record(stage(*shape), student, false);
            Ok(())
        })?);
        done.sort_by_key(|&(shape, _)| shape);
        Ok(done)
    }
}
