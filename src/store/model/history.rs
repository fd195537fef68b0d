//! The `history` of a model file.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};

use super::{convert, expected::StoredExpectation, seen::StoredSeen, summary::StoredSummary};
use crate::{
    Error, Result,
    model::History,
    spec::{Named, StoredSettings},
    split::{SeenRecord, Sketch},
    task::{Figure, Figures},
    train::Rows,
};

#[derive(Serialize, Deserialize)]
pub struct StoredHistory {
    settings: Option<String>,
    trained_on: Vec<String>,
    calibrated_on: Option<String>,
    figures: BTreeMap<StoredRows, BTreeMap<String, Option<f64>>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expectation: Option<StoredExpectation>,
    /// Formats 1 and 2 held it in the model file.
    #[serde(default, skip_serializing)]
    seen: Option<StoredSeen>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sketches: Vec<StoredSketch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    summary: Option<StoredSummary>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredRows {
    Training,
    Validation,
    OutOfFold,
    Calibration,
    Test,
}
convert!(enum Rows <=> StoredRows { Training, Validation, OutOfFold, Calibration, Test });

#[derive(Serialize, Deserialize)]
struct StoredSketch {
    chance: f64,
    /// In base 64.
    bits: String,
}

/// The cutoff has its own key.
fn stored(figures: Figures) -> BTreeMap<String, Option<f64>> {
    let kept = figures.iter().filter(|(figure, _)| ![Figure::RawCutoff, Figure::Cutoff].contains(figure));
    kept.map(|(figure, value)| (figure.name().to_owned(), Some(value))).collect()
}

/// In format 1, an imported network has a loss of null.
fn working(figures: BTreeMap<String, Option<f64>>) -> Figures {
    figures.into_iter().filter_map(|(name, value)| Some((Figure::named(&name).ok()?, value?))).collect()
}

impl StoredHistory {
    pub fn of(
        History { settings, trained_on, seen, summary, calibrated_on, figures, expectation, .. }: &History,
    ) -> Self {
        let sketch = |Sketch { bits, chance }: &Sketch| StoredSketch { chance: *chance, bits: STANDARD.encode(bits) };
        Self {
            settings: settings.as_ref().map(ToString::to_string),
            trained_on: trained_on.clone(),
            calibrated_on: calibrated_on.clone(),
            figures: figures.iter().map(|(&rows, &figures)| (rows.into(), stored(figures))).collect(),
            expectation: expectation.as_ref().map(Into::into),
            seen: None,
            sketches: seen.sketches.iter().map(sketch).collect(),
            summary: summary.clone().map(Into::into),
        }
    }

    pub fn into_history(self) -> Result<History> {
        let Self { settings, trained_on, calibrated_on, figures, expectation, seen, sketches, summary } = self;
        let sketch = |StoredSketch { chance, bits }| {
            let bits = STANDARD.decode(bits).ok().filter(|bits| !bits.is_empty() && chance >= 0.0);
            bits.map(|bits| Sketch { bits, chance })
                .ok_or_else(|| Error::failure("its sketch of the rows that it has seen is damaged"))
        };
        Ok(History {
            settings: settings.as_deref().map(StoredSettings::parse),
            trained_on,
            seen: SeenRecord {
                rows: seen.map(StoredSeen::into_rows).transpose()?,
                sketches: sketches.into_iter().map(sketch).collect::<Result<_>>()?,
            },
            summary: summary.map(Into::into),
            calibrated_on,
            stored_name: None,
            figures: figures.into_iter().map(|(rows, figures)| (rows.into(), working(figures))).collect(),
            expectation: expectation.map(Into::into),
        })
    }
}
