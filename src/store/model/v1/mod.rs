//! Format 1: a model of two classes. With derived columns it is called format 2, so that version 0.1 refuses it.

mod columns;
mod encoding;
mod networks;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use columns::{StoredLabel, StoredSchema};
pub use encoding::{StoredDerived, StoredEncoding, encoder};
pub use networks::{StoredLayer, StoredNetwork, members};

use super::{convert, history::StoredHistory, require};
use crate::{
    Result,
    model::Model,
    schema::Schema,
    spec::{Objective, Rates, Target},
    task::{
        Binary, Figure, Figures, Task,
        binary::{Cutoff, Scale},
    },
};

#[derive(Serialize, Deserialize)]
pub struct File {
    format: u64,
    scale: StoredScale,
    cutoff: Option<StoredCutoff>,
    aim: Option<StoredObjective>,
    history: StoredHistory<StoredFigures>,
    tags: BTreeMap<String, String>,
    schema: StoredSchema,
    encoding: Vec<StoredEncoding>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    derived: Vec<StoredDerived>,
    pub networks: Vec<StoredNetwork>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredScale {
    LogOdds,
    Raw,
}
convert!(enum Scale <=> StoredScale { LogOdds, Raw });

#[derive(Serialize, Deserialize)]
struct StoredCutoff {
    output: f64,
    score: f64,
}
convert!(struct Cutoff <=> StoredCutoff { output, score });

/// [`Target`] is stored as it is, since its layout is part of the public API too.
#[derive(Serialize, Deserialize)]
struct StoredObjective {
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

#[derive(Serialize, Deserialize)]
struct StoredFigures {
    fpr: f64,
    fnr: f64,
    error: f64,
    auc: f64,
    /// Imported networks have none.
    loss: Option<f64>,
}

impl From<Figures> for StoredFigures {
    fn from(figures: Figures) -> Self {
        let [fpr, fnr, error, auc] = [Figure::Fpr, Figure::Fnr, Figure::Error, Figure::Auc].map(|it| figures.value(it));
        Self { fpr, fnr, error, auc, loss: figures.get(Figure::Loss) }
    }
}

impl From<StoredFigures> for Figures {
    fn from(StoredFigures { fpr, fnr, error, auc, loss }: StoredFigures) -> Self {
        let known = [(Figure::Fpr, fpr), (Figure::Fnr, fnr), (Figure::Error, error), (Figure::Auc, auc)];
        known.into_iter().chain(loss.map(|loss| (Figure::Loss, loss))).collect()
    }
}

impl File {
    pub fn of(Model { schema, encoder, members, history, tags, .. }: &Model, task: &Binary) -> Self {
        Self {
            format: if encoder.derived.is_empty() { 1 } else { 2 },
            derived: encoder.derived.iter().cloned().map(Into::into).collect(),
            scale: task.scale.into(),
            cutoff: task.cutoff.map(Into::into),
            aim: task.objective.map(Into::into),
            history: StoredHistory::of(history),
            tags: tags.clone(),
            schema: schema.clone().into(),
            encoding: encoder.columns.iter().cloned().map(Into::into).collect(),
            networks: members.iter().map(StoredNetwork::of).collect(),
        }
    }

    pub fn into_model(self) -> Result<Model> {
        let (schema, scale) = (Schema::from(self.schema), Scale::from(self.scale));
        let encoder = encoder(self.encoding, self.derived);
        let (cutoff, objective) = (self.cutoff.map(Cutoff::from), self.aim.map(Objective::from));

        let agrees = |cutoff: Cutoff| (scale.score(cutoff.output) - cutoff.score).abs() <= 1e-9;
        require(cutoff.is_none_or(agrees), || "its cutoff's output and score disagree".into())?;
        let is_in_range = |objective: Objective| objective.target.check(scale == Scale::LogOdds).is_ok();
        require(objective.is_none_or(is_in_range), || "its target is out of range".into())?;

        let task = Task::Binary(Binary { outputs: schema.outputs(), scale, objective, cutoff });
        let (members, history) = (members(self.networks, &schema, &encoder, &task)?, self.history.into_history()?);
        Ok(Model { members, schema, encoder, task, history, tags: self.tags })
    }
}
