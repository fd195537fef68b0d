//! A whole model file. Each format has only added keys, so one layout reads them all.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    NEWEST_FORMAT,
    binary::{self, StoredCutoff, StoredObjective, StoredScale},
    columns::StoredSchema,
    encoding::{StoredDerived, StoredEncoding, encoder},
    history::StoredHistory,
    networks::{StoredNetwork, members},
    task::StoredTask,
    trees::StoredTrees,
};
use crate::{
    Error, Result,
    integer::IntegerNetwork,
    model::{Model, Widening},
    schema::Schema,
    task::Task,
};

#[derive(Serialize, Deserialize)]
pub struct File {
    format: u64,
    /// Two classes have the next three in its place.
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<StoredTask>,
    scale: Option<StoredScale>,
    cutoff: Option<StoredCutoff>,
    aim: Option<StoredObjective>,
    history: StoredHistory,
    tags: BTreeMap<String, String>,
    schema: StoredSchema,
    encoding: Vec<StoredEncoding>,
    #[serde(default)]
    pub derived: Vec<StoredDerived>,
    pub networks: Vec<StoredNetwork>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trees: Option<StoredTrees>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    widening: Option<Widening>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    integer: Option<IntegerNetwork>,
}

impl File {
    pub fn of(Model { schema, encoder, members, trees, integer, task, widening, history, tags }: &Model) -> Self {
        let (task, binary) = match task {
            Task::Binary(task) => (None, Some(task)),
            Task::Multiclass(task) => (Some(task.into()), None),
            Task::Regression(task) => (Some(task.into()), None),
        };
        Self {
            format: NEWEST_FORMAT,
            task,
            scale: binary.map(|task| task.scale.into()),
            cutoff: binary.and_then(|task| task.cutoff).map(Into::into),
            aim: binary.and_then(|task| task.objective).map(Into::into),
            history: StoredHistory::of(history),
            tags: tags.clone(),
            schema: schema.clone().into(),
            encoding: encoder.columns.iter().cloned().map(Into::into).collect(),
            derived: encoder.derived.iter().cloned().map(Into::into).collect(),
            networks: members.iter().map(StoredNetwork::of).collect(),
            trees: trees.as_ref().map(StoredTrees::of),
            widening: *widening,
            integer: integer.clone(),
        }
    }

    pub fn into_model(self) -> Result<Model> {
        let (schema, encoder) = (Schema::from(self.schema), encoder(self.encoding, self.derived));
        let task = match (self.task, self.scale) {
            (Some(task), _) => task.into_task(&schema.label)?,
            (None, Some(scale)) => Task::Binary(binary::task(schema.outputs(), scale, self.cutoff, self.aim)?),
            (None, None) => return Err(Error::failure("it has neither a task nor a scale")),
        };
        let (members, history) = (members(self.networks, &schema, &encoder, &task)?, self.history.into_history()?);
        let trees = self.trees.map(|it| it.into_trees(&schema, &encoder, &task)).transpose()?;
        let is_sound = self.integer.as_ref().is_none_or(|it| it.is_sound(encoder.columns.len(), task.outputs()));
        super::require(is_sound, || "its integer network does not fit its columns, or could overflow".into())?;
        Ok(Model {
            members,
            trees,
            integer: self.integer,
            widening: self.widening,
            schema,
            encoder,
            task,
            history,
            tags: self.tags,
        })
    }
}
