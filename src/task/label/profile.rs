//! What was found in a label column, for people and for scripts.

use serde::Serialize;

use crate::{
    spec::TaskKind,
    task::{binary::positive, multiclass::names, regression::numbers},
};

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "task", rename_all = "lowercase")]
pub enum LabelProfile {
    Binary(positive::Profile),
    Multiclass(names::Profile),
    Regression(numbers::Profile),
}

/// The rows that are no samples.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Skipped {
    pub rows_without_label: u64,
    pub rows_without_weight: u64,
}

impl LabelProfile {
    pub fn task(&self) -> TaskKind {
        match self {
            Self::Binary(_) => TaskKind::Binary,
            Self::Multiclass(_) => TaskKind::Multiclass,
            Self::Regression(_) => TaskKind::Regression,
        }
    }

    /// The label's line in a summary.
    pub fn describe(&self) -> String {
        match self {
            Self::Binary(profile) => profile.describe(),
            Self::Multiclass(profile) => profile.describe(),
            Self::Regression(profile) => profile.describe(),
        }
    }

    /// The names of many classes, by class number.
    pub fn classes(&self) -> Vec<String> {
        let Self::Multiclass(profile) = self else { return Vec::new() };
        profile.classes.iter().map(|class| class.value.clone()).collect()
    }
}
