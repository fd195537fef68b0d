//! The `encoding` and the `derived` columns of a model file.

use serde::{Deserialize, Serialize};

use crate::{
    encode::{BagFeature, BagSource, Derived, Encoder, Encoding, Rule, Scaling, Statistic, TargetEncoding},
    store::model::{convert, numbers::Numbers},
};

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StoredEncoding {
    Raw,
    Level,
    Ragged { marks_missing: bool },
    Number(StoredScaling),
    Category { codes: Vec<u32>, marks_missing: bool },
    Date { typical: f32, marks_missing: bool },
}
convert!(enum Encoding <=> StoredEncoding { Raw, Level, Ragged { marks_missing }, Category { codes, marks_missing }, Date { typical, marks_missing }; Number });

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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more_inputs: Vec<usize>,
    rule: StoredRule,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    folds: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredRule {
    Means(StoredMeans),
    Terms {
        source: BagSource,
        weights: Numbers,
        centre: f32,
    },
    #[serde(untagged)]
    AsDeclared(Rule),
}

#[derive(Serialize, Deserialize)]
struct StoredMeans {
    first_day: Option<i32>,
    class: Option<usize>,
    /// Whether the table holds no means, but 1 for each key that has rows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_known: bool,
    table: Vec<f32>,
}

impl From<Derived> for StoredDerived {
    fn from(Derived { inputs, rule, folds }: Derived) -> Self {
        let rule = match rule {
            Rule::TargetEncoding(TargetEncoding { first_day, statistic, table }) => {
                let class = if let Statistic::Share(class) = statistic { Some(class) } else { None };
                StoredRule::Means(StoredMeans { first_day, class, is_known: statistic == Statistic::IsKnown, table })
            }
            Rule::Bag(BagFeature { source, weights, centre }) => {
                StoredRule::Terms { source, weights: Numbers(weights), centre }
            }
            rule => StoredRule::AsDeclared(rule),
        };
        Self { input: inputs[0], more_inputs: inputs[1..].to_vec(), rule, folds }
    }
}

impl From<StoredDerived> for Derived {
    fn from(StoredDerived { input, more_inputs, rule, folds }: StoredDerived) -> Self {
        let rule = match rule {
            StoredRule::Means(StoredMeans { first_day, class, is_known, table }) => {
                let statistic =
                    if is_known { Statistic::IsKnown } else { class.map_or(Statistic::Mean, Statistic::Share) };
                Rule::TargetEncoding(TargetEncoding { first_day, statistic, table })
            }
            StoredRule::Terms { source, weights, centre } => {
                Rule::Bag(BagFeature { source, weights: weights.0, centre })
            }
            StoredRule::AsDeclared(rule) => rule,
        };
        Self { inputs: [vec![input], more_inputs].concat(), rule, folds }
    }
}

pub fn encoder(columns: Vec<StoredEncoding>, derived: Vec<StoredDerived>) -> Encoder {
    Encoder {
        columns: columns.into_iter().map(Into::into).collect(),
        derived: derived.into_iter().map(Into::into).collect(),
    }
}
