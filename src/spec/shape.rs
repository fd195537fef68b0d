//! The hidden layers that a space allows, and how a seed draws them.

use std::fmt;

use super::{Choices, Dims, MOST_LAYERS, Preset, Recipe, Span};
use crate::{
    Error, Result,
    math::{random::Stream, vector::LANES},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// `--max-weights` may go below a width that is only the default.
    Drawn { layers: Span<usize>, width: Span<usize>, is_default_width: bool },
    /// Layer by layer. If one is deeper, the other's last hidden width bounds the extra layers.
    Between { min: Dims, max: Dims },
}

impl Shape {
    pub(super) fn new(choices: &Choices, recipe: &Recipe) -> Result<Self> {
        let Choices { layers, width, dims, min_dims, max_dims, .. } = choices.clone();
        let shape = match (dims, min_dims, max_dims, layers.or(width)) {
            (None, None, None, _) => Self::Drawn {
                layers: layers.unwrap_or(recipe.layers),
                width: width.unwrap_or(recipe.width),
                is_default_width: width.is_none(),
            },
            (Some(dims), None, None, None) => Self::Between { min: dims.clone(), max: dims },
            (None, Some(min), Some(max), None) => Self::Between { min, max },
            _ => return Err(Error::usage("give --dims, or --min-dims with --max-dims, or --layers and --width")),
        };
        shape.check().map(|()| shape)
    }

    fn layers(&self) -> Span<usize> {
        match self {
            Self::Drawn { layers, .. } => *layers,
            Self::Between { min, max } => Span { low: min.hidden.len(), high: max.hidden.len() },
        }
    }

    fn width(&self, layer: usize) -> Span<usize> {
        match self {
            Self::Drawn { width, .. } => *width,
            Self::Between { min, max } => {
                let (high, last) = (max.hidden[layer], min.hidden.last().copied().unwrap_or(1));
                Span { low: min.hidden.get(layer).copied().unwrap_or(last.min(high)), high }
            }
        }
    }

    fn narrowest(&self, layer: usize) -> usize {
        if matches!(self, Self::Drawn { is_default_width: true, .. }) { 1 } else { self.width(layer).low }
    }

    pub fn largest(&self) -> Vec<usize> {
        (0..self.layers().high).map(|layer| self.width(layer).high).collect()
    }

    pub fn nearest(&self, preset: Preset) -> Vec<usize> {
        (0..self.layers().clamp(preset.layers)).map(|layer| self.width(layer).clamp(preset.width)).collect()
    }

    /// Middling depths are the likeliest, and widths are log-uniform.
    pub fn draw(&self, stream: &mut Stream) -> Vec<usize> {
        let Span { low, high } = self.layers();
        let layers = low + (stream.unit().midpoint(stream.unit()) * (high - low + 1) as f64) as usize;
        let width = |span: Span<usize>| {
            let drawn = span.clamp(stream.log_uniform(span.low as f64, span.high as f64 + 1.0) as usize);
            // A wide range loses nothing by filling whole vectors, which cost the same as partly filled ones.
            let whole = (drawn + LANES / 2) / LANES * LANES;
            if span.high - span.low >= 4 * LANES && drawn >= LANES && span.clamp(whole) == whole {
                whole
            } else {
                drawn
            }
        };
        (0..layers).map(|layer| self.width(layer)).map(width).collect()
    }

    /// Narrows the widest layer that may be narrowed, or else drops the last. `false` if neither can be done.
    pub fn shrink(&self, hidden: &mut Vec<usize>) -> bool {
        let spare = (0..hidden.len()).filter(|&layer| hidden[layer] > self.narrowest(layer));
        match spare.max_by_key(|&layer| hidden[layer]) {
            Some(layer) => hidden[layer] = (hidden[layer] * 9 / 10).max(self.narrowest(layer)),
            None if hidden.len() > self.layers().low => drop(hidden.pop()),
            None => return false,
        }
        true
    }

    fn check(&self) -> Result<()> {
        let Span { low, high } = self.layers();
        if high > MOST_LAYERS {
            return Err(Error::usage(format!("a network may have at most {MOST_LAYERS} hidden layers")));
        }
        if low > high || (0..high).map(|layer| self.width(layer)).any(|width| width.low > width.high) {
            return Err(Error::usage(format!("no network fits {self}"))
                .cure("Make the least no deeper than the most, and no wider in any layer."));
        }
        if (0..high).any(|layer| self.width(layer).low == 0) {
            return Err(Error::usage("--width must be at least 1").cure("For no hidden layer, use --layers 0."));
        }
        match self {
            Self::Drawn { .. } => Dims { inputs: 1, hidden: self.largest(), outputs: 1 }.check_size(1),
            Self::Between { max, .. } => max.check_size(max.inputs),
        }
    }
}

/// As flags.
impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Drawn { is_default_width: true, .. } => write!(out, "--layers {}", self.layers()),
            Self::Drawn { width, .. } => write!(out, "--layers {} --width {width}", self.layers()),
            Self::Between { min, max } if min == max => write!(out, "--dims {min}"),
            Self::Between { min, max } => write!(out, "--min-dims {min} --max-dims {max}"),
        }
    }
}
