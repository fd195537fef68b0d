//! The `summary` in a model's history.

use serde::{Deserialize, Serialize};

use super::convert;
use crate::model::{Distribution, Summary};

#[derive(Serialize, Deserialize)]
pub struct StoredSummary {
    rows: u32,
    columns: Vec<StoredDistribution>,
}

convert!(struct Summary <=> StoredSummary { rows; columns });

#[derive(Serialize, Deserialize)]
struct StoredDistribution {
    missing: f32,
    typical: Option<f32>,
    common: Vec<(f32, f32)>,
    quantiles: Vec<(f32, f32)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    timeless: Option<f32>,
}

convert!(struct Distribution <=> StoredDistribution { missing, typical, common, quantiles, timeless });
