//! Whether one class is named as the absence of the other.

/// Words that deny, in the languages that tables most often come in.
const DENIALS: [&str; 22] = [
    "no", "not", "non", "none", "never", "without", "neg", "negative", "negativ", "false", "absent", "nein", "nicht",
    "kein", "nee", "nej", "nei", "nie", "não", "nao", "faux", "falso",
];
const PREFIXES: [&str; 7] = ["not", "non", "no", "un", "in", "nicht", "never"];

fn words(name: &str) -> Vec<String> {
    name.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// `notsick` of `sick`, `tested_negative` of `tested_positive`, `nein` of `ja`.
pub fn denies(name: &str, other: &str) -> bool {
    let (words, others) = (words(name), words(other));
    let has_denial = |words: &[String]| words.iter().any(|word| DENIALS.contains(&word.as_str()));
    let is_prefixed = words.concat().strip_suffix(&others.concat()).is_some_and(|prefix| PREFIXES.contains(&prefix));
    is_prefixed || (has_denial(&words) && !has_denial(&others))
}
