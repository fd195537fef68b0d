//! All that decides the results of some work, by name. A checkpoint serves only work with the same.

use std::{collections::BTreeMap, fmt, path::Path};

use serde::{Deserialize, Serialize};

use super::layout::StoredCandidate;
use crate::{
    Error, Result,
    math::random::hash_name,
    scan::Scan,
    shrink::{Distillation, Sizes},
    spec::{EarlyStopping, Seeds, StoredSettings},
    train::{Problem, Run},
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Setup(BTreeMap<String, String>);

impl Setup {
    /// The number of candidates is no part of it.
    pub fn of_scan(scan: &Scan) -> Self {
        let seeds = match scan.search().seeds {
            Seeds::Drawn { first, .. } => format!("from {first}"),
            Seeds::Listed { .. } => "listed".to_owned(),
        };
        let own =
            [("space", scan.problem.spec.space.to_string()), ("epochs", scan.schedule.to_string()), ("seeds", seeds)];
        Self::new("scan", &scan.problem, own)
    }

    /// The most epochs are no part of it.
    pub fn of_run(Run { problem, trials }: &Run) -> Self {
        let networks: Vec<_> = trials.iter().map(|trial| StoredCandidate::of(&trial.plan.candidate)).collect();
        let EarlyStopping { error, patience, .. } = problem.spec.training.early_stopping;
        let mut settings = problem.settings.to_string();
        settings.extend(error.map(|error| format!(" stop-at={error}")));
        settings.extend(patience.map(|blocks| format!(" patience={blocks}")));
        let networks = hash_name('n', &serde_json::to_vec(&networks).unwrap_or_default());
        Self::new("train", problem, [("settings", settings), ("networks", networks)])
    }

    pub fn of_shrinking(Distillation { problem, is_integer, .. }: &Distillation, sizes: Sizes, seed: u64) -> Self {
        let sizes = match sizes {
            Sizes::One(most) => most.to_string(),
            Sizes::Frontier(most) => format!("up to {most}"),
        };
        let sizes = if *is_integer { sizes + " of 8 bits" } else { sizes };
        Self::new("shrink", problem, [("sizes", sizes), ("seed", seed.to_string())])
    }

    fn new<const N: usize>(command: &str, problem: &Problem, own: [(&str, String); N]) -> Self {
        let fingerprints = &problem.dataset.fingerprints;
        let shared = [
            ("command", command.to_owned()),
            ("samples", fingerprints.main.clone()),
            ("groups", fingerprints.groups.as_deref().unwrap_or("none").to_owned()),
            ("settings", problem.settings.to_string()),
        ];
        Self(shared.into_iter().chain(own).map(|(name, value)| (name.to_owned(), value)).collect())
    }

    pub(super) fn settings(&self) -> Option<StoredSettings> {
        self.0.get("settings").map(|text| StoredSettings::parse(text))
    }

    pub(super) fn check(&self, stored: &Self, folder: &Path) -> Result<()> {
        // A run that stopped early is the start of one that does not, which is how `--epochs` extends a default run.
        let is_training = self.0.get("command").is_some_and(|command| command == "train");
        let extends = |theirs: &String, ours: &String| {
            theirs == ours || (is_training && theirs.replace(" early-stopping", "") == *ours)
        };
        let Some((name, ours)) =
            self.0.iter().find(|&(name, ours)| !stored.0.get(name).is_some_and(|theirs| extends(theirs, ours)))
        else {
            return Ok(());
        };
        let (folder, theirs) = (folder.display(), stored.0.get(name).map_or("none", String::as_str));
        Err(Error::failure(format!("the checkpoint in {folder} differs in its {name}: \"{theirs}\", not \"{ours}\""))
            .cure("Run the command that made it, or give --checkpoint a new folder."))
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, value)| write!(out, "[{name} {value}]"))
    }
}
