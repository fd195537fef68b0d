//! The draw of a candidate from the space.

use std::str::FromStr;

use super::{Candidate, Problem};
use crate::{
    Error, Result,
    encode::{Feature, FeatureSet},
    math::random::{Purpose, Stream},
    network::Kind,
    spec::{Dims, Shape, Space, Span},
    text::{count, quoted, significant},
};

/// Ramps beyond this many slow a network more than they help it, so wide tables get fewer bins.
const MOST_RAMPS: usize = 256;

/// What the names in `--architectures` and `--features` stand for.
#[derive(Clone)]
pub struct Designs {
    architectures: Vec<Kind>,
    features: Vec<FeatureSet>,
}

impl Designs {
    pub fn of(space: &Space) -> Result<Self> {
        fn each<T: FromStr<Err = String>>(flag: &str, names: &[String]) -> Result<Vec<T>> {
            let parse =
                |name: &String| name.parse().map_err(|why| Error::usage(format!("--{flag} {}: {why}", quoted(name))));
            names.iter().map(parse).collect()
        }
        Ok(Self {
            architectures: each("architectures", &space.architectures)?,
            features: each("features", &space.features)?,
        })
    }

    /// All that any candidate may take.
    pub fn all_features(&self) -> FeatureSet {
        self.features.iter().copied().collect()
    }
}

impl Problem {
    /// Refuses a space with a corner that cannot be built on these samples.
    pub fn check_space(&self) -> Result<()> {
        let Designs { architectures, features } = &self.designs;
        architectures.iter().try_for_each(|&kind| features.iter().try_for_each(|&set| self.check_design(kind, set)))
    }

    fn check_design(&self, architecture: Kind, features: FeatureSet) -> Result<()> {
        let space = &self.spec.space;
        if let Shape::Between { min, max } = &space.shape {
            [min, max].into_iter().try_for_each(|dims| dims.check_ends(self.dims(dims.hidden.clone())))?;
        }
        let corner = |end: fn(Span<f64>) -> f64, bins| Candidate {
            density: end(space.density),
            learning_rate: end(space.learning_rate),
            weight_decay: end(space.weight_decay),
            bins,
            lasso: end(space.lasso),
            dims: self.dims(space.shape.largest()),
            seed: 0,
            architecture,
            features,
            activation: space.activations[0],
        };
        corner(|span| span.low, space.bins.low).check(self)?;
        let largest = corner(|span| span.high, space.bins.high);
        Candidate { dims: Dims { hidden: Vec::new(), ..largest.dims }, ..largest }.check(self)?;
        largest.dims.check_size(self.encoder.features(self.affordable(largest.bins, features), features).len())?;
        match space.max_weights.map(|most| (most, self.shrunk(largest).weights(self))) {
            Some((most, least)) if least > most => Err(Error::usage(format!(
                "no network fits --max-weights {most}: the smallest of this space has {} weights",
                count(least)
            ))
            .cure("Raise --max-weights, or allow fewer layers (down to --layers 0), narrower ones or fewer inputs.")),
            _ => Ok(()),
        }
    }

    /// The space must have passed [`Problem::check_space`].
    pub fn candidate(&self, seed: u64) -> Candidate {
        let (space, stream) = (&self.spec.space, |purpose| Stream::new(seed, purpose));
        let Designs { architectures, features } = &self.designs;
        let architecture = architectures[stream(Purpose::Architecture).below(architectures.len())];
        let features = features[stream(Purpose::Features).below(features.len())];
        let Some(preset) = self.spec.recipe.preset(seed).map(|place| self.spec.recipe.portfolio[place]) else {
            let real = |span: Span<f64>, purpose| span.clamp(significant(draw(span, &mut stream(purpose)), 3));
            let bins = real(Span { low: space.bins.low as f64, high: space.bins.high as f64 }, Purpose::Bins);
            return self.shrunk(Candidate {
                seed,
                architecture,
                features,
                dims: self.dims(space.shape.draw(&mut stream(Purpose::Shape))),
                activation: space.activations[stream(Purpose::Activation).below(space.activations.len())],
                density: real(space.density, Purpose::Density),
                learning_rate: real(space.learning_rate, Purpose::LearningRate),
                weight_decay: real(space.weight_decay, Purpose::WeightDecay),
                bins: self.affordable(bins.round() as usize, features),
                lasso: real(space.lasso, Purpose::Lasso),
            });
        };
        self.shrunk(Candidate {
            seed,
            architecture,
            features,
            dims: self.dims(space.shape.nearest(preset)),
            activation: Some(preset.activation)
                .filter(|it| space.activations.contains(it))
                .unwrap_or(space.activations[0]),
            density: space.density.clamp(1.0),
            learning_rate: space.learning_rate.clamp(preset.learning_rate),
            weight_decay: space.weight_decay.clamp(preset.weight_decay),
            bins: self.affordable(preset.bins, features),
            lasso: space.lasso.clamp(preset.lasso),
        })
    }

    fn affordable(&self, bins: usize, features: FeatureSet) -> usize {
        let is_ramp = |feature: &&Feature| matches!(feature, Feature::PiecewiseLinear { .. });
        let binned_columns = self.encoder.features(1, features).iter().filter(is_ramp).count();
        let bins = bins.min(MOST_RAMPS.checked_div(binned_columns).unwrap_or(0));
        // A single ramp only repeats the scaled value.
        self.spec.space.bins.clamp(if bins == 1 { 0 } else { bins })
    }

    /// Gives up bins, then width, then depth, until the network is within `--max-weights`.
    fn shrunk(&self, mut candidate: Candidate) -> Candidate {
        let space = &self.spec.space;
        let Some(most) = space.max_weights else { return candidate };
        while candidate.weights(self) > most && candidate.bins > space.bins.low {
            candidate.bins = self.affordable(candidate.bins / 2, candidate.features);
        }
        while candidate.weights(self) > most && space.shape.shrink(&mut candidate.dims.hidden) {}
        candidate
    }
}

/// Log-uniform. A range from 0 gives 0 one time in three, and otherwise a value from its top decade.
fn draw(span: Span<f64>, stream: &mut Stream) -> f64 {
    match span {
        Span { low: 0.0, high } if high == 0.0 || stream.below(3) == 0 => 0.0,
        Span { low: 0.0, high } => stream.log_uniform(high / 10.0, high),
        Span { low, high } => stream.log_uniform(low, high),
    }
}
