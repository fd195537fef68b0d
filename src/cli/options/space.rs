//! The flags that say which networks seeds can name.

use clap::builder::PossibleValuesParser;

use crate::api::program::{Choices, Dims, FeatureSet, Kind, Span, Units, values};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Space (a RANGE is LOW..HIGH, or one value)")]
pub struct SpaceArgs {
    /// Hidden layers [default: 1..4]
    #[arg(long, value_name = "RANGE", value_parser = values::wholes::<usize>)]
    layers: Option<Span<usize>>,

    /// Units in a hidden layer [default: 32..96]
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

    /// The kinds of hidden layer; each candidate draws one [default: plain]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Kind::all().map(|kind| kind.name())))]
    architectures: Option<Vec<String>>,

    /// The kinds of generated feature; each candidate draws one [default: none]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = PossibleValuesParser::new(FeatureSet::names()))]
    features: Option<Vec<String>>,

    /// Draw only networks that a .bbnet can hold
    #[arg(long)]
    plain: bool,

    /// Any of relu, swish, tanh, sigmoid, rslog, esig, msig, emsig, bell, linear, and mixed, in which each unit draws
    /// its own [default: swish,relu,mixed]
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

    /// AdamW's decay [default: 0.003..0.1]
    #[arg(long, value_name = "RANGE", value_parser = values::reals)]
    weight_decay: Option<Span<f64>>,

    /// The pull of the first layer's weights towards zero, which silences useless inputs [default: 0.004..0.3]
    #[arg(long, value_name = "RANGE", value_parser = values::reals)]
    lasso: Option<Span<f64>>,
}

impl SpaceArgs {
    pub fn fill(self, choices: Choices) -> Choices {
        let Self { layers, width, dims, min_dims, max_dims, activations, density, max_weights, bins, .. } = self;
        let Self { learning_rate, weight_decay, lasso, architectures, features, .. } = self;
        let plain = self.plain.then_some(true);
        let choices = Choices { layers, width, dims, min_dims, max_dims, activations, density, max_weights, ..choices };
        Choices { bins, learning_rate, weight_decay, lasso, architectures, features, plain, ..choices }
    }
}
