//! A small network, with the part of its teacher's encoding that it still uses.

use std::{cmp::Ordering, sync::Arc};

use super::Distillation;
use crate::{
    encode::{self, Encoder, Encoding, Feature, FeatureSpec, MOST_BINS},
    math::{Activation, random::Stream},
    network::{Architecture, Kind, Layer, Network, Unit},
    spec::TextEncoding,
};

/// Pruning takes time by the cube of the features, so a wider table starts with the inputs that its teacher uses most.
const MOST_FEATURES: usize = 1_000;
/// A small student has room for fewer.
const WEIGHTS_PER_FEATURE: usize = 10;
const MOST_RAMPS: usize = 256;
const FIRST_BINS: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Student {
    /// For each column of the teacher's encoder; `None` once it is dropped. Every knot bounds a bin.
    pub encodings: Vec<Option<Encoding>>,
    /// Plain, whatever the teacher's networks are. Its columns are the teacher's.
    pub network: Network,
}

impl Student {
    /// `None` unless each unit has a weight for each feature or unit before it.
    pub fn new(encodings: Vec<Option<Encoding>>, layers: &[Vec<Unit>]) -> Option<Self> {
        let features = features(&encodings);
        let widths = [features.len()].into_iter().chain(layers.iter().map(Vec::len));
        let fits =
            |(units, inputs): (&Vec<Unit>, usize)| inputs > 0 && units.iter().all(|it| it.weights.len() == inputs);
        (!layers.is_empty() && layers.iter().zip(widths).all(fits))
            .then(|| Self { network: Network::from_units(features, Kind::PLAIN, layers), encodings })
    }

    pub fn architecture(
        encodings: &[Option<Encoding>],
        hidden: impl Iterator<Item = Vec<Activation>>,
        outputs: usize,
    ) -> Architecture {
        let layers = hidden.chain([vec![Activation::Linear; outputs]]);
        Architecture::new(features(encodings), Kind::PLAIN, layers.collect())
    }

    pub fn random(encodings: &[Option<Encoding>], architecture: Architecture, stream: &mut Stream) -> Self {
        let bound = |layer: &Layer, inputs: usize| (3.0 * layer.gain() / inputs as f64).sqrt();
        let network = Network::random(Arc::new(architecture), encodings.iter().flatten().count(), stream, bound);
        Self { encodings: encodings.to_vec(), network }
    }

    /// Those that every student starts with.
    pub fn first_encodings(
        Distillation { teacher, encoder, is_integer, .. }: &Distillation,
        size: u64,
    ) -> Vec<Option<Encoding>> {
        let has_knots = |encoding: &&Encoding| matches!(encoding, Encoding::Number(it) if !it.knots.is_empty());
        // The generated columns of one fold stand for those of all.
        let spec =
            FeatureSpec { generated: encoder.feature_set(), text: TextEncoding::Terms, ..FeatureSpec::default() };
        let bins =
            (MOST_RAMPS / encoder.columns_in(spec).map(|it| it.1).filter(has_knots).count().max(1)).min(FIRST_BINS);
        let mut encodings = vec![None; encoder.columns.len()];
        encoder.columns_in(spec).for_each(|(column, encoding)| encodings[column] = Some(encoding.with_bins(bins)));
        if let Some((column, _)) = encoder.trend().filter(|(_, trend)| !trend.grows()) {
            encodings[column] = None;
        }

        if *is_integer {
            super::integers::keep_taken(&mut encodings, &teacher.schema);
        }
        let (mut uses, mut counts) = (vec![0.0; encoder.inputs()], vec![0; encoder.inputs()]);
        features(&encodings).iter().flat_map(|it| encoder.inputs_of(it.column())).for_each(|input| counts[input] += 1);
        if counts.iter().sum::<usize>() > MOST_FEATURES {
            for network in teacher.members.iter().map(|member| &member.network) {
                for unit in &network.units()[0] {
                    for (weight, feature) in unit.weights.iter().zip(&network.architecture.features) {
                        encoder.inputs_of(feature.column()).for_each(|input| uses[input] += weight * weight);
                    }
                }
            }
            let mut order = Vec::from_iter(0..uses.len());
            order.sort_by(|&a, &b| uses[b].partial_cmp(&uses[a]).unwrap_or(Ordering::Equal));
            let most = (size as usize / WEIGHTS_PER_FEATURE).clamp(MOST_FEATURES / 10, MOST_FEATURES);
            let (mut taken, mut is_kept) = (0, vec![false; uses.len()]);
            for input in order {
                is_kept[input] = taken < most || teacher.schema.exposure() == Some(input);
                taken += counts[input];
            }
            (0..)
                .zip(&mut encodings)
                .for_each(|(column, it)| _ = it.take_if(|_| encoder.inputs_of(column).any(|input| !is_kept[input])));
        }
        encodings
    }

    /// The `model_weights` of the model that it would be.
    pub fn weights(&self, encoder: &Encoder) -> u64 {
        let columns = (0..)
            .zip(&self.encodings)
            .filter_map(|(column, it)| Some(it.as_ref()?.numbers(true) + encoder.derivation(column)));
        columns.sum::<usize>() as u64 + self.network.architecture.weights(1.0)
    }

    /// Whether it could have come from this encoder, so that training on from a stored one stays in bounds.
    pub fn suits(&self, encoder: &Encoder, outputs: usize) -> bool {
        self.encodings.len() == encoder.columns.len() && self.network.architecture.outputs() == outputs
    }
}

fn features(encodings: &[Option<Encoding>]) -> Vec<Feature> {
    encode::features((0..).zip(encodings).filter_map(|(column, it)| Some((column, it.as_ref()?))), MOST_BINS, false)
}
