//! The `task` of a model of many classes or of a number.

use serde::{Deserialize, Serialize};

use super::{convert, require};
use crate::{
    Error, Result,
    spec::{Loss, Objective},
    task::{
        Label, Multiclass, Regression, Task,
        regression::{LabelScale, Quantile, Skew},
    },
};

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum StoredTask {
    Multiclass {
        sets: Option<StoredCoverage>,
    },
    Regression {
        loss: StoredLoss,
        scale: StoredScale,
        intervals: Option<StoredCoverage>,
        /// For `tweedie`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        power: Option<f64>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        skews: Vec<Skew>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        quantiles: Vec<Quantile>,
    },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredCoverage {
    coverage: f64,
    confidence: Option<f64>,
    threshold: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StoredLoss {
    Squared,
    Absolute,
    Huber,
    Poisson,
    Tweedie,
    Gamma,
}
convert!(enum Loss <=> StoredLoss { Squared, Absolute, Huber, Poisson, Tweedie, Gamma });

#[derive(Serialize, Deserialize)]
pub struct StoredScale {
    centre: f64,
    unit: f64,
    low: f64,
    high: f64,
    #[serde(default)]
    margins: [f64; 2],
}
convert!(struct LabelScale <=> StoredScale { centre, unit, low, high, margins });

impl StoredCoverage {
    fn of(Objective { coverage, confidence, .. }: Objective, threshold: Option<f64>) -> Option<Self> {
        Some(Self { coverage: coverage?, confidence, threshold: threshold? })
    }

    /// With the threshold, which is at most `largest`.
    fn objective(stored: Option<Self>, largest: f64) -> Result<(Objective, Option<f64>)> {
        let Some(Self { coverage, confidence, threshold }) = stored else { return Ok((Objective::default(), None)) };
        let objective = Objective { coverage: Some(coverage), confidence, ..Objective::default() };
        let is_sound = objective.check_guarantee().is_ok() && (0.0..=largest).contains(&threshold);
        require(is_sound, || "its coverage is out of range".into()).map(|()| (objective, Some(threshold)))
    }
}

impl From<&Multiclass> for StoredTask {
    fn from(task: &Multiclass) -> Self {
        Self::Multiclass { sets: StoredCoverage::of(task.objective, task.least_tail) }
    }
}

impl From<&Regression> for StoredTask {
    fn from(task: &Regression) -> Self {
        let intervals = StoredCoverage::of(task.objective, task.reach);
        Self::Regression {
            loss: task.loss.into(),
            scale: task.scale.into(),
            intervals,
            power: (task.loss == Loss::Tweedie).then_some(task.power),
            skews: task.skews.to_vec(),
            quantiles: task.quantiles.to_vec(),
        }
    }
}

impl StoredTask {
    pub fn into_task(self, label: &Label) -> Result<Task> {
        match (self, label) {
            (Self::Multiclass { sets }, Label::Multiclass { classes, .. }) => {
                let (objective, least_tail) = StoredCoverage::objective(sets, 1.0)?;
                Ok(Task::Multiclass(Multiclass { classes: classes[..].into(), objective, least_tail }))
            }
            (Self::Regression { loss, scale, intervals, power, skews, quantiles }, &Label::Number { offset, .. }) => {
                let ((objective, reach), scale) =
                    (StoredCoverage::objective(intervals, f64::MAX)?, LabelScale::from(scale));
                require(scale.is_sound(), || "the scale of its label is out of range".into())?;
                let task = Regression::new(loss.into(), offset, scale);
                let task = Regression {
                    objective,
                    reach,
                    power: power.unwrap_or(task.power),
                    skews: skews.into(),
                    quantiles: quantiles.into(),
                    ..task
                };
                let is_sound = task.is_spread_sound() && power.is_none_or(|power| power > 1.0 && power < 2.0);
                require(is_sound, || "its power, skews or quantiles are out of range".into())
                    .map(|()| Task::Regression(task))
            }
            _ => Err(Error::failure("its label is not of its task")),
        }
    }
}
