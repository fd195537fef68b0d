//! The words of a `train.sh` command line. A translation takes what it uses, and the rest is reported as dropped.

use super::keys::{Key, TAG_PREFIX};
use crate::{
    Error, Result,
    cli::options::values,
    text::{quoted, shortened},
};

/// What stands before the settings in a pasted command line.
const PROGRAMS: [&str; 3] = ["train.sh", "java", "ml.Trainer"];

pub struct Setting {
    pub key: Key,
    /// The key as it was typed, in lower case.
    name: String,
    word: String,
}

pub struct Settings {
    unused: Vec<Setting>,
    /// Each reason, with the words that were dropped for it.
    dropped: Vec<(&'static str, Vec<String>)>,
}

impl Settings {
    pub fn read(words: &[String]) -> Result<Self> {
        let mut settings = Self { unused: Vec::new(), dropped: Vec::new() };
        for word in words.iter().filter(|word| !PROGRAMS.contains(&word.as_str())) {
            let name = word.split('=').next().unwrap_or_default().to_lowercase();
            match Key::named(&name) {
                Some(Key::Dropped(reason)) => settings.drop_word(word, reason),
                Some(key) => settings.unused.push(Setting { key, name, word: word.clone() }),
                None => {
                    return Err(Error::usage(format!("{} is not a known setting of train.sh", quoted(&name)))
                        .cure("Check its spelling, or leave it out; docs/bbtools.md lists the settings."));
                }
            }
        }
        Ok(settings)
    }

    /// As in BBTools, the last value counts, and `null` unsets a key.
    pub fn take(&mut self, key: Key) -> Option<Setting> {
        self.take_all(key).pop().filter(|setting| setting.value() != Some("null"))
    }

    /// For a number that BBTools leaves unset while it is negative.
    pub fn take_unless_negative(&mut self, key: Key) -> Option<Setting> {
        self.take(key).filter(|setting| !setting.is_negative())
    }

    pub fn take_all(&mut self, key: Key) -> Vec<Setting> {
        self.unused.extract_if(.., |setting| setting.key == key).collect()
    }

    pub fn count(&mut self, key: Key) -> Result<Option<u64>> {
        self.take_unless_negative(key).map(|setting| setting.parse(values::count)).transpose()
    }

    pub fn is_on(&mut self, key: Key) -> Result<bool> {
        let Some(setting) = self.take(key) else { return Ok(false) };
        match setting.value().unwrap_or("t").to_lowercase().as_str() {
            "t" | "true" | "1" => Ok(true),
            "f" | "false" | "0" => Ok(false),
            _ => Err(setting.refuse("give t or f")),
        }
    }

    pub fn drop(&mut self, setting: &Setting, reason: &'static str) {
        self.drop_word(&setting.word, reason);
    }

    pub fn drop_word(&mut self, word: &str, reason: &'static str) {
        match self.dropped.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, words)) => words.push(shortened(word)),
            None => self.dropped.push((reason, vec![shortened(word)])),
        }
    }

    /// One line for each reason. What nothing took is dropped for this one.
    pub fn into_dropped(mut self, reason: &'static str) -> Vec<String> {
        std::mem::take(&mut self.unused).iter().for_each(|setting| self.drop(setting, reason));
        self.dropped.iter().map(|(reason, words)| format!("dropped {}: {reason}", words.join(" "))).collect()
    }
}

impl Setting {
    pub fn value(&self) -> Option<&str> {
        self.word.split_once('=').map(|(_, value)| value)
    }

    pub fn text(&self) -> Result<&str> {
        self.value().filter(|value| !value.is_empty()).ok_or_else(|| self.refuse("it needs a value"))
    }

    pub fn parse<T>(&self, parse: impl Fn(&str) -> Result<T, String>) -> Result<T> {
        parse(self.text()?).map_err(|fault| self.refuse(&fault))
    }

    pub fn is_negative(&self) -> bool {
        self.value().is_some_and(|value| value.parse().is_ok_and(|number: f64| number < 0.0))
    }

    pub fn tag_key(&self) -> &str {
        self.name.strip_prefix(TAG_PREFIX).unwrap_or(&self.name)
    }

    pub fn refuse(&self, fault: &str) -> Error {
        Error::usage(fault).at(shortened(&self.word))
    }
}
