//! The `encoding` and the `derived` columns of a model file.

use serde::{Deserialize, Serialize};

use crate::{
    encode::{Cycle, Derived, Encoder, Encoding, Means, Rule, Scaling, Statistic},
    store::model::convert,
};

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StoredEncoding {
    Raw,
    Number(StoredScaling),
    Category { codes: Vec<u32>, marks_missing: bool },
    Date { typical: f32, marks_missing: bool },
}
convert!(enum Encoding <=> StoredEncoding { Raw, Category { codes, marks_missing }, Date { typical, marks_missing }; Number });

#[derive(Serialize, Deserialize)]
pub struct StoredScaling {
    median: f32,
    scale: f32,
    mean: f32,
    gain: f32,
    marks_missing: bool,
    knots: Vec<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    range: Option<[f32; 2]>,
}
convert!(struct Scaling <=> StoredScaling { median, scale, mean, gain, marks_missing, knots, range });

#[derive(Serialize, Deserialize)]
pub struct StoredDerived {
    input: usize,
    rule: StoredRule,
}
convert!(struct Derived <=> StoredDerived { input, rule });

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredRule {
    Cycle(StoredCycle),
    Means(StoredMeans),
}
convert!(enum Rule <=> StoredRule { ; Cycle, Means });

#[derive(Serialize, Deserialize)]
struct StoredCycle {
    from: f64,
    period: Option<f64>,
    low: f64,
    high: f64,
    is_whole: bool,
}
convert!(struct Cycle <=> StoredCycle { from, period, low, high, is_whole });

#[derive(Serialize, Deserialize)]
struct StoredMeans {
    first_day: Option<i32>,
    class: Option<usize>,
    /// Whether the table holds no means, but 1 for each key that has rows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_known: bool,
    table: Vec<f32>,
}

impl From<Means> for StoredMeans {
    fn from(Means { first_day, statistic, table }: Means) -> Self {
        let class = if let Statistic::Share(class) = statistic { Some(class) } else { None };
        Self { first_day, class, is_known: statistic == Statistic::IsKnown, table }
    }
}

impl From<StoredMeans> for Means {
    fn from(StoredMeans { first_day, class, is_known, table }: StoredMeans) -> Self {
        let statistic = if is_known { Statistic::IsKnown } else { class.map_or(Statistic::Mean, Statistic::Share) };
        Self { first_day, statistic, table }
    }
}

pub fn encoder(columns: Vec<StoredEncoding>, derived: Vec<StoredDerived>) -> Encoder {
    Encoder {
        columns: columns.into_iter().map(Into::into).collect(),
        derived: derived.into_iter().map(Into::into).collect(),
    }
}
