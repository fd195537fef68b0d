//! Cutting a line of ARFF into words.

use std::borrow::Cow;

use crate::{
    Error, Result,
    source::{MAX_COLUMNS, header::too_many_columns},
};

/// Takes a word off `text`: in either kind of quotes, or up to one of `ends` or a comment. Only a quoted one is owned.
pub fn word<'a>(text: &mut &'a str, ends: &[char]) -> Result<Cow<'a, str>> {
    let start = text.trim_start();
    let Some(quote) = start.chars().next().filter(|letter| matches!(letter, '\'' | '"')) else {
        let opens_comment = |at: usize| start[at..].starts_with('%') && (at == 0 || start[..at].ends_with([' ', '\t']));
        let end = start.char_indices().find(|&(at, letter)| ends.contains(&letter) || opens_comment(at));
        let (word, rest) = start.split_at(end.map_or(start.len(), |(at, _)| at));
        *text = rest.trim_start();
        return Ok(word.trim_end().into());
    };
    let (mut letters, mut word) = (start[1..].chars(), String::new());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => word.extend(letters.next().map(|escaped| match escaped {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            })),
            _ if letter == quote => {
                *text = letters.as_str().trim_start();
                return Ok(word.into());
            }
            _ => word.push(letter),
        }
    }
    Err(Error::failure("a quote is never closed").cure("Close it; a quote inside quotes takes a backslash before it."))
}

/// One word or more, with commas between.
pub fn words<'a>(text: &mut &'a str, ends: &[char]) -> Result<Vec<Cow<'a, str>>> {
    let mut words = vec![word(text, ends)?];
    while let Some(rest) = text.strip_prefix(',') {
        *text = rest;
        words.push(word(text, ends)?);
        if words.len() > MAX_COLUMNS + 1 {
            return Err(too_many_columns());
        }
    }
    Ok(words)
}

/// Up to `most` words with spaces or tabs between.
pub fn spaced_words<'a>(text: &mut &'a str, most: usize) -> Result<Vec<Cow<'a, str>>> {
    let has_more = |text: &str| !text.trim_start().is_empty() && !text.trim_start().starts_with('%');
    std::iter::from_fn(|| has_more(text).then(|| word(text, &[' ', '\t']))).take(most).collect()
}

/// Where `wanted` first stands outside quotes. A quote opens only at the start of a word.
pub fn unquoted(text: &str, wanted: char) -> Option<usize> {
    let (mut letters, mut open, mut previous) = (text.char_indices(), None, ' ');
    while let Some((at, letter)) = letters.next() {
        match (open, letter) {
            (None, _) if letter == wanted => return Some(at),
            (None, '\'' | '"') if matches!(previous, ' ' | '\t' | ',' | '{') => open = Some(letter),
            (Some(_), '\\') => drop(letters.next()),
            (Some(quote), _) if letter == quote => open = None,
            _ => {}
        }
        previous = letter;
    }
    None
}
