//! The `history` of a model file.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};

use super::{convert, summary::StoredSummary};
use crate::{
    Error, Result,
    math::Bloom,
    model::History,
    spec::{Named, StoredSettings},
    split::SeenRows,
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
    seen: Option<StoredSeen>,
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

/// The filters are in base 64.
#[derive(Serialize, Deserialize)]
struct StoredSeen {
    complete: bool,
    chance: Vec<f64>,
    all: String,
    repeated: String,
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
    pub fn of(History { settings, trained_on, seen, summary, calibrated_on, figures, .. }: &History) -> Self {
        let seen = seen.as_ref().map(|SeenRows { all, repeated, chance, is_complete }| StoredSeen {
            complete: *is_complete,
            chance: chance.clone(),
            all: STANDARD.encode(all.bytes()),
            repeated: STANDARD.encode(repeated.bytes()),
        });
        Self {
            settings: settings.as_ref().map(ToString::to_string),
            trained_on: trained_on.clone(),
            calibrated_on: calibrated_on.clone(),
            figures: figures.iter().map(|(&rows, &figures)| (rows.into(), stored(figures))).collect(),
            seen,
            summary: summary.clone().map(Into::into),
        }
    }

    pub fn into_history(self) -> Result<History> {
        let Self { settings, trained_on, calibrated_on, figures, seen, summary } = self;
        let filter = |text: String| {
            let filter = STANDARD.decode(text).ok().and_then(Bloom::from_bytes);
            filter.ok_or_else(|| Error::failure("its record of the rows that it has seen is damaged"))
        };
        let seen = seen.map(|StoredSeen { complete, chance, all, repeated }| {
            Ok(SeenRows { all: filter(all)?, repeated: filter(repeated)?, chance, is_complete: complete })
        });
        Ok(History {
            settings: settings.as_deref().map(StoredSettings::parse),
            trained_on,
            seen: seen.transpose()?,
            summary: summary.map(Into::into),
            calibrated_on,
            stored_name: None,
            figures: figures.into_iter().map(|(rows, figures)| (rows.into(), working(figures))).collect(),
        })
    }
}
