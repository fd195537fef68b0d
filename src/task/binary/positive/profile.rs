//! The rows of each class, for people and for scripts.

use serde::Serialize;

use super::{
    NEGATIVE, POSITIVE,
    classes::{Class, Classes},
};
use crate::{
    task::Skipped,
    text::{counted, flag_list, listed, shortened},
};

#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    pub positives: u64,
    pub negatives: u64,
    #[serde(flatten)]
    pub skipped: Skipped,
    /// The name of the label column, or of the first output.
    pub label: String,
    /// The positive values, separated by commas as `--positive` takes them.
    pub positive: String,
    pub label_values: Vec<LabelValue>,
    pub outputs: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct LabelValue {
    pub value: String,
    pub rows: u64,
    pub positive: bool,
}

impl Profile {
    /// Of a label of `classes`, or else of targets, with `rows` by class number.
    pub fn new(columns: &[String], classes: Option<&Classes>, rows: &[u64], skipped: Skipped) -> Self {
        let (positives, negatives) = (rows[POSITIVE], rows[NEGATIVE]);
        let value = |value: &str, rows, positive| LabelValue { value: value.to_owned(), rows, positive };
        let label_values = match classes {
            Some(classes) => {
                classes.values.iter().map(|it| value(&it.text, it.rows, it.class == Class::Positive)).collect()
            }
            None => vec![value(">=0.5", positives, true), value("<0.5", negatives, false)],
        };
        Self {
            positives,
            negatives,
            skipped,
            label: columns.first().cloned().unwrap_or_default(),
            positive: flag_list(label_values.iter().filter(|value| value.positive).map(|value| &*value.value)),
            label_values,
            outputs: columns.len(),
        }
    }

    /// The label's line in a summary.
    pub fn describe(&self) -> String {
        let class = |positive: bool, rows: u64| {
            let values = self.label_values.iter().filter(|value| value.positive == positive);
            let list = listed(values.map(|value| shortened(&value.value)));
            format!("{} ({})", if list.is_empty() { "none" } else { &list }, counted(rows, "row"))
        };
        let outputs = if self.outputs > 1 { format!(", the first of {} outputs", self.outputs) } else { String::new() };
        let (positive, negative) = (class(true, self.positives), class(false, self.negatives));
        format!("{}{outputs}: positive {positive}, negative {negative}", shortened(&self.label))
    }
}
