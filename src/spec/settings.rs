//! The `settings` of a ranking or a model, both ways. Its keys are flags, and a file is named by a hash.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{Choices, Recipe, Setting, Spec, TaskKind, choices::NO_SUCH_SETTING, flag_with};
use crate::{Error, Result, text::quoted};

/// Keeps a value one word that no table's dialect splits.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');

/// Keys and values, in the order that they are written. A switch has an empty value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoredSettings(Vec<(String, String)>);

/// The files that shaped a run, besides its main samples.
#[derive(Clone, Copy, Default)]
pub struct Hashes<'a> {
    pub validation: Option<&'a str>,
    pub test: Option<&'a str>,
    /// The model that it went on from.
    pub init: Option<&'a str>,
}

impl Spec {
    /// All that shaped the figures, besides the candidate and the samples.
    pub fn settings(&self, hashes: Hashes<'_>) -> StoredSettings {
        let words = Setting::all().filter_map(|setting| Some((setting.name, setting.stored?(self, hashes)?)));
        let words = words.chain(hashes.init.map(|hash| ("init", hash.to_owned())));
        StoredSettings(words.map(|(key, value)| (key.to_owned(), value)).collect())
    }
}

impl StoredSettings {
    /// Keeps keys that it does not know, so that a later version's ranking can still be merged.
    pub fn parse(text: &str) -> Self {
        let word = |word: &str| {
            let (key, value) = word.split_once('=').unwrap_or((word, ""));
            (key.to_owned(), percent_decode_str(value).decode_utf8_lossy().into_owned())
        };
        Self(text.split_whitespace().map(word).collect())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    /// Without what shapes only the model, and no figure of a ranking.
    pub fn of_figures(&self) -> Self {
        Self(self.0.iter().filter(|(key, _)| key != "refit").cloned().collect())
    }

    pub fn hashes(&self) -> Hashes<'_> {
        Hashes { validation: self.get("validation"), test: self.get("test"), init: self.get("init") }
    }

    pub fn recipe(&self) -> Option<&'static Recipe> {
        Recipe::numbered(self.get("recipe")?).ok()
    }

    /// The number of a recipe that this version does not have.
    pub fn unknown_recipe(&self) -> Option<&str> {
        self.get("recipe").filter(|number| Recipe::numbered(number).is_err())
    }

    /// What a run that goes on from these inherits.
    pub fn choices(&self) -> Result<Choices> {
        let mut choices = Choices { recipe: self.recipe(), ..Choices::default() };
        for (key, value) in self.without(&["recipe", "validation", "test", "init"]) {
            let stored = Setting::named(key).filter(|it| it.stored.is_some()).ok_or_else(|| NO_SUCH_SETTING.to_owned());
            stored.and_then(|setting| (setting.set)(&mut choices, value)).map_err(|why| {
                Error::failure(format!("its settings cannot be used: {}: {why}", quoted(&format!("{key}={value}"))))
                    .cure("Restore them, or upgrade seedscan.")
            })?;
        }
        // A column that was only the old target's default gives way to a new one's.
        let usual = match choices.task {
            Some(TaskKind::Regression) => Some(choices.loss.unwrap_or(super::Loss::Squared).rank_by()),
            _ => choices.target.map(super::Target::rank_by),
        };
        choices.rank_by.take_if(|by| Some(*by) == usual);
        Ok(choices)
    }

    /// As they would be typed, less the keys in `skipped`.
    pub fn flags(&self, skipped: &[&str]) -> Vec<String> {
        let flag =
            |(key, value): (&str, &str)| if value.is_empty() { format!("--{key}") } else { flag_with(key, value) };
        self.without(skipped).map(flag).collect()
    }

    fn without(&self, skipped: &[&str]) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str())).filter(|(key, _)| !skipped.contains(key))
    }
}

impl fmt::Display for StoredSettings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |(key, value): &(String, String)| match value.as_str() {
            "" => key.clone(),
            value => format!("{key}={}", utf8_percent_encode(value, ESCAPED)),
        };
        out.write_str(&self.0.iter().map(word).collect::<Vec<_>>().join(" "))
    }
}
