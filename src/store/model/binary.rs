//! The `scale`, `cutoff` and `aim` of a model of two classes.

use serde::{Deserialize, Serialize};

use super::{convert, require};
use crate::{
    Result,
    spec::{Objective, Rates, Target},
    task::{
        Binary,
        binary::{Cutoff, Scale},
    },
};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredScale {
    LogOdds,
    Raw,
}
convert!(enum Scale <=> StoredScale { LogOdds, Raw });

#[derive(Serialize, Deserialize)]
pub struct StoredCutoff {
    output: f64,
    score: f64,
}
convert!(struct Cutoff <=> StoredCutoff { output, score });

/// [`Target`] is stored as it is, since its layout is part of the public API too.
#[derive(Serialize, Deserialize)]
pub struct StoredObjective {
    target: Target,
    rates: StoredRates,
    confidence: Option<f64>,
}
impl From<Objective> for StoredObjective {
    fn from(Objective { target, rates, confidence, .. }: Objective) -> Self {
        Self { target, rates: rates.into(), confidence }
    }
}

impl From<StoredObjective> for Objective {
    fn from(StoredObjective { target, rates, confidence }: StoredObjective) -> Self {
        Self { target, rates: rates.into(), confidence, coverage: None }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredRates {
    Class,
    All,
}
convert!(enum Rates <=> StoredRates { Class, All });

pub fn task(
    outputs: usize,
    scale: StoredScale,
    cutoff: Option<StoredCutoff>,
    aim: Option<StoredObjective>,
) -> Result<Binary> {
    let (scale, cutoff, objective) = (Scale::from(scale), cutoff.map(Cutoff::from), aim.map(Objective::from));
    let agrees = |cutoff: Cutoff| (scale.score(cutoff.output) - cutoff.score).abs() <= 1e-9;
    require(cutoff.is_none_or(agrees), || "its cutoff's output and score disagree".into())?;
    let is_in_range = |objective: Objective| objective.target.check(scale == Scale::LogOdds).is_ok();
    require(objective.is_none_or(is_in_range), || "its target is out of range".into())?;
    Ok(Binary { outputs, scale, objective, cutoff })
}
