//! The figures of any task, as checkpoints store them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    spec::Named,
    task::{Figure, Figures},
};

/// By the names that they have as columns. One that this version does not know is passed over.
#[derive(Clone, Serialize, Deserialize)]
pub struct NamedFigures(BTreeMap<String, f64>);

impl From<Figures> for NamedFigures {
    fn from(figures: Figures) -> Self {
        Self(figures.iter().map(|(figure, value)| (figure.name().to_owned(), value)).collect())
    }
}

impl From<NamedFigures> for Figures {
    fn from(NamedFigures(figures): NamedFigures) -> Self {
        figures.into_iter().filter_map(|(name, value)| Some((Figure::named(&name).ok()?, value))).collect()
    }
}
