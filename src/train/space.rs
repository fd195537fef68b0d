//! The networks that seeds can name, and the draw of one.

use std::fmt;

use super::{Candidate, Dims, Problem, Shape, Units};
use crate::{
    Error, Result,
    encode::Feature,
    math::random::{Purpose, Stream},
    network::Activation,
    text::{count, significant},
};

/// Ramps beyond this many slow a network more than they help it, so wide tables get fewer bins.
const MOST_RAMPS: usize = 256;

/// A range with both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span<T> {
    pub low: T,
    pub high: T,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Space {
    pub shape: Shape,
    pub activations: Vec<Units>,
    pub density: Span<f64>,
    pub learning_rate: Span<f64>,
    pub weight_decay: Span<f64>,
    pub bins: Span<usize>,
    pub lasso: Span<f64>,
    pub max_weights: Option<u64>,
}

impl Default for Space {
    fn default() -> Self {
        // Listed twice, so that half the field has it.
        let swish = Units::All(Activation::Swish);
        Self {
            shape: Shape::Drawn { layers: None, width: None },
            activations: vec![swish, swish, Units::All(Activation::Relu), Units::Mixed],
            density: Span { low: 1.0, high: 1.0 },
            learning_rate: Span { low: 0.005, high: 0.02 },
            weight_decay: Span { low: 0.003, high: 0.05 },
            bins: Span { low: 0, high: 32 },
            lasso: Span { low: 0.005, high: 0.3 },
            max_weights: None,
        }
    }
}

impl Space {
    /// What can be checked before any samples are read.
    pub fn check(&self) -> Result<()> {
        let reals = [self.density, self.learning_rate, self.weight_decay, self.lasso];
        if self.activations.is_empty() || self.bins.low > self.bins.high || !reals.iter().all(|it| it.low <= it.high) {
            return Err(Error::usage(format!("no network fits {self}")).cure("Write each range as LOW..HIGH."));
        }
        self.shape.check()
    }

    /// Refuses a space with a corner that cannot be built on these samples.
    pub fn check_on(&self, problem: &Problem) -> Result<()> {
        self.check()?;
        let (schema, encoder) = (&problem.dataset.schema, &problem.encoder);
        self.shape.check_ends(schema)?;
        let corner = |end: fn(Span<f64>) -> f64, bins| Candidate {
            density: end(self.density),
            learning_rate: end(self.learning_rate),
            weight_decay: end(self.weight_decay),
            bins,
            lasso: end(self.lasso),
            dims: Dims { inputs: schema.inputs.len(), hidden: self.shape.largest(), outputs: schema.outputs() },
            seed: 0,
            activation: self.activations[0],
        };
        corner(|span| span.low, self.bins.low).check(schema, encoder)?;
        let largest = corner(|span| span.high, self.bins.high);
        Candidate { dims: Dims { hidden: Vec::new(), ..largest.dims.clone() }, ..largest.clone() }
            .check(schema, encoder)?;
        largest.dims.check_size(encoder.features(self.affordable(largest.bins, problem)).len())?;
        match (self.max_weights, self.shrunk(largest, problem).weights(encoder)) {
            (Some(most), least) if least > most => Err(Error::usage(format!(
                "no network fits --max-weights {most}: the smallest of this space has {} weights",
                count(least)
            ))
            .cure("Raise --max-weights, or allow fewer layers (down to --layers 0), narrower ones or fewer inputs.")),
            _ => Ok(()),
        }
    }

    /// The space must have passed [`Space::check_on`].
    pub fn candidate(&self, seed: u64, problem: &Problem) -> Candidate {
        let stream = |purpose| Stream::new(seed, purpose);
        let real = |span: Span<f64>, purpose, standard: f64| match seed {
            0 => span.clamp(standard),
            _ => span.clamp(significant(span.draw(&mut stream(purpose)), 3)),
        };
        let relu = Units::All(Activation::Relu);
        let (hidden, activation) = match seed {
            0 => (self.shape.standard(), if self.activations.contains(&relu) { relu } else { self.activations[0] }),
            _ => (
                self.shape.draw(&mut stream(Purpose::Shape)),
                self.activations[stream(Purpose::Activation).below(self.activations.len())],
            ),
        };
        let bins = real(Span { low: self.bins.low as f64, high: self.bins.high as f64 }, Purpose::Bins, 0.0);
        let schema = &problem.dataset.schema;
        let drawn = Candidate {
            seed,
            dims: Dims { inputs: schema.inputs.len(), hidden, outputs: schema.outputs() },
            activation,
            density: real(self.density, Purpose::Density, 1.0),
            learning_rate: real(self.learning_rate, Purpose::LearningRate, 0.008),
            weight_decay: real(self.weight_decay, Purpose::WeightDecay, 0.02),
            bins: self.affordable(bins.round() as usize, problem),
            lasso: real(self.lasso, Purpose::Lasso, 0.02),
        };
        self.shrunk(drawn, problem)
    }

    fn affordable(&self, bins: usize, problem: &Problem) -> usize {
        let is_ramp = |feature: &&Feature| matches!(feature, Feature::Ramp { .. });
        let binned_columns = problem.encoder.features(1).iter().filter(is_ramp).count();
        let bins = bins.min(MOST_RAMPS.checked_div(binned_columns).unwrap_or(0));
        // A single ramp only repeats the scaled value.
        self.bins.clamp(if bins == 1 { 0 } else { bins })
    }

    /// Gives up bins, then width, then depth, until the network is within `--max-weights`.
    fn shrunk(&self, mut candidate: Candidate, problem: &Problem) -> Candidate {
        let Some(most) = self.max_weights else { return candidate };
        while candidate.weights(&problem.encoder) > most && candidate.bins > self.bins.low {
            candidate.bins = self.affordable(candidate.bins / 2, problem);
        }
        let features = problem.encoder.features(candidate.bins).len();
        while candidate.dims.weights(features, candidate.density) > most
            && self.shape.shrink(&mut candidate.dims.hidden)
        {}
        candidate
    }
}

/// As flags.
impl fmt::Display for Space {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { shape, density, learning_rate, weight_decay, bins, lasso, .. } = self;
        let activations: Vec<String> = self.activations.iter().map(Units::to_string).collect();
        write!(out, "{shape} --activations {} --density {density}", activations.join(","))?;
        write!(out, " --learning-rate {learning_rate} --weight-decay {weight_decay}")?;
        write!(out, " --bins {bins} --lasso {lasso}")?;
        self.max_weights.iter().try_for_each(|most| write!(out, " --max-weights {most}"))
    }
}

impl<T: Copy + PartialOrd> Span<T> {
    pub fn clamp(self, value: T) -> T {
        match value {
            value if value < self.low => self.low,
            value if value > self.high => self.high,
            value => value,
        }
    }
}

impl Span<f64> {
    /// Log-uniform. A range from 0 gives 0 one time in three, and otherwise a value from its top decade.
    fn draw(self, stream: &mut Stream) -> f64 {
        match self {
            Self { low: 0.0, high } if high == 0.0 || stream.below(3) == 0 => 0.0,
            Self { low: 0.0, high } => stream.log_uniform(high / 10.0, high),
            Self { low, high } => stream.log_uniform(low, high),
        }
    }
}

impl<T: fmt::Display + PartialEq> fmt::Display for Span<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.low == self.high { self.low.fmt(out) } else { write!(out, "{}..{}", self.low, self.high) }
    }
}
