//! The command lines that a run suggests: the next one, and the one that repeats it.

use std::path::{Path, PathBuf};

use crate::{
    scan::{Census, Scan},
    spec::{Choices, HeldOut, Search, Seeds, Space, Spec, TestRule, ValidationRule},
    text::shell_word,
};

/// A name that starts with a dash would be taken for a flag.
pub fn file_word(path: impl AsRef<Path>) -> String {
    match path.as_ref().to_string_lossy() {
        name if name.starts_with('-') && name != "-" => shell_word(&format!("./{name}")),
        name => shell_word(&name),
    }
}

/// The files, and the flags that say how to read them.
pub fn samples(files: &[PathBuf], spec: &Spec) -> String {
    let mut words: Vec<String> = files.iter().map(file_word).chain(spec.input.flags()).collect();
    if let ValidationRule::Given(HeldOut::File(file)) = &spec.split.validation {
        words.push(format!("--validation {}", file_word(file)));
    }
    if let TestRule::Given(HeldOut::File(file)) = &spec.split.test {
        words.push(format!("--test {}", file_word(file)));
    }
    words.join(" ")
}

/// Spells out what was a default, and leaves out what cannot change the result.
pub fn repeating(files: &[PathBuf], scan: &Scan, census: &Census, model: Option<&Path>) -> String {
    let (problem, spec, search) = (&scan.problem, &scan.problem.spec, scan.search());
    let files = if files.is_empty() { &["SAMPLES.csv".into()] } else { files };
    let mut words = vec![format!("seedscan scan {}", samples(files, spec))];
    words.extend(problem.settings.flags(&["validation", "test", "max-samples", "refit"]));
    if spec.split.max_samples != Some(spec.recipe.scan_rows) {
        words.push(format!(
            "--max-samples {}",
            spec.split.max_samples.map_or("all".to_owned(), |rows| rows.to_string())
        ));
    }
    let is_usual_space = Space::new(&Choices::default(), spec.recipe).is_ok_and(|usual| usual == spec.space);
    words.extend((!is_usual_space).then(|| spec.space.flags(spec.recipe)));
    words.push(match (&search.seeds, search.time) {
        (seeds, Some(_)) => seeds.first(census.candidates()).to_string(),
        (Seeds::Listed { spans, .. }, None) => {
            format!("--seeds {}", spans.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
        }
        (seeds, None) => seeds.to_string(),
    });
    words.push(format!("--epochs {}", problem.epochs));
    words.extend(spec.refits.then(|| "--refit".to_owned()));
    words.extend(
        (!spec.refits && spec.recipe.follows_time && spec.split.time_column.is_some()).then(|| "--no-refit".to_owned()),
    );
    let has_default_trees = search.trees == spec.recipe.trees
        && is_usual_space
        && search.grows_trees == (search.ensemble > 1 && search.trees > 0);
    words.extend(
        (!has_default_trees && (is_usual_space || search.trees > 0)).then(|| format!("--trees {}", search.trees)),
    );
    words.extend(search.rounds.map(|rounds| format!("--rounds {rounds}")));
    words.extend((search.keep != Search::KEEP).then(|| format!("--keep {}", search.keep)));
    words.extend(search.shard.map(|shard| format!("--shard {shard}")));
    words.extend(model.map(|model| format!("--ensemble {} --model {}", search.ensemble, file_word(model))));
    words.join(" ")
}

/// What to run once a scan's ranking, and perhaps a model, are saved.
pub fn next(files: &[PathBuf], spec: &Spec, ranking: &Path, model: Option<&Path>) -> String {
    let ranking = if ranking == "-" { "ranking.csv".to_owned() } else { file_word(ranking) };
    match (model, spec.search.shard) {
        (Some(model), _) => format!("seedscan predict {} NEW.csv > scores.csv", file_word(model)),
        (_, Some(_)) => format!("seedscan merge {ranking} OTHER-SHARDS.csv > merged.csv"),
        _ => format!("seedscan train {} --from {ranking} --model model.json", samples(files, spec)),
    }
}
