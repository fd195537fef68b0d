//! The command lines that a scan suggests: the next one, and the one that repeats it.

use std::path::Path;

use super::Args;
use crate::{
    cli::saving::predict_command,
    scan::{Outcome, Scan, Search, Seeds},
    text::shell_word,
    train::{Space, unescape},
};

fn word(path: impl AsRef<Path>) -> String {
    shell_word(&path.as_ref().to_string_lossy())
}

impl Args {
    pub fn next_command(&self) -> String {
        let ranking = self.output.as_ref().map_or("ranking.csv".to_owned(), word);
        match (&self.model, self.search.shard) {
            (Some(model), _) => predict_command(model),
            (_, Some(_)) => format!("seedscan merge {ranking} OTHER-SHARDS.csv > merged.csv"),
            _ => format!("seedscan train {} --from {ranking} --model model.json", self.samples()),
        }
    }

    /// Spells out what was a default, and leaves out what cannot change the result.
    pub fn repeating_command(&self, scan: &Scan, outcome: &Outcome) -> String {
        let search = &scan.search;
        let mut words = vec![format!("seedscan scan {}", self.samples())];
        for setting in outcome.ranking.settings.split(' ') {
            words.extend(match setting.split_once('=') {
                Some(("recipe" | "validation" | "test" | "max-samples", _)) => None,
                Some((flag, value)) => Some(format!("--{flag} {}", shell_word(&unescape(value)))),
                None => Some(format!("--{setting}")),
            });
        }
        words.extend(match scan.problem.dataset.split_spec.max_samples {
            Some(Search::MAX_SAMPLES) => None,
            rows => Some(format!("--max-samples {}", rows.map_or("all".to_owned(), |rows| rows.to_string()))),
        });
        words.extend((search.space != Space::default()).then(|| search.space.to_string()));
        let raced = outcome.census.candidates();
        words.push(match (&self.search.seeds, search.time) {
            (Some(spans), None) => {
                format!("--seeds {}", spans.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
            }
            (Some(_), Some(_)) => {
                Seeds::Listed((0..raced).map(|position| search.seeds.at(position)).collect()).to_string()
            }
            (None, Some(_)) => Seeds::Drawn { first: self.search.seed, count: raced }.to_string(),
            (None, None) => search.seeds.to_string(),
        });
        words.push(format!("--epochs {}", scan.problem.epochs));
        words.extend(search.rounds.map(|rounds| format!("--rounds {rounds}")));
        words.extend((search.keep != Search::KEEP).then(|| format!("--keep {}", search.keep)));
        words.extend(search.shard.map(|shard| format!("--shard {shard}")));
        words.extend(self.model.iter().map(|model| format!("--ensemble {} --model {}", search.ensemble, word(model))));
        words.join(" ")
    }

    /// The files, and the flags that say how to read them.
    fn samples(&self) -> String {
        let split = &self.recipe.split;
        let files = [("validation", &split.validation), ("test", &split.test)];
        let files = files.into_iter().filter_map(|(flag, file)| Some(format!("--{flag} {}", word(file.as_ref()?))));
        self.files.iter().map(word).chain(self.input.flags()).chain(files).collect::<Vec<_>>().join(" ")
    }
}
