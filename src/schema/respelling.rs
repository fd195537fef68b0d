//! The spellings that one category takes as a table passes through different programs.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::text::{DecimalMark, exact};

/// As spreadsheets write them in several languages, after the digit that they become.
const TRUTHS: [[&str; 6]; 2] =
    [["0", "false", "falsch", "faux", "falso", "onwaar"], ["1", "true", "wahr", "vrai", "verdadero", "waar"]];
/// A spreadsheet keeps no more digits than these.
const EXACT_DIGITS: usize = 15;

/// R, pandas and spreadsheets each spell truth values their own way, and pandas writes `3.0` once a code is missing.
/// Every model knows these.
pub fn usual_forms(value: &str) -> Vec<String> {
    const CASES: [[&str; 3]; 2] = [["true", "True", "TRUE"], ["false", "False", "FALSE"]];
    let whole = value.strip_suffix(".0").unwrap_or(value);
    match CASES.iter().find(|spellings| spellings.contains(&value)) {
        Some(spellings) => spellings.map(String::from).to_vec(),
        None if whole.parse::<i64>().is_ok() => vec![whole.to_owned(), format!("{whole}.0")],
        None => Vec::new(),
    }
}

/// The likeliest ways for programs and people to spell a value, for a format that can only list them.
pub fn spellings_of(value: &str) -> Vec<String> {
    let (plain, loose) = (plain_form(value), loose_form(value));
    let mut forms = vec![value.to_owned(), plain.to_string()];
    forms.extend(TRUTHS.iter().filter(|words| words[0] == loose).flatten().map(|&word| word.to_owned()));
    if DecimalMark::Point.parse(&loose).is_some() {
        let endings = if loose.contains(['.', 'e']) { &["", "0"][..] } else { &["", ".0", ".00"] };
        forms.extend(
            endings.iter().flat_map(|end| [format!("{loose}{end}"), format!("{loose}{end}").replace('.', ",")]),
        );
    }
    let capitalised = |word: &str| {
        let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        first.to_uppercase() + &rest.to_lowercase()
    };
    let cases = |form: String| {
        let title = form.split_inclusive(' ').map(capitalised).collect();
        [form.to_lowercase(), form.to_uppercase(), capitalised(&form), title, form]
    };
    forms.into_iter().flat_map(cases).flat_map(|form| [form.nfc().collect(), form.nfd().collect()]).collect()
}

/// What spellings share that cannot mean different things: `True` and `TRUE`, `3` and `3.0`, two forms of an accent.
pub fn plain_form(value: &str) -> Cow<'_, str> {
    if let Some(word) = ["true", "false", "yes", "no"].into_iter().find(|word| value.eq_ignore_ascii_case(word)) {
        return word.into();
    }
    // Three zeros may be thousands.
    match value.split_once(['.', ',']) {
        Some((whole, "0" | "00")) if whole.parse::<i64>().is_ok() => whole.into(),
        _ if value.is_ascii() || is_nfc(value) => value.into(),
        _ => value.nfc().collect(),
    }
}

/// What spellings share that may mean the same: `Rent` and `rent`, `00777` and `777`, `True` and `1`.
pub fn loose_form(value: &str) -> String {
    let is_exact = value.trim_start_matches('0').bytes().filter(u8::is_ascii_digit).count() <= EXACT_DIGITS;
    if let Some(number) = DecimalMark::Either.parse(value).filter(|_| is_exact) {
        return exact(number + 0.0);
    }
    let folded = value.nfkc().collect::<String>().to_lowercase();
    TRUTHS.iter().find(|words| words.contains(&folded.as_str())).map_or(folded, |words| words[0].to_owned())
}
