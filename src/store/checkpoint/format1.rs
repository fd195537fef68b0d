//! Migrates format 1, which held the figures of two classes by their place and not by their name.

use serde::Deserialize;
use serde_json::Value;

use super::{
    Stored,
    figures::NamedFigures,
    layout::{StoredNetwork, StoredReplica, StoredTrial},
    line, parse,
};
use crate::{
    Result,
    task::{Figure, Figures},
};

const FIGURES: [Figure; 7] =
    [Figure::RawCutoff, Figure::Cutoff, Figure::Fpr, Figure::Fnr, Figure::Error, Figure::Auc, Figure::Loss];

type Values = [f64; FIGURES.len()];

#[derive(Deserialize)]
struct Trial {
    replicas: Vec<StoredReplica>,
    epoch: u32,
    latest: Option<Values>,
    best: Option<(u32, Values, Vec<StoredNetwork>)>,
    has_diverged: bool,
}

/// The whole lines of a log, as they are written now.
pub(super) fn log_body(log: &Stored) -> Result<Vec<u8>> {
    let mut body = Vec::new();
    for text in log.body.split(|&byte| byte == b'\n') {
        let Some(mut record) = parse::<Value>(text, &log.path)? else { continue };
        let Some(Value::Object(figures)) = record.pointer_mut("/score/figures") else {
            body.extend([text, b"\n"].concat());
            continue;
        };
        let cutoff = figures.remove("cutoff").unwrap_or_default();
        figures.insert("raw_cutoff".to_owned(), cutoff["output"].clone());
        figures.insert("cutoff".to_owned(), cutoff["score"].clone());
        body.extend(line(&record));
    }
    Ok(body)
}

/// The state in a snapshot, and the bytes that are left over.
pub fn trials(state: &[u8]) -> postcard::Result<(Vec<StoredTrial>, &[u8])> {
    let named = |values: Values| NamedFigures::from(Figures::from_iter(FIGURES.into_iter().zip(values)));
    let migrated = |Trial { replicas, epoch, latest, best, has_diverged }| {
        let best = best.map(|(epoch, values, folds)| (epoch, named(values), folds));
        StoredTrial { replicas, epoch, latest: latest.map(named), best, has_diverged }
    };
    let (trials, rest) = postcard::take_from_bytes::<Vec<Trial>>(state)?;
    Ok((trials.into_iter().map(migrated).collect(), rest))
}
