//! The widths of a network's layers.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Error, Result, text::count};

pub const MOST_LAYERS: usize = 64;
pub const MOST_WEIGHTS: u64 = 100_000_000;

/// Input columns, hidden widths, and outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dims {
    pub inputs: usize,
    pub hidden: Vec<usize>,
    pub outputs: usize,
}

/// How many of its possible edges a hidden unit has.
pub fn edges(inputs: usize, density: f64) -> usize {
    ((inputs as f64 * density).round() as usize).max(1)
}

impl Dims {
    /// Refuses a network that is too large to build.
    pub fn check_size(&self, features: usize) -> Result<()> {
        if self.hidden.len() > MOST_LAYERS {
            return Err(Error::usage(format!("a network may have at most {MOST_LAYERS} hidden layers")));
        }
        let inputs = [&features].into_iter().chain(&self.hidden).map(|&inputs| (inputs as u64).saturating_add(1));
        let layers = inputs.zip(self.hidden.iter().chain([&self.outputs]));
        match layers.map(|(inputs, &units)| inputs.saturating_mul(units as u64)).fold(0, u64::saturating_add) {
            ..=MOST_WEIGHTS => Ok(()),
            weights => Err(Error::usage(format!(
                "a network of {self} has {} weights, beyond the limit of {}",
                count(weights),
                count(MOST_WEIGHTS)
            ))
            .cure("Use fewer or narrower layers.")),
        }
    }

    /// `fitting` has the inputs and outputs that the samples need.
    pub fn check_ends(&self, fitting: Self) -> Result<()> {
        if *self == fitting {
            return Ok(());
        }
        Err(Error::failure(format!(
            "dims {self} have {} inputs and {} outputs, but the samples have {} and {}",
            self.inputs, self.outputs, fitting.inputs, fitting.outputs
        ))
        .cure(format!("Check the columns with `seedscan inspect`, or use dims {fitting}.")))
    }
}

impl fmt::Display for Dims {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.inputs)?;
        self.hidden.iter().chain([&self.outputs]).try_for_each(|width| write!(out, "x{width}"))
    }
}

impl FromStr for Dims {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let widths = text.split(['x', 'X', '×', ',']).map(|width| width.trim().parse().ok().filter(|&width| width > 0));
        match widths.collect::<Option<Vec<usize>>>().as_deref() {
            Some(&[inputs, ref hidden @ .., outputs]) => Ok(Self { inputs, hidden: hidden.to_vec(), outputs }),
            _ => Err("give inputs, hidden widths and outputs, each above 0, such as 57x64x32x1".to_owned()),
        }
    }
}
