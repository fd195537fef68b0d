//! The `trees` of a model file.

use serde::{Deserialize, Serialize};

use super::{numbers::Numbers, require};
use crate::{
    Result,
    encode::Encoder,
    forest::{Forest, Split},
    model::Trees,
    schema::{ColumnKind, Schema},
    task::{Link, Task},
};

#[derive(Serialize, Deserialize)]
pub struct StoredTrees {
    share: f32,
    depth: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    link: Option<Link>,
    /// Of each split. An input of categories must equal the value, and any other column must reach it.
    columns: Vec<usize>,
    values: Vec<f32>,
    leaves: Numbers,
}

impl StoredTrees {
    pub fn of(Trees { forest: Forest { depth, splits, leaves, link }, share }: &Trees) -> Self {
        let (columns, values) = splits.iter().map(|split| (split.column, split.value)).unzip();
        Self { share: *share, depth: *depth, link: *link, columns, values, leaves: Numbers(leaves.clone()) }
    }

    pub fn into_trees(self, schema: &Schema, encoder: &Encoder, task: &Task) -> Result<Trees> {
        let Self { share, depth, link, columns, values, leaves: Numbers(leaves) } = self;
        let is_category =
            |column: usize| schema.inputs.get(column).is_some_and(|it| matches!(it.kind, ColumnKind::Category { .. }));
        let splits = columns.iter().zip(&values).map(|(&column, &value)| Split {
            column,
            value,
            is_category: is_category(column),
        });
        let forest = Forest { depth, splits: splits.collect(), leaves, link };
        let is_sound =
            columns.len() == values.len() && (0.0..=1.0).contains(&share) && forest.suits(task, encoder.columns.len());
        require(is_sound, || "its trees do not fit its columns or its label".into()).map(|()| Trees { forest, share })
    }
}
