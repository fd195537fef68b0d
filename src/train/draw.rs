//! The draw of a candidate from the space.

use std::str::FromStr;

use super::{Candidate, Design, Problem, design::Power};
use crate::{
    Error, Result,
    encode::{FeatureSet, FeatureSpec},
    math::random::{Purpose, Stream},
    network::Kind,
    spec::{Dims, Embedding, LabelTransform, Loss, Preset, Shape, Space, Span, TextEncoding},
    text::{count, quoted, significant},
};

/// Ramps beyond this many slow a network more than they help it, so wide tables get fewer bins.
const MOST_RAMPS: usize = 256;
const TWEEDIE_POWERS: [f64; 5] = [1.1, 1.3, 1.5, 1.7, 1.9];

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
        let (Designs { architectures, features }, label_transform) = (&self.designs, self.label_transforms()[0]);
        let design = |architecture, features| Design { architecture, features, label_transform, ..Design::default() };
        architectures
            .iter()
            .try_for_each(|&kind| features.iter().try_for_each(|&set| self.check_design(design(kind, set))))
    }

    /// Those of the space that suit the label, if any does.
    fn label_transforms(&self) -> Vec<LabelTransform> {
        let all = &self.spec.space.label_transforms;
        let is_refused =
            !(self.task.takes_log_link() && self.encoder.allows_log_link()) && all.contains(&LabelTransform::None);
        if is_refused { vec![LabelTransform::None] } else { all.clone() }
    }

    /// Those of the space that suit the table.
    fn text_encodings(&self) -> Vec<TextEncoding> {
        let suited = |&it: &TextEncoding| match (self.dataset.schema.ragged_inputs().next(), it) {
            (None, _) => TextEncoding::None,
            (_, TextEncoding::None) => TextEncoding::Linear,
            _ => it,
        };
        self.spec.space.text_encodings.iter().map(suited).collect()
    }

    fn check_design(&self, design: Design) -> Result<()> {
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
            design,
            activation: space.activations[0],
        };
        corner(|span| span.low, space.bins.low).check(self)?;
        let largest = corner(|span| span.high, space.bins.high);
        Candidate { dims: Dims { hidden: Vec::new(), ..largest.dims }, ..largest }.check(self)?;
        largest.dims.check_size(
            Candidate { bins: self.affordable(largest.bins, design.features), ..largest.clone() }.inputs(self).len(),
        )?;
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
        let preset = self.spec.recipe.preset(seed).map(|place| self.spec.recipe.portfolio[place]);
        let design = self.design(seed, preset);
        let has_bins = design.embedding != Embedding::None;
        let affordable = |bins| if has_bins { self.affordable(bins, design.features) } else { 0 };
        let Some(preset) = preset else {
            let real = |span: Span<f64>, purpose| span.clamp(significant(draw(span, &mut stream(purpose)), 3));
            // Where `none` is an embedding to draw, a range from 0 need not give 0 as well.
            let (low, high) = (space.bins.low as f64, space.bins.high as f64);
            let low = if low == 0.0 && space.embeddings.contains(&Embedding::None) {
                (high / 8.0).max(high.min(2.0))
            } else {
                low
            };
            let bins = real(Span { low, high }, Purpose::Bins);
            return self.shrunk(Candidate {
                seed,
                design,
                dims: self.dims(space.shape.draw(&mut stream(Purpose::Shape))),
                activation: space.activations[stream(Purpose::Activation).below(space.activations.len())],
                density: real(space.density, Purpose::Density),
                learning_rate: real(space.learning_rate, Purpose::LearningRate),
                weight_decay: real(space.weight_decay, Purpose::WeightDecay),
                bins: affordable(bins.round() as usize),
                lasso: real(space.lasso, Purpose::Lasso),
            });
        };
        self.shrunk(Candidate {
            seed,
            design,
            dims: self.dims(space.shape.nearest(preset)),
            activation: Some(preset.activation)
                .filter(|it| space.activations.contains(it))
                .unwrap_or(space.activations[0]),
            density: space.density.clamp(1.0),
            learning_rate: space.learning_rate.clamp(preset.learning_rate),
            weight_decay: space.weight_decay.clamp(preset.weight_decay),
            bins: affordable(preset.bins),
            lasso: space.lasso.clamp(preset.lasso),
        })
    }

    /// A preset keeps each of its choices that the space has.
    fn design(&self, seed: u64, preset: Option<Preset>) -> Design {
        fn pick<T: Copy + PartialEq>(list: &[T], wanted: Option<T>, mut stream: Stream) -> T {
            wanted.filter(|it| list.contains(it)).unwrap_or(list[stream.below(list.len())])
        }
        let (space, stream) = (&self.spec.space, |purpose| Stream::new(seed, purpose));
        // Bins that were asked for are not drawn away.
        let mut embeddings = space.embeddings.clone();
        embeddings.retain(|&it| {
            it != Embedding::None || space.bins.low == 0 || space.embeddings.iter().all(|&all| all == it)
        });
        // No wave is monotone.
        if self.dataset.schema.is_monotone() {
            embeddings.iter_mut().filter(|it| **it == Embedding::Periodic).for_each(|it| *it = Embedding::Bins);
        }
        Design {
            architecture: pick(
                &self.designs.architectures,
                preset.and_then(|it| it.architecture.parse().ok()),
                stream(Purpose::Architecture),
            ),
            embedding: pick(&embeddings, preset.map(|it| it.embedding), stream(Purpose::Embedding)),
            features: pick(
                &self.designs.features,
                preset.and_then(|it| it.features.parse().ok()),
                stream(Purpose::Features),
            ),
            optimizer: pick(&space.optimizers, None, stream(Purpose::Optimizer)),
            label_transform: pick(
                &self.label_transforms(),
                preset.map(|it| it.label_transform),
                stream(Purpose::LabelTransform),
            ),
            tweedie_power: Power((self.spec.loss == Some(Loss::Tweedie)).then(|| {
                self.spec
                    .knowledge
                    .tweedie_power
                    .unwrap_or_else(|| pick(&TWEEDIE_POWERS, None, stream(Purpose::TweediePower)))
            })),
            text_encoding: pick(
                &self.text_encodings(),
                preset.map(|it| it.text_encoding),
                stream(Purpose::TextEncoding),
            ),
        }
    }

    fn affordable(&self, bins: usize, features: FeatureSet) -> usize {
        let one_each = self.encoder.features(FeatureSpec { generated: features, ..FeatureSpec::of_bins(1) });
        let binned_columns = one_each.into_iter().filter(|feature| feature.is_embedding()).count();
        let bins = bins.min(MOST_RAMPS.checked_div(binned_columns).unwrap_or(0));
        // A single ramp only repeats the scaled value.
        self.spec.space.bins.clamp(if bins == 1 { 0 } else { bins })
    }

    /// Gives up bins, then width, then depth, until the network is within `--max-weights`.
    fn shrunk(&self, mut candidate: Candidate) -> Candidate {
        let space = &self.spec.space;
        let is_too_large = |it: &Candidate| space.max_weights.is_some_and(|most| it.weights(self) > most);
        while is_too_large(&candidate) && candidate.bins > space.bins.low {
            candidate.bins = self.affordable(candidate.bins / 2, candidate.design.features);
        }
        while is_too_large(&candidate) && space.shape.shrink(&mut candidate.dims.hidden) {}
        Candidate { design: candidate.design.with_bins(candidate.bins), ..candidate }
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
