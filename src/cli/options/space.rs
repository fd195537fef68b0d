//! The flags that say which networks seeds can name.

use super::values;
use crate::{
    Error, Result,
    train::{Candidate, Dims, Shape, Space, Span, Units},
};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Space (a RANGE is LOW..HIGH, or one value)")]
pub struct SpaceArgs {
    /// Hidden layers [default: 1..4]
    #[arg(long, value_name = "RANGE", value_parser = values::wholes::<usize>)]
    layers: Option<Span<usize>>,

    /// Units in a hidden layer [default: 16..96]
    #[arg(long, value_name = "RANGE", value_parser = values::wholes::<usize>)]
    width: Option<Span<usize>>,

    /// One shape: input columns, hidden widths and outputs, such as 57x64x32x1
    #[arg(long, conflicts_with_all = ["layers", "width", "min_dims", "max_dims"])]
    dims: Option<Dims>,

    /// The smallest shape, layer by layer
    #[arg(long, value_name = "DIMS", requires = "max_dims", conflicts_with_all = ["layers", "width"])]
    min_dims: Option<Dims>,

    /// The largest shape
    #[arg(long, value_name = "DIMS", requires = "min_dims", conflicts_with_all = ["layers", "width"])]
    max_dims: Option<Dims>,

    /// Any of relu, swish, tanh, sigmoid, rslog, esig, msig, emsig, bell, linear, and mixed, in which each unit draws
    /// its own [default: swish,swish,relu,mixed]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    activations: Option<Vec<Units>>,

    /// The share of each hidden unit's edges that exist [default: 1]
    #[arg(long, value_name = "RANGE", value_parser = values::reals)]
    density: Option<Span<f64>>,

    /// Shrink any network that has more weights than this
    #[arg(long, value_name = "N", value_parser = values::count)]
    max_weights: Option<u64>,

    /// Piecewise-linear inputs for each numeric column, up to 64 [default: 0..32]
    #[arg(long, value_name = "RANGE", value_parser = values::wholes::<usize>)]
    bins: Option<Span<usize>>,

    /// AdamW's step size [default: 0.005..0.02]
    #[arg(long, value_name = "RANGE", value_parser = values::reals)]
    learning_rate: Option<Span<f64>>,

    /// AdamW's decay [default: 0.003..0.05]
    #[arg(long, value_name = "RANGE", value_parser = values::reals)]
    weight_decay: Option<Span<f64>>,

    /// The pull of the first layer's weights towards zero, which silences useless inputs [default: 0.005..0.3]
    #[arg(long, value_name = "RANGE", value_parser = values::reals)]
    lasso: Option<Span<f64>>,
}

impl SpaceArgs {
    pub fn space(&self) -> Result<Space> {
        let default = Space::default();
        let bounds =
            self.dims.clone().map(|dims| (dims.clone(), dims)).or(self.min_dims.clone().zip(self.max_dims.clone()));
        let space = Space {
            shape: match bounds {
                Some((min, max)) => Shape::Between { min, max },
                None => Shape::Drawn { layers: self.layers, width: self.width },
            },
            activations: self.activations.clone().unwrap_or(default.activations),
            density: self.density.unwrap_or(default.density),
            learning_rate: self.learning_rate.unwrap_or(default.learning_rate),
            weight_decay: self.weight_decay.unwrap_or(default.weight_decay),
            bins: self.bins.unwrap_or(default.bins),
            lasso: self.lasso.unwrap_or(default.lasso),
            max_weights: self.max_weights,
        };
        space.check().map(|()| space)
    }

    /// Refuses flags that would change the networks that `source` gives.
    pub fn check_keeps_shape(&self, source: &str) -> Result<()> {
        let given = [
            ("--layers", self.layers.is_some()),
            ("--width", self.width.is_some()),
            ("--dims", self.dims.is_some()),
            ("--min-dims", self.min_dims.is_some()),
            ("--activations", self.activations.is_some()),
            ("--density", self.density.is_some()),
            ("--max-weights", self.max_weights.is_some()),
            ("--bins", self.bins.is_some()),
        ];
        match given.into_iter().find(|&(_, is_given)| is_given) {
            Some((flag, _)) => {
                Err(Error::usage(format!("{flag} cannot be used with {source}, which gives the networks"))
                    .cure(format!("Leave {flag} out, or start from a --seed.")))
            }
            None => Ok(()),
        }
    }

    /// Brings the way that an existing candidate learns into the ranges that were given.
    pub fn adjust(&self, candidate: Candidate) -> Candidate {
        let within = |span: Option<Span<f64>>, value| span.map_or(value, |span| span.clamp(value));
        Candidate {
            learning_rate: within(self.learning_rate, candidate.learning_rate),
            weight_decay: within(self.weight_decay, candidate.weight_decay),
            lasso: within(self.lasso, candidate.lasso),
            ..candidate
        }
    }
}
