//! The words of a `train.sh` command line. A translation takes what it uses, and the rest is reported as dropped.

use super::keys::{JVM, Key, TAG_PREFIX};
use crate::{
    Error, Result,
    spec::values,
    text::{quoted, shortened},
};

/// What stands before the settings in a pasted command line.
const PROGRAMS: [&str; 4] = ["#CL", "train.sh", "java", "ml.Trainer"];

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
        // A shell takes `#CL` for a comment, so such a line often comes in quotes, as one word.
        let words = words.iter().flat_map(|word| match word.starts_with("#CL") {
            true => word.split_whitespace().collect(),
            false => vec![word.as_str()],
        });
        for word in words.filter(|word| !is_program(word)) {
            let name = word.split('=').next().unwrap_or_default().to_lowercase();
            let mut keep = |key, word| settings.unused.push(Setting { key, name: name.clone(), word });
            match Key::named(&name) {
                Some(Key::Dropped(reason)) => settings.drop_word(word, reason),
                Some(Key::Share(_)) if !word.contains('=') => keep(Key::DefaultActivation, format!("type={word}")),
                Some(key) => keep(key, word.to_owned()),
                None if word.starts_with('-') => settings.drop_word(word, JVM),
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
        self.take_each(|it| it == key).pop().filter(|setting| !setting.is_null())
    }

    /// For a number that BBTools leaves unset while it is negative.
    pub fn take_unless_negative(&mut self, key: Key) -> Option<Setting> {
        self.take(key).filter(|setting| !setting.is_negative())
    }

    /// In the order of the command line.
    pub fn take_each(&mut self, is_wanted: impl Fn(Key) -> bool) -> Vec<Setting> {
        self.unused.extract_if(.., |setting| is_wanted(setting.key)).collect()
    }

    pub fn count(&mut self, key: Key) -> Result<Option<u64>> {
        self.take_unless_negative(key).map(|setting| setting.parse(values::count)).transpose()
    }

    pub fn is_on(&mut self, key: Key) -> Result<bool> {
        self.take(key).map_or(Ok(false), |setting| setting.is_on())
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

/// It may be given with its folder.
fn is_program(word: &str) -> bool {
    !word.contains('=') && word.rsplit('/').next().is_some_and(|name| PROGRAMS.contains(&name))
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

    pub fn number(&self) -> Result<f64> {
        self.parse(|text| text.parse().ok().filter(|it: &f64| it.is_finite()).ok_or_else(|| "give a number".to_owned()))
    }

    pub fn is_on(&self) -> Result<bool> {
        match self.value().unwrap_or("t").to_lowercase().as_str() {
            "t" | "true" | "1" => Ok(true),
            "f" | "false" | "0" | "null" => Ok(false),
            _ => Err(self.refuse("give t or f")),
        }
    }

    pub fn is_null(&self) -> bool {
        self.value().is_some_and(|value| value.eq_ignore_ascii_case("null"))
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
