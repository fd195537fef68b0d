//! Which label values are the same, and which of two is the positive one.

use super::cells::DecimalMark;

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

/// What the spellings of one label share: `Yes` and `YES`, or `1`, `1.0` and `'1'`.
pub fn key(value: &str) -> String {
    let bare = value.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(value);
    DecimalMark::Either.parse(bare).map_or_else(|| bare.to_lowercase(), |number| crate::text::exact(number + 0.0))
}

/// The target that a word such as `yes` or `false` stands for.
pub fn obvious_target(value: &str) -> Option<f64> {
    let key = key(value);
    OBVIOUS
        .iter()
        .find_map(|&(positive, negative)| (key == positive).then_some(1.0).or((key == negative).then_some(0.0)))
}

/// Of two values with their counts: the obvious one, the larger number, or the rarer; at a tie, the later in the alphabet.
pub fn first_is_positive((first, first_count): (&str, u64), (second, second_count): (&str, u64)) -> bool {
    let (first, second) = (key(first), key(second));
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
pub fn resemble(one: &str, other: &str) -> bool {
    let core = |value: &str| key(value).trim_end_matches(|letter: char| letter.is_ascii_punctuation()).to_owned();
    core(one) == core(other)
}
