//! A small network, with the part of its teacher's encoding that it still uses.

use std::cmp::Ordering;

use super::Lessons;
use crate::{
    Result,
    encode::{self, Encoder, Encoding, Feature, MOST_BINS},
    math::{
        Activation, Sorting,
        adam::{self, Moments, Step},
        random::Stream,
        vector::Lanes,
    },
    model::Model,
    network::{Network, Unit, Workspace},
    parallel::Stop,
};

const BATCH: usize = 256;
/// Pruning takes time by the cube of the features, so a wider table starts with the inputs that its teacher uses most.
const MOST_FEATURES: usize = 1_000;
const MOST_RAMPS: usize = 256;
const FIRST_BINS: usize = 24;
const WEIGHT_DECAY: f64 = 0.01;
const WARM_STEPS: f64 = 16.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Student {
    /// For each column of the teacher's encoder; `None` once it is dropped. Every knot bounds a ramp.
    pub encodings: Vec<Option<Encoding>>,
    pub layers: Vec<Vec<Unit>>,
}

impl Student {
    /// With all the columns and no layers yet.
    pub fn untrained(teacher: &Model, encoder: &Encoder) -> Self {
        let has_knots = |encoding: &&Encoding| matches!(encoding, Encoding::Number(it) if !it.knots.is_empty());
        let bins = (MOST_RAMPS / encoder.columns.iter().filter(has_knots).count().max(1)).min(FIRST_BINS);
        let encodings = encoder.columns.iter().map(|encoding| Some(encoding.with_bins(bins))).collect();
        let mut student = Self { encodings, layers: Vec::new() };

        let input_of = |column| encoder.input_of(column);
        let (mut uses, mut features) = (vec![0.0; encoder.inputs()], vec![0; encoder.inputs()]);
        student.features().iter().for_each(|feature| features[input_of(feature.column())] += 1);
        if features.iter().sum::<usize>() > MOST_FEATURES {
            for network in teacher.members.iter().map(|member| &member.network) {
                for unit in &network.units()[0] {
                    let edges = unit.weights.iter().zip(&network.architecture.features);
                    edges.for_each(|(weight, feature)| uses[input_of(feature.column())] += weight * weight);
                }
            }
            let mut order = Vec::from_iter(0..uses.len());
            order.order_by(|&a, &b| uses[b].partial_cmp(&uses[a]).unwrap_or(Ordering::Equal));
            let (mut taken, mut is_kept) = (0, vec![false; uses.len()]);
            for input in order {
                is_kept[input] = taken < MOST_FEATURES;
                taken += features[input];
            }
            (0..).zip(&mut student.encodings).for_each(|(column, it)| _ = it.take_if(|_| !is_kept[input_of(column)]));
        }
        student
    }

    /// With He's first weights, and ramps at zero.
    pub fn with_layers(&self, hidden: &[usize], activation: Activation, outputs: usize, stream: &mut Stream) -> Self {
        let features = self.features();
        let plain = features.iter().filter(|feature| !matches!(feature, Feature::Ramp { .. })).count();
        let (mut inputs, mut drawn, mut active) = (features.len(), plain, self.encodings.iter().flatten().count());
        let layers = hidden.iter().map(|&units| (units, activation, 2.0)).chain([(outputs, Activation::Linear, 0.5)]);
        let layers = layers.map(|(units, activation, gain)| {
            let bound = (3.0 * gain / active as f64).sqrt();
            let mut weight = |input| if input < drawn { (bound * (2.0 * stream.unit() - 1.0)) as f32 } else { 0.0 };
            let layer =
                (0..units).map(|_| Unit { activation, bias: 0.0, weights: (0..inputs).map(&mut weight).collect() });
            let layer = layer.collect();
            (inputs, drawn, active) = (units, units, units);
            layer
        });
        Self { encodings: self.encodings.clone(), layers: layers.collect() }
    }

    /// Its columns are the teacher's.
    pub fn features(&self) -> Vec<Feature> {
        encode::features((0..).zip(&self.encodings).filter_map(|(column, it)| Some((column, it.as_ref()?))), MOST_BINS)
    }

    pub fn network(&self) -> Network {
        Network::from_units(self.features(), &self.layers)
    }

    /// The `model_weights` of the model that it would be.
    pub fn weights(&self, encoder: &Encoder) -> u64 {
        let columns = (0..)
            .zip(&self.encodings)
            .filter_map(|(column, it)| Some(it.as_ref()?.numbers(true) + encoder.derivation(column)));
        (columns.sum::<usize>() + self.layers.iter().flatten().map(|unit| 1 + unit.weights.len()).sum::<usize>()) as u64
    }

    /// Whether it could have come from this encoder, so that training on from a stored one stays in bounds.
    pub fn suits(&self, encoder: &Encoder, outputs: usize) -> bool {
        let mut inputs = self.features().len();
        let fits = |units: &Vec<Unit>| {
            let inputs = std::mem::replace(&mut inputs, units.len());
            inputs > 0 && units.iter().all(|unit| unit.weights.len() == inputs)
        };
        self.encodings.len() == encoder.columns.len()
            && self.layers.iter().all(fits)
            && self.layers.last().map(Vec::len) == Some(outputs)
    }

    /// Trains with a fresh optimiser, whose rate falls to zero.
    pub fn learn(&mut self, lessons: &Lessons, steps: u64, rate: f64, stream: &mut Stream, stop: &Stop) -> Result<()> {
        let (mut network, mut rows) = (self.network(), [0; BATCH]);
        let lanes = network.parameters.len();
        let mut room = Workspace::new(&network.architecture, lessons.columns.ncols());
        let (mut gradient, mut average, mut moments) =
            (Lanes::zeros(lanes), Lanes::zeros(lanes), vec![Moments::default(); lanes]);
        for step in 1..=steps {
            stop.check()?;
            lessons.draw(stream, &mut rows);
            network.view().gradient(
                &mut room,
                &*lessons.course.problem.task,
                &lessons.columns,
                lessons.of(&rows),
                &mut gradient,
            );
            let rate = rate * (step as f64 / WARM_STEPS).min(1.0 - (step - 1) as f64 / steps as f64);
            let step = Step { kept: (1.0 - rate * WEIGHT_DECAY) as f32, ..Step::new(step, rate) };
            adam::update(step, &gradient, &mut moments, &mut network.parameters, &mut average);
        }
        // One that diverged goes on as it was.
        if network.is_finite() {
            self.layers = network.units();
        }
        Ok(())
    }
}
