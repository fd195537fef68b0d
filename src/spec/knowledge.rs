//! What a modeller knows of the label: which way it goes with some columns, its exposure, and how it is spread.

use super::{Choices, Loss, Named, values};
use crate::{Error, Result};

const MOST_QUANTILES: usize = 99;

#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    /// Columns and ranges of them, as the user gave them.
    pub increasing: Vec<String>,
    pub decreasing: Vec<String>,
    pub exposure: Option<String>,
    /// `None` if candidates draw theirs.
    pub tweedie_power: Option<f64>,
    /// Rising.
    pub quantiles: Vec<f64>,
}

pub fn quantiles(text: &str) -> Result<Vec<f64>, String> {
    let mut levels = values::each(text, values::rate)?;
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    let is_valid = levels.len() <= MOST_QUANTILES && levels.iter().all(|&level| level > 0.0 && level < 1.0);
    is_valid
        .then_some(levels)
        .ok_or_else(|| format!("give up to {MOST_QUANTILES} shares between 0 and 1, such as 0.1,0.5,0.9"))
}

pub fn tweedie_power(text: &str) -> Result<f64, String> {
    Some(values::real(text)?).filter(|&power| power > 1.0 && power < 2.0).ok_or_else(|| {
        "give a number between 1 and 2, such as 1.5; 1 is --loss poisson, and 2 is --loss gamma".to_owned()
    })
}

impl Knowledge {
    /// With the loss that the choices give or imply.
    pub(super) fn new(choices: &Choices) -> Result<(Self, Option<Loss>)> {
        let knowledge = Self {
            increasing: choices.increasing.clone().unwrap_or_default(),
            decreasing: choices.decreasing.clone().unwrap_or_default(),
            exposure: choices.exposure.clone(),
            tweedie_power: choices.tweedie_power,
            quantiles: choices.quantiles.clone().unwrap_or_default(),
        };
        let implied = choices.tweedie_power.map(|_| Loss::Tweedie).or(choices.exposure.as_ref().map(|_| Loss::Poisson));
        let loss = choices.loss.or(implied);
        let refuse = |flag: &str, loss: Loss, cure: &str| {
            Err(Error::usage(format!("{flag} cannot be used with --loss {}", loss.name())).cure(cure))
        };
        match loss {
            Some(loss) if choices.tweedie_power.is_some() && loss != Loss::Tweedie => {
                refuse("--tweedie-power", loss, "Use --loss tweedie.")
            }
            Some(loss) if choices.exposure.is_some() && !loss.is_logarithmic() => {
                refuse("--exposure", loss, "It needs a log link: use --loss poisson, tweedie or gamma.")
            }
            _ if knowledge.is_monotone() && !knowledge.quantiles.is_empty() => Err(Self::monotone_quantiles()),
            _ => Ok((knowledge, loss)),
        }
    }

    pub fn is_monotone(&self) -> bool {
        !(self.increasing.is_empty() && self.decreasing.is_empty())
    }

    pub fn monotone_quantiles() -> Error {
        Error::usage(
            "--quantiles cannot be used with monotone columns, since the spread of the label is not constrained",
        )
        .cure("For a monotone median, use --loss absolute.")
    }
}
