//! The `expectation` in a model's history.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    model::{Estimate, Expectation},
    spec::Named,
    task::Figure,
};

const ENDINGS: [&str; 3] = ["", "_low", "_high"];

#[derive(Serialize, Deserialize)]
pub struct StoredExpectation {
    expected: StoredEstimate,
    baseline: StoredEstimate,
    known: Option<StoredEstimate>,
    beats_baseline: bool,
    #[serde(default)]
    backtested: bool,
}

/// `auc`, `auc_low`, `auc_high` and so on.
#[derive(Serialize, Deserialize)]
struct StoredEstimate(BTreeMap<String, f64>);

impl From<Estimate> for StoredEstimate {
    fn from(Estimate { value, low, high }: Estimate) -> Self {
        let ends = [&value, &low, &high].into_iter().zip(ENDINGS);
        Self(
            ends.flat_map(|(figures, ending)| {
                figures.iter().map(move |(it, value)| (it.name().to_owned() + ending, value))
            })
            .collect(),
        )
    }
}

impl From<StoredEstimate> for Estimate {
    fn from(StoredEstimate(stored): StoredEstimate) -> Self {
        let [value, low, high] = ENDINGS.map(|ending| {
            Figure::ALL
                .iter()
                .filter_map(|&(it, name, _)| Some((it, *stored.get(&(name.to_owned() + ending))?)))
                .collect()
        });
        Self { value, low, high }
    }
}

impl From<&Expectation> for StoredExpectation {
    fn from(
        &Expectation { expected, baseline, known, beats_baseline, is_backtested: backtested }: &Expectation,
    ) -> Self {
        Self {
            expected: expected.into(),
            baseline: baseline.into(),
            known: known.map(Into::into),
            beats_baseline,
            backtested,
        }
    }
}

impl From<StoredExpectation> for Expectation {
    fn from(
        StoredExpectation { expected, baseline, known, beats_baseline, backtested: is_backtested }: StoredExpectation,
    ) -> Self {
        Self {
            expected: expected.into(),
            baseline: baseline.into(),
            known: known.map(Into::into),
            beats_baseline,
            is_backtested,
        }
    }
}
