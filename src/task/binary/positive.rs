//! Which of two classes is the positive one.

mod classes;
mod negation;
mod profile;

pub use classes::Classes;
pub use profile::Profile;

use crate::{
    Error, Result,
    task::{LabelCell, label_key},
    text::{DecimalMark, quoted},
};

/// By class number.
pub const CLASS_NAMES: [&str; 2] = ["negative", "positive"];
pub const NEGATIVE: usize = 0;
pub const POSITIVE: usize = 1;

/// Pairs of (positive, negative) that leave no doubt.
const OBVIOUS: [(&str, &str); 12] = [
    ("true", "false"),
    ("t", "f"),
    ("yes", "no"),
    ("y", "n"),
    ("positive", "negative"),
    ("pos", "neg"),
    ("+", "-"),
    ("on", "off"),
    ("present", "absent"),
    ("case", "control"),
    ("signal", "background"),
    ("wahr", "falsch"),
];

pub fn class_of(target: f32) -> usize {
    if target >= 0.5 { POSITIVE } else { NEGATIVE }
}

/// A number from 0 to 1, or a word such as `yes` or `false`; `None` if the cell is missing.
pub fn read_target(cell: impl LabelCell) -> Result<Option<f32>> {
    let obvious = || {
        let key = label_key(&cell.name());
        let pair = OBVIOUS.iter().find(|&&(positive, negative)| key == positive || key == negative)?;
        Some(f64::from(key == pair.0))
    };
    match cell.number().or_else(obvious) {
        Some(target @ 0.0..=1.0) => Ok(Some(target as f32)),
        _ if cell.is_missing() => Ok(None),
        _ => Err(Error::failure(format!("the target {} is not a number from 0 to 1", quoted(&cell.name())))
            .at(cell.place())
            .cure("Fix the cell, or name the labels of the positive class with --positive.")),
    }
}

/// Of two values with their counts: the obvious one, the larger number, or the rarer; at a tie, the later in the alphabet.
fn first_is_positive((first, first_count): (&str, u64), (second, second_count): (&str, u64)) -> bool {
    let (first, second) = (label_key(first), label_key(second));
    if let Some(&(positive, _)) = OBVIOUS.iter().find(|&&pair| pair == (&first, &second) || pair == (&second, &first)) {
        return first == positive;
    }
    match (DecimalMark::Point.parse(&first), DecimalMark::Point.parse(&second)) {
        (Some(first), Some(second)) => first > second,
        _ if first_count == second_count => first > second,
        _ => first_count < second_count,
    }
}

/// Whether two labels differ only in punctuation, as `>50K` and `>50K.` do.
fn resemble(one: &str, other: &str) -> bool {
    let core = |value: &str| label_key(value).trim_end_matches(|letter: char| letter.is_ascii_punctuation()).to_owned();
    core(one) == core(other)
}
